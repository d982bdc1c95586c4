//! A batch's components as plain slices.

use super::element::Anatomy;
use super::{BLOCK, Batch, Blocked, Element, Soa};
use crate::number::Primitive;

/// Casts bytes of a batch; an empty batch has no aligned address to cast.
fn typed<T: bytemuck::Pod>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { bytemuck::cast_slice(bytes) }
}

fn typed_mut<T: bytemuck::Pod>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
}

#[track_caller]
fn check_component<E: Element>(index: usize) {
    assert!(index < E::COMPONENTS, "no component {index} in an element of {}", E::COMPONENTS);
}

impl<E: Element<Scalar: Primitive>> Batch<E, Soa> {
    /// Borrows one component of every element: 0 is `x`, and a matrix counts column by column.
    /// Panics if the element has no such component.
    #[must_use]
    #[track_caller]
    pub fn component(&self, index: usize) -> &[E::Scalar] {
        check_component::<E>(index);
        let column = self.as_bytes().get(index * self.strides().row..).unwrap_or_default();
        typed(&column[..self.len() * E::SCALAR])
    }

    /// Borrows one component mutably. See [`component`](Self::component).
    #[must_use]
    #[track_caller]
    pub fn component_mut(&mut self, index: usize) -> &mut [E::Scalar] {
        check_component::<E>(index);
        self.components_mut().nth(index).unwrap_or_default()
    }

    /// Borrows every component mutably at once, in order.
    pub fn components_mut(&mut self) -> impl Iterator<Item = &mut [E::Scalar]> {
        let (used, pitch) = (self.len() * E::SCALAR, self.strides().row.max(1));
        let mut columns = self.as_bytes_mut().chunks_mut(pitch);
        (0..E::COMPONENTS).map(move |_| typed_mut(&mut columns.next().unwrap_or_default()[..used]))
    }
}

impl<E: Element<Scalar: Primitive>> Batch<E, Blocked> {
    /// Borrows one component block by block: 16 values each time, and the rest in the last.
    /// Panics if the element has no such component.
    #[track_caller]
    pub fn component_blocks(&self, index: usize) -> impl Iterator<Item = &[E::Scalar]> {
        let blocks = self.as_bytes().chunks(self.strides().block);
        blocks.zip(self.ranges(index)).map(|(block, range)| typed(&block[range]))
    }

    /// Borrows one component mutably. See [`component_blocks`](Self::component_blocks).
    #[track_caller]
    pub fn component_blocks_mut(&mut self, index: usize) -> impl Iterator<Item = &mut [E::Scalar]> {
        let (ranges, stride) = (self.ranges(index), self.strides().block);
        self.as_bytes_mut()
            .chunks_mut(stride)
            .zip(ranges)
            .map(|(block, range)| typed_mut(&mut block[range]))
    }

    /// Returns the bytes that a component takes within each block.
    #[track_caller]
    fn ranges(&self, index: usize) -> impl Iterator<Item = core::ops::Range<usize>> + use<E> {
        check_component::<E>(index);
        let (start, len) = (index * self.strides().row, self.len());
        (0..len).step_by(BLOCK).map(move |first| start..start + BLOCK.min(len - first) * E::SCALAR)
    }
}
