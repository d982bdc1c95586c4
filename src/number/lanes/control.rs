//! What a back end is told about an arm or a loop before it starts.
#![allow(missing_docs, reason = "only back ends and the macros use what is public here")]

use super::{Backend, Lanes};

/// How often an arm is expected to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Likelihood {
    Usual,
    /// It runs only where a guard fails.
    Rare,
}

/// What is known of a loop before it starts.
#[derive(Clone, Copy)]
pub struct Plan<B: Backend> {
    /// The most iterations that each lane takes.
    pub count: Option<Lanes<u32, B>>,
    /// Whether that is the same in every lane.
    pub is_uniform: bool,
    /// A bound on the count, if a recording is to have a copy of the body for each iteration.
    pub unrolled: Option<u32>,
    /// Whether the body has a `break`, a `continue` or a `return`.
    pub has_exit: bool,
    /// Whether the loop has a condition that stays false in a lane once it is, so that no mask is
    /// carried between iterations. Any other loop with a count has no condition.
    pub is_latched: bool,
}

impl<B: Backend> Plan<B> {
    #[inline(always)]
    #[must_use]
    pub const fn uncounted(has_exit: bool) -> Self {
        Self { count: None, is_uniform: false, unrolled: None, has_exit, is_latched: false }
    }

    #[inline(always)]
    pub(crate) const fn uniform(count: Lanes<u32, B>, has_exit: bool) -> Self {
        Self { count: Some(count), is_uniform: true, ..Self::uncounted(has_exit) }
    }
}
