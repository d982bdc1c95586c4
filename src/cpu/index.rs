//! Which elements a set of lanes stands for, with the proof that a thread may touch them.
//!
//! [`with_len`] brands one call's length with a lifetime `'n` that no other length has. An operand
//! takes that brand by showing that it has as many elements, and an [`At`] is only ever made within
//! them. So an operand loads and stores at an `At` of its own brand with no further check.

use core::marker::PhantomData;
use core::ops::Range;

use crate::batch::BLOCK;
use crate::number::lanes::isa::Isa;

/// An invariant lifetime, so it matches only itself.
type Brand<'n> = PhantomData<fn(&'n ()) -> &'n ()>;
type OnOneThread = PhantomData<*const ()>;

/// The number of elements in a call.
#[derive(Clone, Copy)]
pub struct Len<'n>(usize, Brand<'n>);

/// Gives `run` the length under a new brand, and the one share of all its elements.
#[inline(always)]
pub fn with_len<R>(len: usize, run: impl for<'n> FnOnce(Len<'n>, Share<'n>) -> R) -> R {
    run(Len(len, PhantomData), Share { start: 0, end: len, brand: PhantomData })
}

impl<'n> Len<'n> {
    #[inline(always)]
    pub fn get(self) -> usize {
        self.0
    }

    /// Brands the memory of an operand of `len` elements. Panics if that is another length.
    #[inline(always)]
    pub fn brand<T>(self, memory: T, len: usize) -> Branded<'n, T> {
        assert!(len == self.0, "the operands of a call have one length");
        Branded(memory, self.1)
    }
}

/// Memory that holds the length `'n`. Threads share copies.
#[derive(Clone, Copy)]
pub struct Branded<'n, T>(pub T, Brand<'n>);

/// Elements, from the start of a block on, that no other share has. It may go to another thread.
pub struct Share<'n> {
    start: usize,
    end: usize,
    brand: Brand<'n>,
}

impl<'n> Share<'n> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.end - self.start
    }

    #[inline(always)]
    pub fn start(&self) -> usize {
        self.start
    }

    /// Panics unless `middle` is a whole number of its blocks.
    pub fn split_at(self, middle: usize) -> (Self, Self) {
        assert!(middle <= self.len() && middle.is_multiple_of(BLOCK));
        (Self { end: self.start + middle, ..self }, Self { start: self.start + middle, ..self })
    }

    /// Splits off its first `most` elements, which are whole blocks, or else all.
    pub fn take(&mut self, most: usize) -> Self {
        assert!(most.is_multiple_of(BLOCK));
        let start = self.start;
        self.start += most.min(self.len());
        // What is left of all is empty, and must still start a block.
        let taken = Self { start, end: self.start, ..*self };
        if self.len() == 0 {
            (self.start, self.end) = (0, 0);
        }
        taken
    }

    #[inline(always)]
    pub fn claim(self) -> Claim<'n> {
        Claim { start: self.start, end: self.end, marker: PhantomData }
    }
}

/// Part of a [`Share`], from the start of a block on, that stays with the thread that claimed it.
#[derive(Clone, Copy)]
pub struct Claim<'n> {
    start: usize,
    end: usize,
    marker: PhantomData<(Brand<'n>, OnOneThread)>,
}

impl<'n> Claim<'n> {
    /// Returns the numbers of its whole blocks.
    #[inline(always)]
    pub fn blocks(self) -> Range<usize> {
        self.start / BLOCK..self.end / BLOCK
    }

    /// Keeps those of its whole blocks that are among `blocks`.
    #[inline(always)]
    pub fn narrowed_to(self, blocks: Range<usize>) -> Self {
        let Range { start, end } = self.blocks();
        let (start, end) = (blocks.start.max(start), blocks.end.min(end));
        Self { start: start.min(end) * BLOCK, end: end * BLOCK, ..self }
    }

