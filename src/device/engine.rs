//! The algorithms that the CPU and a GPU each do in their own way.

use std::vec::Vec;

use super::{DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::view::zeroed_vec;
use crate::batch::{Aos, Element, Storage};
use crate::number::{Float, Primitive, Scalar};
use crate::{Layout, Vector};

/// The bits of a mask.
pub type Words<'a> = DeviceView<'a, u64, Aos>;

/// Callers have checked the lengths. With `may_share`, the CPU may use threads.
///
/// The CPU finds bad input before it changes anything. A GPU does not wait, and spoils the output.
pub trait Engine {
    fn fill<E: Element, S: Storage>(target: DeviceViewMut<'_, E, S>, value: E)
    -> Result<(), Error>;

    fn copy<E: Element, S: Storage, T: Storage>(
        target: DeviceViewMut<'_, E, T>,
        source: DeviceView<'_, E, S>,
    ) -> Result<(), Error>;

    /// Sets each element to its index.
    fn count_up(target: DeviceViewMut<'_, u32, Aos>, may_share: bool) -> Result<(), Error>;

    fn count_ones(words: Words<'_>) -> Result<usize, Error>;

    /// `sums` is one longer than `terms`.
    fn prefix_sums<P: Primitive, S: Storage>(
        sums: DeviceViewMut<'_, P, S>,
        terms: DeviceView<'_, P, S>,
    ) -> Result<(), Error>;

    /// Gives `target` the elements at `indices`.
    fn take<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        indices: DeviceView<'_, u32, impl Storage>,
    ) -> Result<(), Error>;

    /// Like `take`, with indices that are in range, and makes each point [`padded`].
    fn take_points<T: Float, const N: usize, L: Layout<T, N>>(
        target: DeviceViewMut<'_, Vector<T, 4>, Aos>,
        points: DeviceView<'_, Vector<T, N, L>, impl Storage>,
        indices: DeviceView<'_, u32, Aos>,
        may_share: bool,
    ) -> Result<(), Error>;

    /// Gives `target` the elements whose bit is set.
    fn filter<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        words: Words<'_>,
    ) -> Result<(), Error>;

    /// Like `filter`, and adds zeros up to the length of `source`. A GPU need not be waited for.
    fn filter_padded<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        words: Words<'_>,
    ) -> Result<(), Error> {
        let zero = zeroed_vec(1)?[0];
        target.reserve_for(source.len())?;
        Self::filter(target, source, words)?;
        target.resize(source.len(), zero)
    }

    /// Moves the elements whose bit is set to the front, and returns their number.
    fn retain<E: Element, S: Storage>(
        all: DeviceViewMut<'_, E, S>,
        words: Words<'_>,
    ) -> Result<usize, Error>;

    /// Fills the order and the starts of so many groups.
    fn sort<S: Storage>(
        keys: DeviceView<'_, u32, S>,
        count: usize,
        groups: [&mut DeviceBatch<u32, Aos>; 2],
    ) -> Result<(), Error>;

    /// Gives `order` the positions of the keys, by rank. Only the CPU uses `scratch`.
    fn order<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        descends: bool,
        order: &mut DeviceBatch<u32, Aos>,
        scratch: &mut Vec<u64>,
    ) -> Result<(), Error>;

    /// Gives `starts` the start in `order` of each run of equal keys and the end of the last, and
    /// `distinct` each run's key. Both have room for a run for each key.
    fn find_runs<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        order: DeviceView<'_, u32, Aos>,
        starts: &mut DeviceBatch<u32, Aos>,
        distinct: &mut DeviceBatch<K, Aos>,
    ) -> Result<(), Error>;
}

#[inline(always)]
pub fn padded<T: Scalar, const N: usize>(point: Vector<T, N>) -> Vector<T, 4> {
    point.resize(T::ZERO)
}

/// Gives the order and the starts their lengths, or else changes neither.
#[inline]
pub fn resized_groups(
    [order, starts]: [&mut DeviceBatch<u32, Aos>; 2],
    len: usize,
    count: usize,
) -> Result<[DeviceViewMut<'_, u32, Aos>; 2], Error> {
    starts.reserve_for(count + 1)?;
    Ok([order.resized(len)?, starts.resized(count + 1)?])
}
