//! A closure runs for the elements that call it, wherever it was made.

use alinea::batch::Aos;
use alinea::number::{Mask, Number, repeat_while};
use alinea::{Vec4, formula, fuse, vec4};

use crate::{Input, on_every_device};

agree!(of_options stored of_cursors of_masks returning_condition);

#[formula]
fn of_options(Input { k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let mut calls = 0;
    let mut counted = |n: u32| {
        calls = calls * 3 + n;
        calls
    };
    let below = 22_u32.checked_sub(k);
    let a = below.map(&mut counted).unwrap_or_else(|| counted(1));
    let b = below.filter(|&n| counted(n) % 2 == 0).or_else(|| (k > 30).then(|| counted(2)));
    let row = below.map_or(Vec4::ONE, |n| table[n as usize]);
    let is_odd = b.is_none_or(|n| counted(7) > n);
    row + vec4(a as f32, b.unwrap_or_default() as f32, calls as f32, f32::from(is_odd))
}

#[formula]
fn stored(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut next = {
        let mut state = k;
        move || {
            state = state * 5 % 17 + 1;
            state
        }
    };
    let mut push = |by: f32| v.x += by;
    let alias = &mut push;
    'search: for _ in 0..k {
        while next() % 3 != 0 {
            alias(0.5);
            if next() == 4 {
                break 'search;
            }
        }
    }
    if k % 4 == 0 {
        return Vec4::splat(next() as f32);
    }
    push(next() as f32);
    v
}

#[formula]
fn of_cursors(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let mut seen = 0;
    let near = table.iter().filter(|row| row.x > v.x).map(|row| {
        seen += 1;
        row.y
    });
    let mut sum = 0.0;
    for y in near {
        if y > 1.5 {
            break;
        }
        sum += y;
    }
    let factorial: u32 = (1..=k % 7).product();
    let farthest = table.iter().take(k as usize).fold(0.0, |most, row| row.distance(v).max(most));
    vec4(
        sum,
        seen as f32,
        factorial as f32 + (0..k).filter(|n| n % 3 == 1).count() as f32,
        farthest,
    )
}

/// Each index is in range only where its closure is called.
#[formula]
fn of_masks(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let at = k as usize;
    let first = (at < table.len()).branch(|| table[at], || table[at - table.len()]);
    let second = (at >= 3).keep_or(v, || table[at + 20]);
    let (_, sum) = repeat_while(
        50,
        (k, 0.0),
        |(i, _)| i.cmplt(23),
        |(i, sum)| (i + 1, sum + table[i as usize].x),
    );
    first + second * sum
}

#[formula]
fn returning_condition(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let goes_on = |(i, sum): (u32, Vec4)| {
        if i as usize >= table.len() {
            return false;
        }
        sum.x < table[i as usize].y + 2.0
    };
    repeat_while(9, (k, v), goes_on, |(i, sum)| (i + 1, sum + table[i as usize])).1
}

#[test]
fn a_closure_adds_only_for_the_elements_that_call_it() {
    on_every_device(|device| {
        let (keys, mut bins) = (device.upload(&[3_u32, 0, 9, 2, 3])?, device.zeros::<u32, Aos>(4)?);
        fuse!(|keys, add bins| {
            let count = |bin: u32| bins[bin as usize] += 1;
            3_u32.checked_sub(keys).map(count);
            keys.cmpeq(9).branch(|| { count(2); keys }, || keys);
        })?;
        assert_eq!(bins.to_vec()?, [2, 1, 1, 1]);
        Ok(())
    });
}

#[test]
fn the_condition_of_repeat_while_runs_as_often_as_in_plain_code() {
    on_every_device(|device| {
        let (first, mut tests) = (device.upload(&[0_u32, 2, 5, 7])?, device.zeros::<u32, Aos>(8)?);
        fuse!(|first, add tests| {
            let goes_on = |n: u32| {
                tests[n as usize] += 1;
                n.cmplt(5)
            };
            repeat_while(4, first, goes_on, |n| n + 1);
        })?;
        // The first element reaches the limit untested, and each of the others fails one test.
        assert_eq!(tests.to_vec()?, [1, 1, 2, 2, 1, 2, 0, 1]);
        Ok(())
    });
}
