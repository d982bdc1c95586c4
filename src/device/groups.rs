//! Indices sorted by key.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;
use core::ops::Range;

use super::dispatch::on;
use super::input::{Home, Input};
use super::{Device, DeviceBatch, DeviceView, Error};
use crate::batch::error::sortable;
use crate::batch::view::Host;
use crate::batch::{Aos, Storage, View};

/// The positions of some keys, grouped by key: a stable sort, with each group's range.
///
/// It is a `table` operand of [`fuse!`](crate::fuse!), which a formula takes as `&Groups`.
///
/// ```
/// use alinea::batch::Groups;
/// use alinea::{formula, fuse};
///
/// #[formula]
/// fn team_score(team: u32, members: &Groups, scores: &[f32]) -> f32 {
///     let mut total = 0.0;
///     for &player in members.group(team as usize) {
///         total += scores[player as usize];
///     }
///     total
/// }
///
/// let members = Groups::new(&[2, 0, 2, 2], 3)?;
/// assert_eq!(members.group(2), [0, 2, 3]);
///
/// let (scores, mut totals) = ([1.0, 2.0, 4.0, 8.0], [0.0; 3]);
/// fuse!(|mut totals, index team, table members, table scores| totals = team_score(team, members, scores))?;
/// assert_eq!(totals, [2.0, 0.0, 13.0]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of keys on a device, it is a [`DeviceGroups`].
pub struct Groups<H = Host> {
    pub(crate) order: DeviceBatch<u32, Aos>,
    /// One for each group, and then the length of `order`.
    pub(crate) starts: DeviceBatch<u32, Aos>,
    home: PhantomData<H>,
}

/// [`Groups`] on a device.
pub type DeviceGroups = Groups<Device>;

impl<H: Home> Groups<H> {
    /// Sorts the positions of `keys` into `count` groups. On a GPU it waits, to check the keys.
    ///
    /// It is an error if a key is `count` or more, and from 2^30 keys or groups on.
    pub fn new(keys: impl Input<Element = u32, Home = H>, count: usize) -> Result<Self, H::Error> {
        let device = keys.device_view().device().clone();
        let mut groups = Self::empty(&device).map_err(H::error)?;
        groups.rebuild(keys, count)?;
        groups.starts.check_if_able().map_err(H::error)?;
        Ok(groups)
    }

    pub(crate) fn empty(device: &Device) -> Result<Self, Error> {
        Ok(Self { order: device.zeros(0)?, starts: device.zeros(1)?, home: PhantomData })
    }

    /// Sorts other keys in the same memory, with the errors of [`new`](Self::new).
    ///
    /// On a GPU it does not wait. A key that is too large spoils the groups until the next `rebuild`.
    pub fn rebuild(
        &mut self,
        keys: impl Input<Element = u32, Home = H>,
        count: usize,
    ) -> Result<(), H::Error> {
        self.sort(keys.device_view(), count).map_err(H::error)
    }

    pub(crate) fn sort<S: Storage>(
        &mut self,
        keys: DeviceView<'_, u32, S>,
        count: usize,
    ) -> Result<(), Error> {
        self.order.device().check_same_device(keys.device())?;
        sortable(keys.len()).and(sortable(count))?;
        on!(keys.device(), sort(keys, count, [&mut self.order, &mut self.starts]))
    }

    /// Returns the number of groups.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Tests for having no groups.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Borrows the positions of the keys, group by group, and within each in rising order.
    #[must_use]
    pub fn order(&self) -> View<'_, u32, Aos, H::Place<'_>> {
        H::view(&self.order)
    }

    /// Borrows where each group starts in [`order`](Self::order), and after those, where the last ends.
    #[must_use]
    pub fn starts(&self) -> View<'_, u32, Aos, H::Place<'_>> {
        H::view(&self.starts)
    }
}

impl Groups {
    /// Returns where a group lies in [`order`](Self::order). Panics if there is no such group.
    #[inline]
    #[must_use]
    pub fn range(&self, key: usize) -> Range<usize> {
        let starts = self.starts().into_slice();
        starts[..self.len()][key] as usize..starts[key + 1] as usize
    }

    /// Borrows the positions that have this key, in rising order. Panics if there is no such group.
    ///
    /// In a formula it is a table.
    #[inline]
    #[must_use]
    pub fn group(&self, key: usize) -> &[u32] {
        &self.order().into_slice()[self.range(key)]
    }
}

impl<H: Home> Debug for Groups<H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Groups({} of {} keys, on {:?})",
            self.len(),
            self.order.len(),
            self.order.device()
        )
    }
}
