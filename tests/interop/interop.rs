//! The ecosystem features, each with the real crate.

mod bytes;
mod cudarc;
mod encase_derive;
mod glam;
mod mint;
mod serde;

/// Runs the tests of one file with each version of a crate, which they call `super::version`.
macro_rules! with_each_version {
    ($file:literal: $($name:ident = $krate:ident),+) => {$(
        mod $name {
            use ::$krate as version;

            pub mod tests {
                include!($file);
            }
        }
    )+};
}
with_each_version!("approx.rs": approx_05 = approx, approx_07 = approx_07);
with_each_version!("encase.rs": encase_012 = encase_012, encase_013 = encase);
with_each_version!("rand.rs": rand_09 = rand, rand_010 = rand_010);

/// Returns 1, 2, 3 and so on, so that a value shows where each element went.
fn counting<T: From<u8>, const N: usize>() -> [T; N] {
    core::array::from_fn(|i| T::from(i as u8 + 1))
}
