//! A name means what rustc resolves it to, however it is spelled.

use std::ops::Neg;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use alinea::batch::Aos;
use alinea::device::DeviceBatch;
use alinea::geometry::Aabb;
use alinea::{Element, Real, Vec3, Vec4, Vector, formula, fuse, vec4};

use support::devices::Outcome;

use crate::{Input, on_every_device};

agree!(own_names through_references aliases constants hygienic);

#[derive(Clone, Copy, Element)]
struct Sphere {
    total: u32,
}

#[formula]
impl Sphere {
    fn extend(&mut self, by: u32) {
        self.total += by;
    }

    fn clamp(&mut self, most: u32) {
        self.total = self.total.min(most);
    }

    fn exp(&mut self) -> u32 {
        self.clamp(self.total / 2 + 9);
        self.total *= 3;
        self.total
    }

    fn row(&self, table: &[Vec4], shift: u32) -> Vec4 {
        table[(self.total + shift) as usize % table.len()]
    }

    fn select(self) -> u32 {
        self.total + 1
    }
}

#[formula]
fn vec2(x: f32, y: f32) -> Vec4 {
    vec4(y, x, 0.0, 1.0)
}

#[formula]
fn min(a: u32, b: u32) -> u32 {
    a + b
}

/// The lowering's own traits take `&self`, and so would hide a method of the same name that takes `self`.
#[formula]
fn through_references(Input { v, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (vector, rotation) = (&v, &alinea::Quat::from_vec4(v));
    vec4(vector.length(), rotation.length(), table.iter().map(|row| row.length()).sum::<f32>(), 0.0)
}

#[formula]
fn own_names(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (mut sphere, mut last) = (Sphere { total: k }, 0);
    for i in 0..k % 5 {
        sphere.extend(min(i, 2));
        sphere.clamp(30);
        last = sphere.exp() + std::cmp::min(i, 2);
    }
    sphere.row(table, 2) + vec2(v.x, (last + sphere.select()) as f32)
}

#[test]
fn the_plain_form_keeps_what_a_method_with_a_floats_name_does() {
    let input = Input { v: Vec4::ZERO, k: 31, n: 0 };
    assert_eq!(own_names(input, &[Vec4::ZERO]).x, 72.0 + 73.0);
}

macro_rules! correlation {
    ($row:ident) => {
        #[formula]
        fn hygienic(Input { k, .. }: Input, table: &[Vec4]) -> Vec4 {
            let ($row, mut sum) = (k as usize % table.len(), Vec4::ZERO);
            for i in 0..table.len() {
                sum += table[i] * table[$row];
            }
            sum
        }
    };
}
correlation!(i);

type Float = f32;
type Point = Vec3;

#[formula]
fn aliases(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let p = Point::new(Float::tanh(v.x), <Float>::exp(v.y), Float::powi(v.z, 3));
    p.map(Float::cos).extend(Float::atan2(0.3, 0.7) + Real::sin(v.w))
}

#[derive(PartialEq)]
enum Quality {
    Draft,
    Final,
}

struct Settings {
    quality: Quality,
    gain: f32,
}

const SETTINGS: Settings = Settings { quality: Quality::Final, gain: 1.5 };
#[allow(non_upper_case_globals)]
const bias: f32 = 0.25;
const TAPS: [f32; 3] = [0.25, 0.5, 0.25];

#[formula]
#[allow(non_snake_case)]
fn constants(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let A = Aabb::new(Vec3::ZERO, Vec3::new(1.0, 2.0, 3.0).normalize());
    let scale =
        if SETTINGS.quality == Quality::Draft { 1.0 } else { SETTINGS.gain * 2.0_f32.sqrt() };
    let taps = TAPS.map(|tap| tap * v.x);
    let m = alinea::Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]);
    let size = const { size_of::<Vec4>() } + TAPS.len();
    (A.closest_point(v.truncate()) * scale + Vector::Y)
        .extend(bias.sin() + taps[1] + m.determinant() + size as f32)
}

static GAIN: AtomicU32 = AtomicU32::new(0);

#[inline(always)]
fn amplified<T: Real>(x: T) -> T {
    x * T::from_f64(GAIN.load(Ordering::Relaxed).into())
}

#[test]
fn generic_code_sees_the_present_value_of_a_static() {
    on_every_device(|device| {
        let mut x = device.upload(&[1.0_f32; 3])?;
        for gain in [2, 5, 2] {
            GAIN.store(gain, Ordering::Relaxed);
            fuse!(|mut x| x = amplified(x))?;
        }
        assert_eq!(x.to_vec()?, [20.0; 3]);
        Ok(())
    });
}

static IS_DOUBLED: AtomicBool = AtomicBool::new(false);

/// No number comes from the `static`: it only picks a branch.
fn doubled<T: Real>(x: T) -> T {
    if IS_DOUBLED.load(Ordering::Relaxed) { x + x } else { x }
}

trait Doubled: Real {
    fn doubled(self) -> Self {
        doubled(self)
    }
}

impl<T: Real> Doubled for T {}

struct Doubling<T>(T);

impl<T: Real> Neg for Doubling<T> {
    type Output = T;

    fn neg(self) -> T {
        doubled(self.0)
    }
}

struct DoublingField<T> {
    x: T,
}

impl<T: Real> Neg for DoublingField<T> {
    type Output = T;

    fn neg(self) -> T {
        doubled(self.x)
    }
}

#[test]
fn a_branch_on_a_static_is_taken_anew_at_each_call() {
    on_every_device(|device| {
        type Call = fn(&mut DeviceBatch<f32, Aos>) -> Outcome;
        let calls: [Call; 6] = [
            |x| fuse!(|mut x| x = doubled(x)),
            |x| fuse!(|mut x| x = x.doubled()),
            |x| fuse!(|mut x| x = (x + 0.0).doubled()),
            |x| fuse!(|mut x| x = [x].map(doubled)[0]),
            |x| fuse!(|mut x| x = -Doubling(x)),
            |x| fuse!(|mut x| x = -DoublingField { x }),
        ];
        for (number, call) in calls.iter().enumerate() {
            let mut x = device.upload(&[1.0_f32; 3])?;
            for is_doubled in [false, true, false, true] {
                IS_DOUBLED.store(is_doubled, Ordering::Relaxed);
                call(&mut x)?;
            }
            assert_eq!(x.to_vec()?, [4.0; 3], "call {number}");
        }
        Ok(())
    });
}
