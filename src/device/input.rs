//! What sorting and selecting take: elements on the host, or on a device.

use std::vec::Vec;

use super::memory::OnDevice;
use super::{Device, DeviceBatch, DeviceView, Error};
use crate::batch::view::Host;
use crate::batch::{self, Aos, Batch, Element, Storage, View};
use crate::fuse::Target;

/// Elements to read: a batch, a view of one, a slice, an array or a `Vec`, or a device's batch or view.
///
/// What is made of them stays in their [`Home`]. A function passes them on so:
///
/// ```
/// use alinea::Vec3;
/// use alinea::device::{Device, Home, Input};
/// use alinea::spatial::Grid;
///
/// fn unit_grid<H: Home>(points: impl Input<Element = Vec3, Home = H>) -> Result<Grid<f32, 3, H>, H::Error> {
///     Grid::new(points, 1.0)
/// }
///
/// assert_eq!(unit_grid([Vec3::X, Vec3::Y])?.len(), 2);
/// assert_eq!(unit_grid(Device::best().upload(&[Vec3::X])?)?.len(), 1);
/// # Ok::<(), alinea::device::Error>(())
/// ```
pub trait Input {
    /// The type of the elements.
    type Element: Element;
    /// How they lie.
    type Storage: Storage;
    /// [`Host`], or [`Device`] for a device's.
    type Home: Home;

    #[doc(hidden)]
    fn device_view(&self) -> DeviceView<'_, Self::Element, Self::Storage>;
}

/// Where something that is made of an [`Input`] stays: on the [`Host`], or on a [`Device`].
// On the host it is in the memory of the device that is the CPU, and shows plain views and errors.
pub trait Home: 'static {
    /// That of its views: [`Host`] or [`OnDevice`].
    type Place<'a>: Target<Error = Self::Error>;
    /// [`batch::Error`] on the host, and [`device::Error`](Error) on a device.
    type Error: From<batch::Error> + Into<Error> + core::error::Error;

    /// Whether work here may start threads unasked.
    #[doc(hidden)]
    const MAY_SHARE: bool;

    #[doc(hidden)]
    fn view<E: Element>(batch: &DeviceBatch<E, Aos>) -> View<'_, E, Aos, Self::Place<'_>>;
    #[doc(hidden)]
    fn error(error: Error) -> Self::Error;
}

impl Home for Host {
    type Place<'a> = Host;
    type Error = batch::Error;

    const MAY_SHARE: bool = false;

    #[inline(always)]
    fn view<E: Element>(batch: &DeviceBatch<E, Aos>) -> View<'_, E, Aos> {
        batch.view().into_host()
    }

    fn error(error: Error) -> batch::Error {
        match error {
            Error::Batch(error) => error,
            Error::OutOfMemory { bytes } => batch::Error::OutOfMemory { bytes },
            other => unreachable!("only a GPU gives this: {other}"),
        }
    }
}

impl Home for Device {
    type Place<'a> = OnDevice<'a>;
    type Error = Error;

    const MAY_SHARE: bool = true;

    #[inline(always)]
    fn view<E: Element>(batch: &DeviceBatch<E, Aos>) -> DeviceView<'_, E, Aos> {
        batch.view()
    }

    fn error(error: Error) -> Error {
        error
    }
}

macro_rules! inputs {
    ($([$($generics:tt)*] |$this:ident: $Type:ty| -> $S:ty, at $Home:ty { $view:expr })+) => {$(
        impl<E: Element, $($generics)*> Input for $Type {
            type Element = E;
            type Storage = $S;
            type Home = $Home;

            fn device_view(&self) -> DeviceView<'_, E, $S> {
                let $this = self;
                $view
            }
        }
    )+};
}
inputs! {
    [S: Storage] |batch: Batch<E, S>| -> S, at Host { batch.view().into_device() }
    [S: Storage] |view: View<'_, E, S>| -> S, at Host { view.into_device() }
    [] |slice: [E]| -> Aos, at Host { View::from(slice).into_device() }
    [] |vec: Vec<E>| -> Aos, at Host { vec[..].device_view() }
    [const N: usize] |array: [E; N]| -> Aos, at Host { array[..].device_view() }
    [S: Storage] |batch: DeviceBatch<E, S>| -> S, at Device { batch.view() }
    [S: Storage] |view: DeviceView<'_, E, S>| -> S, at Device { *view }
}

macro_rules! borrowed_inputs {
    ($($Type:ty),+) => {$(
        impl<I: Input + ?Sized> Input for $Type {
            type Element = I::Element;
            type Storage = I::Storage;
            type Home = I::Home;

            fn device_view(&self) -> DeviceView<'_, I::Element, I::Storage> {
                I::device_view(self)
            }
        }
    )+};
}
borrowed_inputs!(&I, &mut I);