    /// Keeps what follows its whole blocks.
    #[inline(always)]
    pub fn after_blocks(self) -> Self {
        Self { start: self.end - self.end % BLOCK, ..self }
    }

    /// Visits its whole blocks. Counting in blocks makes each address one addition.
    #[inline(always)]
    pub fn for_each_in_blocks<I: Isa>(self, mut visit: impl FnMut(At<'n, I, InBlock>)) {
        for block in self.blocks() {
            for part in 0..BLOCK / I::WIDTH {
                visit(At(InBlock { block, first: part * I::WIDTH }, PhantomData));
            }
        }
    }

    /// Visits every full set of lanes, and returns the elements that are left over.
    #[inline(always)]
    pub fn for_each<I: Isa>(
        self,
        mut visit: impl FnMut(At<'n, I, InBlock>),
    ) -> Option<At<'n, I, Ragged>> {
        let (mut first, full_end) = (self.start, self.end - self.end % I::WIDTH);
        while first < full_end {
            visit(At(InBlock { block: first / BLOCK, first: first % BLOCK }, PhantomData));
            first += I::WIDTH;
        }
        (first < self.end).then(|| At(Ragged { first, last: self.end - 1 }, PhantomData))
    }
}

/// An element for each lane of `I`, below the length `'n`, in blocks that only this thread touches.
#[derive(Clone, Copy)]
pub struct At<'n, I, X>(X, PhantomData<(Brand<'n>, OnOneThread, I)>);

impl<I, X> At<'_, I, X> {
    #[inline(always)]
    pub fn indices(self) -> X {
        self.0
    }
}

impl<'n, I> At<'n, I, InBlock> {
    #[inline(always)]
    pub fn unsorted(self) -> At<'n, I, Unsorted> {
        At(Unsorted(self.0), PhantomData)
    }
}

/// The elements that one set of lanes stands for.
pub trait Indices: Copy {
    /// Whether lane `i` holds element `index(0) + i`. In the loop, `index(0)` is a multiple of the width.
    const CONSECUTIVE: bool;
    /// See [`Unsorted`].
    const UNSORTED: bool = false;

    fn index(self, lane: usize) -> usize;

    /// Returns the block of lane 0's element, and its place there.
    #[inline(always)]
    fn first_in_block(self) -> (usize, usize) {
        (self.index(0) / BLOCK, self.index(0) % BLOCK)
    }
}

/// As many elements as there are lanes, from place `first` of a block on.
#[derive(Clone, Copy)]
pub struct InBlock {
    pub block: usize,
    pub first: usize,
}

impl Indices for InBlock {
    const CONSECUTIVE: bool = true;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self.block * BLOCK + self.first + lane
    }

    #[inline(always)]
    fn first_in_block(self) -> (usize, usize) {
        (self.block, self.first)
    }
}

/// As many elements as there are lanes, from any one on. Only a table is read so.
#[derive(Clone, Copy)]
pub struct Run(pub usize);

impl Indices for Run {
    const CONSECUTIVE: bool = true;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self.0.wrapping_add(lane)
    }
}

/// Whole vectors whose numbers fill the lanes in the order of memory: `x y z x`, `y z x y` and
/// `z x y z` stand for the three components. A componentwise body cannot tell, and nothing is shuffled.
#[derive(Clone, Copy)]
pub struct Unsorted(InBlock);

impl Indices for Unsorted {
    const CONSECUTIVE: bool = true;
    const UNSORTED: bool = true;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self.0.index(lane)
    }
}

/// Too few elements to fill the lanes. The spare lanes repeat the last element, so they take its
/// branches, compute its result and store that to its place: no other value can reach a result.
#[derive(Clone, Copy)]
pub struct Ragged {
    pub first: usize,
    pub last: usize,
}

impl Indices for Ragged {
    const CONSECUTIVE: bool = false;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        (self.first + lane).min(self.last)
    }
}
