//! The longest formulas fit a default thread's stack where only the dependencies are optimized.

use alinea::{DMat4, fuse};

const DEFAULT_STACK: usize = 2 << 20;

fn invert() {
    // These take the usual path, and then each slower one.
    let matrices = [DMat4::IDENTITY, DMat4::IDENTITY * 1e-200, DMat4::from_cols_array(&[0.3; 16])];
    let matrices = matrices.repeat(40);
    let mut inverses = matrices.clone();
    fuse!(|mut inverses| inverses = inverses.inverse()).unwrap();
    let plain = matrices.iter().map(DMat4::try_inverse);
    assert!(plain.eq(inverses.iter().map(|&inverse| inverse.is_finite().then_some(inverse))));
}

fn main() {
    std::thread::Builder::new().stack_size(DEFAULT_STACK).spawn(invert).unwrap().join().unwrap();
}
