//! Arrays that are fields, parameters or copies, where a variable indexes them.

use alinea::{Element, Vec2, Vec4, formula, vec2, vec4};

use crate::Input;

agree!(stack_in_a_struct copies parameters constant_places_between);

#[derive(Clone, Copy, Element)]
struct Stack {
    items: [Vec2; 24],
    top: u32,
}

#[formula]
impl Stack {
    fn push(&mut self, item: Vec2) {
        self.items[self.top as usize] = item;
        self.top += 1;
    }

    fn pop(&mut self) -> Vec2 {
        self.top -= 1;
        self.items[self.top as usize]
    }
}

#[formula]
fn stack_in_a_struct(Input { v, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (mut stack, mut sum) = (Stack { items: [Vec2::ZERO; 24], top: 0 }, Vec4::ZERO);
    stack.push(Vec2::Y);
    while stack.top > 0 {
        let node = stack.pop();
        let row = table[node.x as usize];
        sum += row * node.y;
        for child in [2.0 * node.x + 1.0, 2.0 * node.x + 2.0] {
            if (child as usize) < table.len() && row.dot(v) > -2.0 {
                stack.push(vec2(child, node.y * 0.5));
            }
        }
        for below in 0..stack.top as usize {
            sum.x += stack.items[below].y;
        }
    }
    sum
}

/// A copy must keep its items while the original changes, and the two then change places.
#[formula]
fn copies(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let (mut a, k) = ([v.x, v.y, v.z, v.w, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0], k as usize);
    let mut b = a;
    for round in 0..k % 5 {
        let old = a;
        for i in 0..k % 11 {
            a[i] = old[(i + k) % 10] * 0.5 + b[9 - i];
            if a[i] > 8.0 {
                break;
            }
        }
        if (n >> round) % 2 == 0 {
            (a, b) = (b, a);
        } else if n % 3 == 0 {
            b = a;
        }
        b[round] -= a[k % 10];
    }
    vec4(a[k % 10], b[k / 4], a.iter().sum(), b[3])
}

#[formula]
fn chased(next: [u8; 12], mut marks: [bool; 12], mut at: usize) -> f32 {
    let mut steps = 0.0;
    while !marks[at] {
        marks[at] = true;
        at = next[at] as usize;
        steps += at as f32;
    }
    steps
}

#[formula]
fn parameters(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (k, n) = (k as u8 % 12, n as u8 % 12);
    let (next, none) = ([3, k, 7, n, 1, 2, 11 - k, 8, 4, 0, 5, 10], [false; 12]);
    vec4(chased(next, none, 0), chased(next, none, n as usize), next[k as usize] as f32, 0.0)
}

#[formula]
fn constant_places_between(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut both = ([v.x; 10], 0.0);
    for round in 0..k as usize {
        both.0[round % 10] += v.y;
        both.0[2] = both.0[3] * 0.5;
        both.1 += both.0[(round + 1) % 10];
        if round == 13 {
            both.0 = [v.z; 10];
            continue;
        }
        if both.1 > 20.0 {
            both.0[4] = both.1;
        }
        both.0[round / 4] -= both.0[4];
    }
    vec4(both.0[k as usize % 10], both.0[0], both.0[4], both.1)
}

#[cfg(feature = "cuda")]
#[test]
fn a_gpu_keeps_a_stack_in_a_struct_in_memory() {
    support::devices::on_every_driver(|device| {
        let (input, table) = (device.upload(&crate::inputs(8))?, device.upload(&[Vec4::ONE; 7])?);
        let mut out = device.upload(&[Vec4::ZERO; 8])?;
        alinea::fuse!(|mut out, input, table table| out = stack_in_a_struct(input, table))?;
        let program = device.last_kernel().unwrap().program().to_string();
        let (_, looped) = program.split_once("= loop(").unwrap();
        // Each of the two pushes stores two numbers, and the pop and the sum read three.
        assert_eq!(looped.matches("write array").count(), 4, "{program}");
        assert!(
            looped.matches("read array").count() <= 7 && program.lines().count() < 200,
            "{program}"
        );
        Ok(())
    });
}
