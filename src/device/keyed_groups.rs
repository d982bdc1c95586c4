//! Groups for keys of any number type.

use core::fmt::{self, Debug, Formatter};
use core::ops::Deref;
use std::vec::Vec;

use super::dispatch::on;
use super::groups::Groups;
use super::input::{Home, Input};
use super::ranking::rank;
use super::{Device, DeviceBatch, DeviceView, Error};
use crate::batch::error::sortable;
use crate::batch::view::Host;
use crate::batch::{Aos, Storage, View};
use crate::number::Primitive;

/// What [`Groups::by_key`] gives: [`Groups`], to which it dereferences, and the key of each.
///
/// Made of keys on a device, it is a [`DeviceKeyedGroups`].
pub struct KeyedGroups<K, H = Host> {
    groups: Groups<H>,
    keys: DeviceBatch<K, Aos>,
    /// Only the CPU's sort fills this.
    scratch: Vec<u64>,
}

/// [`KeyedGroups`] on a device.
pub type DeviceKeyedGroups<K> = KeyedGroups<K, Device>;

impl<H: Home> Groups<H> {
    /// Makes a group for each distinct key, numbered from the least key on. A GPU is waited for, since
    /// it knows how many they are.
    ///
    /// The keys are any integers or floats, and are ordered as in an [`Order`](super::Order). So -0 and
    /// 0 are two keys, and all NaNs are one. It is an error from 2^30 keys on.
    ///
    /// ```
    /// use alinea::batch::Groups;
    /// use alinea::{formula, fuse};
    ///
    /// #[formula]
    /// fn size(number: u32, groups: &Groups) -> u32 {
    ///     groups.group(number as usize).len() as u32
    /// }
    ///
    /// let layers = Groups::by_key(&[0.5_f32, -3.0, 0.5, 0.5])?;
    /// assert_eq!(layers.keys().into_slice(), [-3.0, 0.5]);
    /// assert_eq!(layers.find(0.5).map(|number| layers.group(number)), Some(&[0, 2, 3][..]));
    ///
    /// let mut sizes = [0_u32; 2];
    /// fuse!(|mut sizes, index number, table layers| sizes = size(number, layers))?;
    /// assert_eq!(sizes, [1, 3]);
    /// # Ok::<(), alinea::batch::Error>(())
    /// ```
    #[doc(alias("unique", "group_by"))]
    pub fn by_key<K: Primitive>(
        keys: impl Input<Element = K, Home = H>,
    ) -> Result<KeyedGroups<K, H>, H::Error> {
        let mut groups = KeyedGroups::empty(keys.device_view().device()).map_err(H::error)?;
        groups.rebuild(keys).map(|()| groups)
    }
}

impl<K: Primitive, H: Home> KeyedGroups<K, H> {
    fn empty(device: &Device) -> Result<Self, Error> {
        Ok(Self { groups: Groups::empty(device)?, keys: device.zeros(0)?, scratch: Vec::new() })
    }

    /// Groups other keys in the same memory. It waits and fails as [`Groups::by_key`] does.
    pub fn rebuild(&mut self, keys: impl Input<Element = K, Home = H>) -> Result<(), H::Error> {
        self.sort(keys.device_view()).map_err(H::error)
    }

    fn sort<S: Storage>(&mut self, keys: DeviceView<'_, K, S>) -> Result<(), Error> {
        let (Groups { order, starts, .. }, device) = (&mut self.groups, keys.device());
        order.device().check_same_device(device)?;
        starts.reserve_for(sortable(keys.len())? + 1)?;
        self.keys.reserve_for(keys.len())?;
        keys.check()?;

        on!(device, order(keys, false, order, &mut self.scratch))?;
        on!(device, find_runs(keys, order.view(), starts, &mut self.keys)).inspect_err(|_| {
            // A GPU that runs out of memory here leaves no groups, rather than halves of two.
            order.clear();
            starts.truncate(1);
            self.keys.clear();
        })
    }

    /// Borrows the key of each group. They rise.
    #[must_use]
    pub fn keys(&self) -> View<'_, K, Aos, H::Place<'_>> {
        H::view(&self.keys)
    }
}

impl<K: Primitive> KeyedGroups<K> {
    /// Returns the number of the group that has this key, if there is one.
    #[must_use]
    pub fn find(&self, key: K) -> Option<usize> {
        self.keys().into_slice().binary_search_by_key(&rank(key), |&key| rank(key)).ok()
    }
}

impl<K, H> Deref for KeyedGroups<K, H> {
    type Target = Groups<H>;

    #[inline(always)]
    fn deref(&self) -> &Groups<H> {
        &self.groups
    }
}

impl<K, H: Home> Debug for KeyedGroups<K, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Keyed{:?}", self.groups)
    }
}
