//! Rewriting programs. No pass changes a bit of any result, or which failure is reported.
//!
//! The runtime simplifies every program. A driver then runs those of the others that suit it, in the
//! order `stop_after_failure`, `outline_rare_paths`, `flatten_short_arms`, `hoist_invariants`, `unroll`.

mod dead_code;
mod flatten;
mod hoist;
mod items;
mod outline;
mod simplify;
mod stop;
mod unroll;

pub use outline::intern;
