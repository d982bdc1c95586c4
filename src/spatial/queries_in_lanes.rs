//! The queries of a mesh, a tree of points and a hierarchy of boxes in a formula.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::answers::{Closest, Hit, signed_distance};
use super::bvh::{Bvh, box_probe, ray_probe};
use super::inside::is_inside;
use super::mesh::Mesh;
use super::point_tree::PointTree;
use super::tree::lanes::{InBody, InLanes, Lent, Met, Operands, in_space};
use super::tree::probe::{Along, Around, Found, Point, Within};
use super::tree::storage::{Line, Record};
use crate::Vector;
use crate::batch::view::Host;
use crate::device::Device;
use crate::device::memory::OnDevice;
use crate::formula::{Finished, FormulaBackend, Lend, Maybe, On, Pending};
use crate::fuse::operand::becomes_operand;
use crate::fuse::table::Entries;
use crate::geometry::{Aabb, Ray};
use crate::number::{Float, LaneMask, Lanes, Real, Scalar};

macro_rules! trees {
    ($($Tree:ident [$($N:ident)?] has $K:literal as $Kind:ident;)+) => {$(
        #[derive(Clone, Copy)]
        pub struct $Kind<T $(, const $N: usize)?>(PhantomData<T>);

        becomes_operand!([T: Float $(, const $N: usize)?] ReadTable |own: $Tree<T $(, $N)?>|
            -> Operands<'a, T, $K, Host, $Kind<T $(, $N)?>> { own.tree.operands::<Host, _>() });
        becomes_operand!([T: Float $(, const $N: usize)?] ReadTable |own: $Tree<T, $($N,)? Device>|
            -> Operands<'a, T, $K, OnDevice<'a>, $Kind<T $(, $N)?>> { own.tree.operands::<Device, _>() });

        impl<T: Float, $(const $N: usize,)? H> Lend for $Tree<T, $($N,)? H> {
            type In<'r, 'a: 'r, B: FormulaBackend> = Lent<'a, T, $K, B, $Kind<T $(, $N)?>>;
        }
    )+};
}
trees! {
    Mesh [] has 3 as AsMesh;
    PointTree [N] has 1 as AsPointTree;
    Bvh [N] has 2 as AsBvh;
}

type MaybeHit<T, B> = Maybe<Hit<Lanes<T, B>>, B>;
type MaybeClosest<T, B> = Maybe<Closest<Lanes<T, B>>, B>;

#[inline(always)]
fn if_found<T: Float, B: FormulaBackend, V>(found: Found<Lanes<T, B>>, value: V) -> Maybe<V, B> {
    Maybe { value, exists: found.exists() }
}

impl<T: Float, B: FormulaBackend, U, V> InLanes<T, 3, B, U, V>
where
    U: Entries<B, Element = Line<T>>,
    V: Entries<B, Element = Record<T, 3>>,
{
    #[inline(always)]
    fn along(
        self,
        on: On<B>,
        ray: Ray<Lanes<T, B>>,
        max_t: Lanes<T, B>,
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>> {
        self.least(on, Along::new(ray, max_t, on.mask), is_any_enough)
    }

    #[inline(always)]
    fn around(
        self,
        on: On<B>,
        point: Point<Lanes<T, B>>,
        max_distance: Lanes<T, B>,
    ) -> Found<Lanes<T, B>> {
        let probe = Around::new(point, max_distance, on.mask);
        self.least(on, probe, false)
    }

    #[inline(always)]
    fn contains(self, on: On<B>, point: Point<Lanes<T, B>>) -> LaneMask<B> {
        is_inside::<Lanes<T, B>>(
            on.mask,
            #[inline(always)]
            |direction, is_wanted| {
                let ray = Along::new(Ray::new(point, direction), Real::INFINITY, is_wanted);
                self.crossings(on.within(is_wanted), ray)
            },
        )
    }
}

impl<T: Float, B: FormulaBackend, U, V> InBody<U, V, B, AsMesh<T>>
where
    U: Entries<B, Element = Line<T>>,
    V: Entries<B, Element = Record<T, 3>>,
{
    #[inline(always)]
    pub fn cast(
        &self,
        ray: Ray<Lanes<T, B>>,
        max_t: Lanes<T, B>,
    ) -> Pending<impl FnOnce(On<B>) -> MaybeHit<T, B>> {
        let tree = InLanes::of(self);
        Pending::new(
            #[inline(always)]
            move |on| {
                let found = tree.along(on, ray, max_t, false);
                if_found(found, Hit::of(found, tree.corners(&found)))
            },
        )
    }

    #[inline(always)]
    pub fn is_hit(
        &self,
        ray: Ray<Lanes<T, B>>,
        max_t: Lanes<T, B>,
    ) -> Pending<impl FnOnce(On<B>) -> LaneMask<B>> {
        let tree = InLanes::of(self);
        Pending::new(
            #[inline(always)]
            move |on| tree.along(on, ray, max_t, true).exists(),
        )
    }

    #[inline(always)]
    pub fn closest(
        &self,
        point: Point<Lanes<T, B>>,
        max_distance: Lanes<T, B>,
    ) -> Pending<impl FnOnce(On<B>) -> MaybeClosest<T, B>> {
        let tree = InLanes::of(self);
        Pending::new(
            #[inline(always)]
            move |on| {
                let found = tree.around(on, point, max_distance);
                if_found(found, Closest::of(found, tree.corners(&found)))
            },
        )
    }

    #[inline(always)]
    pub fn contains(
        &self,
        point: Point<Lanes<T, B>>,
    ) -> Pending<impl FnOnce(On<B>) -> LaneMask<B>> {
        let tree = InLanes::of(self);
        Pending::new(
            #[inline(always)]
            move |on| tree.contains(on, point),
        )
    }

    #[inline(always)]
    pub fn signed_distance(
        &self,
        point: Point<Lanes<T, B>>,
    ) -> Pending<impl FnOnce(On<B>) -> Lanes<T, B>> {
        let tree = InLanes::of(self);
        Pending::new(
            #[inline(always)]
            move |on| {
                signed_distance(
                    point,
                    tree.around(on, point, Real::INFINITY),
                    tree.contains(on, point),
                )
            },
        )
    }
}

type Neighbour<T, const N: usize, B> = Maybe<(Lanes<u32, B>, Vector<Lanes<T, B>, N>), B>;

#[inline(always)]
fn neighbour<T: Float, const N: usize, B: FormulaBackend>(
    found: Found<Lanes<T, B>>,
) -> Neighbour<T, N, B> {
    if_found(found, (found.index, found.detail.resize(Scalar::ZERO)))
}

impl<T: Float, const N: usize, B: FormulaBackend, U, V> InBody<U, V, B, AsPointTree<T, N>>
where
    U: Entries<B, Element = Line<T>>,
    V: Entries<B, Element = Record<T, 1>>,
{
    #[inline(always)]
    pub fn nearest(
        &self,
        point: Vector<Lanes<T, B>, N>,
        max_distance: Lanes<T, B>,
    ) -> Pending<impl FnOnce(On<B>) -> Neighbour<T, N, B>> {
        let tree = InLanes::<T, 1, B, U, V>::of(self);
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let probe = Around::new(in_space(point), max_distance, on.mask);
                neighbour(tree.least(on, probe, false))
            },
        )
    }

    #[inline(always)]
    pub fn k_nearest<const K: usize>(
        &self,
        point: Vector<Lanes<T, B>, N>,
        max_distance: Lanes<T, B>,
    ) -> Pending<impl FnOnce(On<B>) -> [Neighbour<T, N, B>; K]> {
        let tree = InLanes::<T, 1, B, U, V>::of(self);
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let mut neighbours = [Maybe::NONE; K];
                if const { K > 0 } {
                    let found = tree.several_nearest::<K>(
                        on,
                        Around::new(in_space(point), max_distance, on.mask),
                    );
                    for rank in 0..K {
                        neighbours[rank] = neighbour(found[rank]);
                    }
                }
                neighbours
            },
        )
    }
}

type Listed<T, B, U, V, P> = Finished<Met<T, B, U, V, P>>;

impl<T: Float, const N: usize, B: FormulaBackend, U, V> InBody<U, V, B, AsBvh<T, N>>
where
    U: Entries<B, Element = Line<T>>,
    V: Entries<B, Element = Record<T, 2>>,
{
    #[inline(always)]
    pub fn overlapping(
        &self,
        aabb: Aabb<Lanes<T, B>, N>,
    ) -> Listed<T, B, U, V, Within<Lanes<T, B>>> {
        Finished(Met { tree: InLanes::of(self), probe: box_probe(aabb) })
    }

    #[inline(always)]
    pub fn along(
        &self,
        ray: Ray<Lanes<T, B>, N>,
        max_t: Lanes<T, B>,
    ) -> Listed<T, B, U, V, Along<Lanes<T, B>>> {
        Finished(Met { tree: InLanes::of(self), probe: ray_probe(ray, max_t) })
    }
}
