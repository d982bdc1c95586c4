//! What a formula cannot hold.

use alinea::{Element, Vec3, formula, fuse};

#[derive(Clone, Copy, Element)]
struct Ball {
    radius: f32,
}

fn forgotten(x: f32) -> f32 {
    x + 1.0
}

#[formula]
fn calls_plain_code(x: f32) -> f32 {
    forgotten(x) //~ ERROR: missing `#[formula]`
}

#[formula]
fn recursive(n: u32) -> u32 {
    if n == 0 { 1 } else { n * recursive(n - 1) } //~ ERROR: /cannot call itself.*write a loop/
}

#[formula]
fn prints(x: f32) -> f32 {
    println!("{x}"); //~ ERROR: /cannot see into this macro.*on plain values/
    x
}

#[formula]
fn generic<T: Copy>(x: T) -> T { x } //~ ERROR: /concrete types.*needs no attribute/

#[formula]
fn scatters(i: usize, out: &mut [f32]) { out[i] = 1.0 } //~ ERROR: /can only add.*`\+=`/

#[formula]
fn reads_sums(i: usize, out: &mut [f32]) -> f32 { out[i] } //~ ERROR: /can only add.*a later call/

impl Ball {
    fn diameter(self) -> f32 { 2.0 * self.radius }
}

#[formula]
fn calls_a_plain_method(ball: Ball) -> f32 { ball.diameter() } //~ ERROR: /no method named.*FormulaAttribute/

#[formula] //~ ERROR: not an iterator
fn takes_the_last(rows: &[f32]) -> f32 {
    rows.iter().last().copied().unwrap_or(0.0)
}

fn setting() -> f32 { 2.0 }

#[formula]
fn reads_a_setting(x: f32) -> f32 { x * setting() } //~ ERROR: `#[formula]`

#[formula]
fn conditional(x: u32) -> u32 {
    match x { #[cfg(test)] 0 => 1, _ => 2 } //~ ERROR: if cfg!(..)
}

#[formula]
fn is_unsafe(x: u32) -> f32 { unsafe { std::mem::transmute(x) } } //~ ERROR: `unsafe`

#[formula]
fn borrows_an_item(i: usize, mut v: Vec3) -> Vec3 {
    *(&mut v[i]) = 0.0; //~ ERROR: copy it to a variable
    v
}

#[formula]
impl Default for Ball { //~ ERROR: a trait's methods
    fn default() -> Self {
        Ball { radius: 1.0 }
    }
}

impl Ball {
    #[formula]
    fn area(self) -> f32 { self.radius } //~ ERROR: on the `impl` block
}

#[formula]
fn borrowed(ball: &Ball) -> &f32 { &ball.radius } //~ ERROR: return a copy

fn main() {
    let mut x = [1.0f32];
    let _ = fuse!(|mut x| if x > 0.0 { dbg!(x); }); //~ ERROR: cannot see into this macro
    let _ = fuse!(sum |add x| 1.0); //~ ERROR: cannot have an `add` operand
    let _ = fuse!(argmin |mut x| x); //~ ERROR: cannot have a `mut` operand
    let _ = fuse!(|mut x| x = recursive(x as u32) as f32 + prints(x));
}
