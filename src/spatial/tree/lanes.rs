//! A tree in a formula. A GPU records a walk. A CPU takes the lanes apart, since its own walk fills them with boxes.

use core::array::from_fn;
use core::marker::PhantomData;

use super::binary::walk::{Binary, Order};
use super::probe::{Along, Around, Found, NOTHING, Point, Search, Within};
use super::storage::{Line, Record, Storage};
use super::wide::layout::{WIDTH, Wide};
use super::wide::listing::Listing;
use super::wide::rays::{Cast, Wanted};
use super::wide::search::{Least, Measures};
use crate::batch::{Aos, Element};
use crate::cpu::dispatch::on_best_lanes;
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

/// How a CPU finds the least cost for each lane's probe.
pub trait LeastOnCpu<T: Float, const K: usize, B: FormulaBackend> {
    fn least_on_cpu(
        self,
        tree: Wide<'_, T, K>,
        limit: Lanes<T, B>,
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>>;
}

impl<T: Float, const K: usize, B: FormulaBackend> LeastOnCpu<T, K, B> for Around<Lanes<T, B>>
where
    Around<T>: Measures<T, K>,
{
    #[inline(always)]
    fn least_on_cpu(
        self,
        tree: Wide<'_, T, K>,
        limit: Lanes<T, B>,
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>> {
        let (mut probes, mut found) =
            ([Around(Point::ZERO); WIDTH], [Found::nothing_within(T::ZERO); WIDTH]);
        for lane in 0..B::LANES {
            (probes[lane], found[lane].cost) = (self.in_lane(lane), B::lane(&limit, lane));
        }
        on_best_lanes(Least {
            tree,
            probes: &probes[..B::LANES],
            is_any_enough,
            found: &mut found,
        });
        found_of_lanes(
            #[inline(always)]
            |lane| found[lane],
        )
    }
}

impl<T: Float, B: FormulaBackend> LeastOnCpu<T, 3, B> for Along<Lanes<T, B>> {
    #[inline(always)]
    fn least_on_cpu(
        self,
        tree: Wide<'_, T, 3>,
        limit: Lanes<T, B>,
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>> {
        cast_on_cpu(tree, self.ray, limit, if is_any_enough { Wanted::Any } else { Wanted::First })
            .0
    }
}

/// Also returns the sum of the crossings, if all hits are wanted.
#[inline(always)]
fn cast_on_cpu<T: Float, B: FormulaBackend>(
    tree: Wide<'_, T, 3>,
    Ray { origin, direction }: Ray<Lanes<T, B>>,
    limit: Lanes<T, B>,
    wanted: Wanted,
) -> (Found<Lanes<T, B>>, Lanes<i32, B>) {
    // A spare lane has a negative limit.
    let row = {
        #[inline(always)]
        |numbers: Lanes<T, B>| {
            let mut row = [T::NEG_ONE; WIDTH];
            for (lane, number) in row[..B::LANES].iter_mut().enumerate() {
                *number = B::lane(&numbers, lane);
            }
            Lanes::from_array(row)
        }
    };
    let rays = Ray::new(
        build_vector!(|axis| row(origin[axis])),
        build_vector!(|axis| row(direction[axis])),
    );
    let (mut found, mut crossings) = (Found::nothing_within(row(limit)), [0; WIDTH]);
    on_best_lanes(Cast { tree, rays: &rays, wanted, found: &mut found, crossings: &mut crossings });
    let found = found_of_lanes(
        #[inline(always)]
        |lane| Found {
            cost: found.cost.0[lane],
            index: found.index.0[lane],
            slot: found.slot.0[lane],
            detail: build_vector!(|axis| found.detail[axis].0[lane]),
        },
    );
    (
        found,
        B::from_lanes(
            #[inline(always)]
            |lane| crossings[lane],
        ),
    )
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

    /// Finds the shape with the least cost, or any.
    #[inline(always)]
    pub fn least<P: Search<Lanes<T, B>, K> + LeastOnCpu<T, K, B>>(
        self,
        on: On<B>,
        (probe, limit): (P, Lanes<T, B>),
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>> {
        if const { B::RECORDS } {
            self.0.least::<T, K, B>(on, (probe, limit), is_any_enough)
        } else {
            probe.least_on_cpu(self.wide(), limit, is_any_enough)
        }
    }

    /// Returns the corners of what a search has found.
    #[inline(always)]
    pub fn corners(self, found: &Found<Lanes<T, B>>) -> [Point<Lanes<T, B>>; K] {
        if const { B::RECORDS } {
            self.0.shape::<T, K, B>(found.slot).corners
        } else {
            let (tree, mut corners) = (self.wide(), [Point::ZERO; K]);
            unrolled!(few k in 0..K => {
                corners[k] = point_of_lanes(#[inline(always)] |lane| tree.corners(B::lane(&found.slot, lane))[k]);
            });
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
            let (first, total) = cast_on_cpu(self.wide(), ray.ray, limit, Wanted::All);
            (total, first.exists() & first.cost.cmpeq(T::ZERO))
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
