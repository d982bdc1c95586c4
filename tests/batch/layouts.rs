//! One body over every element type, arrangement, instruction set and awkward length.

use alinea::batch::{Aos, Arrangement, Batch, Blocked, Numeric, Padding, Soa, Storage, ViewMut};
use alinea::*;
use fastrand::Rng;

use crate::{LENGTHS, assert_same, on_every_instruction_set, random_elements};

/// Exchanges the elements with those of a plain slice, so both directions meet both sides.
fn exchange<E: Numeric, S: Arrangement>(mut view: ViewMut<'_, E, S>, other: &mut [E]) {
    fuse!(|mut view, mut other| core::mem::swap(&mut view, &mut other)).unwrap();
}

fn check_moves<E: Numeric, S: Storage>() {
    let mut random = Rng::with_seed(1);
    on_every_instruction_set(|| {
        for len in LENGTHS {
            let before: Vec<E> = random_elements(&mut random, len);
            let padding = Padding {
                between_columns: Some(random.usize(..200)),
                between_blocks: random.usize(..50),
            };
            let mut batch = Batch::<E, S>::with_padding(0, padding).unwrap();
            batch.extend_from_slice(&before);

            let start = random.usize(..=len.min(20));
            let end = len - random.usize(..=(len - start).min(3));
            let step = if random.bool() { 1 } else { random.usize(2..5) };
            let chosen: Vec<usize> = (start..end).step_by(step).collect();
            let incoming: Vec<E> = random_elements(&mut random, chosen.len());

            let mut other = incoming.clone();
            match (batch.slice_mut(start..end).unwrap(), step) {
                (range, 1) => exchange(range, &mut other),
                (range, _) => exchange(range.step_by(step).unwrap(), &mut other),
            }

            let mut after = before.clone();
            chosen.iter().zip(&incoming).for_each(|(&index, &value)| after[index] = value);
            assert_same(&other, &chosen.iter().map(|&index| before[index]).collect::<Vec<_>>());
            assert_same(&batch.iter().collect::<Vec<_>>(), &after);
        }
    });
}

macro_rules! moves_in_every_storage {
    ($($name:ident: $E:ty,)+) => {$(
        #[test]
        fn $name() {
            check_moves::<$E, Aos>();
            check_moves::<$E, Soa>();
            check_moves::<$E, Blocked>();
        }
    )+};
}
moves_in_every_storage! {
    moves_scalars: f32,
    moves_pairs: IVec2,
    moves_triples: Vec3,
    moves_padded_triples: AlignedVec3,
    moves_nine_slots: Mat3,
    moves_twelve_slots: Affine3,
    moves_padded_columns: AlignedAffine3,
    moves_doubles: AlignedDVec3,
    moves_bytes: U8Vec3,
    moves_shorts_as_words: AlignedI16Vec3,
    moves_own_alignment: AlignTo<Quat, 32>,
    moves_large_matrices: Matrix<f32, 6, 6>,
}

fn check_formulas<S: Storage, T: Storage>() {
    let mut random = Rng::with_seed(2);
    on_every_instruction_set(|| {
        for len in LENGTHS {
            let mut points: Vec<Vec3> = random_elements(&mut random, len);
            let mut matrices: Vec<AlignedMat4> = random_elements(&mut random, len);
            // Degenerate elements share lanes with ordinary ones, and take the guarded paths.
            for scale in [0.0, 1e-30, 1e30, f32::NAN] {
                if len > 2 {
                    points[random.usize(..len)] *= scale;
                    matrices[random.usize(..len)] *= scale;
                }
            }
            let turn = Quat::from_rotation_y(random.f32());
            let expected: Vec<(Vec3, AlignedMat4)> = (points.iter().zip(&matrices))
                .map(|(&p, m)| (Mat4::from(*m).transform_point3(turn * p.normalize()), m.inverse()))
                .collect();

            let mut p = Batch::<Vec3, S>::from_slice(&points);
            let mut m = Batch::<AlignedMat4, T>::from_slice(&matrices);
            fuse!(|mut p, mut m, turn| {
                p = m.transform_point3(turn * p.normalize());
                m = m.inverse();
            })
            .unwrap();
            let (points, matrices): (Vec<_>, Vec<_>) = expected.into_iter().unzip();
            assert_same(&p.to_vec(), &points);
            assert_same(&m.to_vec(), &matrices);
        }
    });
}

#[test]
fn guarded_formulas_have_the_bits_of_the_plain_loop() {
    check_formulas::<Aos, Soa>();
    check_formulas::<Soa, Blocked>();
    check_formulas::<Blocked, Aos>();
}

#[test]
fn a_stored_aligned_vector_has_zero_in_its_padding() {
    on_every_instruction_set(|| {
        let raw = [[7.0, 7.0, 7.0, f32::NAN]; 29];
        let mut v: Vec<AlignedVec3> = bytemuck::pod_collect_to_vec(&raw);
        fuse!(|mut v| v += 1.0).unwrap();
        assert_eq!(bytemuck::cast_slice::<_, [f32; 4]>(&v), [[8.0, 8.0, 8.0, 0.0]; 29]);
    });
}
