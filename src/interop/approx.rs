//! `approx`'s comparisons, element by element.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Affine, Matrix, Quaternion, Vector};

macro_rules! element_by_element {
    ($($Type:ident<$($size:ident),*> with $R:tt rows, |$value:ident| $elements:expr;)+) => {$(
        element_by_element!(@trait $Type [$($size)*] $R |$value| $elements;
            AbsDiffEq default_epsilon T::Epsilon; abs_diff_eq(epsilon: T::Epsilon);
            type Epsilon = T::Epsilon;
        );
        element_by_element!(@trait $Type [$($size)*] $R |$value| $elements;
            RelativeEq default_max_relative T::Epsilon;
            relative_eq(epsilon: T::Epsilon, max_relative: T::Epsilon);
        );
        element_by_element!(@trait $Type [$($size)*] $R |$value| $elements;
            UlpsEq default_max_ulps u32; ulps_eq(epsilon: T::Epsilon, max_ulps: u32);
        );
    )+};
    (@trait $Type:ident [$($size:ident)*] $R:tt |$value:ident| $elements:expr;
        $Trait:ident $default:ident $Tolerance:ty; $test:ident($($limit:ident: $Limit:ty),+);
        $($item:item)?
    ) => {
        impl<T: Scalar + $Trait<Epsilon: Copy>, $(const $size: usize,)* L: Layout<T, $R>> $Trait
            for $Type<T, $($size,)* L>
        {
            $($item)?

            fn $default() -> $Tolerance {
                T::$default()
            }

            fn $test(&self, other: &Self, $($limit: $Limit),+) -> bool {
                let [mine, others] = [*self, *other].map(|$value| $elements);
                mine.zip(others).all(|(a, b)| T::$test(&a, &b, $($limit),+))
            }
        }
    };
}
element_by_element! {
    Vector<N> with N rows, |v| v.to_array().into_iter();
    Matrix<C, R> with R rows, |m| m.to_cols_array_2d().into_iter().flatten();
    Quaternion<> with 4 rows, |q| q.to_array().into_iter();
    Affine<N> with N rows,
        |a| a.matrix.to_cols_array_2d().into_iter().flatten().chain(a.translation.to_array());
}
