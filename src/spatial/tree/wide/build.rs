//! Building the CPU's tree from the top down, and fitting its boxes to the shapes.

use core::ops::Range;
use std::vec::Vec;

use super::layout::{
    ABSENT, LINKS, MOST_LEVELS, NODE_ROWS, Node, Row, WIDTH, as_index, from_index, leaf_rows, link,
    rows_mut,
};
use super::split::{self, Item, Split};
use crate::batch::owned::reserve_for;
use crate::batch::{self, Numeric, Storage as Arrangement, View};
use crate::device::Error;
use crate::geometry::Aabb;
use crate::number::{Float, unrolled};
use crate::spatial::tree::probe::NOTHING;
use crate::spatial::tree::shapes::{Bounds, Corner, bounds, is_valid, joined};
use crate::spatial::tree::storage::{LEAF, REPEATED, Storage, invalid};
use crate::vector::build_vector;
use crate::{Matrix, UVec3, UVec4};

/// From this level on, each node cuts its shapes into equal parts. The remaining levels then hold any number.
const FIRST_EVEN_LEVEL: usize = MOST_LEVELS - 7;

/// The links of the nodes, and the items of each leaf.
#[derive(Default)]
struct Outline {
    nodes: Vec<Row<u32>>,
    leaves: Vec<Range<usize>>,
}

fn push<V>(list: &mut Vec<V>, item: V) -> Result<(), batch::Error> {
    reserve_for(list, (list.len() + 1).next_power_of_two()).map(|()| list.push(item))
}

impl Outline {
    /// Adds a node over some items, and all below it.
    fn add_node<T: Float>(
        &mut self,
        items: &mut [Item<T>],
        all: Range<usize>,
        level: usize,
        keeps_order: bool,
    ) -> Result<u32, batch::Error> {
        let is_even = level >= FIRST_EVEN_LEVEL;
        let cut = match (keeps_order, is_even) {
            (false, false) => split::by_area,
            (false, true) => split::at_median,
            (true, false) => split::along_curve,
            (true, true) => |items: &mut [Item<T>]| Split::in_half(items.len()),
        };
        // The children lie between these, in order.
        let (mut edges, mut weights) = ([all.end; WIDTH + 1], [0.0_f64; WIDTH]);
        edges[0] = all.start;
        for count in 1..WIDTH {
            let too_large = (0..count).filter(|&child| edges[child + 1] - edges[child] > WIDTH);
            let Some(child) = too_large.max_by(|&a, &b| weights[a].total_cmp(&weights[b])) else {
                break;
            };
            let split = cut(&mut items[edges[child]..edges[child + 1]]);
            edges.copy_within(child + 1..WIDTH, child + 2);
            weights.copy_within(child..WIDTH - 1, child + 1);
            edges[child + 1] = edges[child] + split.middle;
            [weights[child], weights[child + 1]] = split.weights;
        }

        let number = self.nodes.len();
        push(&mut self.nodes, [ABSENT; WIDTH])?;
        for child in 0..WIDTH {
            let own = edges[child]..edges[child + 1];
            self.nodes[number][child] = match own.len() {
                0 => ABSENT,
                1..=WIDTH => {
                    if !keeps_order {
                        items[own.clone()].sort_unstable_by_key(|item| item.index);
                    }
                    push(&mut self.leaves, own)?;
                    LEAF | (self.leaves.len() as u32 - 1)
                }
                _ => self.add_node(items, own, level + 1, keeps_order)?,
            };
        }
        Ok(number as u32)
    }
}

