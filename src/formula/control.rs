//! The execution mask, and how it changes where control flow diverges and reconverges.

use core::cell::Cell;

use super::backend::{FormulaBackend, Uniformity};
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::{self, Site};
use crate::number::{LaneMask, Lanes, Likelihood, Mask, Plan, Primitive, Splat, Value};

/// A condition, which generic code may have left plain.
#[diagnostic::on_unimplemented(message = "a condition must be a `bool`, not a `{Self}`")]
pub trait Condition<B: FormulaBackend>: Splat<LaneMask<B>> {}

impl<B: FormulaBackend> Condition<B> for LaneMask<B> {}
impl<B: FormulaBackend> Condition<B> for bool {}

/// The mask only names the back end.
#[inline(always)]
pub fn truth<B: FormulaBackend>(condition: impl Condition<B>, _: LaneMask<B>) -> LaneMask<B> {
    condition.into_lanes()
}

/// The lanes outside an arm, and those of them that pass it by.
pub struct Outside<B: FormulaBackend> {
    all: LaneMask<B>,
    passing: LaneMask<B>,
}

pub struct Arm<B: FormulaBackend> {
    pub runs: bool,
    outside: Outside<B>,
    open: B::Arm,
}

pub struct Loop<B: FormulaBackend>(B::Loop);

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn inside<V>(self, code: impl FnOnce() -> V) -> V {
        B::inside(code)
    }

    /// Runs a short formula, such as one that reads a row. A table's read is too long for the compiler to inline by choice.
    #[inline(always)]
    pub fn inlined<V>(self, code: impl FnOnce() -> V) -> V {
        if const { cfg!(optimized) && !B::RECORDS } { code() } else { B::inside(code) }
    }

    #[inline(always)]
    pub fn blank<V: Value<B>>(self) -> V {
        V::BLANK
    }

    #[inline(always)]
    pub fn truth(self, value: bool) -> LaneMask<B> {
        value.into()
    }

    /// Makes the cell from which a function's closures take the mask of their call.
    #[inline(always)]
    pub fn for_closures(self) -> Cell<LaneMask<B>> {
        Cell::new(self.mask)
    }

    #[inline(always)]
    #[must_use]
    pub fn within(self, mask: LaneMask<B>) -> Self {
        Self { mask, ..self }
    }

    /// Returns where a call runs. One on uniform arguments must give a uniform result.
    #[inline(always)]
    #[must_use]
    pub fn for_call(self, is_uniform: bool) -> Self {
        if is_uniform { B::all_or_none(self) } else { self }
    }

    #[inline(always)]
    pub fn assign<V: Value<B>>(self, variable: &mut V, value: V) {
        B::assign(self.mask, variable, value);
    }

    /// Like `assign`, but it may change the other lanes too if `speculates`.
    #[inline(always)]
    pub fn overwrite<V: Value<B>>(self, speculates: bool, variable: &mut V, value: V) {
        if speculates { B::overwrite(variable, value) } else { self.assign(variable, value) }
    }

    /// Fails the active lanes that are among `broken`.
    #[inline(always)]
    pub fn fail(self, broken: LaneMask<B>, site: Site) {
        self.fail_with(
            broken,
            site,
            #[inline(always)]
            |_| {},
        );
    }

    /// Like `fail`. `details` passes some numbers to [`FormulaBackend::detail`].
    #[inline(always)]
    pub fn fail_with(self, broken: LaneMask<B>, site: Site, details: impl FnOnce(&mut B::Report)) {
        B::fail(self.within(self.mask & broken), site, details);
    }

    /// Returns a number as a plain value, or fails if it is not known.
    #[inline(always)]
    pub(crate) fn plain<P: Primitive>(self, number: Lanes<P, B>, uniformity: Uniformity) -> P {
        let known = if uniformity.is_known() { B::known(number) } else { None };
        let site = panicking!("a plain number here must come from constants and short `for` loops");
        self.fail(known.is_none().into(), site);
        known.unwrap_or(P::ZERO)
    }

    /// Starts an arm that is too short to be worth a jump, and so is predicated.
    #[inline(always)]
    pub fn narrow(&mut self, condition: LaneMask<B>) -> Outside<B> {
        let all = self.mask;
        self.mask &= condition;
        Outside { all, passing: all & !condition }
    }

    /// With `has_exit`, some lanes may have left the arm by `break`, `continue` or `return`.
    #[inline(always)]
    pub fn widen(&mut self, outside: Outside<B>, has_exit: bool) {
        self.mask = if has_exit { outside.passing | self.mask } else { outside.all };
    }

    #[inline(always)]
    pub fn open_arm(&mut self, condition: LaneMask<B>) -> Arm<B> {
        let outside = self.narrow(condition);
        let (inner, open) = B::open_arm(self.mask, Likelihood::Usual);
        self.mask = inner.unwrap_or(LaneMask::FALSE);
        Arm { runs: inner.is_some(), outside, open }
    }

    #[inline(always)]
    pub fn close_arm(&mut self, arm: Arm<B>, has_exit: bool) {
        self.mask = B::close_arm(arm.open, self.mask);
        self.widen(arm.outside, has_exit);
    }

    /// If an element has failed on the CPU, returns the number of lanes before it.
    #[inline(always)]
    fn lanes_before_failure(self) -> Option<usize> {
        let failed = fault::lowest_failed()?;
        core::hint::cold_path();
        Some(failed.saturating_sub(self.first))
    }

    #[inline(always)]
    pub fn open_loop(self, plan: Plan<B>) -> Loop<B> {
        Loop(B::open_loop(
            self.mask,
            plan,
            #[inline(always)]
            || self.lanes_before_failure(),
        ))
    }

    /// Starts an iteration, unless the loop is over.
    #[inline(always)]
    pub fn open_iteration(&mut self, looped: &mut Loop<B>, condition: LaneMask<B>) -> bool {
        let inner = B::open_iteration(
            &mut looped.0,
            #[inline(always)]
            || condition,
            #[inline(always)]
            || self.lanes_before_failure(),
        );
        self.mask = inner.unwrap_or(LaneMask::FALSE);
        inner.is_some()
    }

    #[inline(always)]
    pub fn close_iteration(self, looped: &mut Loop<B>) -> bool {
        B::close_iteration(&mut looped.0, self.mask)
    }

    /// Whether lanes that have left a loop go on assigning its variables, so that no iteration waits for
    /// a selection in the one before. The loop then keeps their true values aside.
    #[inline(always)]
    pub fn speculates(self, is_allowed: bool) -> bool {
        is_allowed && !B::RECORDS
    }
}

