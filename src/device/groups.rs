//! Indices sorted by key.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;
use core::ops::Range;

use super::input::{Home, Input};
use super::{Device, DeviceBatch, DeviceView, Error};
use crate::batch::error::sortable;
use crate::batch::view::Host;
use crate::batch::{self, Aos, Storage, View};
use crate::cpu::sort::CountingSort;
#[cfg(feature = "cuda")]
use crate::{
    formula::{Flow, On, Pending},
    number::{Lanes, Number},
};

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
        groups.starts.check().map_err(H::error)?;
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
        let (len, count) = (sortable(keys.len())?, sortable(count)?);
        #[cfg(feature = "cuda")]
        if let Some(keys) = keys.into_gpu() {
            let mut sorter = crate::cuda::sort::Sorter::new(keys.place().card, len)?;
            self.make_room(len, count)?;
            let (mut own, count) = (sorter.keys(len), count as u32);
            crate::fuse!(|mut own, keys, count| own = checked_key(keys, count))?;
            let [order, starts] =
                [&mut self.order, &mut self.starts].map(|batch| batch.view_mut().into_gpu());
            let (order, starts) = order.zip(starts).ok_or(Error::TwoDevices)?;
            return sorter.sort(count.saturating_sub(1), 1, order, starts);
        }
        let keys = keys.into_host();
        if let Some(index) = keys.iter().position(|key| key as usize >= count) {
            return Err(batch::Error::KeyOutOfRange { index }.into());
        }
        self.make_room(len, count)?;
        let [order, starts] =
            [&mut self.order, &mut self.starts].map(|batch| batch.view_mut().into_host());
        let mut sort = CountingSort::new(starts.into_slice());
        keys.iter().for_each(|key| sort.count(key));
        let mut place = sort.place(order.into_slice());
        keys.iter().zip(0..).for_each(|(key, position)| place(key, position));
        Ok(())
    }

    fn make_room(&mut self, len: usize, count: usize) -> Result<(), Error> {
        self.order.reserve_for(len)?;
        self.starts.reserve_for(count + 1)?;
        self.order.set_len(len);
        self.starts.set_len(count + 1);
        Ok(())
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

#[cfg(feature = "cuda")]
fn checked_key<B: Flow>(
    key: Lanes<u32, B>,
    count: Lanes<u32, B>,
) -> Pending<impl FnOnce(On<B>) -> Lanes<u32, B>> {
    Pending::new(move |on: On<B>| {
        on.fail(key.cmpge(count), &batch::Error::KeyOutOfRange { index: 0 });
        key.min(count.max(1) - 1)
    })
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
