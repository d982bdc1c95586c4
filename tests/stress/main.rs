//! Extreme input to everything public: formulas, views, sizes and layouts.

#[path = "../support/instruction_sets.rs"]
mod instruction_sets;
#[path = "../support/mod.rs"]
mod support;

mod arguments;
mod calls;
mod degenerate;
mod elements;
mod flatten;
mod formulas;
mod layouts;
mod sizes;
mod views;
