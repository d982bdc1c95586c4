//! Prints a digest of the bits that each core formula and `fuse!` give, for comparing builds.

#[cfg(feature = "usual")]
mod fused;
mod output;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use alinea::{Aligned, Float, Packed, SmallLayout};
use support::catalog::formulas;

fn print_digests<T: Float, L: SmallLayout<T>>(title: &str) {
    let mut digests = BTreeMap::<&str, DefaultHasher>::new();
    for seed in 0..3500 {
        let inputs = formulas::inputs(seed);
        for (name, value) in formulas::run::<T, L>(&inputs, std::convert::identity).numbers {
            digests.entry(name).or_default().write_u64(support::bits(value));
        }
    }
    for (name, digest) in digests {
        output::print_digest(digest.finish(), &format!("{title} {name}"));
    }
}

fn main() {
    eprintln!("single values use {}", alinea::number::single_value_instructions());
    print_digests::<f32, Packed>("f32 packed");
    print_digests::<f32, Aligned>("f32 aligned");
    print_digests::<f64, Packed>("f64 packed");
    print_digests::<f64, Aligned>("f64 aligned");
    #[cfg(feature = "usual")]
    fused::print_digests();
}
