//! What a device has in a build with GPUs: kernels, and a `fuse!` that goes to the runtime or the CPU's loop.

use std::vec::Vec;

use super::later::{Held, Later};
use super::memory::OnDevice;
use super::operand::IfAvailable;
use super::{Device, DeviceRange, DeviceViewMut, Error};
use crate::batch::view::Host;
use crate::batch::{Element, Storage, ViewMut};
use crate::cpu::dispatch::BackEnds;
use crate::cpu::operand::CpuOperand;
use crate::fuse::columns::{Reduced, Reducible};
use crate::fuse::range::Counting;
use crate::fuse::reduce::Reduction;
use crate::fuse::{Bodies, Defers, Executes, Target, Threads};
use crate::number::Int;
use crate::runtime::{Buffer, Call, Declarations, GpuOperand, GpuPlace, GpuValue, Kernel, OnGpu, Runtime, run};
use crate::trace::Tracer;

impl Device {
    pub(crate) fn of(runtime: Runtime) -> Self {
        Self { runtime: Some(runtime.into_shared()) }
    }

    /// Views the start of a buffer that other code owns, and that this GPU's driver takes.
    pub(crate) fn view_of_foreign<'a, E: Element, S: Storage>(
        &'a self,
        buffer: &'a dyn Buffer,
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        let gpu = self.runtime.as_deref().map(|runtime| OnGpu::foreign(runtime, buffer));
        OnDevice { device: self, gpu }.view_of((buffer.address(), buffer.bytes()), len)
    }

    /// Returns a device of the same GPU that splits each call into launches of at most so many
    /// elements, or of one block. No result changes. The CPU stays as it is.
    ///
    /// A GPU that reports a display's watchdog splits long calls by itself. This is for one that does
    /// not, or is shared. A call follows the device of its first batch.
    #[must_use]
    pub fn with_launch_limit(&self, elements: usize) -> Self {
        self.runtime.as_ref().map_or(Self::cpu(), |runtime| Self::of(runtime.with_launch_limit(elements)))
    }

    /// Returns the kernels of the bodies so far, oldest first. The CPU has none.
    #[must_use]
    pub fn kernels(&self) -> Vec<Kernel> {
        self.runtime.as_deref().map(Runtime::kernels).unwrap_or_default()
    }

    /// Returns the kernel of the latest `fuse!` or conversion, on whichever thread.
    #[must_use]
    pub fn last_kernel(&self) -> Option<Kernel> {
        self.runtime.as_ref()?.last_kernel()
    }
}

impl<'a, 'b: 'a> GpuPlace<'a> for OnDevice<'b> {
    #[inline(always)]
    fn on_gpu(self) -> Option<OnGpu<'a>> {
        self.gpu
    }

    fn gpu_view_mut<E: Element, S: Storage>(view: ViewMut<'a, E, S, Self>) -> ViewMut<'a, E, S, OnGpu<'a>> {
        view.into_gpu()
    }
}

impl Target for OnDevice<'_> {
    type BackEnds = (Tracer, BackEnds);
}

impl<'a, O: CpuOperand + GpuOperand<'a>> Executes<O> for OnDevice<'_> {
    #[inline(always)]
    fn for_each<T: Threads>(operands: O, len: usize, bodies: impl Bodies<O, Self::BackEnds, ()>) -> Result<(), Error> {
        match is_on_gpu(&operands)? {
            true => run::for_each(operands, len, bodies),
            false => Ok(Host::for_each::<IfAvailable>(operands, len, bodies.rest())?),
        }
    }

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<R::Plain, Error> {
        match is_on_gpu(&operands)? {
            true => run::reduce::<M, R, _, _>(operands, len, bodies),
            false => Ok(Host::reduce::<IfAvailable, M, R>(operands, len, bodies.rest())?),
        }
    }
}

impl<'a, O: CpuOperand + GpuOperand<'a>> Defers<O> for OnDevice<'_> {
    type Later<T> = Later<T>;

    fn reduce_later<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<Later<R::Plain>, Error> {
        let held = match is_on_gpu(&operands)? {
            true => Held::OnGpu(run::reduce_later::<M, R, _, _>(operands, len, bodies)?),
            false => Held::OnCpu(Host::reduce::<IfAvailable, M, R>(operands, len, bodies.rest())?),
        };
        Ok(held.into())
    }
}

impl<'a, 'b: 'a, T: Reduced> GpuOperand<'a> for &'b Later<T> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(matches!(self.held, Held::OnGpu(_)));
    }

    fn bind(self, call: &mut Call<'a>) {
        let Held::OnGpu(value) = &self.held else { unreachable!("a launch has only operands on a GPU") };
        value.bind(call);
    }

    fn declare(program: &mut Declarations<'_>) -> Self::Value<Tracer> {
        GpuValue::declare::<T::Term>(program)
    }
}

impl<'a, 'b: 'a, I: Int> GpuOperand<'a> for DeviceRange<'b, I> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(!self.device.is_cpu());
    }

    fn bind(self, call: &mut Call<'a>) {
        call.on(self.device.runtime.as_ref().expect("a launch has only operands on a GPU"));
        self.numbers.bind(call);
    }

    fn declare(program: &mut Declarations<'_>) -> Self::Value<Tracer> {
        Counting::<I>::declare(program)
    }
}

#[inline(always)]
fn is_on_gpu<'a>(operands: &impl GpuOperand<'a>) -> Result<bool, Error> {
    let mut is_used = [false; 2];
    operands.for_each_side(&mut |is_gpu| is_used[usize::from(is_gpu)] = true);
    match is_used {
        [true, true] => Err(Error::TwoDevices),
        [_, is_gpu] => Ok(is_gpu),
    }
}
