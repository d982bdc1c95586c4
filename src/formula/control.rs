//! The mask of the lanes that are executing, and how arms and loops change it.

use super::flow::{Flow, Site, Variables};
use super::value::Value;
use crate::number::{LaneMask, Lanes, Mask, Number, Splat};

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

/// Where a statement runs.
#[derive(Clone, Copy)]
pub struct On<B: Flow> {
    pub mask: LaneMask<B>,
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
        B::fail(self.mask & broken, site);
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
    pub fn open_loop<V: Variables<B>>(self, variables: V) -> Loop<B, V::Values> {
        Loop(B::open_loop(variables))
    }

    /// Starts a round of `while` or `loop`.
    #[inline(always)]
    pub fn goes_on<Values>(&mut self, looped: &Loop<B, Values>, condition: LaneMask<B>) -> bool {
        self.open_round(looped, condition, None)
    }

    /// Starts a round of `for`, whose `count` may be known to be the same in every lane.
    #[inline(always)]
    pub fn counts_on<Values>(
        &mut self,
        looped: &Loop<B, Values>,
        count: Lanes<u32, B>,
        is_uniform: bool,
    ) -> bool {
        if is_uniform {
            self.open_round(looped, LaneMask::TRUE, Some(count))
        } else {
            self.open_round(looped, looped.round().cmplt(count), None)
        }
    }

    #[inline(always)]
    fn open_round<Values>(
        &mut self,
        looped: &Loop<B, Values>,
        condition: LaneMask<B>,
        count: Option<Lanes<u32, B>>,
    ) -> bool {
        let inner = B::open_round(&looped.0, self.mask & condition, count);
        self.mask = inner.unwrap_or(LaneMask::FALSE);
        inner.is_some()
    }
}

impl<B: Flow, Values> Loop<B, Values> {
    #[inline(always)]
    pub fn round(&self) -> Lanes<u32, B> {
        B::round(&self.0)
    }

    #[inline(always)]
    pub fn repeats<V: Variables<B, Values = Values>>(&mut self, variables: V) -> bool {
        B::close_round(&mut self.0, variables)
    }
}
