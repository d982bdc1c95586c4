//! How the CPU's tree lies in memory: nodes of 16 boxes and leaves of 16 shapes, a row for each coordinate.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::batch::view::from_bytes;
use crate::cpu::memory::{LINE, prefetch};
use crate::number::lanes::isa::{Isa, each_lane};
use crate::number::{Float, Lanes, Number, Primitive, Real, unrolled};
use crate::spatial::tree::probe::Point;
use crate::spatial::tree::storage::{LEAF, Line, REPEATED, Record};
use crate::vector::build_vector;

pub const WIDTH: usize = 16;
/// No path from the root has more nodes.
pub const MOST_LEVELS: usize = 16;
/// The link of a child that is not there. Its box is empty.
pub const ABSENT: u32 = !REPEATED;

pub type Row<T> = [T; WIDTH];
/// The children's `min`, their `max`, and their links.
pub type Node<T> = [Row<T>; NODE_ROWS];
pub const NODE_ROWS: usize = 7;
pub const LINKS: usize = 6;

/// A leaf has the corners, and then the indices. A spare lane repeats a shape, with no index.
pub const fn leaf_rows(corners: usize) -> usize {
    3 * corners + 1
}

#[derive(Clone, Copy)]
pub struct Wide<'a, T, const K: usize> {
    pub nodes: &'a [Node<T>],
    leaves: &'a [Row<T>],
}

impl<'a, T: Float, const K: usize> Wide<'a, T, K> {
    #[inline(always)]
    pub fn new(nodes: &'a [Line<T>], leaves: &'a [Record<T, K>]) -> Self {
        Self { nodes: cast_slice(nodes), leaves: cast_slice(leaves).as_chunks().0 }
    }

    #[inline(always)]
    pub fn leaf(self, number: u32) -> Leaf<'a, T, K> {
        Leaf(&self.leaves[number as usize * leaf_rows(K)..][..leaf_rows(K)])
    }

    /// Gives zeros if there is no such slot. With no panic, the compiler drops what goes unused.
    #[inline(always)]
    pub fn corners(self, slot: u32) -> [Point<T>; K] {
        let (first, mut corners) = (slot as usize / WIDTH * leaf_rows(K), [Point::ZERO; K]);
        if let Some(rows) = self.leaves.get(first..first + leaf_rows(K)) {
            unrolled!(few k in 0..K => {
                corners[k] = build_vector!(|axis| rows[3 * k + axis][slot as usize % WIDTH]);
            });
        }
        corners
    }

    /// Asks for the memory of a node or a leaf, which need not exist.
    #[inline(always)]
    pub fn prefetch(self, link: u32) {
        let node = self.nodes.as_ptr().wrapping_add(link as usize).cast::<u8>();
        let leaf = self.leaves.as_ptr().wrapping_add((link & !LEAF) as usize * leaf_rows(K)).cast();
        let first = core::hint::select_unpredictable(link < LEAF, node, leaf);
        for line in 0..leaf_rows(K) * size_of::<Row<T>>() / LINE {
            prefetch(first.wrapping_add(line * LINE));
        }
    }
}

#[inline(always)]
pub fn rows_mut<T: Float, E: bytemuck::Pod>(memory: &mut [E]) -> &mut [Row<T>] {
    cast_slice_mut(memory).as_chunks_mut().0
}

#[derive(Clone, Copy)]
pub struct Leaf<'a, T, const K: usize>(pub &'a [Row<T>]);

impl<T: Float, const K: usize> Leaf<'_, T, K> {
    #[inline(always)]
    pub fn corners<I: Isa>(self, part: usize) -> [Point<Lanes<T, I>>; K] {
        self.corners_along([0, 1, 2], part)
    }

    /// Returns the corners with their coordinates in this order.
    #[inline(always)]
    pub fn corners_along<I: Isa>(
        self,
        [x, y, z]: [u32; 3],
        part: usize,
    ) -> [Point<Lanes<T, I>>; K] {
        // The compiler then sees that each row exists.
        let ([x, y, z], mut corners) =
            ([x as usize % 4, y as usize % 4, z as usize % 4], [Point::ZERO; K]);
        unrolled!(few k in 0..K => { corners[k] = load_point(self.0, [3 * k + x, 3 * k + y, 3 * k + z], part) });
        corners
    }

    #[inline(always)]
    pub fn indices<I: Isa>(self, part: usize) -> Lanes<u32, I> {
        load::<T, I>(&self.0[3 * K], part).to_bits().cast_into()
    }

    #[inline(always)]
    pub fn index(self, lane: usize) -> u32 {
        as_index(self.0[3 * K][lane % WIDTH])
    }
}

#[inline(always)]
pub fn as_index<T: Float>(bits: T) -> u32 {
    bits.to_bits().convert()
}

/// Returns a child's link, without [`REPEATED`].
#[inline(always)]
pub fn link<T: Float>(node: &Node<T>, child: usize) -> u32 {
    as_index(node[LINKS][child]) & !REPEATED
}

#[inline(always)]
pub fn from_index<T: Float>(index: u32) -> T {
    T::from_bits(index.convert())
}

/// Returns the number of registers that a row fills.
pub const fn parts<I: Isa>() -> usize {
    WIDTH / I::WIDTH
}

#[inline(always)]
pub fn load<P: Primitive, I: Isa>(row: &Row<P>, part: usize) -> Lanes<P, I> {
    let size = size_of::<I::Array<P>>();
    Lanes(from_bytes(&bytemuck::bytes_of(row)[part * size..][..size]))
}

#[inline(always)]
pub fn load_point<T: Float, I: Isa>(
    rows: &[Row<T>],
    [x, y, z]: [usize; 3],
    part: usize,
) -> Point<Lanes<T, I>> {
    Point::new(load(&rows[x], part), load(&rows[y], part), load(&rows[z], part))
}

#[inline(always)]
pub fn store<P: Primitive, I: Isa>(row: &mut Row<P>, part: usize, lanes: Lanes<P, I>) {
    cast_slice_mut::<P, I::Array<P>>(row)[part] = lanes.0;
}

/// Returns the least number in every lane. None may be NaN.
#[inline(always)]
pub fn least_lane<P: Primitive, I: Isa>(mut numbers: Lanes<P, I>) -> Lanes<P, I> {
    unrolled!(few step in 0..I::WIDTH.ilog2() as usize => {
        let partners = each_lane!(I, P, |lane| numbers.0[lane ^ 1 << step]);
        numbers = numbers.min_fast(Lanes(partners).into_register());
    });
    numbers
}
