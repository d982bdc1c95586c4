//! Tables that are read with no gather: at consecutive indices, at a shared one, and an item of a row at a time.

use alinea::batch::{Aos, Batch, Blocked, Error, Soa};
use alinea::{AlignedVec3, Element, Vec3, Vec4, formula, fuse, vec3, vec4};
use support::instruction_sets::on_every_instruction_set;

use crate::{Input, on_every_device};

agree!(components_of_rows);

#[formula]
fn components_of_rows(Input { k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (mut sum, k) = (Vec4::ZERO, k as usize);
    for c in 0..table.len() % 5 {
        sum += vec4(table[k % 23][c], table[c][3 - c], table[k / 2][k % 4], table[2..][k / 2][c]);
    }
    sum
}

/// It has gaps, and numbers of three widths.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    flags: [u8; 3],
    weights: [f64; 3],
    corners: [AlignedVec3; 3],
}

fn mixed(i: u32) -> Mixed {
    let items = [0, 1, 2].map(|k| 3 * i + k);
    Mixed {
        flags: items.map(|x| x as u8),
        weights: items.map(|x| -f64::from(x)),
        corners: items.map(|x| AlignedVec3::new(x as f32, 0.5, -(x as f32))),
    }
}

/// Returns each element's index, which counts up in runs or stays the same, and whether it is used.
/// One that is not may lie outside the table.
fn picks(random: &mut fastrand::Rng, rows: i32) -> (Vec<i32>, Vec<u32>) {
    let (mut indices, mut uses) = (Vec::new(), Vec::new());
    while indices.len() < 300 {
        let len = [16, 32, random.i32(1..40)][random.usize(..3)];
        let start = [0, rows - len, random.i32(0..rows)][random.usize(..3)] + random.i32(-2..=2);
        let (step, skipped) = (random.i32(0..4).min(1), random.u8(..3));
        for index in (0..len).map(|i| start + i * step) {
            let is_used = (0..rows).contains(&index) && random.u8(..8) >= skipped;
            indices.push(if is_used || random.u8(..4) > 0 { index } else { random.i32(..) });
            uses.push(is_used.into());
        }
    }
    (indices, uses)
}

/// Reads views that start and end within a batch, whose other rows would show.
macro_rules! check_runs {
    ($($name:ident: $row:expr;)+) => {$(
        #[test]
        fn $name() {
            let random = &mut fastrand::Rng::with_seed(3);
            for (skipped, count) in [(0, 1), (0, 16), (3, 17), (16, 32), (5, 70), (0, 700)] {
                let all: Vec<_> = (0..skipped + count + 20).map(|i| $row(i as u32)).collect();
                let (range, otherwise) = (skipped..skipped + count, $row(999));
                let (indices, uses) = picks(random, count as i32);
                let pick = |(&j, &is_used): (&i32, &u32)| if is_used == 1 { all[skipped + j as usize] } else { otherwise };
                let expected: Vec<_> = indices.iter().zip(&uses).map(pick).collect();
                check_runs!(@in all range otherwise indices uses expected: Aos Soa Blocked);
            }
        }
    )+};
    (@in $all:ident $range:ident $otherwise:ident $indices:ident $uses:ident $expected:ident: $($S:ident)+) => {$(
        let batch = Batch::<_, $S>::from_slice(&$all);
        let rows = batch.view().slice($range.clone()).unwrap();
        on_every_instruction_set(|| {
            let mut out = vec![$otherwise; $indices.len()];
            fuse!(|mut out, j = $indices, is_used = $uses, table rows| if is_used == 1 { out = rows[j as usize] }).unwrap();
            assert!(out == $expected, "{} at {:?}", stringify!($S), $range);
        });
    )+};
}
check_runs! {
    runs_of_bytes: |i: u32| (i % 251) as u8;
    runs_of_doubles: f64::from;
    runs_of_vectors: |i: u32| vec3(i as f32, 0.5, -(i as f32));
    runs_of_structs: mixed;
}

#[formula]
fn neighbours(i: u32, back: u32, ahead: i32, u: &[f32]) -> Vec3 {
    let (wide, signed) = (i as usize, i as i32);
    let behind = if i >= back { u[wide - back as usize] } else { -1.0 };
    let wrapped = u[(signed + ahead).rem_euclid(u.len() as i32) as usize];
    vec3(behind, wrapped, u[(signed + ahead) as usize])
}