impl<B: FormulaBackend> Loop<B> {
    #[inline(always)]
    pub fn iteration(&self) -> Lanes<u32, B> {
        B::iteration(&self.0)
    }

    #[inline(always)]
    pub fn survivors(&self) -> LaneMask<B> {
        B::survivors(&self.0)
    }

    #[inline(always)]
    pub fn may_be_last(&self) -> bool {
        B::may_be_last(&self.0)
    }
}

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn caller(self, closures: &Cell<LaneMask<B>>) -> Caller<'_, B> {
        Caller { on: self, closures }
    }
}

/// The mask of the call that a closure is in.
pub type ClosureMask<B> = Cell<LaneMask<B>>;

/// Where a call runs, with the cell from which the caller's closures take their mask.
#[derive(Clone, Copy)]
pub struct Caller<'c, B: FormulaBackend> {
    pub on: On<B>,
    pub closures: &'c Cell<LaneMask<B>>,
}

impl<B: FormulaBackend> Caller<'_, B> {
    /// Returns where a formula runs that has been passed on as a closure.
    #[inline(always)]
    #[must_use]
    pub fn at_this_call(self) -> Self {
        Self { on: self.on.within(self.closures.get()), ..self }
    }

    /// Lets `call` run closures in those active lanes that are among `mask`.
    #[inline(always)]
    pub fn only<V>(self, mask: LaneMask<B>, call: impl FnOnce() -> V) -> V {
        self.closures.set(self.on.mask & mask);
        let value = call();
        self.closures.set(self.on.mask);
        value
    }
}
