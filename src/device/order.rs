//! The order of keys of any number type.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;
use std::vec::Vec;

use super::dispatch::on;
use super::input::{Home, Input};
use super::{Device, DeviceBatch, DeviceView, Error};
use crate::batch::error::sortable;
use crate::batch::view::Host;
use crate::batch::{Aos, Storage, View};
use crate::number::Primitive;

/// The positions of some keys, sorted by key. Equal keys keep their order, in either direction.
///
/// The keys are any integers or floats. -0 is below 0, and all NaNs are equal and above infinity.
///
/// ```
/// use alinea::batch::{Batch, Order};
///
/// let (depths, sprites): (_, Batch<u32>) = ([2.5, -1.0, 7.0, 2.5], [10, 11, 12, 13].into());
/// let mut back_to_front = Order::descending(&depths)?;
/// assert_eq!(sprites.take(&back_to_front)?.to_vec(), [12, 10, 13, 11]);
///
/// back_to_front.rebuild(&[1.0, 3.0])?;
/// assert_eq!(back_to_front.as_slice(), [1, 0]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of keys on a device, it is a [`DeviceOrder`].
#[doc(alias("sort", "argsort", "sort_by_key"))]
pub struct Order<H = Host> {
    indices: DeviceBatch<u32, Aos>,
    /// Only the CPU's sort fills this.
    scratch: Vec<u64>,
    descends: bool,
    home: PhantomData<H>,
}

/// An [`Order`] on a device.
pub type DeviceOrder = Order<Device>;

impl<H: Home> Order<H> {
    /// Sorts from the least key to the greatest. A GPU is not waited for.
    ///
    /// It is an error from 2^30 keys on.
    pub fn ascending(keys: impl Input<Element: Primitive, Home = H>) -> Result<Self, H::Error> {
        Self::new(keys, false)
    }

    /// Like [`ascending`](Self::ascending), from the greatest key to the least.
    pub fn descending(keys: impl Input<Element: Primitive, Home = H>) -> Result<Self, H::Error> {
        Self::new(keys, true)
    }

    fn new(
        keys: impl Input<Element: Primitive, Home = H>,
        descends: bool,
    ) -> Result<Self, H::Error> {
        let indices = keys.device_view().device().zeros(0).map_err(H::error)?;
        let mut order = Self { indices, scratch: Vec::new(), descends, home: PhantomData };
        order.rebuild(keys).map(|()| order)
    }

    /// Sorts other keys, of any type and number, in the same direction and the same memory.
    pub fn rebuild(
        &mut self,
        keys: impl Input<Element: Primitive, Home = H>,
    ) -> Result<(), H::Error> {
        self.sort(keys.device_view()).map_err(H::error)
    }

    fn sort<K: Primitive, S: Storage>(&mut self, keys: DeviceView<'_, K, S>) -> Result<(), Error> {
        self.indices.device().check_same_device(keys.device())?;
        sortable(keys.len())?;
        on!(keys.device(), order(keys, self.descends, &mut self.indices, &mut self.scratch))
    }

    /// Returns the number of keys.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.indices.len()
    }

    /// Tests for having no keys.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Borrows the positions, as an operand or to download. `take` also takes the order itself.
    #[must_use]
    pub fn indices(&self) -> View<'_, u32, Aos, H::Place<'_>> {
        H::view(&self.indices)
    }
}

impl Order {
    /// Borrows the positions.
    #[inline]
    #[must_use]
    pub fn as_slice(&self) -> &[u32] {
        self.indices().into_slice()
    }
}

impl<H: Home> Input for Order<H> {
    type Element = u32;
    type Storage = Aos;
    type Home = H;

    fn device_view(&self) -> DeviceView<'_, u32, Aos> {
        self.indices.view()
    }
}

impl<H: Home> Debug for Order<H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let direction = if self.descends { "descending" } else { "ascending" };
        write!(f, "Order({} keys, {direction}, on {:?})", self.len(), self.indices.device())
    }
}
