//! Changes that no `=` shows: through methods, references and patterns.

use std::mem::{replace, swap, take};
use std::ops::AddAssign;

use alinea::{Element, Mat3, Real, Vec2, Vec3, Vec4, Vector, formula, vec2, vec4};

use crate::Input;

agree! {
    unmasked_methods generic_functions lent_parts patterns destructuring order_of_evaluation
    shared_borrows exits_in_arguments long_arrays counters_as_plain_numbers
}

#[derive(Clone, Copy, Default, Element)]
struct Dice {
    state: u32,
    last: Vec2,
}

#[formula]
impl Dice {
    fn roll(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(747_796_405).wrapping_add(1);
        self.state >> 28
    }

    fn skip(&mut self, rolls: u32) {
        for _ in 0..rolls % 4 {
            self.roll();
        }
    }
}

#[formula]
fn unmasked_methods(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut items, mut m) = ([v.x, v.y, v.z, v.w, 1.0], Mat3::IDENTITY);
    for round in 0..k % 5 {
        items.rotate_left(2);
        items[1..].reverse();
        v.add_assign(Vec4::X);
        if round == 2 {
            m.col_mut(0).as_mut_array().swap(0, k as usize % 3);
            m.set_row(2, m.row(0));
            items.fill(v.y)
        }
    }
    vec4(items[0], items[3] + m.determinant(), v.x, m.x_axis.y)
}

#[inline(always)]
fn halve<T: Real>(v: &mut Vector<T, 4>) -> T {
    *v *= T::from_f64(0.5);
    v.x
}

#[formula]
fn generic_functions(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut dice, mut other) = (Dice { state: k, ..Default::default() }, Vec4::ONE);
    let lent = &mut other;
    while halve(&mut v).abs() > 0.1 {
        swap(&mut v.y, &mut lent.z);
        if replace(&mut dice.state, k / 2) % 3 == 0 {
            halve(lent);
        } else if k > 30 {
            lent.w += take(&mut dice).state as f32;
        }
    }
    v + other + dice.state as f32
}

#[formula]
fn lent_parts(Input { mut v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let [x, _, z, _] = v.as_mut_array();
    let mut weights = [1.0, 2.0, 3.0];
    if k % 2 == 0 {
        swap(x, z);
        weights.iter_mut().for_each(|weight| *weight *= *x);
    }
    for (weight, row) in weights.iter_mut().zip(table).rev().skip(1) {
        if row.x > *z {
            *weight -= row.y;
        }
    }
    for (row, weight) in table.iter().skip(k as usize % 22).zip(&mut weights) {
        *weight += row.w;
    }
    for (i, weight) in weights.iter_mut().enumerate().skip(k as usize % 4) {
        *weight += i as f32;
        if *weight > 3.5 {
            break;
        }
    }
    v * weights[0] + weights[1] - weights[2]
}

#[formula]
fn patterns(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut best, mut dice) = (k.checked_sub(9), Dice { state: k, last: v.truncate().truncate() });
    if let Some(count) = &mut best {
        *count *= 3;
    }
    match dice {
        Dice { state: 0..20, ref mut last } => last.x = 7.0,
        Dice { ref mut state, .. } => *state += 1,
    }
    let ends = match ([k % 3, 5, 6, k], k > 4, best) {
        ([0, .., last], .., Some(30..)) => last,
        ([first, middle @ .., _], true, _) => first + middle[1],
        _ => 0,
    };
    let Some(bits): Option<u16> = (k != 3).then_some(0xf0) else { return v };
    vec4(best.unwrap_or(1) as f32, dice.last.x + dice.state as f32, ends as f32, !bits as f32)
}

#[formula]
fn destructuring(Input { mut v, mut k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut last, mut pair) = (Vec2::ZERO, [0.0; 2]);
    if k > 10 {
        Dice { state: k, last } = Dice { state: k * 2, last: vec2(v.w, v.z) };
        (v.x, .., v.y) = (last.x, k, false, last.y);
        [_, pair[k as usize / 2 % 2]] = [1.0, v.z];
    }
    v + vec4(k as f32, last.x, pair[0], pair[1])
}

#[formula]
fn order_of_evaluation(Input { k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut dice = Dice { state: k, last: Vec2::ZERO };
    let (mut numbers, mut vectors, mut all) = ([0; 4], [Vec3::ZERO; 4], [dice; 2]);
    numbers[dice.roll() as usize % 4] += dice.roll();
    vectors[dice.roll() as usize % 4] += Vec3::splat(dice.roll() as f32);
    all[dice.roll() as usize % 2].skip(dice.roll());
    let is_lower = dice.state < (dice.roll() << 28);
    vectors[1].extend((numbers[2] + all[1].state % 100) as f32) + f32::from(is_lower)
}

/// None of these methods changes its receiver, so all may stand beside a borrow of it.
#[formula]
fn shared_borrows(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut items = [v.x, v.y, v.z];
    items[k as usize % 3] = 1.0;
    let along = |axis: Vec4| v.normalize().dot(axis);
    let mut sum = 0.0;
    for item in &items {
        if *item != item.round() && v != v.abs() {
            sum += along(v.recip()) * items.iter().sum::<f32>() + v.as_array().len() as f32;
        }
    }
    v.x = sum;
    v
}

#[formula]
fn exits_in_arguments(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut items, mut dice) = ([0.0; 3], Dice { state: k, last: Vec2::ZERO });
    loop {
        items.fill(if dice.roll() > 11 { break } else { v.x });
        halve(&mut v);
        v.y =
            v.lerp(Vec4::ONE, if halve(&mut v) == 0.0 || dice.roll() == 3 { break } else { 0.5 }).y;
    }
    v + items[1]
}

#[formula]
fn count(seen: &mut [u32; 4096], at: u32) {
    seen[at as usize % 4096] += 1;
}

/// On lanes these would not fit a thread's stack.
#[formula]
fn long_arrays(Input { k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut indexed = [0_u32; 40_000];
    let mut lent = [0; 4096];
    indexed[k as usize * 999] += k;
    if k % 2 == 0 {
        count(&mut lent, k * k);
    }
    vec4(indexed[k as usize % 20 * 999] as f32, lent[k as usize * 6] as f32, 0.0, 0.0)
}

#[inline(always)]
fn nth<T: Real>(v: Vector<T, 4>, index: usize) -> T {
    v[index % 4]
}

const ROUNDS: usize = 40;

#[formula]
fn counters_as_plain_numbers(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut m = Mat3::IDENTITY;
    for i in 0..ROUNDS {
        v.x += nth(v, i + 1) * 0.01;
    }
    for i in 0..3 {
        // Neither index is in range in the last iteration.
        if i + 1 < k as usize % 4 {
            m.col_mut(i + 1).x += m.col(i + 1).y + 6.0 / (2 - i) as f32 + (6 / (2 - i)) as f32;
        }
        for j in i + 1..3 {
            swap(&mut v[j], &mut m[i][j]);
        }
    }
    v + Vec4::from_fn(|i| nth(v, i + 2).powi(i as i32)) + m.determinant()
}
