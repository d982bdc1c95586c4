//! Single numbers and lanes: arithmetic, masks and the elementary functions.

mod accuracy;
mod arithmetic;
mod elementary;
mod masks;
mod mul_add;
