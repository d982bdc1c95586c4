//! Generic formulas, and operators that are formulas.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, Neg, Sub};

use alinea::number::{Float, Int};
use alinea::{Element, Vec3, Vec4, Vector, formula, vec4};

use crate::Input;

#[formula]
fn horner<const N: usize>(terms: [f32; N], x: f32) -> f32 {
    terms.iter().rev().fold(0.0, |sum, term| sum * x + term)
}

#[formula]
fn powers<const N: usize>(x: f32) -> [f32; N] {
    let mut all = [1.0; N];
    for i in 1..N {
        all[i] = all[i - 1] * x;
    }
    all
}

#[formula]
fn constants_are_inferred_or_named(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let five: [f32; 5] = powers(v.y);
    vec4(horner([0.5, 2.0, -1.0], v.x), horner(five, v.z), powers::<7>(v.w)[k as usize % 7], 0.0)
}

#[formula]
fn dead_zone<T: Float>(x: T, width: T) -> T {
    if x.abs() < width { T::ZERO } else { x - width.copysign(x) }
}

#[formula]
fn towards<T, const N: usize>(from: Vector<T, N>, to: Vector<T, N>) -> Option<Vector<T, N>>
where
    T: Float,
{
    let apart: T = dead_zone(from.distance(to), T::from_f64(1.5));
    (apart > T::ZERO).then(|| (to - from) * apart.sin())
}

#[formula]
fn divisor<I: Int>(mut a: I, mut b: I) -> I {
    while b != I::ZERO {
        (a, b) = (b, a % b);
    }
    a
}

#[formula]
fn numbers_are_inferred(Input { v, k, n }: Input, rows: &[Vec4]) -> Vec4 {
    let wide = dead_zone(f64::from(v.x), 0.25) as f32 + dead_zone(v.y, 0.5);
    let step = towards(v, rows[k as usize % 23]).unwrap_or(Vec4::ONE);
    step + vec4(wide, divisor(k, 12) as f32, divisor(n as i64, 360) as f32, 0.0)
}

#[formula]
fn bisect(mut low: f32, mut high: f32, is_below: impl Fn(f32) -> bool) -> f32 {
    while high - low > 0.01 {
        let middle = 0.5 * (low + high);
        if is_below(middle) { low = middle } else { high = middle }
    }
    low
}

#[formula]
fn visit_odd<F>(end: u32, mut visit: F)
where
    F: FnMut(u32),
{
    for i in 0..end {
        if i % 2 == 1 {
            visit(i);
        }
    }
}

#[formula]
fn visit_twice(end: u32, visit: &mut impl FnMut(u32)) {
    visit_odd(end, &mut *visit);
    if end > 20 {
        visit(0);
    }
}

#[formula]
fn is_small(x: f32) -> bool {
    x * x < 0.5
}

/// The closures index and count, so they must get the mask of each call.
#[formula]
fn closures_keep_to_the_mask(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let mut total = vec4(
        bisect(0.0, v.x.abs() + 2.0, |x| x * x < v.y.abs()),
        bisect(0.0, v.z.abs(), is_small),
        0.0,
        0.0,
    );
    if k < 23 {
        visit_twice(k, &mut |i| total += rows[i as usize]);
    }
    let mut calls = 0.0;
    visit_odd(k, |_| calls += 1.0);
    total + calls
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Element)]
struct State {
    x: Vec3,
    v: Vec3,
}

#[formula]
impl Add for State {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self { x: self.x + other.x, v: self.v + other.v }
    }
}

#[formula]
impl Sub<&State> for &State {
    type Output = Vec3;

    fn sub(self, other: &State) -> Vec3 {
        self.x - other.x
    }
}

#[formula]
impl Mul<f32> for State {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self { x: self.x * by, v: self.v * by.sin() }
    }
}

#[formula]
impl Mul<State> for f32 {
    type Output = State;

    fn mul(self, state: State) -> State {
        state * self
    }
}

#[formula]
impl Neg for State {
    type Output = Self;

    fn neg(self) -> Self {
        -1.0 * self
    }
}

#[formula]
impl AddAssign<Vec3> for State {
    fn add_assign(&mut self, kick: Vec3) {
        if kick.x > 0.0 {
            self.v += kick;
        }
    }
}

#[formula]
impl State {
    fn advanced(self, dt: f32, rate: impl Fn(Self) -> Self) -> Self {
        self + rate(self + rate(self) * (0.5 * dt)) * dt
    }
}

#[formula]
fn operators_of_a_struct(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let start = State { x: v.truncate(), v: rows[k as usize % 23].truncate() };
    let mut moved = start.advanced(v.w, |s| State { x: s.v, v: -s.x });
    for row in &rows[..k as usize % 4] {
        moved += row.truncate();
    }
    let other = if k > 20 { State::default() } else { -(moved + start) };
    (&moved - &other)
        .extend((moved == start) as u8 as f32 + (other != State::default()) as u8 as f32 * 2.0)
}

/// A number of sixteenths.
#[derive(Clone, Copy, Element)]
struct Fixed(i32);

#[formula]
impl Div for Fixed {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self(self.0 * 16 / other.0)
    }
}

#[formula]
impl DivAssign<i32> for Fixed {
    fn div_assign(&mut self, by: i32) {
        self.0 /= by;
    }
}

#[formula]
fn a_guarded_operator_never_fails(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut by = Fixed(k as i32 % 3);
    if k % 5 != 0 {
        by /= k as i32 % 5 - 5 * (k as i32 % 2);
    }
    Vec4::splat(if by.0 == 0 { -1.0 } else { (Fixed(n >> 8) / by).0 as f32 })
}

#[derive(Clone, Copy, Element)]
struct Dual<T> {
    value: T,
    slope: T,
}

#[formula]
impl<T: Float> Mul for Dual<T> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            slope: self.slope * other.value + self.value * other.slope,
        }
    }
}

#[formula]
impl<T: Float> Dual<T> {
    fn variable(value: T) -> Self {
        Self { value, slope: T::ONE }
    }

    fn power<const N: u32>(self) -> Self {
        (1..N).fold(self, |product, _| product * self)
    }
}

#[formula]
fn a_generic_struct(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (cube, square) =
        (Dual::<f32>::variable(v.x).power::<3>(), Dual::<f64>::variable(v.y as f64).power::<2>());
    vec4(cube.value, cube.slope, square.value as f32, square.slope as f32)
}

#[formula]
fn euler<const N: usize>(y: [f32; N], rate: &impl Fn(&[f32; N]) -> [f32; N]) -> [f32; N] {
    let slope = rate(&y);
    std::array::from_fn(|i| y[i] + 0.25 * slope[i])
}

#[formula]
fn at_both_ends(f: &impl Fn(f32) -> f32, x: f32) -> f32 {
    f(x) + f(-x)
}

#[formula]
fn ramp(x: f32) -> f32 {
    if x > 0.0 { x } else { 0.5 }
}

#[formula]
fn closures_take_and_are_references(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let [x, y] = euler([v.x, v.y], &|y: &[f32; 2]| [y[1], -v.z * y[0]]);
    vec4(x, y, at_both_ends(&ramp, v.w), 0.0)
}

agree!(
    closures_take_and_are_references
    constants_are_inferred_or_named numbers_are_inferred closures_keep_to_the_mask operators_of_a_struct
    a_guarded_operator_never_fails a_generic_struct
);
