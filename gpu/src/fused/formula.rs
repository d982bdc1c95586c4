//! What the benchmark needs of a formula.

use alinea::batch::{Numeric, Storage};
use alinea::cuda::{DeviceBatch, Error};

/// One formula, for one value and as a `fuse!` body.
pub trait Formula {
    type A: Numeric;
    type B: Numeric;
    type Out: Numeric;

    /// Turns random numbers into a fit left operand.
    fn prepare(a: Self::A) -> Self::A;
    fn plain(a: Self::A, b: Self::B) -> Self::Out;
    fn fused<S: Storage>(
        out: &mut DeviceBatch<Self::Out, S>,
        a: &DeviceBatch<Self::A, S>,
        b: &DeviceBatch<Self::B, S>,
    ) -> Result<(), Error>;
}
