//! Weighted sums of a table's rows, and tables that a call copies.

use alinea::batch::{Aos, Batch, Blocked, Error, Numeric, Soa, WeightedSum};
use alinea::device::Device;
use alinea::{
    Affine3, DVec4, Element, IVec2, Mat3, Mat4, UVec3, Vec2, Vec3, Vec4, Vector, formula, fuse,
    ivec2, uvec3,
};

use crate::{Input, on_every_device};
use support::instruction_sets::on_every_instruction_set;

agree!(blend);

#[formula]
fn blend(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    // Lanes that stay out have an index that is out of range.
    let mut sum = [Vec4::X, v].weighted_sum(uvec3(0, 1, k % 2), v.truncate());
    if (k as usize) < table.len() {
        sum += table.weighted_sum(uvec3(k, k / 2, 3), v.truncate());
    }
    sum
}

fn numbers<E: Numeric>(len: usize, random: &mut fastrand::Rng) -> Vec<E> {
    let mut all = vec![E::zeroed(); len];
    let draw = || alinea::number::Number::from_f64(random.f64() - 0.5);
    bytemuck::cast_slice_mut::<E, E::Scalar>(&mut all).fill_with(draw);
    all
}

/// With 20 elements a call uses the table as it lies; with 400 it may copy it. Registers hold 32 rows.
macro_rules! check_rows {
    ($($E:ty: $T:ty),+) => {$(
        for (len, count) in [(20, 46), (400, 46), (400, 1), (400, 2), (400, 17), (400, 32), (400, 33)] {
            let random = &mut fastrand::Rng::with_seed(len as u64);
            let (rows, weights) = (numbers::<$E>(count as usize + 1, random), numbers::<Vector<$T, 3>>(len, random));
            let picks: Vec<_> = (0..len).map(|_| UVec3::from_fn(|_| random.u32(..count))).collect();
            let shifted = &rows[1..];
            let (columns, blocks) = (Batch::<_, Soa>::from_slice(shifted), Batch::<_, Blocked>::from_slice(shifted));
            let flat = |row: &$E| bytemuck::cast_slice::<$E, $T>(&[*row]).to_vec();
            let expected: Vec<$E> = picks.iter().zip(&weights).map(|(&p, &w)| shifted.weighted_sum(p, w)).collect();
            for ((sum, p), w) in expected.iter().zip(&picks).zip(&weights) {
                let [a, b, c] = p.to_array().map(|i| flat(&shifted[i as usize]));
                assert!(flat(sum).into_iter().eq((0..a.len()).map(|i| a[i] * w.x + b[i] * w.y + c[i] * w.z)));
            }
            on_every_instruction_set(|| {
                let [mut a, mut b, mut c, mut one] = [(); 4].map(|()| Batch::<$E, Aos>::zeros(len));
                fuse!(|mut a, picks, weights, table shifted| a = shifted.weighted_sum(picks, weights)).unwrap();
                fuse!(|mut b, picks, weights, table columns| b = columns.weighted_sum(picks, weights)).unwrap();
                fuse!(|mut c, picks, weights, table blocks| c = blocks.weighted_sum(picks, weights)).unwrap();
                fuse!(|mut one, picks, table columns| one = columns[picks.x as usize]).unwrap();
                let mut other = one.clone();
                fuse!(|mut other, picks, table shifted| other = shifted[picks.x as usize]).unwrap();
                assert!(other.iter().eq(one.iter()));
                assert!([a, b, c].iter().all(|sums| sums.to_vec() == expected), stringify!($E));
                assert!(one.iter().eq(picks.iter().map(|pick| shifted[pick.x as usize])));
            });
        }
    )+};
}

#[test]
fn a_weighted_sum_is_its_expression_for_any_row_and_storage() {
    check_rows!(f32: f32, Vec3: f32, Vec4: f32, Mat3: f32, Affine3: f32, Mat4: f32, DVec4: f64);
}

#[test]
fn a_copy_of_a_table_of_structs_has_every_field() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    struct Row {
        small: u8,
        wide: DVec4,
        last: u16,
    }
    let row = |i: u32| Row { small: i as u8, wide: DVec4::splat(i.into()), last: 9 * i as u16 };
    let (whole, mut out): (Vec<_>, _) = ((0..9).map(row).collect(), vec![row(0); 200]);
    let columns = Batch::<_, Soa>::from_slice(&whole);
    on_every_instruction_set(|| {
        fuse!(|mut out, index i, table whole, table columns| out = if i % 2 == 0 { whole[(i % 9) as usize] } else { columns[(i % 9) as usize] }).unwrap();
        assert!(out.iter().copied().eq((0..200).map(|i| row(i % 9))));
    });
}

#[test]
fn a_short_table_of_structs_gives_each_field_its_own_type() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    struct Row {
        count: i32,
        place: alinea::AlignedVec3,
        ends: [u32; 2],
    }
    let row = |i: u32| Row {
        count: -(i as i32),
        place: alinea::AlignedVec3::new(i as f32, 0.5, -1.0),
        ends: [u32::MAX - i, i],
    };
    for count in 1..=33 {
        let (rows, mut out): (Vec<_>, _) = ((0..count).map(row).collect(), vec![row(99); 200]);
        on_every_instruction_set(|| {
            fuse!(|mut out, index i, count, table rows| out = rows[(7 * i % count) as usize])
                .unwrap();
            assert!(out.iter().copied().eq((0..200).map(|i| row(7 * i % count))));
        });
    }
}

#[test]
fn a_weighted_sum_out_of_range_names_its_table() {
    on_every_device(|device: &Device| {
        let (poses, mut out) =
            (device.upload(&[Mat4::IDENTITY; 3])?, device.upload(&[Mat4::ZERO; 40])?);
        for stray in [3, -1] {
            let mut picks = [IVec2::ONE; 40];
            picks[17] = ivec2(0, stray);
            let picks = device.upload(&picks)?;
            let done =
                fuse!(|mut out, picks, table poses| out = poses.weighted_sum(picks, Vec2::ONE));
            assert_eq!(
                done.and_then(|()| device.synchronize()),
                Err(Error::IndexOutOfRange {
                    table: "poses",
                    element: 17,
                    index: stray as usize,
                    len: 3
                }
                .into())
            );
        }
        Ok(())
    });
}
