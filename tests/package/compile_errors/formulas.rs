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
fn generic<T: Copy>(x: T) -> T { x } //~ ERROR: /a number or a closure.*`Float`/

#[formula]
fn scales(i: usize, out: &mut [f32]) { out[i] *= 2.0 } //~ ERROR: /take only.*a later call/

#[formula]
fn reads_sums(i: usize, out: &mut [f32]) -> f32 { out[i] } //~ ERROR: /can only add.*a later call/

impl Ball {
    fn diameter(self) -> f32 { 2.0 * self.radius }
}

#[formula]
fn calls_a_plain_method(ball: Ball) -> f32 { ball.diameter() } //~ ERROR: /no method named.*FormulaAttribute/

#[formula]
fn searches(rows: &[u32]) -> bool {
    rows.binary_search(&3).is_ok() //~ ERROR: /cannot call this method.*`partition_point`/
}

#[derive(Clone, Copy)]
enum Unmarked { Off, On(f32) }

#[formula]
fn lacks_the_attribute(mode: Unmarked) -> f32 {
    match mode { Unmarked::Off => 0.0, Unmarked::On(level) => level } //~ ERROR: /the enum `Unmarked`: put `#\[formula\]` on it/
}

#[derive(Clone, Copy, Element)]
struct Named { id: u32, weight: f32 }

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool { self.id == other.id }
}

#[formula]
fn compares_by_hand(a: Named, b: Named) -> bool { a == b } //~ ERROR: /cannot compare.*by hand must be a method/

#[formula]
struct Sink<'a> { rows: &'a mut [f32] } //~ ERROR: pass the `&mut` as a parameter

#[formula]
fn may_fail(x: f32) -> Result<f32, u32> { Ok(x) } //~ ERROR: use an `Option`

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
impl From<f32> for Ball { //~ ERROR: /only operators.*derive `PartialEq` and `PartialOrd`/
    fn from(radius: f32) -> Self {
        Ball { radius }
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
