//! A body that treats all components alike runs on slices without regrouping them. No other may.

use alinea::batch::{Batch, Soa};
use alinea::{AlignedVec3, DVec3, Mat2, Quat, Vec2, Vec3, Vec4, Vector, fuse, vec3};
use fastrand::Rng;

use crate::{LENGTHS, assert_same, on_every_instruction_set, random_elements};

/// Runs a body on slices, and compares `$p` with what the same code gives in a plain loop.
macro_rules! agree {
    (|$p:ident: $P:ty, $v:ident: $V:ty $(, $single:ident)*| $body:expr) => {
        let mut random = Rng::with_seed(line!().into());
        on_every_instruction_set(|| {
            for len in LENGTHS {
                let mut $p: Vec<$P> = random_elements(&mut random, len);
                let $v: Vec<$V> = random_elements(&mut random, len);
                let plain = |(mut $p, $v): ($P, $V)| {
                    $body;
                    $p
                };
                let expected: Vec<$P> = $p.iter().copied().zip($v.iter().copied()).map(plain).collect();
                fuse!(|mut $p, $v $(, $single)*| $body).unwrap();
                assert_same(&$p, &expected);
            }
        });
    };
}

#[test]
fn arithmetic_on_whole_vectors_has_the_bits_of_the_loop() {
    let (dt, wide) = (0.3_f32, 0.3_f64);
    agree!(|p: Vec2, v: Vec2, dt| p += v * dt);
    agree!(|p: Vec3, v: Vec3, dt| p = -(p - v / dt) * 2.0);
    agree!(|p: DVec3, v: DVec3, wide| p *= wide - v);
    agree!(|p: Vector<f32, 7>, v: Vector<f32, 7>| p /= v);
    agree!(|p: Vec4, v: Vec4, dt| {
        let step = v.abs().sqrt().ln().exp().recip().mul_add(v, p).lerp(p, dt);
        p = step.sin().min(v.cos()).max(p.fract()).clamp(-v.abs(), v.abs()) + step.saturate();
        p += v.floor() * p.ceil() - v.round() * step.trunc() + p.signum();
    });
}

#[test]
fn whatever_tells_the_components_apart_keeps_them_sorted() {
    const UP: Vec3 = vec3(1.0, 2.0, 3.0);
    let (gravity, turn) = (UP, Quat::from_rotation_x(1.0));
    agree!(|p: Vec3, mass: f32| p *= mass);
    agree!(|p: Vec3, v: Vec3, gravity| p += v * gravity);
    agree!(|p: Vec3, v: Vec3| p += v * UP);
    agree!(|p: Vec3, v: Vec3, turn| p = turn * v - p);
    agree!(|p: Vec3, v: Vec3| p += v.cross(p));
    agree!(|p: Vec3, v: Vec3| p *= v.x);
    agree!(|p: Vec3, v: Vec3| p.y += v.y);
    agree!(|p: Quat, q: Quat| p *= q);
    agree!(|p: Vec2, m: Mat2| p = m * p);
    agree!(|p: AlignedVec3, v: AlignedVec3| p += v);
}

#[test]
fn a_slice_beside_columns_stays_sorted() {
    let v: Vec<Vec3> = random_elements(&mut Rng::with_seed(1), 50);
    on_every_instruction_set(|| {
        let mut p = Batch::<Vec3, Soa>::zeros(50);
        fuse!(|mut p, v| p = v * 1.0).unwrap();
        assert_same(&p.to_vec(), &v);
    });
}
