//! One `fuse!` on a device, in a build where that can only be the CPU.

use super::Error;
use super::later::{Held, Later};
use super::memory::OnDevice;
use super::operand::IfAvailable;
use crate::batch::view::Host;
use crate::cpu::dispatch::BackEnds;
use crate::cpu::operand::CpuOperand;
use crate::fuse::columns::Reducible;
use crate::fuse::reduce::Reduction;
use crate::fuse::{Bodies, Defers, Executes, Target, Threads};

impl Target for OnDevice<'_> {
    type BackEnds = BackEnds;
}

impl<O: CpuOperand> Executes<O> for OnDevice<'_> {
    #[inline(always)]
    fn for_each<T: Threads>(operands: O, len: usize, bodies: impl Bodies<O, BackEnds, ()>) -> Result<(), Error> {
        Ok(Host::for_each::<IfAvailable>(operands, len, bodies)?)
    }

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<R::Plain, Error> {
        Ok(Host::reduce::<IfAvailable, M, R>(operands, len, bodies)?)
    }
}

impl<O: CpuOperand> Defers<O> for OnDevice<'_> {
    type Later<T> = Later<T>;

    fn reduce_later<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<Later<R::Plain>, Error> {
        Ok(Held::OnCpu(Self::reduce::<T, M, R>(operands, len, bodies)?).into())
    }
}
