//! The methods whose generic version would miss a failure, want a plain number, or know no mask.
//!
//! No trait can hide an inherent method, so the lowering calls these by other names, which `hints.rs`
//! lists. It gives a formula's method of such a name the same prefix.

use super::backend::FormulaBackend;
use super::control::Caller;
use super::divide::Division;
use super::index::{Access, Indexed, IndexedMut};
use super::returned::{FinishWork, Returned};
use super::witness::{Masked, Witness};
use super::work::{Calling, Pending};
use crate::batch::Error;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::number::elementary::power;
use crate::number::{Blend, Float, Int, LaneMask, Lanes, Mask, Number, Primitive, Splat};
use crate::vector::{Operand, build_vector};
use crate::{Matrix, Vector};

pub mod traits {
    pub use super::{Arms as _, Clamp as _, Columns as _, Powers as _, Quotients as _};
}

/// A number or a vector, as a vector.
pub trait Elementwise<B: FormulaBackend, const N: usize>: Copy {
    type Number: Primitive;

    fn into_elements(self) -> Elements<Self, B, N>;
    fn from_elements(elements: Elements<Self, B, N>) -> Self;
}

type Elements<V, B, const N: usize> = Vector<Lanes<<V as Elementwise<B, N>>::Number, B>, N>;

impl<P: Primitive, B: FormulaBackend> Elementwise<B, 1> for Lanes<P, B> {
    type Number = P;

    #[inline(always)]
    fn into_elements(self) -> Vector<Self, 1> {
        Vector::splat(self)
    }

    #[inline(always)]
    fn from_elements(elements: Vector<Self, 1>) -> Self {
        elements[0]
    }
}

impl<P: Primitive, B: FormulaBackend, const N: usize> Elementwise<B, N> for Vector<Lanes<P, B>, N> {
    type Number = P;

    #[inline(always)]
    fn into_elements(self) -> Self {
        self
    }

    #[inline(always)]
    fn from_elements(elements: Self) -> Self {
        elements
    }
}

macro_rules! divisions {
    ($($Trait:ident $Bound:ident: $($name:ident $generic:ident $division:expr),+;)+) => {$(
        pub trait $Trait<B: FormulaBackend, const N: usize>: Elementwise<B, N, Number: $Bound> {$(
            #[inline(always)]
            fn $name(self, divisor: impl Operand<Elements<Self, B, N>>) -> Pending<impl FnOnce(On<B>) -> Self> {
                Pending::new(#[inline(always)] move |on| {
                    let (left, right) = (self.into_elements(), divisor.into_vector());
                    $division.check(on, &left, &right);
                    Self::from_elements(left.$generic(right))
                })
            }
        )+}

        impl<V: Elementwise<B, N, Number: $Bound>, B: FormulaBackend, const N: usize> $Trait<B, N> for V {}
    )+};
}
divisions! {
    Quotients Int: __wrapping_div wrapping_div Division::QUOTIENT.wrapping(),
        __saturating_div saturating_div Division::QUOTIENT.wrapping();
}

pub trait Clamp<B: FormulaBackend, const N: usize>: Elementwise<B, N> {
    /// Only the bounds of a single number are checked, as in `std`.
    const IS_SINGLE: bool;

    #[inline(always)]
    fn __clamp(
        self,
        min: impl Operand<Elements<Self, B, N>>,
        max: impl Operand<Elements<Self, B, N>>,
    ) -> Pending<impl FnOnce(On<B>) -> Self> {
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let (all, min, max) = (self.into_elements(), min.into_vector(), max.into_vector());
                if Self::IS_SINGLE {
                    on.fail(!min[0].cmple(max[0]), panicking!(super::plain::CLAMP_BOUNDS));
                }
                Self::from_elements(all.clamp(min, max))
            },
        )
    }
}

impl<P: Primitive, B: FormulaBackend> Clamp<B, 1> for Lanes<P, B> {
    const IS_SINGLE: bool = true;
}

impl<P: Primitive, B: FormulaBackend, const N: usize> Clamp<B, N> for Vector<Lanes<P, B>, N> {
    const IS_SINGLE: bool = false;
}

pub trait Powers<B: FormulaBackend, const N: usize>: Elementwise<B, N, Number: Float> {
    #[inline(always)]
    fn __powi(self, power: Lanes<i32, B>) -> Self {
        let bases = self.into_elements();
        Self::from_elements(match B::shared(power) {
            Some(power) => build_vector!(|i| power::powi(bases[i], power)),
            None => build_vector!(|i| power::powi_each(bases[i], power)),
        })
    }
}

impl<V: Elementwise<B, N, Number: Float>, B: FormulaBackend, const N: usize> Powers<B, N> for V {}

type Lines<P, B, const N: usize> = Vector<Lanes<P, B>, N>;

#[inline(always)]
fn line<B: FormulaBackend>(on: On<B>, index: Lanes<usize, B>) -> Access<usize, B> {
    Access::of_method(on, index, const { &Error::indexing("the matrix") })
}