#[test]
fn a_stencil_fails_at_the_first_element_that_leaves_its_table() {
    on_every_device(|device| {
        let rows: Vec<f32> = (0..100_u8).map(f32::from).collect();
        let u = device.upload(&rows)?;
        for (len, back, ahead) in
            [(96, 1, 4), (96, 17, 5), (100, 0, 0), (112, 16, 0), (64, 3, -1), (64, 70, 50)]
        {
            let mut out = device.zeros::<Vec3, Soa>(len)?;
            let done =
                fuse!(|mut out, index i, back, ahead, table u| out = neighbours(i, back, ahead, u));
            let index = |element: usize| (element as i32 + ahead) as usize;
            let expected = match (0..len).find(|&element| index(element) >= 100) {
                Some(element) => Err(Error::IndexOutOfRange {
                    table: "u",
                    element,
                    index: index(element),
                    len: 100,
                }
                .into()),
                None => Ok((0..len as u32).map(|i| neighbours(i, back, ahead, &rows)).collect()),
            };
            assert_eq!(done.and_then(|()| out.to_vec()), expected);
        }
        Ok(())
    });
}

#[test]
fn a_run_does_not_count_past_the_end_of_its_type() {
    let rows: Vec<f32> = (0..600_u16).map(f32::from).collect();
    on_every_instruction_set(|| {
        let mut out = [0.0; 64];
        fuse!(|mut out, index i, table rows| {
            let j = i as u8;
            out = rows[j.wrapping_add(250) as usize] + rows[(j + 230) as usize];
        })
        .unwrap();
        assert!(out.into_iter().eq((0..64).map(|i| rows[(i + 250) % 256] + rows[(i + 230) % 256])));
    });
}

const OPPOSITE: [usize; 4] = [2, 1, 0, 3];

#[formula]
#[allow(clippy::needless_range_loop, reason = "the index is what is tested")]
fn items(j: u32, first: u32, count: u32, rows: &[Mixed]) -> Vec4 {
    let (mut sum, j) = (Vec4::ZERO, j as usize);
    for k in first as usize..count as usize {
        let number = rows[j + 1].flags[OPPOSITE[k]] as f64 + rows[j].weights[k];
        sum = sum * 2.0 + Vec3::from(rows[j].corners[k]).extend(number as f32);
    }
    sum
}

#[test]
fn an_item_of_a_row_is_that_of_the_whole_row() {
    let rows: Vec<_> = (0..90).map(mixed).collect();
    let indices: Vec<u32> = (0..150).map(|i| if i < 89 { i } else { i * i % 89 }).collect();
    let expected: Vec<_> = indices.iter().map(|&j| items(j, 0, 3, &rows)).collect();
    let (columns, blocks) =
        (Batch::<_, Soa>::from_slice(&rows), Batch::<_, Blocked>::from_slice(&rows));
    on_every_instruction_set(|| {
        let [mut a, mut b, mut c] = [(); 3].map(|()| vec![Vec4::ZERO; indices.len()]);
        fuse!(|mut a, indices, table rows| a = items(indices, 0, 3, rows)).unwrap();
        fuse!(|mut b, indices, table columns| b = items(indices, 0, 3, columns)).unwrap();
        fuse!(|mut c, indices, table blocks| c = items(indices, 0, 3, blocks)).unwrap();
        assert!([a, b, c].iter().all(|sums| *sums == expected));
    });
}

#[test]
fn a_row_fails_before_its_item() {
    on_every_device(|device| {
        let rows = device.upload(&(0..40).map(mixed).collect::<Vec<_>>())?;
        for (from, k, table, element, index, len) in [
            (0, 0, "rows", 39, 40, 40),
            (0, 3, "rows[j+1].flags", 0, 3, 3),
            (0, 4, "OPPOSITE", 0, 4, 4),
            (39, 4, "rows", 0, 40, 40_usize),
        ] {
            let mut out = device.zeros::<Vec4, Soa>(48)?;
            let (from, k): (u32, u32) = (from, k);
            let done = fuse!(|mut out, index i, from, k, table rows| out = items(from + i, k, k + 1, rows));
            let expected = Error::IndexOutOfRange { table, element, index, len };
            assert_eq!(done.and_then(|()| out.to_vec()), Err(expected.into()));
        }
        Ok(())
    });
}
