//! Indices that differ between lanes.

use alinea::{Mat4, Vec3, Vec4, formula, vec4};

use crate::Input;

agree!(stack scattered_places insertion_sort constants parts_of_values an_index_is_a_usize overwritten in_a_tuple float_indices);

/// The second value still sees the outer `items`, and the first array is too long for the stack.
#[formula]
fn in_a_tuple(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let items = v.x;
    let (mut items, first, mut long) = ([v.y; 12], items, [0.5_f32; 300]);
    let (mut top, mut pairs): (usize, [(u8, f32); 6]) = (0, [(1, first); 6]);
    for round in 0..k {
        (items[top], top) = (items[top] * 0.5 + round as f32, (top + k as usize) % 12);
        long[(n as u32 % 290 + round % 10) as usize] += items[top];
        pairs[top / 2] = (round as u8, items[top]);
    }
    let (small, float) = pairs[k as usize % 6];
    vec4(items[top], long[n as u32 as usize % 290 + 1], small as f32, float)
}

/// A negative number and NaN give 0. Lanes that stay out have an index that no `i32` holds.
#[formula]
fn float_indices(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (place, mut bins) = (if k < 30 { v.x * 4.0 / v.y.abs().ceil() } else { 1e12 }, [0.0; 9]);
    if place > 9.0 {
        return v;
    }
    bins[place as usize] += v.z;
    table[place as usize] + table[3..][place as usize] + bins[k as usize % 9]
}

/// Each read follows a write that may or may not have changed its item.
#[formula]
#[allow(clippy::needless_range_loop, reason = "the index is what is tested")]
fn overwritten(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut items, i, j) = ([v.x; 9], k as usize % 9, k as usize / 5);
    items[2] = v.y;
    items[i] = v.z;
    let mut sum = items[2] + items[j];
    items[3] = v.w;
    sum = sum * 3.0 + items[i] + items[j];
    if k > 20 {
        items[3] += 1.0;
    }
    sum = sum * 3.0 + items[3];
    for _ in 0..k % 4 {
        sum = sum * 3.0 + items[3] + items[i];
        items[3] = sum;
    }
    for n in 7..12 {
        if n < j + 2 {
            items[n] += sum;
        }
    }
    vec4(sum, items[3], items[i], items[8])
}

/// Walks the table as a binary heap.
#[formula]
fn stack(Input { v, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (mut top, mut sum) = (1, Vec4::ZERO);
    let mut pending = [(0u32, 1.0f32); 16];
    while top > 0 {
        top -= 1;
        let (node, weight) = pending[top];
        let row = table[node as usize];
        sum += row * weight;
        for child in [2 * node + 1, 2 * node + 2] {
            if (child as usize) < table.len() && row.dot(v) > -2.0 {
                pending[top] = (child, weight);
                pending[top].1 *= 0.5;
                top += 1;
            }
        }
    }
    sum
}

/// One array is short enough to be searched in groups, and the other is not.
#[formula]
fn scattered_places(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let (mut short, mut long) = ([0.5_f32; 21], [0.25_f32; 70]);
    let (mut place, mut sum) = (n as u32 % 70, Vec4::ZERO);
    for round in 0..k {
        short[(place % 21) as usize] += v.x * round as f32;
        long[place as usize] -= v.y;
        place = (place * 5 + k) % 70;
        sum += vec4(short[(place % 21) as usize], long[place as usize], short[20], long[69]);
    }
    sum
}

#[formula]
fn sum_of(numbers: &[f32]) -> f32 {
    let mut sum = 0.0;
    for x in numbers {
        sum += x * 2.0;
    }
    sum
}

#[formula]
fn insertion_sort(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut items = [v.x, v.y, v.z, v.w, 0.5, -0.5];
    for i in 1..items.len() {
        let mut j = i;
        while j > 0 && items[j - 1] > items[j] {
            items.swap(j - 1, j);
            j -= 1;
        }
    }
    for item in &mut items {
        if *item < 0.0 {
            *item *= 3.0;
        }
    }
    vec4(items[0], items[k as usize % 6], sum_of(&items), items.iter().sum())
}

const WEIGHTS: [f32; 7] = [0.5, 1.5, -2.0, 4.0, 0.25, 9.0, -1.0];
const CORNERS: &[Vec3] = &[Vec3::X, Vec3::NEG_Y, Vec3::ONE];
static GRID: [[u8; 2]; 3] = [[1, 2], [3, 4], [5, 6]];

#[formula]
fn constants(Input { k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let k = k as usize;
    let scale = WEIGHTS[k % WEIGHTS.len()] + sum_of(&WEIGHTS) + WEIGHTS[1];
    (CORNERS[k % 3] * scale).extend(GRID[k % 3][k % 2] as f32 + Vec3::Y[k % 3])
}

#[formula]
fn parts_of_values(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut m, i) = (Mat4::from_diagonal(v), k as usize % 4);
    if k > 8 {
        m[i][(i + 1) % 4] -= v[3 - i];
        v[i] = 6.0;
    }
    m * v + m.col(i)
}

/// Only its use as an index gives `state` a type, and an `i32` would overflow.
#[formula]
fn an_index_is_a_usize(Input { v, .. }: Input, table: &[Vec4]) -> Vec4 {
    let mut state = 40_000;
    state = state * 100_003 % 23;
    v + table[state]
}
