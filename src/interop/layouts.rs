//! `From` between packed and aligned values.

use crate::layout::{Aligned, Layout, Packed};
use crate::number::Scalar;
use crate::{Affine, Matrix, Quaternion, Vector};

macro_rules! both_ways {
    ($($Type:ident<$($size:ident),*> with $R:tt rows;)+) => {$(
        both_ways!($Type [$($size)*] $R: Packed => Aligned);
        both_ways!($Type [$($size)*] $R: Aligned => Packed);
    )+};
    ($Type:ident [$($size:ident)*] $R:tt: $Source:ident => $Target:ident) => {
        impl<T: Scalar, $(const $size: usize),*> From<$Type<T, $($size,)* $Source>>
            for $Type<T, $($size,)* $Target>
        where
            Aligned: Layout<T, $R>,
        {
            #[inline(always)]
            fn from(value: $Type<T, $($size,)* $Source>) -> Self {
                value.to_layout()
            }
        }
    };
}
both_ways! {
    Vector<N> with N rows;
    Matrix<C, R> with R rows;
    Quaternion<> with 4 rows;
    Affine<N> with N rows;
}
