//! The jobs through `fuse!`.

use alinea::batch::{Batch, Blocked, Soa};
use alinea::*;

use crate::data::{self, DT, Entry, JOINTS, Work};

/// Makes an entry for each layout. The `stored` operands change layout, and the first is the result.
macro_rules! in_each_layout {
    ($stored:tt $single:tt $call:expr) => {
        vec![
            in_each_layout!("Soa", |v: Vec<_>| Batch::<_, Soa>::from_slice(&v), $stored $single $call),
            in_each_layout!("Blocked", |v: Vec<_>| Batch::<_, Blocked>::from_slice(&v), $stored $single $call),
            in_each_layout!("slice", |v: Vec<_>| v, $stored $single $call),
        ]
    };
    ($name:literal, $store:expr, [$($stored:ident = $elements:expr),+] [$($single:ident = $value:expr),*] $call:expr) => {
        Entry::new(
            $name,
            ($(($store)($elements),)+ $($value,)*),
            |($($stored,)+ $($single,)*)| $call.unwrap(),
            |state| bytemuck::pod_collect_to_vec(&[state.0.iter().next().unwrap().to_owned()]),
        )
    };
}

pub fn entries(work: Work, len: usize) -> Vec<Entry> {
    let (zeros, points) = (|| vec![Vec3::ZERO; len], || data::points(len));
    let (no_matrices, matrices) = (|| vec![Mat4::ZERO; len], || data::transforms(len));
    let m = data::transforms(1)[0];
    match work {
        Work::TransformPoint => in_each_layout!(
            [out = zeros(), p = points()] [m = m] fuse!(|mut out, m, p| out = m.transform_point3(p))
        ),
        Work::Normalize => in_each_layout!(
            [out = zeros(), p = points()] [] fuse!(|mut out, p| out = p.normalize())
        ),
        Work::NormalizeFast => in_each_layout!(
            [out = zeros(), p = points()] [] fuse!(|mut out, p| out = p.normalize_fast())
        ),
        Work::Rotate => in_each_layout!(
            [out = zeros(), p = points()] [q = data::rotation()] fuse!(|mut out, q, p| out = q * p)
        ),
        Work::Mat3TimesVec3 => in_each_layout!(
            [out = zeros(), p = points()] [m = Mat3::from_mat4(m)] fuse!(|mut out, m, p| out = m * p)
        ),
        Work::Inverse => in_each_layout!(
            [out = no_matrices(), m = matrices()] [] fuse!(|mut out, m| out = m.inverse())
        ),
        Work::InverseFast => in_each_layout!(
            [out = no_matrices(), m = matrices()] [] fuse!(|mut out, m| out = m.inverse_fast())
        ),
        Work::ParticleStep => in_each_layout!(
            [p = points(), v = data::velocities(len)] [dt = DT] fuse!(|mut p, v, dt| p += v * dt)
        ),
        Work::Skinning => skinning(len, JOINTS),
    }
}

pub fn skinning(len: usize, count: usize) -> Vec<Entry> {
    in_each_layout!(
        [out = vec![Vec3::ZERO; len], p = data::points(len), joints = data::joints(len, count), weights = data::weights(len)]
        [poses = data::transforms(count).into_iter().map(Affine3::from_mat4).collect::<Vec<_>>()]
        fuse!(|mut out, p, joints, weights, table poses| {
            out = poses.weighted_sum(joints, weights).transform_point3(p);
        })
    )
}
