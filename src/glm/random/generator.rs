//! What the random functions ask of a generator.

/// A source of random `T`: any `Rng` of rand 0.9 with the feature `rand`, or of rand 0.10 with
/// `rand-010`.
///
/// `Version` keeps the two apart, and is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a random generator that alinea knows",
    note = "turn on the feature `rand` for rand 0.9, or `rand-010` for rand 0.10"
)]
pub trait Generator<Version, T = f64> {
    /// Draws evenly from 0 up to 1, which is left out.
    fn draw_fraction(&mut self) -> f64;

    /// Draws evenly from `low` to `high`, both included.
    fn draw_between(&mut self, low: T, high: T) -> T;
}
