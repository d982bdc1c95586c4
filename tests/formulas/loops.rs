//! `while`, `loop` and `for`, and leaving them.

use alinea::{Vec4, formula, vec4};

use crate::Input;

agree!(idle_lanes_do_not_loop labels_and_values over_tables adaptors constant_ranges effects_in_tests);

/// Never ends for 0.
#[formula]
fn collatz(mut n: u32) -> u32 {
    let mut steps = 0;
    while n != 1 {
        n = if n & 1 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

#[formula]
fn idle_lanes_do_not_loop(input: Input, _: &[Vec4]) -> Vec4 {
    Vec4::splat(if input.k != 0 { collatz(input.k) as f32 } else { -1.0 })
}

#[formula]
fn labels_and_values(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut visits, mut last) = (0, 0);
    'outer: for i in 0..k {
        let mut j = 0;
        let found = loop {
            j += 1;
            if (i + j) % 7 == 0 {
                continue 'outer;
            }
            if i * j > 100 {
                break 'outer;
            }
            if j % 2 == 1 {
                continue;
            }
            if visits == 25 && v.x > 0.0 {
                return v;
            }
            visits += 1;
            if j > 3 {
                break j + i;
            }
        };
        last = found;
    }
    vec4(visits as f32, last as f32, 0.0, 0.0)
}

#[formula]
fn total(rows: &[Vec4]) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for &row in rows {
        sum += row;
    }
    sum
}

#[formula]
fn over_tables(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (mut best, mut at) = (f32::INFINITY, 0);
    for (i, row) in table.iter().enumerate() {
        let distance = row.distance(v);
        if distance < best {
            (best, at) = (distance, i);
        }
    }
    let mut product = 1.0;
    for i in 0..table.len() {
        product *= table[i].x + table[table.len() - 1 - i].y;
    }
    let start = k as usize % 11;
    total(&table[start..start + at / 2]) + total(&table[..3]) + vec4(best, at as f32, product, 0.0)
}

#[formula]
fn adaptors(Input { v, k, n }: Input, table: &[Vec4]) -> Vec4 {
    let mut out = v;
    for i in (-3..=n % 9).rev() {
        out.x = out.x * 0.5 + i as f32;
    }
    for i in (1..k).step_by(3).skip(1).take(6) {
        out.y = out.y * 0.5 + i as f32;
    }
    for (row, i) in table.iter().copied().skip(k as usize).zip(5u8..) {
        out.z += row.z * f32::from(i);
    }
    for i in k as u8 + 210..=u8::MAX {
        out.w += i as f32;
    }
    out
}

const ROUNDS: usize = 50;

#[formula]
fn constant_ranges(Input { mut v, .. }: Input, _: &[Vec4]) -> Vec4 {
    for i in 0..4 {
        if i > 0 && v[i - 1] < v[i] {
            continue;
        }
        for j in i + 1..4 {
            v[j] += v[i] * 0.25;
            if v[j] > 1.5 {
                break;
            }
        }
    }
    for _ in 0..1000 {
        v.x = v.x * 0.999 + 0.001;
    }
    for round in 0..ROUNDS {
        v[round % 4] *= 1.01;
    }
    for sign in [-1.0, 2.0] {
        v.y += sign * v.z;
    }
    v
}

#[formula]
fn pop(count: &mut u32) -> Option<u32> {
    *count = count.checked_sub(3)?;
    Some(*count)
}

#[formula]
fn effects_in_tests(Input { mut k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut sum, mut tests) = (0, 0);
    while let Some(left) = pop(&mut k) {
        sum += left;
    }
    while {
        tests += 1;
        tests * tests < sum
    } {}
    vec4(sum as f32, k as f32, tests as f32, 0.0)
}
