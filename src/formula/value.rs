//! What a variable of a formula can hold.

use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor};
use crate::batch::{Element, InLanes, Numeric};
use crate::number::{Backend, Blend, LaneMask, Lanes, Primitive, Scalar};
use crate::records::*;
use crate::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

/// A value on the lanes of `B`. Unlike [`Blend`], this includes `()`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot depend on a condition or a loop of a formula",
    note = "numbers, `bool`, alinea's types, structs with `#[derive(Element)]`, and tuples, arrays and `Option`s of them can",
    note = "references and tables cannot: copy the value, or choose the index"
)]
pub trait Value<B: Backend>: Copy + 'static {
    /// What a variable holds in the lanes that have not assigned it.
    const BLANK: Self;
    /// Whether Rust's operators are built in for the plain type.
    const IS_PRIMITIVE: bool = false;

    fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self;

    /// Visits each of its numbers where it lies.
    fn visit(&mut self, visitor: &mut impl Visitor<B>);
}

pub trait Visitor<B: Backend> {
    fn number<P: Primitive>(&mut self, number: &mut Lanes<P, B>);
    fn truth(&mut self, truth: &mut LaneMask<B>);
}

/// [`Value::visit`] for a derived struct.
#[inline(always)]
pub fn visit_element<E: Element, B: Backend>(value: &mut E::In<B>, visitor: &mut impl Visitor<B>) {
    struct Components<'v, V>(&'v mut V);

    impl<V: Visitor<B>, B: Backend> LeafVisitor<B> for Components<'_, V> {
        #[inline(always)]
        fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<B>, _: Option<&N::In<B>>, _: Position) {
            for c in 0..N::COMPONENTS {
                self.0.number(lanes.component(c));
            }
        }
    }

    E::visit_leaves(value, &mut Components(visitor));
}

macro_rules! blended {
    ($([$($generics:tt)*] $Type:ty = $blank:expr, $(is primitive: $is_primitive:literal,)? |$this:ident, $visitor:ident| $visit:expr;)+) => {$(
        impl<B: Backend, $($generics)*> Value<B> for $Type {
            const BLANK: Self = $blank;
            $(const IS_PRIMITIVE: bool = $is_primitive;)?

            #[inline(always)]
            fn visit(&mut self, $visitor: &mut impl Visitor<B>) {
                let $this = self;
                $visit;
            }

            #[inline(always)]
            fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
                Blend::blend(mask, if_true, if_false)
            }
        }
    )+};
}
blended! {
    [P: Primitive] Lanes<P, B> = Scalar::ZERO, is primitive: true, |x, visitor| visitor.number(x);
    [] LaneMask<B> = Scalar::ZERO, is primitive: true, |x, visitor| visitor.truth(x);
    [T: Component<B>, const N: usize] Vector<T, N> = Self::ZERO, |v, visitor| v.as_mut_array().visit(visitor);
    [T: Component<B>, const C: usize, const R: usize] Matrix<T, C, R> = Self::ZERO,
        |m, visitor| m.columns_mut().visit(visitor);
    [T: Component<B>, const N: usize] Affine<T, N> = Self::ZERO,
        |a, visitor| (a.matrix.visit(visitor), a.translation.visit(visitor));
    [T: Component<B>] Quaternion<T> = Self::ZERO, |q, visitor| AsMut::<[T; 4]>::as_mut(q).visit(visitor);
    [T: Component<B>] DualQuaternion<T> = Self::ZERO, |q, visitor| (q.real.visit(visitor), q.dual.visit(visitor));
}

pub trait Component<B: Backend>: Scalar<Mask = LaneMask<B>> + Value<B> {}

impl<T: Scalar<Mask = LaneMask<B>> + Value<B>, B: Backend> Component<B> for T {}

macro_rules! record {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        blended! {
            [P: Primitive $(, const $N: usize)?] $Record<Lanes<P, B> $(, $N)?> = Self { $($field: Value::BLANK),+ },
                |record, visitor| ($(record.$field.visit(visitor),)+);
        }
    };
}
for_each_record!(record);

impl<B: Backend, V: Value<B>, const N: usize> Value<B> for [V; N] {
    const BLANK: Self = [V::BLANK; N];

    #[cfg_attr(optimized, inline(always))]
    fn choose(mask: LaneMask<B>, mut if_true: Self, if_false: Self) -> Self {
        for i in 0..N {
            if_true[i] = V::choose(mask, if_true[i], if_false[i]);
        }
        if_true
    }

    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<B>) {
        for item in self {
            item.visit(visitor);
        }
    }
}

/// Calls `$then!(T0 0 T1 1 ..)` for each size of tuple.
macro_rules! for_each_tuple {
    ($then:ident) => {
        for_each_tuple!($then [] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11);
    };
    ($then:ident [$($done:tt)*]) => {
        $then!($($done)*);
    };
    ($then:ident [$($done:tt)*] $T:ident $index:tt $($rest:tt)*) => {
        $then!($($done)*);
        for_each_tuple!($then [$($done)* $T $index] $($rest)*);
    };
}
pub(super) use for_each_tuple;

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<B: Backend, $($T: Value<B>),*> Value<B> for ($($T,)*) {
            const BLANK: Self = ($($T::BLANK,)*);

            #[inline(always)]
            fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
                ($($T::choose(mask, if_true.$index, if_false.$index),)*)
            }

            #[inline(always)]
            fn visit(&mut self, visitor: &mut impl Visitor<B>) {
                $(self.$index.visit(visitor);)*
            }
        }
    };
}
for_each_tuple!(tuple);
