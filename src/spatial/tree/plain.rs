//! A tree in plain code, on the CPU.

use super::probe::{Along, Around, Found};
use super::storage::Storage;
use super::wide::layout::Wide;
use super::wide::search::{Crossings, Least, Measures, SeveralNearest};
use crate::cpu::dispatch::on_best_lanes;
use crate::number::Float;

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    /// Panics unless the device is the CPU.
    #[inline(always)]
    pub fn wide(&self) -> Wide<'_, T, K> {
        Wide::new(
            self.nodes.view().into_host().into_slice(),
            self.leaves.view().into_host().into_slice(),
        )
    }
}

impl<T: Float, const K: usize> Wide<'_, T, K> {
    /// Finds the shape with the least cost, or any.
    #[inline(always)]
    pub fn least(self, (probe, limit): (impl Measures<T, K>, T), is_any_enough: bool) -> Found<T> {
        let mut found = [Found::nothing_within(limit)];
        on_best_lanes(Least { tree: self, probes: &[probe], is_any_enough, found: &mut found });
        found[0]
    }
}

impl<T: Float> Wide<'_, T, 1> {
    #[inline(always)]
    pub fn several_nearest<const COUNT: usize>(
        self,
        (point, limit): (Around<T>, T),
    ) -> [Found<T>; COUNT] {
        let mut found = [Found::nothing_within(limit); COUNT];
        on_best_lanes(SeveralNearest { tree: self, point, found: &mut found });
        found
    }
}

impl<T: Float> Wide<'_, T, 3> {
    #[inline(always)]
    pub fn crossings(self, ray: (Along<T>, T)) -> (i32, bool) {
        let mut total = (0, false);
        on_best_lanes(Crossings { tree: self, ray, total: &mut total });
        total
    }
}
