//! Moving elements of one number type between memory and lanes, in the fastest way that each arrangement allows.
#![allow(unsafe_code)]

use core::slice;

use bytemuck::cast;

use super::index::Indices;
use super::shuffle::{self, Floats, Shuffles};
use crate::batch::element::{Anatomy, Slots};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::{read, write};
use crate::batch::{Arrangement, InLanes, Numeric};
use crate::number::lanes::isa::{each_lane, zeros};
use crate::number::{Integer, Lanes, Number, Primitive, Scalar, unrolled};
use crate::vector::Vector;

/// # Safety
/// The 16 bytes at `address(q)` must be readable, for each four lanes `q`.
#[inline(always)]
unsafe fn load_fours<I: Shuffles>(address: impl Fn(usize) -> *mut u8) -> Floats<I> {
    I::join_fours(
        // SAFETY: the caller vouches for the bytes.
        #[inline(always)]
        |q| unsafe { read(address(q)) },
    )
}

/// # Safety
/// The 16 bytes at `address(q)` must be writable, for each four lanes `q`.
#[inline(always)]
unsafe fn store_fours<I: Shuffles>(lanes: Floats<I>, address: impl Fn(usize) -> *mut u8) {
    unrolled!(few q in 0..I::WIDTH / 4 => {
        // SAFETY: the caller vouches for the bytes.
        unsafe { write(address(q), I::four(lanes, q)) }
    });
}

