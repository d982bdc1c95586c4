//! The checks of the feature `check-preconditions`.

/// Panics if the feature is on and a single value breaks a precondition. NaN breaks none.
///
/// Lanes are not checked: some hold values that no element has.
macro_rules! refuse_if {
    ($is_broken:expr, $message:literal) => {
        #[cfg(all(feature = "check-preconditions", not(feature = "__ignore-preconditions")))]
        if const { <T::Mask as $crate::number::Mask>::IS_SINGLE } {
            assert!(!$crate::number::Mask::is_surely_set($is_broken), $message);
        }
    };
}
pub(crate) use refuse_if;

/// Refuses vectors or quaternions whose length is not 1, to within the tolerance of `is_normalized`.
macro_rules! require_unit {
    ($($value:ident $([$index:literal])?,)+ $message:literal) => {$(
        $crate::number::precondition::refuse_if!(
            $crate::number::precondition::is_far_from_one($value$([$index])?.length_squared()),
            $message
        );
    )+};
}
pub(crate) use require_unit;

#[cfg(all(feature = "check-preconditions", not(feature = "__ignore-preconditions")))]
#[inline(always)]
pub fn is_far_from_one<T: super::Signed>(squared: T) -> T::Mask {
    (squared - T::ONE).abs().cmpgt(T::from_f64(2e-4))
}
