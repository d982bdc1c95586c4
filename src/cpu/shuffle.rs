//! Turning registers of whole elements into registers of one component each, and back.

use crate::batch::view::from_bytes;
use crate::number::lanes::isa::{Isa, each_lane, zeros};
use crate::number::{Backend, Lanes, Portable, Primitive, unrolled};

/// One register of any 32-bit numbers.
pub type Floats<I> = <I as Isa>::Array<f32>;

/// How an instruction set moves lanes about. Each method has plain code to fall back on.
pub trait Shuffles: Isa {
    /// Whether the three methods below are single instructions.
    const IS_FAST: bool = false;

    /// Puts `four(q)` in lanes `4 * q..4 * q + 4`.
    #[inline(always)]
    fn join_fours(four: impl Fn(usize) -> [f32; 4]) -> Self::Array<f32> {
        each_lane!(Self, f32, |lane| four(lane / 4)[lane % 4])
    }

    /// Returns lanes `4 * q..4 * q + 4`.
    #[inline(always)]
    fn four(lanes: Self::Array<f32>, q: usize) -> [f32; 4] {
        [lanes[4 * q], lanes[4 * q + 1], lanes[4 * q + 2], lanes[4 * q + 3]]
    }

    /// In each four lanes, selects two of `a` and then two of `b`, by two bits of `CONTROL` each.
    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: Self::Array<f32>, b: Self::Array<f32>) -> Self::Array<f32> {
        each_lane!(Self, f32, |lane| {
            let source = lane / 4 * 4 + (CONTROL as usize >> (lane % 4 * 2) & 3);
            if lane % 4 < 2 { a[source] } else { b[source] }
        })
    }

    /// Puts up to a register's worth of `bytes` in the low lanes, and zero in the rest.
    #[inline(always)]
    fn read_lanes(bytes: &[u8]) -> Self::Array<f32> {
        // With debug assertions, `copy_from_slice` keeps its target in memory.
        if bytes.len() == 4 * Self::WIDTH {
            return from_bytes(bytes);
        }
        let mut lanes = zeros::<Self, f32>();
        bytemuck::bytes_of_mut(&mut lanes)[..bytes.len()].copy_from_slice(bytes);
        lanes
    }

    /// Fills `bytes` from the low lanes.
    #[inline(always)]
    fn write_lanes(lanes: Self::Array<f32>, bytes: &mut [u8]) {
        bytes.copy_from_slice(&bytemuck::bytes_of(&lanes)[..bytes.len()]);
    }

    /// Puts the `q`th four of register `r` in the `r`th four of register `q`, for as many as there are fours.
    #[inline(always)]
    fn transpose_fours(registers: [Self::Array<f32>; 4]) -> [Self::Array<f32>; 4] {
        let mut transposed = registers;
        unrolled!(few q in 0..Self::WIDTH / 4 => {
            transposed[q] = Self::join_fours(#[inline(always)] |r| Self::four(registers[r], q));
        });
        transposed
    }

    /// Like `flags_from_bits`, for a blend that should not be merged with a permutation.
    #[inline(always)]
    fn fixed_flags(bits: u16) -> Self::Flags {
        Self::flags_from_bits(bits)
    }

    /// Whether [`permute`](Self::permute) is a single instruction.
    const PERMUTES: bool = false;

    /// Puts lane `indices[i]` of `a` in lane `i`. Each index is below the width.
    #[inline(always)]
    fn permute(a: Self::Array<f32>, indices: [u32; 16]) -> Self::Array<f32> {
        each_lane!(Self, f32, |lane| a[indices[lane] as usize])
    }

    /// Whether lanes reach scalar registers faster through memory than one by one.
    const SPILLS: bool = false;

    /// Stores lanes so that a load of one need not wait for the store to end.
    #[inline(always)]
    fn spill<T: Primitive>(lanes: Self::Array<T>, memory: &mut Self::Array<T>) {
        *memory = lanes;
    }

    /// Returns `index`, and keeps the compiler from computing with it in a vector register.
    #[inline(always)]
    fn kept_scalar(index: usize) -> usize {
        index
    }

    /// Whether [`look_up`](Self::look_up) is a single instruction.
    const LOOKS_UP: bool = false;

    /// Puts `numbers[indices[i] % 32]` in lane `i`.
    #[inline(always)]
    fn look_up(numbers: &[f32; 32], indices: Self::Array<u32>) -> Self::Array<f32> {
        each_lane!(Self, f32, |lane| numbers[indices[lane] as usize % 32])
    }

    /// Whether a table's indices are worth testing for a run, which needs no gather.
    const READS_RUNS: bool = cfg!(optimized);

    /// Puts lane `(i + by) % WIDTH` in lane `i`.
    #[inline(always)]
    fn rotate(a: Self::Array<f32>, by: usize) -> Self::Array<f32> {
        rotate_in_memory::<Self, f32>(a, by)
    }

    /// Returns `(a * factor + addend) >> 32`, from all 64 bits of that.
    #[inline(always)]
    fn high_words(a: Self::Array<u32>, factor: u32, addend: u32) -> Self::Array<u32> {
        let (factor, addend) = (u64::from(factor), u64::from(addend));
        each_lane!(Self, u32, |lane| ((u64::from(a[lane]) * factor + addend) >> 32) as u32)
    }

    /// Multiplies the low 32 bits of each lane.
    #[inline(always)]
    fn long_products(a: Self::Array<u64>, b: Self::Array<u64>) -> Self::Array<u64> {
        each_lane!(Self, u64, |lane| u64::from(a[lane] as u32) * u64::from(b[lane] as u32))
    }
}

