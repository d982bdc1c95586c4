//! Holding a formula to a reference of 512 bits, on seeded input that is ordinary, degenerate,
//! nearly degenerate and extreme. `ALINEA_CASES` sets the number of cases for each formula.

mod draw;
mod judge;
mod value;

pub use draw::{Draw, Style, two_to_the};
pub use judge::{Format, Moved, assert_no_faults, cases, check};
pub use value::{Argument, Flatten, Width};
