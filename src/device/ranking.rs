//! Turning a key of any number type into the unsigned integer that is sorted.

use crate::number::{Blend, Integer, Kind, Mask, Number, Primitive, Real, Scalar};

/// `u64` in as many lanes as `T` has.
pub type Rank<T> = <<T as Blend>::Mask as Mask>::Integer<u64>;

/// Returns a number of the key's width that is ordered as the key is, with -0 below 0 and NaN above all.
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
    let flipped = T::Bits::ZERO.wrapping_sub(bits.shr_by(highest)) | T::Bits::ONE.shl_by(highest);
    // The sign of a computed NaN depends on the processor, so it must not count.
    key.is_nan().select(T::Bits::MAX, bits ^ flipped)
}

/// Returns the bits of a `K`'s rank that a sort flips: all of them if it descends.
pub const fn flipped_bits<K>(descends: bool) -> u64 {
    if descends { u64::MAX >> (64 - 8 * size_of::<K>()) } else { 0 }
}
