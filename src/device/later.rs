//! The result of a reduction that nothing has waited for.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::input::Home;
use super::{Device, GpuValue};
use crate::batch::view::Host;
use crate::cpu::index::{At, Indices, Len};
use crate::cpu::operand::CpuOperand;
use crate::cpu::shuffle::Shuffles;
use crate::fuse::columns::{Reduced, Reducible};
use crate::fuse::operand::{Suits, becomes_operand, operand};
use crate::fuse::place::Unplaced;
use crate::fuse::reduce::Reduction;
use crate::fuse::{Bodies, Defers, Ending, Executes, Threads};

/// What `fuse!(later sum ..)`, `later min` and `later max` give: a result that stays on its device.
///
/// It is an operand, the same for every element. So a loop can feed its reductions to its next calls, and
/// never wait for a GPU:
///
/// ```
/// use alinea::{device::Device, fuse};
///
/// let mut x = Device::best().upload(&[1.0_f32, 4.0, 2.0])?;
/// let most = fuse!(later max |x| x)?;
/// fuse!(|mut x, most| x /= most)?;
/// assert_eq!((x.to_vec()?, most.wait()?), (vec![0.25, 1.0, 0.5], 4.0));
/// # Ok::<(), alinea::device::Error>(())
/// ```
///
/// On a GPU, a failure or an integer sum that does not fit [spoils](super::DeviceView::check) it, and all that
/// is computed from it. On the CPU the call has finished, and returns the error. Plain batches and slices
/// give a `Later<T, Host>`.
pub struct Later<T, H = Device> {
    pub(super) held: Held<T>,
    home: PhantomData<H>,
}

pub(super) enum Held<T> {
    OnCpu(T),
    #[allow(dead_code, reason = "a build may have no GPU")]
    OnGpu(GpuValue),
}

impl<T, H> From<Held<T>> for Later<T, H> {
    fn from(held: Held<T>) -> Self {
        Self { held, home: PhantomData }
    }
}

impl<T: Reduced, H: Home> Later<T, H> {
    /// Waits for the kernels so far, and returns the value, with the bits of the same call without `later`.
    pub fn wait(&self) -> Result<T, H::Error> {
        match &self.held {
            Held::OnCpu(value) => Ok(*value),
            Held::OnGpu(value) => value.wait::<T::Term>().map_err(H::error),
        }
    }
}

impl<T, H> Debug for Later<T, H> {
    /// Shows no value: that would have to wait for the device.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Later").finish_non_exhaustive()
    }
}

operand!(
    ['a, T: Reduced, H: Home] &'a Later<T, H>,
    in H::Place<'a>, as <T::Term as Ending>::Value<B>, |_| Suits::Any
);
becomes_operand!([T: Reduced, H: Home] Read |later: Later<T, H>| -> &'a Later<T, H> { later });

impl<T: Reduced, H: Home> CpuOperand for &Later<T, H> {
    type Handle<'n> = T;

    #[inline(always)]
    fn open<'n>(&self, _: Len<'n>) -> Self::Handle<'n> {
        match self.held {
            Held::OnCpu(value) => value,
            Held::OnGpu(_) => unreachable!("a call on the CPU has only operands there"),
        }
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        value: &Self::Handle<'n>,
        _: At<'n, I, X>,
    ) -> Self::Value<I> {
        T::Term::in_every_lane::<I>(value)
    }
}

macro_rules! defers_on_host {
    ($($Place:ty),+) => {$(
        impl<O: CpuOperand> Defers<O> for $Place {
            type Later<T> = Later<T, Host>;

            fn reduce_later<T: Threads, M: Reduction, R: Reducible>(
                operands: O,
                len: usize,
                bodies: impl Bodies<O, Self::BackEnds, R>,
            ) -> Result<Self::Later<R::Plain>, Self::Error> {
                Ok(Held::OnCpu(Host::reduce::<T, M, R>(operands, len, bodies)?).into())
            }
        }
    )+};
}
defers_on_host!(Host, Unplaced);