/// [`Shuffles::rotate`] for numbers of any width.
#[inline(always)]
pub fn rotate_in_memory<I: Isa, T: Primitive>(a: I::Array<T>, by: usize) -> I::Array<T> {
    let (twice, start) = ([a; 2], by % I::WIDTH * size_of::<T>());
    from_bytes(&bytemuck::bytes_of(&twice)[start..][..size_of::<I::Array<T>>()])
}

/// Returns each lane's own number, from 0 on.
#[inline(always)]
pub fn lane_numbers<I: Isa>() -> Lanes<u32, I> {
    Lanes(each_lane!(I, u32, |lane| lane as u32))
}

impl Shuffles for Portable {}

const fn control(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a | b << 2 | c << 4 | d << 6
}

/// Transposes each 4x4 that the registers hold side by side.
#[inline(always)]
pub fn transpose<I: Shuffles>([a, b, c, d]: [Floats<I>; 4]) -> [Floats<I>; 4] {
    let (ab_low, ab_high) = (I::shuffle::<LOW>(a, b), I::shuffle::<HIGH>(a, b));
    let (cd_low, cd_high) = (I::shuffle::<LOW>(c, d), I::shuffle::<HIGH>(c, d));
    [
        I::shuffle::<EVEN>(ab_low, cd_low),
        I::shuffle::<ODD>(ab_low, cd_low),
        I::shuffle::<EVEN>(ab_high, cd_high),
        I::shuffle::<ODD>(ab_high, cd_high),
    ]
}

const LOW: i32 = control(0, 1, 0, 1);
const HIGH: i32 = control(2, 3, 2, 3);
const EVEN: i32 = control(0, 2, 0, 2);
const ODD: i32 = control(1, 3, 1, 3);
const EVEN_ODD: i32 = control(0, 2, 1, 3);

/// Transposes as many registers as there are lanes. The result comes in groups of four registers.
#[inline(always)]
pub fn transpose_whole<I: Shuffles>(r: [Floats<I>; 16]) -> [[Floats<I>; 4]; 4] {
    let a = I::transpose_fours([r[0], r[4], r[8], r[12]]);
    let b = I::transpose_fours([r[1], r[5], r[9], r[13]]);
    let c = I::transpose_fours([r[2], r[6], r[10], r[14]]);
    let d = I::transpose_fours([r[3], r[7], r[11], r[15]]);
    let mut groups = [a; 4];
    unrolled!(few q in 0..I::WIDTH / 4 => { groups[q] = transpose::<I>([a[q], b[q], c[q], d[q]]) });
    groups
}

/// Returns lane `k` of each four, repeated through that four, for each `k`.
#[inline(always)]
pub fn broadcast_to_rows<I: Shuffles>(a: Floats<I>) -> [Floats<I>; 4] {
    [
        I::shuffle::<{ control(0, 0, 0, 0) }>(a, a),
        I::shuffle::<{ control(1, 1, 1, 1) }>(a, a),
        I::shuffle::<{ control(2, 2, 2, 2) }>(a, a),
        I::shuffle::<{ control(3, 3, 3, 3) }>(a, a),
    ]
}

