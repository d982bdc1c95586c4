//! The mask of the lanes that are executing, and how arms and loops change it.

use super::flow::{Flow, Rounds, Site, Variables};
use super::value::Value;
pub use crate::fuse::On;
use crate::number::{LaneMask, Lanes, Mask, Splat};

/// A condition, which generic code may have left plain.
#[diagnostic::on_unimplemented(message = "a condition must be a `bool`, not a `{Self}`")]
pub trait Condition<B: Flow>: Splat<LaneMask<B>> {}

impl<B: Flow> Condition<B> for LaneMask<B> {}
impl<B: Flow> Condition<B> for bool {}

/// The mask only names the back end.
#[inline(always)]
pub fn truth<B: Flow>(condition: impl Condition<B>, _: LaneMask<B>) -> LaneMask<B> {
    condition.into_lanes()
}

/// The lanes outside an arm, and those of them that pass it by.
pub struct Outside<B: Flow> {
    all: LaneMask<B>,
    passing: LaneMask<B>,
}

pub struct Arm<B: Flow, Values> {
    pub runs: bool,
    outside: Outside<B>,
    open: B::Arm<Values>,
}

pub struct Loop<B: Flow, Values>(B::Loop<Values>);

impl<B: Flow> On<B> {
    #[inline(always)]
    pub fn inside<V>(self, code: impl FnOnce() -> V) -> V {
        B::inside(code)
    }

    #[inline(always)]
    pub fn blank<V: Value<B>>(self) -> V {
        V::BLANK
    }

    #[inline(always)]
    pub fn truth(self, value: bool) -> LaneMask<B> {
        value.into()
    }

    #[inline(always)]
    pub fn assign<V: Value<B>>(self, variable: &mut V, value: V) {
        *variable = if B::is_surely_full(self.mask) {
            value
        } else {
            V::choose(self.mask, value, *variable)
        };
    }

    /// Undoes what code that knows no mask has done to the other lanes of a variable.
    #[inline(always)]
    pub fn restore<V: Value<B>>(self, variable: &mut V, before: V) {
        let after = core::mem::replace(variable, before);
        self.assign(variable, after);
    }

    /// Fails the call if an executing lane is among `broken`.
    #[inline(always)]
    pub fn fail(self, broken: LaneMask<B>, site: Site) {
        self.fail_with(broken, site, |_| {});
    }

    /// Like `fail`. `details` passes some numbers to [`Flow::detail`].
    #[inline(always)]
    pub fn fail_with(self, broken: LaneMask<B>, site: Site, details: impl FnOnce(&mut B::Report)) {
        B::fail(Self { mask: self.mask & broken, ..self }, site, details);
    }

    /// Starts an arm that is too short to be worth a jump.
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
    pub fn open_arm<V: Variables<B>>(
        &mut self,
        condition: LaneMask<B>,
        variables: V,
    ) -> Arm<B, V::Values> {
        let outside = self.narrow(condition);
        let (inner, open) = B::open_arm(self.mask, variables);
        self.mask = inner.unwrap_or(LaneMask::FALSE);
        Arm { runs: inner.is_some(), outside, open }
    }

    #[inline(always)]
    pub fn close_arm<V: Variables<B>>(
        &mut self,
        arm: Arm<B, V::Values>,
        has_exit: bool,
        variables: V,
    ) {
        self.mask = B::close_arm(arm.open, self.mask, variables);
        self.widen(arm.outside, has_exit);
    }

    #[inline(always)]
    pub fn open_loop<V: Variables<B>>(self, rounds: Rounds<B>, variables: V) -> Loop<B, V::Values> {
        Loop(B::open_loop(self.mask, rounds, variables))
    }

    /// Starts a round, unless the loop is over.
    #[inline(always)]
    pub fn goes_on<V: Variables<B>>(
        &mut self,
        looped: &mut Loop<B, V::Values>,
        condition: LaneMask<B>,
        variables: V,
    ) -> bool {
        let inner = B::open_round(&mut looped.0, condition, variables);
        self.mask = inner.unwrap_or(LaneMask::FALSE);
        inner.is_some()
    }

    #[inline(always)]
    pub fn repeats<V: Variables<B>>(self, looped: &mut Loop<B, V::Values>, variables: V) -> bool {
        B::close_round(&mut looped.0, self.mask, variables)
    }
}

impl<B: Flow, Values> Loop<B, Values> {
    #[inline(always)]
    pub fn round(&self) -> Lanes<u32, B> {
        B::round(&self.0)
    }

    #[inline(always)]
    pub fn survivors(&self) -> LaneMask<B> {
        B::survivors(&self.0)
    }
}
