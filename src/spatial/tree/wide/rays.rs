//! Casting several rays on the CPU. Those that run side by side go through the nodes as one bundle.

use super::layout::{Wide, least_lane};
use super::search::{SetLanes, find_least, improve, limit_after};
use super::walk::{Crossing, Path, walk};
use crate::cpu::dispatch::OnLanes;
use crate::geometry::Ray;
use crate::number::lanes::isa::{Isa, all, any, each_lane};
use crate::number::{Float, LaneMask, Lanes, Mask, Number};
use crate::spatial::tree::probe::{Along, Found, Point, Probe, Slabs, Spread, spread};
use crate::vector::{Vector, build_vector};

/// A bundle that has come to so many more leaves in vain than not is too wide, and its rays go on alone.
const MOST_IN_VAIN: i32 = 12;

/// Finds each ray's first hit, or any. `found` starts with the limits.
pub struct Cast<'a, T: Float> {
    pub tree: Wide<'a, T, 3>,
    pub rays: &'a [Along<T>],
    pub is_any_enough: bool,
    pub found: &'a mut [Found<T>],
}

impl<T: Float> OnLanes for Cast<'_, T> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { tree, rays, is_any_enough, found } = self;
        let mut path = Path::NEW;
        for (rays, found) in rays.chunks(I::WIDTH).zip(found.chunks_mut(I::WIDTH)) {
            if rays.len() == I::WIDTH
                && may_run_together(rays, found)
                && I::enter(
                    #[inline(always)]
                    || cast_together::<T, I>(tree, rays, is_any_enough, &mut path, found),
                )
            {
                continue;
            }
            for (ray, best) in rays.iter().zip(found) {
                find_least::<T, 3, _, I>(tree, ray, is_any_enough, &mut path, best);
            }
        }
    }
}

/// A quick test on the first and the last ray that are wanted.
#[inline(always)]
fn may_run_together<T: Float>(rays: &[Along<T>], found: &[Found<T>]) -> bool {
    let mut wanted = rays.iter().zip(found).filter(|(_, best)| best.cost >= T::ZERO);
    let (Some((first, _)), Some((last, _))) = (wanted.next(), wanted.next_back()) else {
        return false;
    };
    let (a, b) = (first.ray.direction, last.ray.direction);
    (a - b).extent() * T::from_f64(4.0) < a.extent()
}

#[inline(always)]
fn in_lanes<T: Float, I: Isa>(point: impl Fn(usize) -> Point<T>) -> Point<Lanes<T, I>> {
    build_vector!(|axis| Lanes(each_lane!(I, T, |lane| point(lane)[axis])))
}

/// Returns slabs that enter a box no later, and leave it no sooner, than any that are wanted. There are
/// none unless those agree on the sign along each axis.
#[inline(always)]
fn bundle<T: Float, I: Isa>(each: &Slabs<Lanes<T, I>>, is_wanted: LaneMask<I>) -> Option<Slabs<T>> {
    let mut hull = Slabs { origins: [Vector::ZERO; 2], inverses: [Vector::ZERO; 2] };
    for axis in 0..3 {
        let is_backwards = each.backwards()[axis];
        let sign = match (any(is_backwards & is_wanted), all(is_backwards | !is_wanted)) {
            (false, _) => T::ONE,
            (true, true) => T::NEG_ONE,
            (true, false) => return None,
        };
        let hindmost = {
            #[inline(always)]
            |numbers: Lanes<T, I>, sign: T| {
                least_lane(is_wanted.select(numbers * Lanes::splat(sign), T::INFINITY)).first()
                    * sign
            }
        };
        hull.origins[0][axis] = hindmost(each.origins[0][axis], -sign);
        hull.origins[1][axis] = hindmost(each.origins[1][axis], sign);
        hull.inverses[0][axis] = hindmost(each.inverses[0][axis], sign);
        hull.inverses[1][axis] = hindmost(each.inverses[1][axis], -sign);
    }
    Some(hull)
}

/// Returns whether it has finished. If not, `found` still holds true hits.
#[inline(always)]
fn cast_together<T: Float, I: Isa>(
    tree: Wide<'_, T, 3>,
    rays: &[Along<T>],
    is_any_enough: bool,
    path: &mut Path,
    found: &mut [Found<T>],
) -> bool {
    let (rays, found) = (&rays[..I::WIDTH], &mut found[..I::WIDTH]);
    let each = Slabs::new(Ray::new(
        in_lanes::<T, I>(|lane| rays[lane].ray.origin),
        in_lanes::<T, I>(|lane| rays[lane].ray.direction),
    ));
    let mut limits = Lanes::<T, I>(each_lane!(I, T, |lane| found[lane].cost));
    let Some(hull) = bundle(&each, limits.cmpge(T::ZERO)) else { return false };
    let (backwards, mut in_vain) = (hull.backwards(), 0);
    walk(
        tree.nodes,
        &Crossing::<T, _, I>::new(&hull),
        -least_lane(-limits).first(),
        path,
        #[inline(always)]
        |visit| {
            let min: Point<T> = build_vector!(|axis| visit.parent[axis][visit.child]);
            let max: Point<T> = build_vector!(|axis| visit.parent[3 + axis][visit.child]);
            let [first, last] =
                [Vector::select(backwards, max, min), Vector::select(backwards, min, max)];
            let (_, is_met) = each.entry(spread(first), spread(last), limits);
            in_vain += if any(is_met) { -1 } else { 1 };
            for lane in SetLanes::of(is_met) {
                let best = &mut found[lane];
                improve::<T, 3, Along<T>, I>(tree, visit.leaf, &rays[lane].spread::<I>(), best);
                let is_own = LaneMask::<I>(I::flags_from_bits(1 << lane));
                limits = is_own.select(Lanes::splat(limit_after(best, is_any_enough)), limits);
            }
            if in_vain > MOST_IN_VAIN { T::NEG_ONE } else { -least_lane(-limits).first() }
        },
    );
    in_vain <= MOST_IN_VAIN
}
