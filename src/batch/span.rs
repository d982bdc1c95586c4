//! The address of every element and component, for views, loops and kernels alike.

use core::marker::PhantomData;
use core::ops::{Bound, Range, RangeBounds};

use super::component::{Component, Position};
use super::element::{Anatomy, Slots};
use super::strides::Arranged;
use super::{Arrangement, BLOCK, Element, Error, Numeric, Strided, Strides};

/// A value at any address. With debug assertions, `read_unaligned` checks the address of its result,
/// which keeps that out of registers.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);

/// `len` elements, of which the `i`th lies at position `first + i * step` from `base`.
///
/// Only an arrangement with blocks, or with columns of mixed widths, uses `first` and `step`; the
/// others move `base` and widen the strides. A span only computes addresses: whoever follows one vouches for the memory.
pub struct Span<E, S> {
    base: *mut u8,
    len: usize,
    strides: Strides,
    first: usize,
    step: usize,
    /// Whether the bytes between its components may be other fields.
    is_field: bool,
    marker: PhantomData<(E, S)>,
}

impl<E, S> Clone for Span<E, S> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S> Copy for Span<E, S> {}

/// Returns `range` as numbers, if it lies within `len` elements.
fn resolve(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>, Error> {
    let start = match range.start_bound() {
        Bound::Included(&start) => Some(start),
        Bound::Excluded(&before) => before.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.checked_add(1),
        Bound::Excluded(&end) => Some(end),
        Bound::Unbounded => Some(len),
    };
    match (start.ok_or(Error::Overflow)?, end.ok_or(Error::Overflow)?) {
        (start, end) if start <= end && end <= len => Ok(start..end),
        (start, end) => Err(Error::Range { start, end, len }),
    }
}

/// Checks that `len` items of `size` bytes, `stride` apart from `offset` on, lie in `available`.
pub fn check_extent(
    available: usize,
    offset: usize,
    stride: usize,
    len: usize,
    size: usize,
) -> Result<(), Error> {
    let reach =
        len.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size));
    match reach.and_then(|reach| reach.checked_add(offset)).ok_or(Error::Overflow)? {
        needed if needed > available => Err(Error::OutOfBounds { needed, available }),
        _ => Ok(()),
    }
}

impl<E: Element> Span<E, Strided> {
    /// Returns `len` whole elements, `stride` apart from `offset` on, if they lie in `bytes`.
    pub fn in_bytes(
        bytes: *mut [u8],
        offset: usize,
        stride: usize,
        len: usize,
    ) -> Result<Self, Error> {
        check_extent(bytes.len(), offset, stride, len, size_of::<E>())?;
        Ok(Self::new(bytes.cast::<u8>().wrapping_add(offset), len, Strides::of_whole::<E>(stride)))
    }
}

impl<E: Element, S: Arrangement> Span<E, S> {
    const HAS_BLOCKS: bool = matches!(S::ARRANGED, Arranged::Blocked | Arranged::Scattered);

    /// `strides` must be those that the arrangement `S` implies.
    #[inline(always)]
    pub const fn new(base: *mut u8, len: usize, strides: Strides) -> Self {
        const { assert!(E::COMPONENTS > 0) };
        Self { base, len, strides, first: 0, step: 1, is_field: false, marker: PhantomData }
    }

    #[inline(always)]
    pub const fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub const fn strides(&self) -> Strides {
        self.strides
    }

    /// Returns the position of element 0 and the step, as [`Strides::offset`] counts them.
    #[inline(always)]
    pub const fn positions(&self) -> (usize, usize) {
        (self.first, self.step)
    }

    /// Returns the elements that lie from position `first` on.
    #[inline(always)]
    pub const fn starting_at(self, first: usize) -> Self {
        Self { first, ..self }
    }

    /// Tells the compiler what the caller knows, so that it can drop `first` from each address.
    #[inline(always)]
    pub const fn starting_a_block_if(mut self, known: bool) -> Self {
        if known {
            self.first = 0;
        }
        self
    }

    /// Returns the same elements as a type that lies the same way.
    #[inline(always)]
    pub const fn recast<F: Element>(&self) -> Span<F, S> {
        Span { first: self.first, step: self.step, ..Span::new(self.base, self.len, self.strides) }
    }

    /// Tests whether each component has one column through all blocks, as in `Soa`.
    #[inline(always)]
    const fn has_long_columns(&self) -> bool {
        match S::ARRANGED {
            Arranged::Scattered => self.strides.block == BLOCK * E::SCALAR,
            arranged => matches!(arranged, Arranged::Soa),
        }
    }

