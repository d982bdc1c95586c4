//! A hash of a state's bits.

/// Returns the checksum of the numbers that gave `hash`, followed by these. That of none is 0.
pub fn extend(hash: u64, numbers: &[f32]) -> u64 {
    numbers.iter().fold(hash, |hash, x| {
        (hash ^ u64::from(x.to_bits())).wrapping_mul(0x100_0000_01b3).rotate_left(23)
    })
}
