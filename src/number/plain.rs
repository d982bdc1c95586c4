//! Arithmetic that costs an unoptimized build no call.

/// Computes an expression in the caller's `T` through `T::plus` and its kin. Each level of
/// parentheses holds one sum, difference or quotient of two, or a product of two or three.
macro_rules! plain {
    ($a:tt + $b:tt) => { T::plus(plain!($a), plain!($b)) };
    ($a:tt - $b:tt) => { T::minus(plain!($a), plain!($b)) };
    ($a:tt / $b:tt) => { T::over(plain!($a), plain!($b)) };
    ($a:tt * $b:tt) => { T::times(plain!($a), plain!($b)) };
    ($a:tt * $b:tt * $c:tt) => { plain!(($a * $b) * $c) };
    (($($inner:tt)+)) => { plain!($($inner)+) };
    ($constant:literal) => { T::from_f64($constant) };
    ($value:ident) => { $value };
}
pub(crate) use plain;