#[inline(always)]
pub(super) fn set_slots<E: Numeric, I: Shuffles, const COUNT: usize>(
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
fn slot<E: Numeric, I: Shuffles>(value: &mut E::In<I>, slot: usize) -> I::Array<E::Scalar> {
    match E::component_in(slot) {
        Some(component) => value.component(component).0,
        None => zeros::<I, E::Scalar>(),
    }
}

#[inline(always)]
fn slots<E: Numeric, I: Shuffles, const COUNT: usize>(
    value: &mut E::In<I>,
    first: usize,
) -> [Floats<I>; COUNT] {
    let mut slots = [zeros::<I, f32>(); COUNT];
    unrolled!(for k in 0..COUNT => { slots[k] = cast(slot::<E, I>(value, first + k)) });
    slots
}

/// Returns the value whose lane `i` is the element in register `i`.
#[inline(always)]
fn from_registers<E: Numeric, I: Shuffles>(elements: [Floats<I>; 16]) -> E::In<I> {
    let (mut value, groups) = (E::In::<I>::ZERO, shuffle::transpose_whole::<I>(elements));
    unrolled!(few group in 0..4 => { set_slots::<E, I, 4>(&mut value, 4 * group, groups[group]) });
    value
}

/// Whether an element of this many bytes can be loaded as 32-bit words.
const fn has_words<I: Shuffles>(bytes: usize) -> bool {
    I::IS_FAST && matches!(bytes, 4 | 8 | 12 | 16)
}

/// Where a group of four slots starts. The last steps back, so as not to pass the element's end.
#[inline(always)]
pub(super) fn first_slot<E: Numeric>(group: usize) -> usize {
    (4 * group).min(E::SLOTS.saturating_sub(4))
}

/// Returns the number in a slot of the words, which is of at most 32 bits.
#[inline(always)]
pub(super) fn from_words<P: Primitive, I: Shuffles>(
    words: &[Lanes<u32, I>; 4],
    slot: usize,
) -> Lanes<P, I> {
    let byte = slot * size_of::<P>();
    let place = if cfg!(target_endian = "big") { 4 - size_of::<P>() - byte % 4 } else { byte % 4 };
    match const { size_of::<P>() } {
        4 => Lanes(cast(words[slot].0)),
        _ => words[byte / 4].shr_by(8 * place as u32).cast_into(),
    }
}

/// The ways to move one set of lanes, fastest first.
///
/// They are numbers, since the compiler instantiates every arm of a `match` on a constant enum.
pub(super) mod method {
    /// Each component's lanes lie side by side.
    pub const COLUMNS: u8 = 0;
    /// Consecutive whole elements of two to four 32-bit slots, which one instruction takes apart.
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    pub const INTERLEAVED: u8 = 1;
    /// Consecutive whole elements of two 32-bit slots.
    pub const PAIRS: u8 = 2;
    /// Consecutive whole elements of three 32-bit slots.
    pub const TRIPLES: u8 = 3;
    /// Whole elements anywhere, each most of a register of 16 lanes.
    pub const REGISTERS: u8 = 4;
    /// Whole elements anywhere, moved four 32-bit slots at a time.
    pub const FOURS: u8 = 5;
    /// Whole elements of narrow numbers, loaded 32 bits at a time, and stored as scalars.
    pub const WORDS: u8 = 6;
    pub const SCALARS: u8 = 7;
}

impl<E: Numeric, S: Arrangement> Span<E, S> {
    pub(super) const fn method<I: Shuffles, X: Indices>() -> u8 {
        let shuffles = I::IS_FAST && E::SCALAR == 4 && S::ARRANGED.keeps_elements_whole();
        match (S::ARRANGED, E::SLOTS) {
            (Arranged::Aos, _) if X::UNSORTED => method::COLUMNS,
            (Arranged::Soa | Arranged::Blocked, _) | (Arranged::Aos, 1) if X::CONSECUTIVE => {
                method::COLUMNS
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            (Arranged::Aos, slots) if shuffles && X::CONSECUTIVE && slots <= 4 => {
                method::INTERLEAVED
            }
            (Arranged::Aos, 2) if shuffles && X::CONSECUTIVE => method::PAIRS,
            (Arranged::Aos, 3) if shuffles && X::CONSECUTIVE => method::TRIPLES,
            (_, 12..=16) if shuffles && I::WIDTH == 16 => method::REGISTERS,
            (_, 4..) if shuffles => method::FOURS,
            _ if E::SCALAR < 4
                && S::ARRANGED.keeps_elements_whole()
                && has_words::<I>(size_of::<E>()) =>
            {
                method::WORDS
            }
            _ => method::SCALARS,
        }
    }

    /// Returns where a lane's element starts.
    #[inline(always)]
    fn locate(&self, at: impl Indices, lane: usize) -> *mut u8 {
        self.address(at.index(lane))
    }

    #[inline(always)]
    fn start(&self, at: impl Indices) -> *mut u8 {
        let (block, place) = at.first_in_block();
        match S::ARRANGED {
            Arranged::Blocked => self.address(place).wrapping_add(block * self.strides().block),
            _ => self.locate(at, 0),
        }
    }

    /// Returns the distance from the first lane's element to a component's lanes, if those lie side by side.
    #[inline(always)]
    fn column_offset<I: Shuffles, X: Indices>(&self, component: usize) -> usize {
        if const { X::UNSORTED && matches!(S::ARRANGED, Arranged::Aos) } {
            component * I::WIDTH * E::SCALAR
        } else {
            self.component_offset(component)
        }
    }

    /// # Safety
    /// The elements `at` must be in range and readable. Consecutive ones must not straddle a block.
    #[cfg_attr(optimized, inline(always))]
    pub unsafe fn load_numbers<I: Shuffles, X: Indices>(&self, at: X) -> E::In<I> {
        let mut value = E::In::<I>::ZERO;
        let start = self.start(at);
        // SAFETY: every read below lies within the elements `at`, and numbers take any bits.
        unsafe {
            match const { Self::method::<I, X>() } {
                method::COLUMNS => unrolled!(for c in 0..E::COMPONENTS => {
                    let column = start.add(self.column_offset::<I, X>(c));
                    *value.component(c) = Lanes(read(column)).into_register();
                }),
                #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
                method::INTERLEAVED => {
                    set_slots::<E, I, 4>(&mut value, 0, cast(neon::load(start, E::SLOTS)))
                }
                method::PAIRS => {
                    let a = load_fours::<I>(|q| start.add(32 * q));
                    let b = load_fours::<I>(|q| start.add(32 * q + 16));
                    set_slots::<E, I, 2>(&mut value, 0, shuffle::split_pairs::<I>([a, b]));
                }
                method::TRIPLES => {
                    let merged = read(start);
                    set_slots::<E, I, 3>(&mut value, 0, shuffle::split_triples::<I>(merged));
                }
                method::REGISTERS => {
                    let mut elements = [zeros::<I, f32>(); 16];
                    unrolled!(for lane in 0..16 => { elements[lane] = self.load_register::<I>(at, lane) });
                    value = from_registers::<E, I>(elements);
                }
                method::FOURS => unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
                    let first = first_slot::<E>(group);
                    let mut rows = [zeros::<I, f32>(); 4];
                    unrolled!(few row in 0..4 => { rows[row] = self.load_row::<I>(at, row, first) });
                    set_slots::<E, I, 4>(&mut value, first, shuffle::transpose::<I>(rows));
                }),
                method::WORDS => {
                    let words = self.load_words::<I, X>(at);
                    unrolled!(for c in 0..E::COMPONENTS => {
                        *value.component(c) = from_words(&words, E::slot_of(c));
                    });
                }
                _ => unrolled!(for c in 0..E::COMPONENTS => {
                    *value.component(c) = Lanes(self.load_scalars::<I>(at, self.component_offset(c))).into_register();
                }),
            }
        }
        value
    }

    /// # Safety
    /// The elements `at` must be in range and writable. Consecutive ones must not straddle a block.
    #[cfg_attr(optimized, inline(always))]
    pub unsafe fn store_numbers<I: Shuffles, X: Indices>(&self, at: X, mut value: E::In<I>) {
        let (start, value) = (self.start(at), &mut value);
        // SAFETY: every write below lies within the elements `at`.
        unsafe {
            match const { Self::method::<I, X>() } {
                method::COLUMNS => unrolled!(for c in 0..E::COMPONENTS => {
                    let column = start.add(self.column_offset::<I, X>(c));
                    write(column, value.component(c).0);
                }),
                #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
                method::INTERLEAVED => {
                    neon::store(start, E::SLOTS, cast(slots::<E, I, 4>(value, 0)))
                }
                method::PAIRS => {
                    let [a, b] = shuffle::merge_pairs::<I>(slots::<E, I, 2>(value, 0));
                    store_fours::<I>(a, |q| start.add(32 * q));
                    store_fours::<I>(b, |q| start.add(32 * q + 16));
                }
                method::TRIPLES => {
                    let merged = shuffle::merge_triples::<I>(slots::<E, I, 3>(value, 0));
                    write(start, merged);
                }
                method::REGISTERS => {
                    let elements = shuffle::transpose_whole::<I>(slots::<E, I, 16>(value, 0));
                    unrolled!(for lane in 0..16 => {
                        let element = slice::from_raw_parts_mut(self.locate(at, lane), size_of::<E>());
                        I::write_lanes(elements[lane / 4][lane % 4], element);
                    });
                }
                method::FOURS => unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
                    let first = first_slot::<E>(group);
                    let rows = shuffle::transpose::<I>(slots::<E, I, 4>(value, first));
                    unrolled!(few k in 0..4 => {
                        store_fours::<I>(rows[k], |q| self.locate(at, 4 * q + k).add(4 * first));
                    });
                }),
                method::WORDS | method::SCALARS if const { S::ARRANGED.keeps_elements_whole() } => {
                    unrolled!(for k in 0..E::SLOTS => {
                        self.store_scalars::<I>(at, k * E::SCALAR, slot::<E, I>(value, k));
                    })
                }
                _ => unrolled!(for c in 0..E::COMPONENTS => {
                    self.store_scalars::<I>(at, self.component_offset(c), value.component(c).0);
                }),
            }
        }
    }

    pub(super) const fn lie_in_columns<I: Shuffles, X: Indices>() -> bool {
        matches!(Self::method::<I, X>(), method::COLUMNS)
    }

    /// Flips the bits in which `value` differs from what was `loaded`.
    ///
    /// For a component that the body leaves alone the compiler sees that there are none, and drops
    /// its load and its store. It must keep a plain store, since another might overlap it.
    ///
    /// # Safety
    /// As for [`store_numbers`](Self::store_numbers), and the lanes must
    /// [`lie_in_columns`](Self::lie_in_columns).
    #[cfg_attr(optimized, inline(always))]
    pub unsafe fn store_changes<I: Shuffles, X: Indices>(
        &self,
        at: X,
        mut loaded: E::In<I>,
        mut value: E::In<I>,
    ) {
        let start = self.start(at);
        unrolled!(for c in 0..E::COMPONENTS => {
            let changes = loaded.component(c).xor_bits(*value.component(c));
            // SAFETY: the column's lanes lie within the elements `at`.
            unsafe {
                let column = start.add(self.column_offset::<I, X>(c));
                write(column, changes.xor_bits(Lanes(read(column))).0);
            }
        });
    }

    /// Returns four slots, from `first` on, of the elements of lanes `row`, `row + 4` and so on.
    ///
    /// # Safety
    /// Those slots of the elements `at` must be readable.
    #[inline(always)]
    unsafe fn load_row<I: Shuffles>(
        &self,
        at: impl Indices,
        row: usize,
        first: usize,
    ) -> Floats<I> {
        // SAFETY: the caller vouches for the slots.
        unsafe {
            load_fours::<I>(
                #[inline(always)]
                |q| self.locate(at, 4 * q + row).add(4 * first),
            )
        }
    }

    /// # Safety
    /// The lane's element must be in range, whole and readable.
    #[inline(always)]
    unsafe fn load_register<I: Shuffles>(&self, at: impl Indices, lane: usize) -> Floats<I> {
        // SAFETY: the caller vouches for the element.
        I::read_lanes(unsafe { slice::from_raw_parts(self.locate(at, lane), size_of::<E>()) })
    }

    /// Returns the 32-bit words of whole elements for which [`has_words`] holds.
    ///
    /// # Safety
    /// As for [`load_numbers`](Self::load_numbers).
    #[inline(always)]
    unsafe fn load_words<I: Shuffles, X: Indices>(&self, at: X) -> [Lanes<u32, I>; 4] {
        macro_rules! as_vector_of {
            ($($count:literal)+) => {
                match const { size_of::<E>() / 4 } {
                    $(
                        $count => {
                            let span = self.recast::<Vector<u32, $count>>();
                            // SAFETY: the vector has the element's bytes.
                            let words: Vector<Lanes<u32, I>, $count> = unsafe { span.load_numbers::<I, X>(at) };
                            words.resize::<4>(Scalar::ZERO).to_array()
                        }
                    )+
                    _ => unreachable!("an element of up to four words"),
                }
            };
        }
        as_vector_of!(1 2 3 4)
    }

    /// # Safety
    /// The scalar `offset` bytes into each of the elements `at` must be readable.
    #[inline(always)]
    unsafe fn load_scalars<I: Shuffles>(
        &self,
        at: impl Indices,
        offset: usize,
    ) -> I::Array<E::Scalar> {
        // SAFETY: the caller vouches for each scalar.
        each_lane!(I, E::Scalar, |lane| unsafe { read(self.locate(at, lane).add(offset)) })
    }

    /// # Safety
    /// The scalar `offset` bytes into each of the elements `at` must be writable.
    #[inline(always)]
    unsafe fn store_scalars<I: Shuffles>(
        &self,
        at: impl Indices,
        offset: usize,
        lanes: I::Array<E::Scalar>,
    ) {
        for lane in 0..I::WIDTH {
            // SAFETY: the caller vouches for each scalar.
            unsafe {
                write(self.locate(at, lane).add(offset), lanes[lane]);
            }
        }
    }
}

