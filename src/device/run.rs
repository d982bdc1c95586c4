//! One `fuse!` on a device: it goes to the CPU's loop, or to a GPU.

use super::Error;
use super::memory::OnDevice;
use crate::batch::view::Host;
use crate::cpu::operand::CpuOperand;
#[cfg(feature = "cuda")]
use crate::cuda::{operand::GpuOperand, run};
use crate::fuse::reduce::Partial;
use crate::fuse::{Bodies, Executes, Term, Threads};

/// On a device, a call may use threads without saying `par`.
struct IfAvailable;

impl Threads for IfAvailable {
    const MANY: bool = cfg!(feature = "rayon");
}

/// With no GPU to run on, every operand suits one.
#[cfg(not(feature = "cuda"))]
pub trait GpuOperand<'a> {}

#[cfg(not(feature = "cuda"))]
impl<O> GpuOperand<'_> for O {}

impl<'a, O: CpuOperand + GpuOperand<'a>> Executes<O> for OnDevice<'_> {
    #[inline(always)]
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, ()>,
    ) -> Result<(), Error> {
        #[cfg(feature = "cuda")]
        let bodies = match is_on_gpu(&operands)? {
            true => return run::for_each(operands, len, bodies),
            false => bodies.rest(),
        };
        Ok(Host::for_each::<IfAvailable>(operands, len, bodies)?)
    }

    fn reduce<T: Threads, K: Partial>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, Term<K::Element>>,
    ) -> Result<K, Error> {
        #[cfg(feature = "cuda")]
        let bodies = match is_on_gpu(&operands)? {
            true => return run::reduce(operands, len, bodies),
            false => bodies.rest(),
        };
        Ok(Host::reduce::<IfAvailable, K>(operands, len, bodies)?)
    }
}

#[cfg(feature = "cuda")]
#[inline(always)]
fn is_on_gpu<'a>(operands: &impl GpuOperand<'a>) -> Result<bool, Error> {
    let mut is_used = [false; 2];
    operands.for_each_side(&mut |is_gpu| is_used[usize::from(is_gpu)] = true);
    match is_used {
        [true, true] => Err(Error::TwoDevices),
        [_, is_gpu] => Ok(is_gpu),
    }
}
