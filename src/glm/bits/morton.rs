//! Morton codes: the bits of several integers, dealt out in turn.

use super::{IntLike, field, width};
use crate::number::{Int, Integer, Number};

/// An integer that can be one coordinate of a Morton code.
pub trait Coordinate: Int {
    /// The code of two coordinates.
    type Pair: Int;
    /// The code of three or four coordinates.
    type Quadruple: Int;
}

/// An integer that can be the Morton code of two coordinates.
pub trait PairCode: Int {
    /// Each coordinate.
    type Half: Int;
}

macro_rules! widths {
    ($($Half:ty, $Pair:ty, $Quadruple:ty;)+) => {$(
        impl Coordinate for $Half {
            type Pair = $Pair;
            type Quadruple = $Quadruple;
        }

        impl PairCode for $Pair {
            type Half = $Half;
        }
    )+};
}
widths!(u8, u16, u32; u16, u32, u64; u32, u64, u64; i8, i16, i32; i16, i32, i64; i32, i64, i64;);

/// For runs of 1, 2, 4, 8, 16 and 32 set bits: the word in which such runs fill one `N`th.
const fn combs<const N: usize>() -> [i64; 6] {
    let mut combs = [0; 6];
    let mut i = 0;
    while i < 6 * 64 {
        let (level, bit) = (i / 64, i % 64);
        combs[level] |= ((bit >> level).is_multiple_of(N) as i64) << bit;
        i += 1;
    }
    combs
}

#[inline(always)]
pub fn interleave<I: Integer, Code: Integer<Mask = I::Mask>, const N: usize>(
    coordinates: [I; N],
) -> Code {
    let combs = const { combs::<N>() };
    let mut code = IntLike::<I, u64>::from_i64(0);
    let mut axis = 0;
    while axis < N {
        let mut bits: IntLike<I, u64> =
            field::extract(coordinates[axis].cast_into(), 0, width::<I>());
        let mut level = width::<I>().ilog2() as usize;
        while level > 0 {
            level -= 1;
            bits = (bits | bits.shl_by((N as u32 - 1) << level)) & Number::from_i64(combs[level]);
        }
        code = code | bits.shl_by(axis as u32);
        axis += 1;
    }
    code.cast_into()
}

/// Returns the even bits of `code`, closed up.
#[inline(always)]
pub fn even_bits<Code: Integer, I: Integer<Mask = Code::Mask>>(code: Code) -> I {
    let combs = const { combs::<2>() };
    let mut bits = code & Code::from_i64(combs[0]);
    let mut level = 0;
    while level < width::<I>().ilog2() as usize {
        bits = (bits | bits.shr_by(1 << level)) & Code::from_i64(combs[level + 1]);
        level += 1;
    }
    bits.cast_into()
}
