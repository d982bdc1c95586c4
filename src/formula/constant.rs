//! Constants, which stay plain Rust until lanes are needed.

use core::convert::identity;
use core::marker::PhantomData;

use super::backend::{FormulaBackend, Subscript, Uniformity};
use super::foreign::involves;
use super::index::{Access, Indexed, Slice};
use super::sequence::{Copied, Items, Sequence};
use crate::batch::lift::Lift;
use crate::fuse::On;
use crate::fuse::table::Length;
use crate::number::{Backend, Primitive, Value};

pub mod traits {
    pub use super::KeepOther as _;
    pub use super::{AsLanes as _, AsTable as _, LiftPlain as _};
}

/// A constant array or slice. A GPU has it once for all threads.
pub struct Constant<'a, V, B>(&'a [V], PhantomData<B>);

impl<V, B> Clone for Constant<'_, V, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, B> Copy for Constant<'_, V, B> {}

impl<V: Lift, B: FormulaBackend> Indexed<B> for Constant<'_, V, B> {
    type Item = V::In<B>;

    const CONTENTS: Uniformity = Uniformity::Known;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        (self.0.len().into(), Uniformity::Known)
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> V::In<B> {
        let len = self.0.len();
        if access.is_known() && len > 0 {
            return self.0[access.known(len)].lifted();
        }
        let memory = Some(B::allocate(len, true, |i| self.0[i].lifted::<B>()));
        B::read(
            Subscript { memory, ..access.subscript(len) },
            len,
            #[inline(always)]
            |i| self.0[i].lifted(),
        )
    }
}

impl<V: Lift, B: FormulaBackend> Slice<B> for Constant<'_, V, B> {}

/// A constant that has a form on lanes.
#[diagnostic::on_unimplemented(
    message = "a formula cannot compute with a `{Self}`",
    label = "this type has no form on lanes",
    note = "put `#[formula]` on a struct or an enum of your own, or `#[derive(Element)]` to store it too",
    note = "a struct holds tables that are operands or parameters, not constant ones",
    note = "a value that may change must be passed in: list it between the bars of `fuse!`"
)]
pub trait Liftable {
    type In<B: Backend>;

    fn in_lanes<B: Backend>(&self) -> Self::In<B>;
}

#[diagnostic::do_not_recommend]
impl<V: Lift> Liftable for V {
    type In<B: Backend> = V::In<B>;

    #[inline(always)]
    fn in_lanes<B: Backend>(&self) -> V::In<B> {
        self.lifted()
    }
}

/// A constant array or slice, which stays where it is.
pub trait ConstantTable {
    type Row;
    /// What a `for` over it takes: a reference gives references.
    type Iterated<S: Sequence>;

    fn rows(&self) -> &[Self::Row];
    fn iterated<S: Sequence>(items: S) -> Self::Iterated<S>;
}

macro_rules! tables {
    ($([$($N:ident)?] $Type:ty => $Iterated:ty, $iterated:expr;)+) => {$(
        impl<V $(, const $N: usize)?> ConstantTable for $Type {
            type Row = V;
            type Iterated<S: Sequence> = $Iterated;

            #[inline(always)]
            fn rows(&self) -> &[V] {
                &self[..]
            }

            #[inline(always)]
            fn iterated<S: Sequence>(items: S) -> $Iterated {
                $iterated(items)
            }
        }
    )+};
    (borrowed $([$($N:ident)?] $Type:ty),+) => {$(
        tables!([$($N)?] &$Type => S, identity;);

        #[diagnostic::do_not_recommend]
        impl<'a, V $(, const $N: usize)?> Liftable for &'a $Type {
            type In<B: Backend> = Constant<'a, V, B>;

            #[inline(always)]
            fn in_lanes<B: Backend>(&self) -> Self::In<B> {
                Constant(*self, PhantomData)
            }
        }
    )+};
}
tables! {
    [N] [V; N] => Copied<S>, Copied;
    [] [V] => S, identity;
}
tables!(borrowed [N] [V; N], [] [V]);

/// Makes lanes of a `V` that may be lanes already: a constant, or what generic code gives a closure.
pub struct Lifting<V, B>(PhantomData<fn() -> (V, B)>);

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn lifting<V>(self, _: &V) -> Lifting<V, B> {
        Lifting(PhantomData)
    }

    #[inline(always)]
    pub fn lift<V: ?Sized>(self, constant: &V) -> Lifted<'_, V, B> {
        Lifted(constant, PhantomData)
    }

    /// Lifts a literal, whose type needs no test.
    #[inline(always)]
    pub fn literal<V: Lift>(self, literal: V) -> V::In<B> {
        literal.lifted()
    }
}

/// A constant on its way to `lanes`, to being `lent` (where an array stays a table), or to a `for` loop.
pub struct Lifted<'a, V: ?Sized, B>(&'a V, PhantomData<B>);

/// A constant such as `Vector::Y` is lanes already.
impl<V: Value<B>, B: FormulaBackend> Lifted<'_, V, B> {
    #[inline(always)]
    pub fn lanes(self) -> V {
        involves::<B, V>();
        *self.0
    }

    #[inline(always)]
    pub fn lent(self) -> V {
        *self.0
    }
}

pub trait AsTable<'a, V: ConstantTable + ?Sized, B: FormulaBackend>: Sized {
    fn lent(self) -> Constant<'a, V::Row, B>;

    #[inline(always)]
    fn iterated(self) -> V::Iterated<Items<Constant<'a, V::Row, B>, B>>
    where
        V::Row: Lift + 'a,
    {
        V::iterated(Items::new(self.lent()))
    }
}

impl<'a, V: ConstantTable + ?Sized, B: FormulaBackend> AsTable<'a, V, B> for Lifted<'a, V, B> {
    #[inline(always)]
    fn lent(self) -> Constant<'a, V::Row, B> {
        Constant(self.0.rows(), PhantomData)
    }
}

pub trait AsLanes<V, B: FormulaBackend> {
    fn constant(&self) -> &V;

    #[inline(always)]
    fn lanes(&self) -> V::In<B>
    where
        V: Liftable,
    {
        self.constant().in_lanes()
    }

    #[inline(always)]
    fn lent(&self) -> V::In<B>
    where
        V: Liftable,
    {
        self.lanes()
    }

    #[inline(always)]
    fn iterated(&self) -> V
    where
        V: Clone,
    {
        self.constant().clone()
    }
}

impl<V, B: FormulaBackend> AsLanes<V, B> for Lifted<'_, V, B> {
    #[inline(always)]
    fn constant(&self) -> &V {
        self.0
    }
}

// A parameter that is plain is the same in every lane, and known when the body is recorded.

impl<V: Value<B>, B: FormulaBackend> Lifting<V, B> {
    #[inline(always)]
    pub fn parameter(self, value: V) -> (V, Uniformity) {
        (value, Uniformity::Varying)
    }
}

pub trait LiftPlain<V: Lift, B: FormulaBackend>: Sized {
    #[inline(always)]
    fn parameter(self, value: V) -> (V::In<B>, Uniformity) {
        (value.lifted(), Uniformity::Known)
    }
}

impl<V: Lift, B: FormulaBackend> LiftPlain<V, B> for Lifting<V, B> {}

pub trait KeepOther<V> {
    #[inline(always)]
    fn parameter(&self, value: V) -> (V, Uniformity) {
        (value, Uniformity::Varying)
    }
}

impl<V, B> KeepOther<V> for Lifting<V, B> {}
