//! Structs, methods, references, closures and generic code.

use alinea::camera::ClipSpace;
use alinea::{Element, EulerRot, Mat4, Quat, Real, Vec3, Vec4, Vector, formula, glm, vec3, vec4};

use crate::Input;

agree!(methods references closures library);

#[derive(Clone, Copy, Default, Element)]
struct Walker {
    position: Vec3,
    random: Random,
    steps: u8,
}

#[derive(Clone, Copy, Default, Element)]
struct Random(u32);

#[formula]
impl Random {
    const MULTIPLIER: u32 = 747_796_405;

    fn new(seed: u32) -> Self {
        Self(seed ^ Self::MULTIPLIER)
    }

    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(1);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }
}

#[formula]
impl Walker {
    fn length(&self) -> f32 {
        self.position.length() + self.steps as f32
    }

    fn step(&mut self, table: &[Vec4]) {
        if self.random.unit() < 0.3 {
            return;
        }
        self.position += table[(self.random.unit() * 20.0) as usize].truncate();
        self.steps = self.steps.saturating_add(1);
    }

    fn mirrored(mut self) -> Walker {
        self.position.x *= -1.0;
        Walker { steps: 0, ..self }
    }
}

#[formula]
fn methods(input: Input, table: &[Vec4]) -> Vec4 {
    let mut walker = Walker { random: Random::new(input.k), ..Default::default() };
    while walker.random.unit() < 0.8 {
        walker.step(table);
    }
    let Walker { position, random: Random(state), .. } = walker.mirrored();
    (position + state as f32).extend(walker.length())
}

#[formula]
fn order(a: &mut f32, b: &mut f32) {
    if *a > *b {
        std::mem::swap(a, b);
    }
}

#[formula]
fn nudge(v: &mut Vec4, by: &Vec4) {
    v.x += by.y;
    let (mut z, mut w) = (v.z, v.w);
    order(&mut z, &mut w);
    *v = vec4(v.x, v.y, z, w);
}

#[formula]
fn references(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut m = Mat4::IDENTITY;
    if k % 3 == 0 {
        nudge(&mut v, &Vec4::ONE);
        m.set_row(1, v);
    }
    let y = &mut v.y;
    if k > 30 {
        *y = y.exp();
    }
    m * v
}

#[formula]
fn closures(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let row = |i: u32| if i == 0 { Vec4::ONE } else { table[i as usize] };
    let mut out = v.map(|x| if x < 0.0 { -x } else { x * x });
    if k < 20 {
        out += row(k);
    }
    out + Vec4::from_array(std::array::from_fn(|i| v[3 - i] + i as f32))
}

#[inline(always)]
fn bent<T: Real>(v: Vector<T, 3>, by: T) -> Vector<T, 3> {
    v.cross(Vector::Y) * by
}

#[formula]
fn library(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let turn = Quat::from_euler(EulerRot::XYZ, v.x, 0.5, v.z);
    let lens = Mat4::perspective(1.0, 1.5 + v.w.abs(), 0.1, 10.0, ClipSpace::OPENGL);
    let p = turn * bent(v.truncate(), 2.0) + glm::reflect(vec3(v.x, 1.0, 0.0), Vec3::Y);
    lens * glm::mix(p, Vec3::ONE, 0.25).extend(f32::sin(v.y) + f32::max(v.x, 0.5))
}