#[inline(always)]
fn corners_of<T: Float, const K: usize, const V: usize>(
    elements: &[Matrix<T, V, 4>],
    source: UVec4,
) -> [Corner<T>; K] {
    let mut corners = [Corner::ZERO; K];
    unrolled!(few k in 0..K => { corners[k] = elements[source[k] as usize][k % V] });
    corners
}

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    /// Checks the elements, and copies them to the scratch memory.
    pub fn copy_on_cpu<E: Numeric<Scalar = T>, S: Arrangement>(
        &mut self,
        given: View<'_, E, S>,
    ) -> Result<(), Error> {
        let copies = self.elements.resized(given.len())?.into_host().into_slice();
        for (index, (copy, element)) in copies.iter_mut().zip(given.iter()).enumerate() {
            let numbers: &[T] = bytemuck::cast_slice(core::slice::from_ref(&element));
            let mut corners = [Corner::ZERO; V];
            unrolled!(few v in 0..V => {
                let first = v * E::COLUMN_STRIDE / size_of::<T>();
                corners[v] =
                    build_vector!(|axis| if axis < E::ROWS { numbers[first + axis] } else { T::ZERO });
                copy[v] = corners[v];
            });
            if !is_valid(corners) {
                return Err(invalid::<K>(index).into());
            }
        }
        Ok(())
    }

    /// Builds the tree over `len` shapes, each from these of the copied elements.
    pub fn build_on_cpu(
        &mut self,
        len: usize,
        elements_of: &dyn Fn(usize) -> UVec3,
    ) -> Result<(), Error> {
        let elements = self.elements.view().into_host().into_slice();
        let source = |index: u32| elements_of(index as usize).extend(index);
        let mut items = Vec::new();
        reserve_for(&mut items, len)?;
        for index in 0..len as u32 {
            let (own, len) = (source(index), elements.len());
            if let Some(&beyond) = own.to_array()[..3].iter().find(|&&at| at as usize >= len) {
                let (triangle, index) = (index as usize, beyond as usize);
                return Err(batch::Error::NoSuchVertex { triangle, index, len }.into());
            }
            items.push(Item {
                bounds: bounds(corners_of::<T, K, V>(elements, own)),
                key: 0,
                index,
            });
        }
        // Boxes are listed in the order of the leaves, which must be the same on every device.
        let keeps_order = K == 2;
        if keeps_order {
            split::sort_along_curve(&mut items);
        }
        let mut outline = Outline::default();
        outline.add_node(&mut items, 0..len, 0, keeps_order)?;

        let slots = outline.leaves.len() * WIDTH;
        let records = (slots * leaf_rows(K)).div_ceil(4 * K);
        self.leaves.reserve_for(records)?;
        self.sources.reserve_for(slots)?;
        let nodes = self.nodes.resized(outline.nodes.len() * NODE_ROWS)?.into_host().into_slice();
        for (node, links) in rows_mut::<T, _>(nodes).chunks_mut(NODE_ROWS).zip(outline.nodes) {
            node[LINKS] = links.map(from_index);
        }
        self.leaves.set_len(records);
        let sources = self.sources.resized(slots)?.into_host().into_slice();
        for (leaf, own) in sources.chunks_mut(WIDTH).zip(outline.leaves) {
            leaf.fill(source(items[own.start].index).with_w(NOTHING));
            leaf.iter_mut().zip(&items[own]).for_each(|(slot, item)| *slot = source(item.index));
        }
        Ok(())
    }

    /// Writes the leaves and the boxes from the copied elements.
    pub fn fit_on_cpu(&mut self) {
        let nodes = rows_mut(self.nodes.view_mut().into_host().into_slice());
        let mut fitting = Fitting::<T, K, V> {
            elements: self.elements.view().into_host().into_slice(),
            sources: self.sources.view().into_host().into_slice().as_chunks().0,
            nodes: nodes.as_chunks_mut().0,
            leaves: rows_mut(self.leaves.view_mut().into_host().into_slice()),
        };
        fitting.node(0);
    }
}

struct Fitting<'a, T: Float, const K: usize, const V: usize> {
    elements: &'a [Matrix<T, V, 4>],
    sources: &'a [Row<UVec4>],
    nodes: &'a mut [Node<T>],
    leaves: &'a mut [Row<T>],
}

impl<T: Float, const K: usize, const V: usize> Fitting<'_, T, K, V> {
    /// Returns the node's bounds, and whether all its shapes are [`REPEATED`].
    fn node(&mut self, number: usize) -> (Bounds<T>, bool) {
        let (mut whole, mut are_all_repeated) = (Aabb::EMPTY, true);
        for child in 0..WIDTH {
            let link = link(&self.nodes[number], child);
            let (own, is_repeated) = match link {
                ABSENT => (Aabb::EMPTY, true),
                LEAF.. => (self.leaf((link - LEAF) as usize), self.repeats((link - LEAF) as usize)),
                _ => self.node(link as usize),
            };
            let node = &mut self.nodes[number];
            node[LINKS][child] = from_index(if is_repeated { link | REPEATED } else { link });
            are_all_repeated &= is_repeated;
            unrolled!(few axis in 0..3 => {
                (node[axis][child], node[3 + axis][child]) = (own.min[axis], own.max[axis]);
            });
            whole = joined(whole, own);
        }
        (whole, are_all_repeated)
    }

    /// Tests whether a leaf has the corners of the one before, with higher indices.
    #[inline(always)]
    fn repeats(&self, number: usize) -> bool {
        let Some(before) = number.checked_sub(1) else { return false };
        let (earlier, own) = self.leaves[before * leaf_rows(K)..].split_at(leaf_rows(K));
        own[..3 * K] == earlier[..3 * K]
            && own[3 * K].iter().zip(earlier[3 * K]).all(|(&a, b)| as_index(a) >= as_index(b))
    }

    #[inline(always)]
    fn leaf(&mut self, number: usize) -> Bounds<T> {
        let rows = &mut self.leaves[number * leaf_rows(K)..][..leaf_rows(K)];
        let mut whole = Aabb::EMPTY;
        for (lane, &source) in self.sources[number].iter().enumerate() {
            let corners = corners_of::<T, K, V>(self.elements, source);
            unrolled!(for row in 0..3 * K => { rows[row][lane] = corners[row / 3][row % 3] });
            rows[3 * K][lane] = from_index(source.w);
            whole = joined(whole, bounds(corners));
        }
        whole
    }
}
