//! A tree in a formula. A GPU records a walk. A CPU takes the lanes apart, since its own walk fills them with boxes.

use core::array::from_fn;
use core::marker::PhantomData;

use super::binary::walk::{Binary, Order};
use super::probe::{Along, Around, Found, NOTHING, Point, Search, Within};
use super::storage::{Line, Record, Storage};
use super::wide::layout::{WIDTH, Wide};
use super::wide::listing::Listing;
use super::wide::search::Measures;
use crate::batch::{Aos, Element};
use crate::device::input::Home;
use crate::formula::{Caller, Cursor, FormulaBackend, Iteration, LoopBody, On, Owned, Stream};
use crate::fuse::bundle::{Bundle, Joined, Member, member};
use crate::fuse::table::Entries;
use crate::fuse::{Lookup, Table};
use crate::geometry::{Aabb, Ray};
use crate::number::{Float, LaneMask, Lanes, Mask, Number, Plan, Scalar, unrolled};
use crate::vector::{Vector, build_vector};

/// The nodes and the leaves.
pub type Parts<N, L> = (N, (L, ()));
pub type Operands<'a, T, const K: usize, P, Kind> =
    Bundle<Parts<Lookup<'a, Line<T>, Aos, P>, Lookup<'a, Record<T, K>, Aos, P>>, Kind>;
pub type Lent<'a, T, const K: usize, B, Kind> =
    Joined<Parts<Member<'a, Line<T>, B>, Member<'a, Record<T, K>, B>>, Kind>;
/// What a body has of a tree whose tables have the entries `N` and `L`.
pub type InBody<N, L, B, Kind> = Joined<Parts<Table<N, B>, Table<L, B>>, Kind>;

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    #[inline(always)]
    pub fn operands<H: Home, Kind>(&self) -> Operands<'_, T, K, H::Place<'_>, Kind> {
        Bundle((member(H::view(&self.nodes)), (member(H::view(&self.leaves)), ())), PhantomData)
    }
}

/// A probe on lanes, of which a CPU takes one lane at a time.
pub trait Separable<T: Float, B: FormulaBackend>: Copy {
    type Single: Copy;

    fn in_lane(&self, lane: usize) -> Self::Single;
}

impl<T: Float, B: FormulaBackend> Separable<T, B> for Point<Lanes<T, B>> {
    type Single = Point<T>;

    #[inline(always)]
    fn in_lane(&self, lane: usize) -> Point<T> {
        build_vector!(|axis| B::lane(&self[axis], lane))
    }
}

impl<T: Float, B: FormulaBackend> Separable<T, B> for Around<Lanes<T, B>> {
    type Single = Around<T>;

    #[inline(always)]
    fn in_lane(&self, lane: usize) -> Around<T> {
        Around(self.0.in_lane(lane))
    }
}

impl<T: Float, B: FormulaBackend> Separable<T, B> for Within<Lanes<T, B>> {
    type Single = Within<T>;

    #[inline(always)]
    fn in_lane(&self, lane: usize) -> Within<T> {
        Within(Aabb::new(self.0.min.in_lane(lane), self.0.max.in_lane(lane)))
    }
}

impl<T: Float, B: FormulaBackend> Separable<T, B> for Along<Lanes<T, B>> {
    type Single = Along<T>;

    #[inline(always)]
    fn in_lane(&self, lane: usize) -> Along<T> {
        let ray = Ray::new(self.ray.origin.in_lane(lane), self.ray.direction.in_lane(lane));
        let [entering, leaving] = &self.slabs.inverses;
        let inverses = [entering.in_lane(lane), leaving.in_lane(lane)];
        Along { ray, slabs: super::probe::Slabs { origins: [ray.origin; 2], inverses } }
    }
}

#[inline(always)]
fn point_of_lanes<T: Float, B: FormulaBackend>(
    point: impl Fn(usize) -> Point<T>,
) -> Point<Lanes<T, B>> {
    build_vector!(|axis| B::from_lanes(
        #[inline(always)]
        |lane| point(lane)[axis]
    ))
}

