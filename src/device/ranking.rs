//! Turning a key of any number type into the unsigned integer that is sorted.

use crate::number::{Blend, Integer, Kind, Mask, Number, Primitive, Real, Scalar};

/// `u64` in as many lanes as `T` has.
pub type Rank<T> = <<T as Blend>::Mask as Mask>::Integer<u64>;

/// Returns a number of the key's width that is ordered as the key is, or a float by `total_cmp`.
#[inline(always)]
pub fn rank<T: Number>(key: T) -> Rank<T> {
    match const { (T::Element::KIND, size_of::<T::Element>()) } {
        (Kind::Float, 4) => float_rank::<<T::Mask as Mask>::Real<f32>>(key.cast_into()).cast_into(),
        (Kind::Float, _) => float_rank::<<T::Mask as Mask>::Real<f64>>(key.cast_into()).cast_into(),
        _ => key.cast_into::<Rank<T>>().wrapping_sub(T::MIN.cast_into()),
    }
}

#[inline(always)]
fn float_rank<T: Real>(key: T) -> T::Bits {
    let (bits, highest) = (key.to_bits(), 8 * size_of::<T::Element>() as u32 - 1);
    // A negative number has all its bits flipped, and any other only its sign.
    bits ^ (T::Bits::ZERO.wrapping_sub(bits.shr_by(highest)) | T::Bits::ONE.shl_by(highest))
}

/// Which bits of the ranks a sort heeds, and its direction.
#[derive(Clone, Copy)]
pub struct Ranking {
    /// The lowest so many, from 1 to 64.
    pub bits: u32,
    descends: bool,
}

impl Ranking {
    /// Heeds no more bits than a `K` has.
    pub fn of<K>(bits: u32, descends: bool) -> Self {
        Self { bits: bits.clamp(1, 8 * size_of::<K>() as u32), descends }
    }

    /// Returns the bits of a rank to flip, and those to keep.
    pub const fn masks(self) -> [u64; 2] {
        [if self.descends { u64::MAX } else { 0 }, u64::MAX >> (u64::BITS - self.bits)]
    }
}
