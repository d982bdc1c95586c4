//! Reducing a tuple, each part of it on its own.

use super::body::{Ending, Gives};
use super::columns::{Reduced, Reducible};
use crate::batch::element::ComponentVisitor;
use crate::number::{Backend, Kind};

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $R:ident $V:ident $n:tt $($rest:tt)*) => {
        tuples!(@one $($done)* $R $V $n);
        tuples!([$($done)* $R $V $n] $($rest)*);
    };
    (@one $($R:ident $V:ident $n:tt)+) => {
        impl<$($R: Reducible),+> Ending for ($($R,)+) {
            type Value<B: Backend> = ($($R::Value<B>,)+);
        }

        #[diagnostic::do_not_recommend]
        impl<B: Backend, $($R: Reducible, $V: Gives<$R, B>),+> Gives<($($R,)+), B> for ($($V,)+) {
            #[inline(always)]
            fn give(self) -> ($($R::Value<B>,)+) {
                ($(self.$n.give(),)+)
            }
        }

        impl<$($V: Reduced),+> Reduced for ($($V,)+) {
            type Term = ($($V::Term,)+);
        }

        #[allow(private_bounds, reason = "as in the trait")]
        impl<$($R: Reducible),+> Reducible for ($($R,)+) {
            type Plain = ($($R::Plain,)+);

            const WORDS: usize = 0 $(+ $R::WORDS)+;

            #[inline(always)]
            fn for_each_component(visit: &mut impl FnMut(Kind, usize)) {
                $($R::for_each_component(visit);)+
            }

            #[inline(always)]
            fn visit<B: Backend>(value: &mut Self::Value<B>, visitor: &mut impl ComponentVisitor<B>) {
                $($R::visit(&mut value.$n, visitor);)+
            }

            #[inline(always)]
            fn in_every_lane<B: Backend>(value: &Self::Plain) -> Self::Value<B> {
                ($($R::in_every_lane::<B>(&value.$n),)+)
            }

            fn assemble(next: &mut impl FnMut() -> u64, room: &mut [u64]) -> Self::Plain {
                ($($R::assemble(next, room),)+)
            }
        }
    };
}
tuples!([] R0 V0 0 R1 V1 1 R2 V2 2 R3 V3 3 R4 V4 4 R5 V5 5 R6 V6 6 R7 V7 7);
