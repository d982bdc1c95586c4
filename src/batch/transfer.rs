//! Moving elements between memory and lanes, in the fastest way that each arrangement allows.
#![allow(unsafe_code)]

use bytemuck::cast;

use super::element::{Shape, unrolled};
use super::span::Span;
use super::strides::Pattern;
use super::{Arrangement, BLOCK, Element, InLanes};
use crate::number::lanes::isa::{Isa, each_lane};
use crate::number::{Lanes, Scalar};

type Floats<I> = <I as Isa>::Array<f32>;

/// The elements that one set of lanes stands for.
pub trait Indices: Copy {
    /// Whether lane `i` holds element `index(0) + i`, and `index(0)` is a multiple of the width.
    const CONSECUTIVE: bool;

    fn index(self, lane: usize) -> usize;
}

/// As many elements as there are lanes, from this one on.
#[derive(Clone, Copy)]
pub struct Full(pub usize);

impl Indices for Full {
    const CONSECUTIVE: bool = true;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self.0 + lane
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

impl Indices for &[usize; BLOCK] {
    const CONSECUTIVE: bool = false;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self[lane]
    }
}

const fn picks(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a | b << 2 | c << 4 | d << 6
}

/// Transposes each 4x4 that the registers hold side by side.
#[inline(always)]
fn transpose<I: Isa>([a, b, c, d]: [Floats<I>; 4]) -> [Floats<I>; 4] {
    let (ab_low, ab_high) = (I::shuffle::<LOW>(a, b), I::shuffle::<HIGH>(a, b));
    let (cd_low, cd_high) = (I::shuffle::<LOW>(c, d), I::shuffle::<HIGH>(c, d));
    [
        I::shuffle::<EVEN>(ab_low, cd_low),
        I::shuffle::<ODD>(ab_low, cd_low),
        I::shuffle::<EVEN>(ab_high, cd_high),
        I::shuffle::<ODD>(ab_high, cd_high),
    ]
}

const LOW: i32 = picks(0, 1, 0, 1);
const HIGH: i32 = picks(2, 3, 2, 3);
const EVEN: i32 = picks(0, 2, 0, 2);
const ODD: i32 = picks(1, 3, 1, 3);
const EVEN_ODD: i32 = picks(0, 2, 1, 3);

/// Turns `x y z x | y z x y | z x y z` into the `x`, the `y` and the `z`.
#[inline(always)]
fn split_triples<I: Isa>([a, b, c]: [Floats<I>; 3]) -> [Floats<I>; 3] {
    let late_xy = I::shuffle::<{ picks(2, 3, 1, 2) }>(b, c);
    let early_yz = I::shuffle::<{ picks(1, 2, 0, 1) }>(a, b);
    [
        I::shuffle::<{ picks(0, 3, 0, 2) }>(a, late_xy),
        I::shuffle::<EVEN_ODD>(early_yz, late_xy),
        I::shuffle::<{ picks(1, 3, 0, 3) }>(early_yz, c),
    ]
}

#[inline(always)]
fn merge_triples<I: Isa>([x, y, z]: [Floats<I>; 3]) -> [Floats<I>; 3] {
    let (xy, yz, zx) =
        (I::shuffle::<EVEN>(x, y), I::shuffle::<ODD>(y, z), I::shuffle::<EVEN_ODD>(z, x));
    [I::shuffle::<EVEN>(xy, zx), I::shuffle::<EVEN_ODD>(yz, xy), I::shuffle::<ODD>(zx, yz)]
}

/// # Safety
/// The 16 bytes at `address(q)` must be readable, for each four lanes `q`.
#[inline(always)]
unsafe fn load_fours<I: Isa>(address: impl Fn(usize) -> *mut u8) -> Floats<I> {
    I::join_fours(
        // SAFETY: the caller vouches for the bytes.
        #[inline(always)]
        |q| unsafe { address(q).cast::<[f32; 4]>().read_unaligned() },
    )
}

/// # Safety
/// The 16 bytes at `address(q)` must be writable, for each four lanes `q`.
#[inline(always)]
unsafe fn store_fours<I: Isa>(lanes: Floats<I>, address: impl Fn(usize) -> *mut u8) {
    unrolled!(few q in 0..I::WIDTH / 4 => {
        // SAFETY: the caller vouches for the bytes.
        unsafe { address(q).cast::<[f32; 4]>().write_unaligned(I::four(lanes, q)) }
    });
}