    /// Returns the field that starts `at` in each element.
    #[inline(always)]
    pub fn field<F: Element>(&self, at: Position) -> Span<F, S::Field> {
        let Self { mut base, len, strides, mut first, step, .. } = *self;
        let strides = if S::ARRANGED.keeps_elements_whole() {
            base = base.wrapping_add(at.offset);
            let is_aos = S::ARRANGED == Arranged::Aos;
            Strides::of_whole::<F>(if is_aos { size_of::<E>() } else { strides.element })
        } else {
            base = base.wrapping_add(at.before / E::SCALAR * strides.row);
            if const { matches!(S::ARRANGED, Arranged::Soa) && E::MIXES_WIDTHS && !F::MIXES_WIDTHS }
            {
                (base, first) = (base.wrapping_add(first * F::SCALAR), 0);
            }
            let row = F::SCALAR / E::SCALAR * strides.row;
            let block = if self.has_long_columns() { BLOCK * F::SCALAR } else { strides.block };
            Strides { element: F::SCALAR, block, row, column: row * F::ROWS }
        };
        Span { first, step, is_field: true, ..Span::new(base, len, strides) }
    }

    pub const fn is_field(&self) -> bool {
        self.is_field
    }

    /// Returns the address that positions count from.
    #[inline(always)]
    pub const fn base(&self) -> *mut u8 {
        self.base
    }

    /// Returns where an element starts, if it is whole or of one width. What the arrangement fixes
    /// is a constant here.
    #[inline(always)]
    pub fn address(&self, index: usize) -> *mut u8 {
        let in_blocks = Strides { element: E::SCALAR, ..self.strides };
        // With overflow checks, a plain product costs a branch in each lane of a gather.
        self.base.wrapping_add(match S::ARRANGED {
            Arranged::Aos => index.wrapping_mul(size_of::<E>()),
            Arranged::Soa => index.wrapping_mul(E::SCALAR),
            Arranged::Strided => index.wrapping_mul(self.strides.element),
            Arranged::Blocked => in_blocks.offset(self.first + index, 0, 0),
            Arranged::Scattered => in_blocks.offset(self.first + index * self.step, 0, 0),
        })
    }

    /// Returns where one component of an element lies.
    #[inline(always)]
    pub fn address_of(&self, index: usize, Component { size, at, .. }: Component) -> *mut u8 {
        if S::ARRANGED.keeps_elements_whole() {
            return self.address(index).wrapping_add(at.offset);
        }
        let column = at.before / E::SCALAR * self.strides.row;
        if const { !E::MIXES_WIDTHS } {
            return self.address(index).wrapping_add(column);
        }
        let block = if self.has_long_columns() { BLOCK * size } else { self.strides.block };
        let strides = Strides { element: size, block, ..self.strides };
        self.base.wrapping_add(column + strides.offset(self.first + index * self.step, 0, 0))
    }

    pub fn slice(mut self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        let range = resolve(range, self.len)?;
        self.len = range.len();
        if range.is_empty() {
            // Its start may be so far past the last element that no address holds it.
        } else if E::MIXES_WIDTHS && self.has_long_columns() {
            self.first += range.start * self.step;
        } else if Self::HAS_BLOCKS {
            let position = self.first + range.start * self.step;
            self.base = self.base.wrapping_add(position / BLOCK * self.strides.block);
            self.first = position % BLOCK;
        } else {
            self.base = self.address(range.start);
        }
        Ok(self)
    }

    pub fn step_by(self, step: usize) -> Result<Span<E, S::Stepped>, Error> {
        if step == 0 {
            return Err(Error::ZeroStep);
        }
        let len = self.len.div_ceil(step);
        // With a second element the products below stay within the memory.
        let step = if len > 1 { step } else { 1 };
        let mut stepped =
            Span { is_field: self.is_field, ..Span::new(self.base, len, self.strides) };
        if S::ARRANGED.keeps_elements_whole() {
            stepped.strides = Strides::of_whole::<E>(self.strides.element * step);
        } else {
            (stepped.first, stepped.step) = (self.first, self.step * step);
        }
        Ok(stepped)
    }
}

impl<E: Numeric, S: Arrangement> Span<E, S> {
    /// Returns the distance from an element's start to one of its components.
    #[inline(always)]
    pub fn component_offset(&self, component: usize) -> usize {
        if S::ARRANGED.keeps_elements_whole() {
            E::slot_of(component) * E::SCALAR
        } else {
            component * self.strides.row
        }
    }
}
