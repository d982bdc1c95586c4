//! The generator, and its methods on single values. `formula/random.rs` has the same on lanes.

use super::draws::for_each_draw;
use super::range::{Bounds, EMPTY_RANGE, is_drawable};
use crate::number::{Backend, Integer, Lanes, Primitive, Scalar};

/// A counter-based generator: Philox4x32-10, keyed by a seed and counting through a stream.
///
/// Making one costs nothing, and each pair of a seed and a stream gives its own sequence. So give each
/// particle or pixel its index as the stream. It is not for secrets.
///
/// It works in a [`formula`](macro@crate::formula) as it does in plain Rust, and is an element of batches. It is
/// `Copy`, and a copy repeats the draws of the original: pass it as `&mut Rng`.
///
/// ```
/// use alinea::random::Rng;
///
/// let mut rng = Rng::new(7, 0);
/// let (first, second) = (rng.uniform(), rng.uniform());
/// rng.position = 1;
/// assert_eq!(rng.uniform(), second);
/// assert_ne!(Rng::new(7, 1).uniform(), first);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
#[doc(alias("Philox", "PRNG"))]
pub struct Rng<S: Scalar = u64> {
    /// Philox's key.
    pub seed: S,
    /// The upper half of its counter.
    pub stream: S,
    /// The lower half: how many blocks of 128 bits have been drawn. It wraps, and may be set at will.
    ///
    /// Every draw takes one, except that `in_ball_f64`, `rotation_f64` and `normal_vec3_f64` take two.
    pub position: S,
}

/// `u64`, or lanes of it.
#[diagnostic::on_unimplemented(message = "a seed and a stream are `u64`, not `{Self}`")]
pub trait Counter: Integer<Element = u64> {}

// With no other integer here, a literal becomes a `u64`.
impl Counter for u64 {}
impl<B: Backend> Counter for Lanes<u64, B> {}

impl<S: Counter> Rng<S> {
    /// Returns the generator at the start of a stream.
    #[inline(always)]
    #[must_use]
    pub const fn new(seed: S, stream: S) -> Self {
        Self { seed, stream, position: S::ZERO }
    }
}

macro_rules! on_single_values {
    ($($(#[$doc:meta])* $name:ident -> $Plain:ty = $draw:ident $(::<$F:ty>)?;)+) => {
        impl Rng {$(
            $(#[$doc])*
            #[inline]
            #[must_use]
            pub fn $name(&mut self) -> $Plain {
                self.$draw$(::<$F>)?()
            }
        )+}
    };
}
for_each_draw!(on_single_values);

impl Rng {
    /// Returns a float or an integer from `start..end` or `start..=end`, evenly.
    ///
    /// No integer's chance is off by more than 2^-64 of itself.
    ///
    /// # Panics
    ///
    /// If the range is empty, or an end is not finite.
    ///
    /// ```
    /// # let mut rng = alinea::random::Rng::new(7, 0);
    /// let (side, height) = (rng.range(0..6_usize), rng.range(1.5..2.0_f32));
    /// assert!(side < 6 && (1.5..2.0).contains(&height));
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias("random_range", "gen_range"))]
    pub fn range<P: Primitive>(&mut self, range: impl Bounds<P>) -> P {
        let interval = range.interval();
        assert!(is_drawable(&interval), "{EMPTY_RANGE}");
        self.draw_within(&interval)
    }
}
