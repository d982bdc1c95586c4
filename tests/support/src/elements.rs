//! Elements of batches to test with, and comparing their bits.

use alinea::batch::Numeric;
use alinea::number::{Number, Primitive};
use fastrand::Rng;

pub fn scalars<E: Numeric>(element: &E) -> Vec<E::Scalar> {
    let slots: &[E::Scalar] = bytemuck::cast_slice(std::slice::from_ref(element));
    let columns = slots.chunks(E::COLUMN_STRIDE / size_of::<E::Scalar>()).take(E::COLUMNS);
    columns.flat_map(|column| column[..E::ROWS].to_vec()).collect()
}

/// Returns elements with components from -100 to 100, and zero in their padding.
pub fn random_elements<E: Numeric>(random: &mut Rng, len: usize) -> Vec<E> {
    let mut elements = vec![E::zeroed(); len];
    for element in &mut elements {
        let slots: &mut [E::Scalar] = bytemuck::cast_slice_mut(std::slice::from_mut(element));
        for column in slots.chunks_mut(E::COLUMN_STRIDE / size_of::<E::Scalar>()).take(E::COLUMNS) {
            column[..E::ROWS].fill_with(|| E::Scalar::from_f64(random.f64() * 200.0 - 100.0));
        }
    }
    elements
}

/// Asserts equal bits, except in the payload of a NaN.
#[track_caller]
pub fn assert_same<E: Numeric>(actual: &[E], expected: &[E]) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let (actual, expected) = (scalars(actual), scalars(expected));
        let same = actual.iter().zip(&expected).all(|(a, b)| {
            bytemuck::bytes_of(a) == bytemuck::bytes_of(b)
                || (a.convert::<f64>().is_nan() && b.convert::<f64>().is_nan())
        });
        assert!(same, "element {index}: {actual:?} is not {expected:?}");
    }
}

/// Returns every pair of edge values, as two lists.
pub fn edge_pairs<P: Primitive>() -> (Vec<P>, Vec<P>) {
    let floats =
        [0.0, -0.0, 0.4, 1.0, -1.0, -2.5, 3.0, 33.0, 70.0, 255.5, -129.0, 7e4, 1e-40, 1e-310];
    let huge = [
        2_147_483_648.0,
        -2_147_483_904.0,
        4.3e9,
        1e19,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    let edges: Vec<P> =
        floats.into_iter().chain(huge).map(P::from_f64).chain([P::MIN, P::MAX]).collect();
    edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).unzip()
}
