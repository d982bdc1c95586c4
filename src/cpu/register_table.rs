//! A table so short that two registers hold each component of all its rows. A gather is then one
//! permutation for each component that the body uses.

use core::marker::PhantomData;

use bytemuck::cast;

use super::shuffle::{Floats, Shuffles};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor};
use crate::batch::{Element, InLanes};
use crate::fuse::table::weighted_sum;
use crate::number::{LaneMask, Lanes, Mask, Primitive};
use crate::vector::Vector;

pub const MOST_ROWS: usize = 32;

pub type Column = [f32; MOST_ROWS];

#[derive(Clone, Copy)]
pub struct RegisterTable<'a, E>(&'a [Column], PhantomData<E>);

impl<'a, E: Element> RegisterTable<'a, E> {
    pub const FITS: bool = E::SCALAR == 4 && !E::MIXES_WIDTHS && E::COMPONENTS <= 32;

    /// Takes a column for each component.
    pub fn new(columns: &'a [Column]) -> Self {
        Self(columns, PhantomData)
    }

    /// Gives a meaningless value where `index` is out of range.
    #[inline(always)]
    pub fn read<I: Shuffles>(self, index: Lanes<u32, I>) -> E::In<I> {
        self.combine(
            E::In::<I>::ZERO,
            #[inline(always)]
            |column, _| I::look_up(column, index.0),
        )
    }

    /// The weighted sum of the rows that `exist`, with `otherwise` for the rest. A component at a
    /// time, few registers are needed.
    #[inline(always)]
    pub fn read_weighted<I: Shuffles, W: Primitive, const K: usize>(
        self,
        indices: Vector<Lanes<u32, I>, K>,
        weights: [Lanes<W, I>; K],
        exist: Vector<LaneMask<I>, K>,
        otherwise: E::In<I>,
    ) -> E::In<I> {
        self.combine(
            otherwise,
            #[inline(always)]
            |column, otherwise| {
                let sum = weighted_sum(
                    weights,
                    #[inline(always)]
                    |k| {
                        let found = Lanes::<W, I>(cast(I::look_up(column, indices[k].0)));
                        exist[k].select(found, Lanes(cast(otherwise)))
                    },
                );
                cast(sum.0)
            },
        )
    }

    /// Replaces each component of `entry` with what `component` makes of its column and of it.
    #[inline(always)]
    fn combine<I: Shuffles>(
        self,
        mut entry: E::In<I>,
        component: impl Fn(&Column, Floats<I>) -> Floats<I>,
    ) -> E::In<I> {
        E::visit_components(&mut entry, &mut FromColumns(&self.0[..E::COMPONENTS], component));
        entry
    }
}

struct FromColumns<'a, F>(&'a [Column], F);

impl<I: Shuffles, F: Fn(&Column, Floats<I>) -> Floats<I>> ComponentVisitor<I>
    for FromColumns<'_, F>
{
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        *lanes = Lanes(cast(self.1(&self.0[at.before / 4], cast(lanes.0))));
    }
}
