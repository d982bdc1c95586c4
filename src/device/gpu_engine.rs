//! The engine of any GPU, whose bodies are compiled for no CPU.

use std::vec::Vec;

use super::engine::{Engine, Words, padded, resized_groups};
use super::ranking::{flipped_bits, rank};
use super::{DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::error::indexable;
use crate::batch::{self, Aos, Element, Storage, Table};
use crate::cpu::scan::overflow;
use crate::formula::On;
use crate::number::{Float, Kind, LaneMask, Number, Primitive, Scalar};
use crate::runtime::scan::{self, Ranked};
use crate::runtime::sort::{Sorter, count_below};
use crate::runtime::{Temporary, copy};
use crate::trace::{Traced, TracedEntries, Tracer};
use crate::{Layout, Vector, fuse};

pub struct GpuEngine;

impl Engine for GpuEngine {
    fn fill<E: Element, S: Storage>(target: DeviceViewMut<'_, E, S>, value: E) -> Result<(), Error> {
        copy::fill(target.into_gpu(), value)
    }

    fn copy<E: Element, S: Storage, T: Storage>(
        target: DeviceViewMut<'_, E, T>,
        source: DeviceView<'_, E, S>,
    ) -> Result<(), Error> {
        copy::copy(target.into_gpu(), source.into_gpu())
    }

    fn count_up(target: DeviceViewMut<'_, u32, Aos>, _: bool) -> Result<(), Error> {
        fuse!(|mut number = target.into_gpu(), index index| number = index)
    }

    fn count_ones(words: Words<'_>) -> Result<usize, Error> {
        Ok(fuse! { sum |words = words.into_gpu()| words.bit_count() }? as usize)
    }

    fn prefix_sums<P: Primitive, S: Storage>(sums: DeviceViewMut<'_, P, S>, terms: DeviceView<'_, P, S>) -> Result<(), Error> {
        let (mut sums, terms) = (sums.into_gpu(), terms.into_gpu());
        indexable(sums.len())?;
        scan::prefix_sums(sums.view_mut(), terms)?;
        if P::KIND == Kind::Float {
            return Ok(());
        }
        // As a `mut` operand, the sums are spoiled by a failure.
        fuse!(|mut next = sums.slice(1..)?, terms| check_sum::<P>(&mut next, terms))
    }

    fn take<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        indices: DeviceView<'_, u32, impl Storage>,
    ) -> Result<(), Error> {
        let (source, indices) = (source.into_gpu(), indices.into_gpu());
        let mut taken = target.resized(indices.len())?.into_gpu();
        fuse!(|mut taken, indices, table source| taken = source[indices as usize])
    }

    fn take_points<T: Float, const N: usize, L: Layout<T, N>>(
        target: DeviceViewMut<'_, Vector<T, 4>, Aos>,
        points: DeviceView<'_, Vector<T, N, L>, impl Storage>,
        indices: DeviceView<'_, u32, Aos>,
        _: bool,
    ) -> Result<(), Error> {
        let (mut taken, points, indices) = (target.into_gpu(), points.into_gpu(), indices.into_gpu());
        fuse!(|mut taken, indices, table points| taken = padded::<_, N>(points[indices as usize]))
    }

    fn filter<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        words: Words<'_>,
    ) -> Result<(), Error> {
        let mut ranked = Ranked::new(words.into_gpu())?;
        ranked.filter(target.resized(ranked.count()?)?.into_gpu(), source.into_gpu())
    }

    fn filter_padded<E: Element, S: Storage, T: Storage>(
        target: &mut DeviceBatch<E, T>,
        source: DeviceView<'_, E, S>,
        words: Words<'_>,
    ) -> Result<(), Error> {
        Ranked::new(words.into_gpu())?.filter(target.resized(source.len())?.into_gpu(), source.into_gpu())
    }

    fn retain<E: Element, S: Storage>(all: DeviceViewMut<'_, E, S>, words: Words<'_>) -> Result<usize, Error> {
        let (all, mut ranked) = (all.into_gpu(), Ranked::new(words.into_gpu())?);
        let count = ranked.count()?;
        let mut kept = Temporary::<E>::new(all.place().runtime, count)?;
        ranked.filter(kept.all(), all.view())?;
        copy::copy(all.slice(..count)?, kept.view()).map(|()| count)
    }

    fn sort<S: Storage>(keys: DeviceView<'_, u32, S>, count: usize, groups: [&mut DeviceBatch<u32, Aos>; 2]) -> Result<(), Error> {
        let keys = keys.into_gpu();
        let mut sorter = Sorter::new(keys.place().runtime, keys.len())?;
        let ([order, starts], count) = (resized_groups(groups, keys.len(), count)?, count as u32);
        fuse!(|mut own = sorter.keys(keys.len()), keys, count| own = checked_key(keys, count))?;
        sorter.sort(count.saturating_sub(1), 1, order.into_gpu(), starts.into_gpu())
    }

    fn order<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        descends: bool,
        order: &mut DeviceBatch<u32, Aos>,
        _: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let (keys, flipped) = (keys.into_gpu(), flipped_bits::<K>(descends));
        let (runtime, len) = (keys.place().runtime, keys.len());
        let mut sorter = Sorter::new(runtime, len)?;
        fuse!(|mut low = sorter.keys(len), keys, flipped| low = (rank(keys) ^ flipped) as u32)?;
        if let Ok(highest) = u32::try_from(flipped_bits::<K>(true)) {
            return sorter.sort_keys(highest, 1, order.resized(len)?.into_gpu()).map(drop);
        }
        // The driver sorts 32 bits. It is stable, so a sort of the upper halves can follow that of the lower.
        let (mut by_low, mut by_high) = (Temporary::<u32>::new(runtime, len)?, Temporary::<u32>::new(runtime, len)?);
        let mut order = order.resized(len)?.into_gpu();
        sorter.sort_keys(u32::MAX, 1, by_low.all())?;
        fuse!(|mut high = sorter.keys(len), at = by_low.view(), table keys, flipped| {
            high = ((rank(keys.gather(at, Traced::<K>::ZERO)) ^ flipped) >> 32) as u32;
        })?;
        sorter.sort_keys(u32::MAX, 1, by_high.all())?;
        fuse!(|mut order, at = by_high.view(), table by_low = by_low.view()| order = by_low.gather(at, 0))
    }

    fn find_runs<K: Primitive, S: Storage>(
        keys: DeviceView<'_, K, S>,
        order: DeviceView<'_, u32, Aos>,
        starts: &mut DeviceBatch<u32, Aos>,
        distinct: &mut DeviceBatch<K, Aos>,
    ) -> Result<(), Error> {
        let (keys, order) = (keys.into_gpu(), order.into_gpu());
        let (runtime, len) = (keys.place().runtime, keys.len());
        runtime.may_wait("`Groups::new`, which is told their number")?;
        let (mut is_first, mut before) = (Temporary::<u32>::new(runtime, len)?, Temporary::new(runtime, len + 1)?);
        fuse!(|mut is_first = is_first.all(), index at, table keys, table order| {
            let is_new = rank(key_at(keys, order, at)) != rank(key_at(keys, order, at.max(1) - 1));
            is_first = ((at == 0) | is_new) as u32;
        })?;
        scan::prefix_sums(before.all(), is_first.view())?;
        let count = scan::entry(before.view(), len)? as usize;
        let (mut starts, mut key) = (starts.resized(count + 1)?.into_gpu(), distinct.resized(count)?.into_gpu());
        fuse!(|mut starts, index run, table before = before.view()| starts = count_below(before, run + 1) - 1)?;
        fuse!(|mut key, at = starts.view().slice(..count)?, table keys, table order| key = key_at(keys, order, at))
    }
}

fn key_at<K: Primitive>(
    keys: Table<TracedEntries<K>, Tracer>,
    order: Table<TracedEntries<u32>, Tracer>,
    position: Traced<u32>,
) -> Traced<K> {
    keys.gather(order.gather(position, 0), K::ZERO)
}

fn fail_where(broken: LaneMask<Tracer>, site: &'static batch::Error) {
    On { mask: broken, first: 0 }.fail(broken, site);
}

fn check_sum<P: Primitive>(next: &mut Traced<P>, term: Traced<P>) {
    fail_where(next.cmplt(*next - term) ^ term.cmplt(P::ZERO), const { &overflow::<P>() });
}

fn checked_key(key: Traced<u32>, count: Traced<u32>) -> Traced<u32> {
    fail_where(key.cmpge(count), &batch::Error::KeyOutOfRange { index: 0 });
    key.min(count.max(1) - 1)
}