#[inline(always)]
fn found_of_lanes<T: Float, B: FormulaBackend>(
    found: impl Fn(usize) -> Found<T>,
) -> Found<Lanes<T, B>> {
    Found {
        cost: B::from_lanes(
            #[inline(always)]
            |lane| found(lane).cost,
        ),
        index: B::from_lanes(
            #[inline(always)]
            |lane| found(lane).index,
        ),
        slot: B::from_lanes(
            #[inline(always)]
            |lane| found(lane).slot,
        ),
        detail: point_of_lanes(
            #[inline(always)]
            |lane| found(lane).detail,
        ),
    }
}

#[inline(always)]
fn on_host<E: Element, B: FormulaBackend>(entries: &impl Entries<B, Element = E>) -> &[E] {
    let view = entries.as_any().and_then(|view| view.downcast::<E>());
    view.expect("a CPU reads the host's memory").into_slice()
}

#[derive(Clone, Copy)]
pub struct InLanes<T, const K: usize, B, N, L>(Binary<N, L>, PhantomData<(T, B)>);

impl<T: Float, const K: usize, B: FormulaBackend, N, L> InLanes<T, K, B, N, L>
where
    N: Entries<B, Element = Line<T>>,
    L: Entries<B, Element = Record<T, K>>,
{
    #[inline(always)]
    pub fn of<Kind>(tree: &InBody<N, L, B, Kind>) -> Self {
        let (nodes, (leaves, ())) = tree.0;
        Self(Binary { nodes: nodes.entries, leaves: leaves.entries }, PhantomData)
    }

    #[inline(always)]
    pub fn wide(&self) -> Wide<'_, T, K> {
        Wide::new(on_host(&self.0.nodes), on_host(&self.0.leaves))
    }

    /// Finds the shape with the least cost, or any. `on_cpu` does that for several probes.
    #[inline(always)]
    pub fn least<P: Search<Lanes<T, B>, K> + Separable<T, B>>(
        self,
        on: On<B>,
        (probe, limit): (P, Lanes<T, B>),
        is_any_enough: bool,
        on_cpu: impl FnOnce(Wide<'_, T, K>, &[P::Single], &mut [Found<T>]),
    ) -> Found<Lanes<T, B>> {
        if const { B::RECORDS } {
            self.0.least::<T, K, B>(on, (probe, limit), is_any_enough)
        } else {
            let mut probes = [probe.in_lane(0); WIDTH];
            let mut found = [Found::nothing_within(T::ZERO); WIDTH];
            for lane in 0..B::LANES {
                (probes[lane], found[lane].cost) = (probe.in_lane(lane), B::lane(&limit, lane));
            }
            on_cpu(self.wide(), &probes[..B::LANES], &mut found[..B::LANES]);
            found_of_lanes(
                #[inline(always)]
                |lane| found[lane],
            )
        }
    }

    /// Returns the corners of what a search has found.
    #[inline(always)]
    pub fn corners(self, found: &Found<Lanes<T, B>>) -> [Point<Lanes<T, B>>; K] {
        if const { B::RECORDS } {
            self.0.shape::<T, K, B>(found.slot).corners
        } else {
            let (tree, mut corners) = (self.wide(), [Point::ZERO; K]);
            if !tree.is_empty() {
                unrolled!(few k in 0..K => {
                    corners[k] = point_of_lanes(#[inline(always)] |lane| tree.corners(B::lane(&found.slot, lane))[k]);
                });
            }
            corners
        }
    }
}

impl<T: Float, B: FormulaBackend, N, L> InLanes<T, 1, B, N, L>
where
    N: Entries<B, Element = Line<T>>,
    L: Entries<B, Element = Record<T, 1>>,
{
    #[inline(always)]
    pub fn several_nearest<const COUNT: usize>(
        self,
        on: On<B>,
        (probe, limit): (Around<Lanes<T, B>>, Lanes<T, B>),
    ) -> [Found<Lanes<T, B>>; COUNT] {
        if const { B::RECORDS } {
            self.0.several_nearest::<T, B, COUNT>(on, (probe, limit))
        } else {
            let mut each = [[Found::nothing_within(T::ZERO); COUNT]; WIDTH];
            for (lane, own) in each[..B::LANES].iter_mut().enumerate() {
                *own = self.wide().several_nearest((probe.in_lane(lane), B::lane(&limit, lane)));
            }
            let mut least = [Found::nothing_within(limit); COUNT];
            for (rank, found) in least.iter_mut().enumerate() {
                *found = found_of_lanes(
                    #[inline(always)]
                    |lane| each[lane][rank],
                );
            }
            least
        }
    }
}

impl<T: Float, B: FormulaBackend, N, L> InLanes<T, 3, B, N, L>
where
    N: Entries<B, Element = Line<T>>,
    L: Entries<B, Element = Record<T, 3>>,
{
    /// Adds up the [crossings](Along::crossing) of a ray, and tells whether it starts on a triangle.
    #[inline(always)]
    pub fn crossings(
        self,
        on: On<B>,
        (ray, limit): (Along<Lanes<T, B>>, Lanes<T, B>),
    ) -> (Lanes<i32, B>, LaneMask<B>) {
        if const { B::RECORDS } {
            self.0.crossings::<T, B>(on, (ray, limit))
        } else {
            let mut each = [(0, false); WIDTH];
            for (lane, own) in each[..B::LANES].iter_mut().enumerate() {
                *own = self.wide().crossings((ray.in_lane(lane), B::lane(&limit, lane)));
            }
            let touches = B::from_lanes(
                #[inline(always)]
                |lane| u32::from(each[lane].1),
            );
            (
                B::from_lanes(
                    #[inline(always)]
                    |lane| each[lane].0,
                ),
                touches.cmpne(0),
            )
        }
    }
}

/// The indices of the boxes that each lane's probe meets.
#[derive(Clone)]
pub struct Met<T: Float, B: FormulaBackend, N, L, P> {
    pub(in crate::spatial) tree: InLanes<T, 2, B, N, L>,
    pub(in crate::spatial) probe: (P, Lanes<T, B>),
}

impl<T: Float, B: FormulaBackend, N, L, P> Cursor for Met<T, B, N, L, P>
where
    N: Entries<B, Element = Line<T>>,
    L: Entries<B, Element = Record<T, 2>>,
    P: Search<Lanes<T, B>, 2> + Separable<T, B, Single: Measures<T, 2>>,
{
    type BackEnd = B;
    type Held = Owned<Lanes<u32, B>>;

    #[inline(always)]
    fn drive(
        self,
        Caller { mut on, .. }: Caller<'_, B>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<B>, &mut Self::Held) -> LaneMask<B>,
    ) {
        let Self { tree, probe: (probe, limit) } = self;
        if const { B::RECORDS } {
            tree.0.walk::<T, 2, B>(on, (probe, limit), Order::Fixed, |on, shape| {
                let is_met = probe.cost(shape.corners).0.cmple(limit);
                let goes_on = body.only(on, is_met, |on| {
                    run(Iteration { on, may_be_last: true }, &mut Owned(shape.index))
                });
                goes_on.select(limit, T::NEG_ONE)
            });
        } else {
            let mut listings: [_; WIDTH] = from_fn(|lane| {
                let lane = lane % B::LANES;
                Listing::new(tree.wide(), (probe.in_lane(lane), B::lane(&limit, lane)))
            });
            let mut looped = on.open_loop(Plan::uncounted(true));
            loop {
                let (is_active, mut next) =
                    (Lanes::<u32, B>::from(looped.survivors()), [NOTHING; WIDTH]);
                for lane in (0..B::LANES).filter(|&lane| B::lane(&is_active, lane) != 0) {
                    next[lane] = listings[lane].next().unwrap_or(NOTHING);
                }
                let index = B::from_lanes(
                    #[inline(always)]
                    |lane| next[lane],
                );
                if !on.open_iteration(&mut looped, index.cmpne(NOTHING)) {
                    break;
                }
                let goes_on = run(Iteration { on, may_be_last: true }, &mut Owned(index));
                on.within(goes_on).close_iteration(&mut looped);
            }
        }
    }
}

impl<T: Float, B: FormulaBackend, N, L, P> Stream for Met<T, B, N, L, P> where Self: Cursor {}

/// Gives a point of 2 or 3 dimensions a third, which changes no distance.
#[inline(always)]
pub fn in_space<R: Scalar, const N: usize>(point: Vector<R, N>) -> Point<R> {
    point.resize(R::ZERO)
}