/// Both move four elements of `slots` 32-bit numbers, which must be there at `start`.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon {
    use core::arch::aarch64::*;
    use core::mem::transmute;

    #[inline(always)]
    pub unsafe fn load(start: *const u8, slots: usize) -> [[f32; 4]; 4] {
        // SAFETY: the caller vouches for the elements, the target has NEON, and a register is four floats.
        unsafe {
            transmute::<[float32x4_t; 4], _>(match slots {
                2 => {
                    let float32x4x2_t(x, y) = vld2q_f32(start.cast());
                    [x, y, y, y]
                }
                3 => {
                    let float32x4x3_t(x, y, z) = vld3q_f32(start.cast());
                    [x, y, z, z]
                }
                _ => {
                    let float32x4x4_t(x, y, z, w) = vld4q_f32(start.cast());
                    [x, y, z, w]
                }
            })
        }
    }

    #[inline(always)]
    pub unsafe fn store(start: *mut u8, slots: usize, columns: [[f32; 4]; 4]) {
        // SAFETY: as in `load`.
        unsafe {
            let [x, y, z, w] = transmute::<_, [float32x4_t; 4]>(columns);
            match slots {
                2 => vst2q_f32(start.cast(), float32x4x2_t(x, y)),
                3 => vst3q_f32(start.cast(), float32x4x3_t(x, y, z)),
                _ => vst4q_f32(start.cast(), float32x4x4_t(x, y, z, w)),
            }
        }
    }
}
