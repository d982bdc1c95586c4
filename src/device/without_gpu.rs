//! One `fuse!` on a device, in a build where that can only be the CPU.

use super::Error;
use super::memory::OnDevice;
use super::operand::IfAvailable;
use crate::batch::view::Host;
use crate::cpu::dispatch::BackEnds;
use crate::cpu::operand::CpuOperand;
use crate::fuse::reduce::Partial;
use crate::fuse::{Bodies, Executes, Target, Term, Threads};

impl Target for OnDevice<'_> {
    type BackEnds = BackEnds;
}

impl<O: CpuOperand> Executes<O> for OnDevice<'_> {
    #[inline(always)]
    fn for_each<T: Threads>(operands: O, len: usize, bodies: impl Bodies<O, BackEnds, ()>) -> Result<(), Error> {
        Ok(Host::for_each::<IfAvailable>(operands, len, bodies)?)
    }

    fn reduce<T: Threads, K: Partial>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, Term<K::Element>>,
    ) -> Result<K, Error> {
        Ok(Host::reduce::<IfAvailable, K>(operands, len, bodies)?)
    }
}
