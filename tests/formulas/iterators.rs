//! Iterator chains, and the methods of slices.
#![allow(
    clippy::manual_find_map,
    clippy::get_first,
    clippy::double_ended_iterator_last,
    clippy::filter_next
)]

use std::cmp::Ordering;

use alinea::{Vec4, formula, vec4};

use crate::Input;

#[formula]
fn number(found: Option<usize>) -> f32 {
    found.map_or(-1.0, |position| position as f32)
}

#[formula]
fn searches_stop_at_the_first(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let mut asked = 0.0;
    let any = rows.iter().any(|row| {
        asked += 1.0;
        row.x > v.x
    });
    let all = (0..k).all(|i| {
        asked += 100.0;
        i < 23 && rows[i as usize].y < v.y + 2.0
    });
    let position = rows.iter().rev().position(|row| row.z < v.z - 1.0);
    vec4(asked, any as u32 as f32, all as u32 as f32, number(position))
}

#[formula]
fn finds(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let row = rows.iter().find(|row| row.x > v.x).copied().unwrap_or(Vec4::ONE);
    let square = (1..k).find(|&i| i * i > k).unwrap_or(0);
    let far = rows.iter().find_map(|row| (row.y > v.y).then(|| row.y - v.y)).unwrap_or(-1.0);
    let third = rows.iter().filter(|row| row.w < v.w).nth(2).map_or(0.0, |row| row.w);
    let next = (0..k).filter(|i| i % 7 == 6).next().unwrap_or(9);
    let last = rows.iter().filter(|row| row.z < v.z).last().map_or(0.0, |row| row.z);
    row + vec4((square + 100 * next) as f32, far, third, last)
}

#[formula]
fn extremes_take_the_first_least_and_the_last_greatest(input: Input, rows: &[Vec4]) -> Vec4 {
    let Input { v, k, n } = input;
    let rounded = rows.iter().map(|row| (row.x * v.x).round()).enumerate();
    let (least, _) = rounded.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let greatest = rows
        .iter()
        .enumerate()
        .max_by(|(_, a), (_, b)| {
            (a.y * v.y).floor().partial_cmp(&(b.y * v.y).floor()).unwrap_or(Ordering::Equal)
        })
        .map(|(i, _)| i);
    let by_key = (0..k).min_by_key(|i| (i ^ n as u32) % 5).unwrap_or(77)
        + 100 * (0..k).max_by_key(|&i| (i % 3, i % 2)).unwrap_or(0);
    let span = (0..k).map(|i| n % (i as i32 + 1)).max().unwrap_or(0)
        - [n, 3, -k.cast_signed()].iter().min().unwrap_or(&0).signum();
    vec4(least as f32, number(greatest), by_key as f32, span as f32)
}

