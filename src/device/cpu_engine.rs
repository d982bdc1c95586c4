//! The engine of the device that is the CPU.
//!
//! `inline` leaves a loop to the programs that use it, and out of every build of alinea.

use std::vec::Vec;

use super::engine::{Engine, Words, padded, resized_groups};
use super::ranking::{flipped_bits, rank};
use super::{DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::view::zeroed_vec;
use crate::batch::{self, Aos, Element, Storage, View};
use crate::cpu::sort::{CountingSort, order_by_rank};
use crate::cpu::{scan, select};
use crate::number::{Float, Primitive};
use crate::{Layout, Vector};

pub struct CpuEngine;

impl Engine for CpuEngine {
    fn fill<E: Element, S: Storage>(
        target: DeviceViewMut<'_, E, S>,
        value: E,
    ) -> Result<(), Error> {
        target.into_host().fill(value);
        Ok(())
    }

    fn copy<E: Element, S: Storage, T: Storage>(
        target: DeviceViewMut<'_, E, T>,
        source: DeviceView<'_, E, S>,
    ) -> Result<(), Error> {
        Ok(target.into_host().copy_from(source.into_host())?)
    }

    #[inline]
    fn count_up(target: DeviceViewMut<'_, u32, Aos>, may_share: bool) -> Result<(), Error> {
        select::fill_with(target.into_host(), 0, may_share, &|index| Some(index as u32));
        Ok(())
    }

    #[inline]
    fn count_ones(words: Words<'_>) -> Result<usize, Error> {
        Ok(words.into_host().iter().map(|word| word.count_ones() as usize).sum())
    }

    fn prefix_sums<P: Primitive, S: Storage>(
        sums: DeviceViewMut<'_, P, S>,
        terms: DeviceView<'_, P, S>,
    ) -> Result<(), Error> {
        Ok(scan::prefix_sums(sums.into_host(), terms.into_host())?)
    }

    fn take<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        indices: DeviceView<'_, u32, impl Storage>,
    ) -> Result<(), Error> {
        let (source, indices) = (source.into_host(), indices.into_host());
        select::check_indices(indices, source.len())?;
        select::take(
            target.resized(indices.len())?.into_host(),
            source,
            indices,
            true,
            |element| element,
        );
        Ok(())
    }

    fn take_points<T: Float, const N: usize, L: Layout<T, N>>(
        target: DeviceViewMut<'_, Vector<T, 4>, Aos>,
        points: DeviceView<'_, Vector<T, N, L>, impl Storage>,
        indices: DeviceView<'_, u32, Aos>,
        may_share: bool,
    ) -> Result<(), Error> {
        let padded = |point: Vector<T, N, L>| padded(point.to_layout());
        select::take(
            target.into_host(),
            points.into_host(),
            indices.into_host(),
            may_share,
            padded,
        );
        Ok(())
    }

    fn filter<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        words: Words<'_>,
    ) -> Result<(), Error> {
        let kept = target.resized(Self::count_ones(words)?)?;
        select::keep_ones(
            kept.into_host(),
            Some(source.into_host()),
            words.into_host().into_slice(),
        );
        Ok(())
    }

    fn retain<E: Element, S: Storage>(
        all: DeviceViewMut<'_, E, S>,
        words: Words<'_>,
    ) -> Result<usize, Error> {
        select::keep_ones(all.into_host(), None::<View<'_, E, S>>, words.into_host().into_slice());
        Self::count_ones(words)
    }

    fn sort<S: Storage>(
        keys: DeviceView<'_, u32, S>,
        count: usize,
        groups: [&mut DeviceBatch<u32, Aos>; 2],
    ) -> Result<(), Error> {
        let keys = keys.into_host();
        if let Some(index) = keys.iter().position(|key| key as usize >= count) {
            return Err(batch::Error::KeyOutOfRange { index }.into());
        }
        let [order, starts] = resized_groups(groups, keys.len(), count)?;
        let mut sort = CountingSort::new(starts.into_host().into_slice());
        keys.iter().for_each(|key| sort.count(key));
        let mut place = sort.place(order.into_host().into_slice());
        keys.iter().zip(0..).for_each(|(key, position)| place(key, position));
        Ok(())
    }

    fn order<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        descends: bool,
        order: &mut DeviceBatch<u32, Aos>,
        scratch: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let (keys, flipped) = (keys.into_host(), flipped_bits::<K>(descends));
        if scratch.len() < 2 * keys.len() {
            // A number of keys that creeps up then allocates only now and then.
            *scratch = zeroed_vec((2 * keys.len()).max(scratch.len() + scratch.len() / 2))?;
        }
        order_by_rank(order.resized(keys.len())?.into_host().into_slice(), scratch, |position| {
            rank(keys.get(position).expect("the order is as long")) ^ flipped
        });
        Ok(())
    }

    fn find_runs<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        order: DeviceView<'_, u32, Aos>,
        starts: &mut DeviceBatch<u32, Aos>,
        distinct: &mut DeviceBatch<K, Aos>,
    ) -> Result<(), Error> {
        let (keys, len, mut count) = (keys.into_host(), keys.len(), 0);
        let own_starts = starts.resized(len + 1)?.into_host().into_slice();
        let (mut own_keys, mut last) = (distinct.resized(len)?.into_host(), None);
        for (position, index) in (0..).zip(order.into_host()) {
            // Each key is written and only a new one is kept, so that no branch waits for the key.
            let key = keys.get(index as usize).expect("the order is that of these keys");
            own_starts[count] = position;
            own_keys.set(count, key);
            count += usize::from(last.replace(rank(key)) != last);
        }
        own_starts[count] = len as u32;
        starts.truncate(count + 1);
        distinct.truncate(count);
        Ok(())
    }
}
