//! Extreme input to everything public: formulas, views, sizes and layouts.

mod arguments;
mod calls;
mod degenerate;
mod elements;
mod flatten;
mod formulas;
mod layouts;
mod sizes;
mod views;
