//! A batch behaves like a `Vec`, and its bytes lie where its strides say.

use alinea::batch::{Aos, Batch, Blocked, Error, Numeric, Padding, Soa, Storage, Strides};
use alinea::*;
use fastrand::Rng;

use crate::{LENGTHS, random_elements, scalars};

fn check_against_vec<S: Storage>() {
    let mut random = Rng::with_seed(11);
    let (mut batch, mut model) = (Batch::<AlignedMat2x3, S>::new(), Vec::new());
    for _ in 0..600 {
        let fresh: Vec<AlignedMat2x3> = random_elements(&mut random, 5);
        let (index, len) = (random.usize(..=model.len()), random.usize(..70));
        match random.u8(..10) {
            0 if index < model.len() => {
                assert_eq!(batch.swap_remove(index), model.swap_remove(index))
            }
            1 if index < model.len() => {
                batch.set(index, fresh[0]);
                model[index] = fresh[0];
            }
            2 => {
                batch.resize(len, fresh[0]);
                model.resize(len, fresh[0]);
            }
            3 => assert_eq!(batch.pop(), model.pop()),
            4 => {
                batch.extend_from_slice(&fresh);
                model.extend(fresh);
            }
            5 => batch.shrink_to_fit(),
            6 => batch = batch.to_batch::<Soa>().to_batch::<Blocked>().to_batch(),
            _ => {
                batch.push(fresh[0]);
                model.push(fresh[0]);
            }
        }
        assert_eq!(batch.get(index), model.get(index).copied());
        assert_eq!(batch.to_vec(), model);
    }
    assert!(batch.clone().iter().rev().eq(model.into_iter().rev()));
}

#[test]
fn every_storage_behaves_like_a_vec() {
    check_against_vec::<Aos>();
    check_against_vec::<Soa>();
    check_against_vec::<Blocked>();
}

fn check_bytes<E: Numeric, S: Storage>(padding: Padding) {
    for len in LENGTHS {
        let elements: Vec<E> = random_elements(&mut Rng::with_seed(12), len);
        let mut batch = Batch::<E, S>::with_padding(0, padding).unwrap();
        batch.extend(elements.iter().copied().filter(|_| true));
        assert!(len == 0 || batch.as_bytes().as_ptr().addr().is_multiple_of(128));
        for (index, element) in elements.iter().enumerate() {
            for (component, scalar) in scalars(element).iter().enumerate() {
                let offset =
                    batch.strides().offset(index, component / E::ROWS, component % E::ROWS);
                assert!(batch.as_bytes()[offset..].starts_with(bytemuck::bytes_of(scalar)));
            }
        }
    }
}

#[test]
fn strides_place_every_component() {
    for padding in [Padding::default(), Padding::NONE, Padding::columns(130), Padding::blocks(20)] {
        check_bytes::<AlignedMat3, Aos>(padding);
        check_bytes::<AlignedMat3, Soa>(padding);
        check_bytes::<AlignedMat3, Blocked>(padding);
        check_bytes::<I16Vec3, Blocked>(padding);
    }
}

#[test]
fn padding_sets_the_strides() {
    let row = |padding| Batch::<Vec3, Soa>::with_padding(1024, padding).unwrap().strides().row;
    assert_eq!(
        [Padding::default(), Padding::NONE, Padding::columns(129)].map(row),
        [4224, 4096, 4352]
    );
    assert_eq!(Batch::<Vec3, Soa>::zeros(32).strides().row, 128);
    let padding = Padding { between_columns: Some(16), between_blocks: 30 };
    let strides = Batch::<Vec3, Blocked>::with_padding(0, padding).unwrap().strides();
    assert_eq!(strides, Strides { element: 4, block: 272, row: 80, column: 240 });
}

#[test]
fn components_are_plain_slices() {
    let points: Vec<IVec2> = (0..20).map(|i| ivec2(i, -i)).collect();
    let mut columns = Batch::<_, Soa>::from_slice(&points);
    assert!(columns.component(1).iter().copied().eq((0..20).map(|i| -i)));
    let [x, y] = columns.components_mut().collect::<Vec<_>>().try_into().unwrap();
    x.swap_with_slice(y);
    columns.component_mut(0)[19] = 7;
    assert_eq!(columns.get(19), Some(ivec2(7, 19)));

    let mut blocks = Batch::<_, Blocked>::from_slice(&points);
    blocks.component_blocks_mut(1).for_each(|run| run[0] = 99);
    assert_eq!(blocks.component_blocks(1).nth(1), Some(&[99, -17, -18, -19][..]));
    assert_eq!(Batch::<_, Aos>::from_slice(&points).as_slice(), points);

    let mut empty = Batch::<Vec3>::with_capacity(9);
    assert!(empty.component(2).is_empty() && empty.components_mut().count() == 3);
    assert!(Batch::<AlignedVec4, Aos>::new().as_slice().is_empty());
}

#[test]
fn debug_shows_strides_and_stays_short() {
    let text = format!("{:?}", Batch::<IVec2>::from_slice(&[ivec2(1, 2)]));
    let strides = "Strides { element: 4, block: 64, row: 128, column: 256 }";
    let expected = format!(
        "Batch {{ arrangement: Soa, len: 1, strides: {strides}, elements: [IVec2(1, 2)] }}"
    );
    assert_eq!(text, expected);
    assert!(format!("{:?}", Batch::<f32>::zeros(100_000)).len() < 400);
}

fn check_huge_requests<S: Storage>() {
    for len in [usize::MAX, usize::MAX / 12 + 1, usize::MAX / 16] {
        assert_eq!(
            Batch::<Vec3, S>::with_padding(len, Padding::NONE).unwrap_err(),
            Error::Overflow
        );
    }
    let mut batch = Batch::<Vec3, S>::from_slice(&[Vec3::X]);
    assert_eq!(batch.try_reserve(usize::MAX), Err(Error::Overflow));
    assert!(matches!(batch.try_reserve(usize::MAX / 64), Err(Error::OutOfMemory { .. })));
    let grown = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        batch.resize(usize::MAX, Vec3::Y)
    }));
    assert!(grown.is_err());
    assert_eq!(batch.to_vec(), [Vec3::X]);
}

#[test]
fn huge_requests_are_refused_and_change_nothing() {
    check_huge_requests::<Aos>();
    check_huge_requests::<Soa>();
    check_huge_requests::<Blocked>();
    assert_eq!(
        Batch::<Vec3, Soa>::with_padding(1, Padding::columns(usize::MAX)).unwrap_err(),
        Error::Overflow
    );
    assert_eq!(
        Batch::<Vec3, Blocked>::with_padding(1, Padding::blocks(usize::MAX)).unwrap_err(),
        Error::Overflow
    );
}