/// Turns `x y x y | x y x y`, in each four lanes, into the `x` and the `y`.
#[inline(always)]
pub fn split_pairs<I: Shuffles>([a, b]: [Floats<I>; 2]) -> [Floats<I>; 2] {
    [I::shuffle::<EVEN>(a, b), I::shuffle::<ODD>(a, b)]
}

#[inline(always)]
pub fn merge_pairs<I: Shuffles>([x, y]: [Floats<I>; 2]) -> [Floats<I>; 2] {
    let (low, high) = (I::shuffle::<LOW>(x, y), I::shuffle::<HIGH>(x, y));
    [I::shuffle::<EVEN_ODD>(low, low), I::shuffle::<EVEN_ODD>(high, high)]
}

/// Where one component of `x y z x y z ..` lies in three registers.
///
/// A width is no multiple of three, so each lane has that component in exactly one register: two
/// blends collect it, and one permutation sorts it. Where a body treats the components alike, the
/// compiler cancels the permutations of its loads against those of its stores.
struct Triples {
    /// The lanes of each register that hold the component.
    lanes: [u16; 3],
    /// The lane of each element.
    sort: [u32; 16],
    /// The element of each lane.
    unsort: [u32; 16],
}

const fn triples(width: usize, component: usize) -> Triples {
    let (mut plan, mut element) = (Triples { lanes: [0; 3], sort: [0; 16], unsort: [0; 16] }, 0);
    while element < width {
        let place = 3 * element + component;
        plan.lanes[place / width] |= 1 << (place % width);
        plan.sort[element] = (place % width) as u32;
        plan.unsort[place % width] = element as u32;
        element += 1;
    }
    plan
}

/// Takes the lanes `of_b` from `b`, the lanes `of_c` from `c`, and the rest from `a`.
#[inline(always)]
fn blend<I: Shuffles>([a, b, c]: [Floats<I>; 3], of_b: u16, of_c: u16) -> Floats<I> {
    I::select::<f32>(I::fixed_flags(of_c), &c, &I::select::<f32>(I::fixed_flags(of_b), &b, &a))
}

/// Turns `x y z x y z ..` into the `x`, the `y` and the `z`.
#[inline(always)]
pub fn split_triples<I: Shuffles>(merged: [Floats<I>; 3]) -> [Floats<I>; 3] {
    if const { I::PERMUTES } {
        let [x, y, z] =
            const { [triples(I::WIDTH, 0), triples(I::WIDTH, 1), triples(I::WIDTH, 2)] };
        return [
            I::permute(blend::<I>(merged, x.lanes[1], x.lanes[2]), x.sort),
            I::permute(blend::<I>(merged, y.lanes[1], y.lanes[2]), y.sort),
            I::permute(blend::<I>(merged, z.lanes[1], z.lanes[2]), z.sort),
        ];
    }
    debug_assert_eq!(I::WIDTH, 4);
    let [a, b, c] = merged;
    let late_xy = I::shuffle::<{ control(2, 3, 1, 2) }>(b, c);
    let early_yz = I::shuffle::<{ control(1, 2, 0, 1) }>(a, b);
    [
        I::shuffle::<{ control(0, 3, 0, 2) }>(a, late_xy),
        I::shuffle::<EVEN_ODD>(early_yz, late_xy),
        I::shuffle::<{ control(1, 3, 0, 3) }>(early_yz, c),
    ]
}

#[inline(always)]
pub fn merge_triples<I: Shuffles>([xs, ys, zs]: [Floats<I>; 3]) -> [Floats<I>; 3] {
    if const { I::PERMUTES } {
        let [x, y, z] =
            const { [triples(I::WIDTH, 0), triples(I::WIDTH, 1), triples(I::WIDTH, 2)] };
        let placed = [I::permute(xs, x.unsort), I::permute(ys, y.unsort), I::permute(zs, z.unsort)];
        return [
            blend::<I>(placed, y.lanes[0], z.lanes[0]),
            blend::<I>(placed, y.lanes[1], z.lanes[1]),
            blend::<I>(placed, y.lanes[2], z.lanes[2]),
        ];
    }
    debug_assert_eq!(I::WIDTH, 4);
    let (xy, yz) = (I::shuffle::<EVEN>(xs, ys), I::shuffle::<ODD>(ys, zs));
    let zx = I::shuffle::<EVEN_ODD>(zs, xs);
    [I::shuffle::<EVEN>(xy, zx), I::shuffle::<EVEN_ODD>(yz, xy), I::shuffle::<ODD>(zx, yz)]
}
