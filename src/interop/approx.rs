//! `approx`'s comparisons, element by element.

use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Affine, Matrix, Quaternion, Vector};

macro_rules! element_by_element {
    ($Type:ident<$($size:ident),*> with $R:tt rows, |$value:ident| $elements:expr;
        $Trait:ident::$test:ident($($limit:ident: $Limit:ty),+);
        defaults $($default:ident -> $Tolerance:ty),+; $($item:item)?
    ) => {
        impl<T: Scalar + version::$Trait<Epsilon: Copy>, $(const $size: usize,)* L: Layout<T, $R>>
            version::$Trait for $Type<T, $($size,)* L>
        {
            $($item)?

            $(fn $default() -> $Tolerance {
                T::$default()
            })+

            fn $test(&self, other: &Self, $($limit: $Limit),+) -> bool {
                let [mine, others] = [*self, *other].map(|$value| $elements);
                mine.zip(others).all(|(a, b)| T::$test(&a, &b, $($limit),+))
            }
        }
    };
}

macro_rules! for_each_type {
    ($($comparison:tt)+) => {
        element_by_element!(Vector<N> with N rows, |v| v.to_array().into_iter(); $($comparison)+);
        element_by_element!(Quaternion<> with 4 rows, |q| q.to_array().into_iter(); $($comparison)+);
        element_by_element!(
            Matrix<C, R> with R rows, |m| m.to_cols_array_2d().into_iter().flatten();
            $($comparison)+
        );
        element_by_element!(
            Affine<N> with N rows,
            |a| a.matrix.to_cols_array_2d().into_iter().flatten().chain(a.translation.to_array());
            $($comparison)+
        );
    };
}

macro_rules! compare_with {
    ($approx:ident, relative defaults $($relative_default:ident)+) => {
        const _: () = {
            use ::$approx as version;

            for_each_type! {
                AbsDiffEq::abs_diff_eq(epsilon: T::Epsilon);
                defaults default_epsilon -> T::Epsilon;
                type Epsilon = T::Epsilon;
            }
            for_each_type! {
                RelativeEq::relative_eq(epsilon: T::Epsilon, max_relative: T::Epsilon);
                defaults $($relative_default -> T::Epsilon),+;
            }
            for_each_type! {
                UlpsEq::ulps_eq(epsilon: T::Epsilon, max_ulps: u32);
                defaults default_max_ulps -> u32;
            }
        };
    };
}
#[cfg(feature = "approx")]
compare_with!(approx, relative defaults default_max_relative);
#[cfg(feature = "approx-07")]
compare_with!(approx_07, relative defaults default_max_relative default_relative_epsilon);