#[inline(always)]
fn set_slots<E: Element, I: Isa, const COUNT: usize>(
    value: &mut E::In<I>,
    first: usize,
    slots: [Floats<I>; COUNT],
) {
    unrolled!(few k in 0..COUNT => {
        if let Some(component) = E::component_in(first + k) {
            *value.component(component) = Lanes(cast(slots[k]));
        }
    });
}

/// Returns what belongs in a slot: a component, or zero for padding.
#[inline(always)]
fn slot<E: Element, I: Isa>(value: &mut E::In<I>, slot: usize) -> I::Array<E::Scalar> {
    match E::component_in(slot) {
        Some(component) => value.component(component).0,
        None => <Lanes<E::Scalar, I> as Scalar>::ZERO.0,
    }
}

#[inline(always)]
fn slots<E: Element, I: Isa, const COUNT: usize>(
    value: &mut E::In<I>,
    first: usize,
) -> [Floats<I>; COUNT] {
    let mut slots = [<Lanes<f32, I> as Scalar>::ZERO.0; COUNT];
    unrolled!(few k in 0..COUNT => { slots[k] = cast(slot::<E, I>(value, first + k)) });
    slots
}

/// The ways to move one set of lanes, fastest first.
#[derive(Clone, Copy)]
enum Method {
    /// Each component's lanes lie side by side.
    Columns,
    /// Consecutive whole elements of two 32-bit slots.
    Pairs,
    /// Consecutive whole elements of three 32-bit slots.
    Triples,
    /// Whole elements anywhere, moved four 32-bit slots at a time.
    Fours,
    Scalars,
}

impl<E: Element, S: Arrangement> Span<E, S> {
    const fn method<I: Isa, At: Indices>() -> Method {
        let shuffles = I::SHUFFLES && E::SCALAR == 4 && S::PATTERN.keeps_elements_whole();
        match (S::PATTERN, E::SLOTS) {
            (Pattern::Soa | Pattern::Blocked, _) | (Pattern::Aos, 1) if At::CONSECUTIVE => {
                Method::Columns
            }
            (Pattern::Aos, 2) if shuffles && At::CONSECUTIVE => Method::Pairs,
            (Pattern::Aos, 3) if shuffles && At::CONSECUTIVE => Method::Triples,
            (_, 4..) if shuffles => Method::Fours,
            _ => Method::Scalars,
        }
    }

    /// Returns the full set of lanes from `first` on, one by one, if it runs over a block's end.
    #[inline(always)]
    pub fn straddling<I: Isa>(&self, first: usize) -> Option<Ragged> {
        let straddles = (self.positions().0 + first) % BLOCK + I::WIDTH > BLOCK;
        straddles.then_some(Ragged { first, last: first + I::WIDTH - 1 })
    }

