//! Every formula beside a reference of 512 bits, on seeded input that is ordinary, degenerate,
//! nearly degenerate and extreme. `ALINEA_CASES` sets the number of cases for each formula.

#[macro_use]
mod judge;

mod cameras;
mod draw;
mod factors;
mod graded;
mod invariants;
mod inverses;
mod numbers;
mod rays;
mod rotations;
mod shapes;
mod transforms;
mod value;
mod vectors;