pub trait Columns<P: Primitive, B: FormulaBackend, const C: usize, const R: usize> {
    fn matrix(&self) -> &Matrix<Lanes<P, B>, C, R>;
    fn matrix_mut(&mut self) -> &mut Matrix<Lanes<P, B>, C, R>;

    #[inline(always)]
    fn __col(&self, index: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>) -> Lines<P, B, R>> {
        Pending::new(
            #[inline(always)]
            move |on| self.matrix().item_at(line(on, index)),
        )
    }

    #[inline(always)]
    fn __row(&self, index: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>) -> Lines<P, B, C>> {
        Pending::new(
            #[inline(always)]
            move |on| {
                let access = line(on, index);
                build_vector!(|c| self.matrix()[c].item_at(access))
            },
        )
    }

    #[inline(always)]
    fn __set_row(
        &mut self,
        index: Lanes<usize, B>,
        row: Lines<P, B, C>,
    ) -> Pending<impl FnOnce(On<B>)> {
        Pending::new(
            #[inline(always)]
            move |on| {
                for c in 0..C {
                    self.matrix_mut()[c].replace_item(line(on, index), row[c]);
                }
            },
        )
    }

    /// Its index is plain, so the macros see to it that this is known.
    #[inline(always)]
    fn __col_mut<'a>(
        &'a mut self,
        index: usize,
    ) -> Pending<impl FnOnce(On<B>) -> &'a mut Lines<P, B, R>> {
        Pending::new(
            #[inline(always)]
            move |on| self.matrix_mut().col_mut(line(on, index.into()).known(C)),
        )
    }
}

impl<P: Primitive, B: FormulaBackend, const C: usize, const R: usize> Columns<P, B, C, R>
    for Matrix<Lanes<P, B>, C, R>
{
    #[inline(always)]
    fn matrix(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn matrix_mut(&mut self) -> &mut Self {
        self
    }
}

/// [`Mask::branch`] and [`Mask::keep_or`], whose closures get the lanes that take them.
#[expect(clippy::redundant_closure, reason = "a call through a reference would not be inlined")]
pub trait Arms<B: FormulaBackend>: Splat<LaneMask<B>> {
    #[inline(always)]
    fn __branch<V: Blend<Mask = LaneMask<B>>>(
        self,
        if_true: impl Fn() -> V,
        if_false: impl Fn() -> V,
    ) -> Calling<impl FnOnce(Caller<'_, B>) -> V> {
        Calling::new(
            #[inline(always)]
            move |caller: Caller<'_, B>| {
                let mask = self.into_lanes();
                mask.branch(
                    #[inline(always)]
                    || {
                        caller.only(
                            mask,
                            #[inline(always)]
                            || if_true(),
                        )
                    },
                    #[inline(always)]
                    || {
                        caller.only(
                            !mask,
                            #[inline(always)]
                            || if_false(),
                        )
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn __keep_or<V: Blend<Mask = LaneMask<B>>>(
        self,
        usual: V,
        rare: impl Fn() -> V,
    ) -> Calling<impl FnOnce(Caller<'_, B>) -> V> {
        Calling::new(
            #[inline(always)]
            move |caller: Caller<'_, B>| {
                let mask = self.into_lanes();
                mask.keep_or(
                    usual,
                    #[inline(always)]
                    move || {
                        caller.only(
                            !mask,
                            #[inline(always)]
                            || rare(),
                        )
                    },
                )
            },
        )
    }
}

impl<B: FormulaBackend> Arms<B> for LaneMask<B> {}

/// A call of [`repeat_while`](crate::number::repeat_while), whose closures get the lanes that have not stopped.
pub struct Repeating<V, C, S> {
    pub(super) limit: u32,
    pub(super) state: V,
    pub(super) condition: C,
    pub(super) step: S,
}

impl<V, C, S, B: FormulaBackend, D> FinishWork<Repeating<V, C, S>>
    for Returned<'_, Repeating<V, C, S>, B, D>
where
    V: Blend<Mask = LaneMask<B>>,
    C: Fn(V) -> LaneMask<B>,
    S: Fn(V) -> V,
{
    type Output = V;

    #[inline(always)]
    fn finish(self, work: Repeating<V, C, S>, _: Witness<Masked>) -> V {
        // A lane that has stopped must not repeat what its condition does.
        let (caller, survivors) = (self.caller(), core::cell::Cell::new(LaneMask::TRUE));
        LaneMask::repeat_masked(
            work.limit,
            work.state,
            #[inline(always)]
            |tested, state| {
                let goes_on = caller.only(
                    tested & survivors.get(),
                    #[inline(always)]
                    || (work.condition)(state),
                );
                goes_on & survivors.get()
            },
            #[inline(always)]
            |running, state| {
                survivors.set(running);
                caller.only(
                    running,
                    #[inline(always)]
                    || (work.step)(state),
                )
            },
        )
    }
}