#[formula]
fn nearest_row(Input { v, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let nearest = rows.iter().min_by(|a, b| a.distance(v).total_cmp(&b.distance(v))).unwrap();
    let highest = v.to_array().into_iter().max_by(f32::total_cmp).unwrap();
    let lowest = rows.iter().map(|row| row.dot(v)).reduce(f32::min).unwrap_or(0.0);
    *nearest * highest + lowest
}

#[formula]
fn orderings(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let side = match k.cmp(&20) {
        Ordering::Less => 1.0,
        Ordering::Equal => 2.0,
        Ordering::Greater => 3.0,
    };
    let order = (k % 2).cmp(&1).then_with(|| n.cmp(&0).reverse()).then(v.x.total_cmp(&-v.y));
    let unordered = (v.z / v.w).sqrt().partial_cmp(&1.0).is_none();
    vec4(side, order as i32 as f32, (order == Ordering::Less) as u8 as f32, unordered as u8 as f32)
}

#[formula]
fn stages(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let picked = rows
        .iter()
        .filter_map(|row| (*row - v).truncate().try_normalize())
        .map(|d| d.x)
        .sum::<f32>();
    let head = rows.iter().take_while(|row| row.x < v.x + 1.0).count();
    let tail: f32 = rows.iter().skip_while(|row| row.y < v.y).map(|row| row.y).sum();
    let halves: u32 = (0..k).map_while(|i| 30_u32.checked_sub(i * 2)).sum();
    vec4(picked, head as f32, tail, halves as f32)
}

#[formula]
fn streams_count_their_items(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let (mut total, mut asked) = (Vec4::ZERO, 0.0);
    let above = rows.iter().filter(|row| row.x > v.x);
    for (i, row) in above.copied().skip(1).step_by(1 + k as usize % 3).enumerate() {
        total += row * i as f32;
    }
    let counted = (0..30_u32).map(|i| {
        asked += 1.0;
        i * k
    });
    for (a, row) in counted.take(k as usize % 6).zip(&rows[k as usize % 4..]) {
        total.y += a as f32 * row.y;
    }
    let backwards = rows.iter().map(|row| row.z * v.z).rev().fold(0.0, |sum, z| sum * 0.5 + z);
    total + vec4(asked, 0.0, backwards, 0.0)
}

#[formula]
fn nested_and_chained(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let mut total = Vec4::ZERO;
    for (i, j) in (0..k % 5).flat_map(|i| (i..4).map(move |j| (i, j))) {
        if i * j == k % 7 + 1 {
            break;
        }
        total += rows[(i * 4 + j) as usize];
    }
    for i in (k..40).step_by(9).chain(0..k % 4).chain([7, 8]) {
        if i == 2 {
            return total;
        }
        total.x = total.x * 0.5 + i as f32;
    }
    let reached = rows.iter().scan(0.0, |sum, row| {
        *sum += row.w.abs();
        (*sum < v.w + 4.0).then_some(*sum)
    });
    total + reached.sum::<f32>()
}

#[formula]
fn windows_and_chunks(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let length: f32 = rows.windows(2).map(|pair| (pair[1] - pair[0]).dot(v).abs()).sum();
    let rising = v.to_array().windows(2).all(|pair| pair[0] <= pair[1] + 1.0);
    let mut total = Vec4::ZERO;
    for chunk in rows.chunks(1 + k as usize) {
        total = total * 0.5 + chunk[0] * chunk.len() as f32 + chunk[chunk.len() - 1];
    }
    let counts =
        rows.chunks_exact(1 + k as usize).count() + 100 * rows[..k as usize % 9].windows(3).count();
    total + vec4(length, rising as u8 as f32, counts as f32, 0.0)
}

#[formula]
fn doubled(row: &Vec4) -> Vec4 {
    *row * 2.0
}

const LEVELS: [f32; 5] = [-1.5, -0.5, 0.0, 0.25, 1.0];

#[formula]
fn lookups_never_fail(Input { v, k, n }: Input, rows: &[Vec4]) -> Vec4 {
    let mut total = *rows.get(k as usize).unwrap_or(&Vec4::ONE);
    if let Some(row) = rows.get(n as usize) {
        total += doubled(row);
    }
    if let Some(&level) = LEVELS.get(k as usize % 8) {
        total.x += level;
    }
    let part = &rows[..k as usize % 3];
    total.y += part.first().map_or(9.0, |row| row.y) + part.last().map_or(7.0, |&row| row.y);
    total.z +=
        (0..k).filter_map(|i| LEVELS.get(i as usize * 2)).map(|level| level * v.z).sum::<f32>();
    total.w += [1, 5, 9].contains(&k) as u8 as f32 + rows.contains(&v) as u8 as f32;
    let Some(last) = rows.get(k as usize + 5) else { return total };
    total + last
}

#[formula]
fn partition_points_agree_on_any_order(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let level = LEVELS.partition_point(|&level| level <= v.x);
    let unordered = rows.partition_point(|row| row.y < v.y);
    let of_a_part = rows[..k as usize % 24].partition_point(|row| row.z < v.z);
    vec4(level as f32, unordered as f32, of_a_part as f32, 0.0)
}

#[formula]
fn formulas_are_passed_by_name(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let squares: [f32; 4] = std::array::from_fn(|i| v[i] * v[i]);
    rows.iter().take(k as usize).map(doubled).fold(Vec4::from(squares.map(f32::sqrt)), |a, b| a + b)
}

agree!(
    searches_stop_at_the_first finds extremes_take_the_first_least_and_the_last_greatest nearest_row orderings
    stages streams_count_their_items nested_and_chained windows_and_chunks lookups_never_fail
    partition_points_agree_on_any_order formulas_are_passed_by_name
);