    /// # Safety
    /// The elements `at` must be in range and readable. Consecutive ones must not straddle a block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> E::In<I> {
        let mut value = E::In::<I>::ZERO;
        let start = self.address(at.index(0));
        // SAFETY: every read below lies within the elements `at`, and numbers take any bits.
        unsafe {
            match const { Self::method::<I, At>() } {
                Method::Columns => unrolled!(for c in 0..E::COMPONENTS => {
                    let column = start.add(self.component_offset(c));
                    *value.component(c) = Lanes(column.cast::<I::Array<E::Scalar>>().read_unaligned());
                }),
                Method::Pairs => {
                    let a = load_fours::<I>(|q| start.add(32 * q));
                    let b = load_fours::<I>(|q| start.add(32 * q + 16));
                    set_slots::<E, I, 2>(
                        &mut value,
                        0,
                        [I::shuffle::<EVEN>(a, b), I::shuffle::<ODD>(a, b)],
                    );
                }
                Method::Triples => {
                    let triples =
                        match I::try_split_triples(start.cast::<[_; 3]>().read_unaligned()) {
                            Some(triples) => triples,
                            None => split_triples::<I>([
                                load_fours::<I>(|q| start.add(48 * q)),
                                load_fours::<I>(|q| start.add(48 * q + 16)),
                                load_fours::<I>(|q| start.add(48 * q + 32)),
                            ]),
                        };
                    set_slots::<E, I, 3>(&mut value, 0, triples);
                }
                Method::Fours => unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
                    // The last group steps back, so as not to pass the element's end.
                    let first = (4 * group).min(E::SLOTS - 4);
                    let mut rows = [<Lanes<f32, I> as Scalar>::ZERO.0; 4];
                    unrolled!(few k in 0..4 => {
                        rows[k] = load_fours::<I>(|q| self.address(at.index(4 * q + k)).add(4 * first));
                    });
                    set_slots::<E, I, 4>(&mut value, first, transpose::<I>(rows));
                }),
                Method::Scalars => unrolled!(for c in 0..E::COMPONENTS => {
                    *value.component(c) = Lanes(self.load_scalars::<I>(at, self.component_offset(c)));
                }),
            }
        }
        value
    }

    /// # Safety
    /// The elements `at` must be in range and writable. Consecutive ones must not straddle a block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn store<I: Isa, At: Indices>(&self, at: At, mut value: E::In<I>) {
        let (start, value) = (self.address(at.index(0)), &mut value);
        // SAFETY: every write below lies within the elements `at`.
        unsafe {
            match const { Self::method::<I, At>() } {
                Method::Columns => unrolled!(for c in 0..E::COMPONENTS => {
                    let column = start.add(self.component_offset(c));
                    column.cast::<I::Array<E::Scalar>>().write_unaligned(value.component(c).0);
                }),
                Method::Pairs => {
                    let [x, y] = slots::<E, I, 2>(value, 0);
                    let (low, high) = (I::shuffle::<LOW>(x, y), I::shuffle::<HIGH>(x, y));
                    store_fours::<I>(I::shuffle::<EVEN_ODD>(low, low), |q| start.add(32 * q));
                    store_fours::<I>(I::shuffle::<EVEN_ODD>(high, high), |q| {
                        start.add(32 * q + 16)
                    });
                }
                Method::Triples => {
                    let triples = slots::<E, I, 3>(value, 0);
                    if let Some(merged) = I::try_merge_triples(triples) {
                        return start.cast::<[Floats<I>; 3]>().write_unaligned(merged);
                    }
                    let merged = merge_triples::<I>(triples);
                    unrolled!(few k in 0..3 => { store_fours::<I>(merged[k], |q| start.add(48 * q + 16 * k)) });
                }
                Method::Fours => unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
                    let first = (4 * group).min(E::SLOTS - 4);
                    let rows = transpose::<I>(slots::<E, I, 4>(value, first));
                    unrolled!(few k in 0..4 => {
                        store_fours::<I>(rows[k], |q| self.address(at.index(4 * q + k)).add(4 * first));
                    });
                }),
                Method::Scalars if S::PATTERN.keeps_elements_whole() => {
                    unrolled!(for k in 0..E::SLOTS => {
                        self.store_scalars::<I>(at, k * E::SCALAR, slot::<E, I>(value, k));
                    })
                }
                Method::Scalars => unrolled!(for c in 0..E::COMPONENTS => {
                    self.store_scalars::<I>(at, self.component_offset(c), value.component(c).0);
                }),
            }
        }
    }

    /// # Safety
    /// The scalar `offset` bytes into each of the elements `at` must be readable.
    #[inline(always)]
    unsafe fn load_scalars<I: Isa>(&self, at: impl Indices, offset: usize) -> I::Array<E::Scalar> {
        // SAFETY: the caller vouches for each scalar.
        each_lane!(I, E::Scalar, |lane| unsafe {
            self.address(at.index(lane)).add(offset).cast::<E::Scalar>().read_unaligned()
        })
    }

    /// # Safety
    /// The scalar `offset` bytes into each of the elements `at` must be writable.
    #[inline(always)]
    unsafe fn store_scalars<I: Isa>(
        &self,
        at: impl Indices,
        offset: usize,
        lanes: I::Array<E::Scalar>,
    ) {
        for lane in 0..I::WIDTH {
            // SAFETY: the caller vouches for each scalar.
            unsafe {
                self.address(at.index(lane))
                    .add(offset)
                    .cast::<E::Scalar>()
                    .write_unaligned(lanes[lane]);
            }
        }
    }
}
