//! The jobs in glam, nalgebra and ultraviolet.
//!
//! Each gets its data in its own types, converted beforehand, and its fastest form: the peers'
//! `normalize` and `inverse` here have no guard. Names with ` x` are ultraviolet's wide types.

use nalgebra as na;
use ultraviolet as uv;

use crate::data::{self, DT, Entry, JOINTS, Work};

/// A peer's vector or matrix, which holds `LANES` elements.
trait Peer: Copy + 'static {
    const LANES: usize = 1;

    /// `component(c)` lists component `c` of each lane.
    fn load<'a>(component: impl Fn(usize) -> &'a [f32]) -> Self;
    fn first_lane(self) -> Vec<f32>;
}

macro_rules! scalar_peers {
    ($($Type:ty, $count:literal, |$array:ident| $load:expr, |$value:ident| $store:expr;)+) => {$(
        impl Peer for $Type {
            fn load<'a>(component: impl Fn(usize) -> &'a [f32]) -> Self {
                let $array: [f32; $count] = std::array::from_fn(|c| component(c)[0]);
                $load
            }

            fn first_lane(self) -> Vec<f32> {
                let $value = self;
                $store.to_vec()
            }
        }
    )+};
}
scalar_peers! {
    glam::Vec3, 3, |a| a.into(), |v| v.to_array();
    glam::Vec3A, 3, |a| a.into(), |v| v.to_array();
    glam::Mat4, 16, |a| glam::Mat4::from_cols_array(&a), |m| m.to_cols_array();
    na::Vector3<f32>, 3, |a| a.into(), |v| v.as_slice();
    na::Matrix4<f32>, 16, |a| na::Matrix4::from_column_slice(&a), |m| m.as_slice();
    uv::Vec3, 3, |a| a.into(), |v| v.as_slice();
    uv::Mat4, 16, |a| a.into(), |m| m.as_slice();
}

macro_rules! wide_peers {
    ($($Type:ty, $count:literal, $lanes:literal of $Wide:ty;)+) => {$(
        impl Peer for $Type {
            const LANES: usize = $lanes;

            fn load<'a>(component: impl Fn(usize) -> &'a [f32]) -> Self {
                let lanes = |c| <$Wide>::from(<[f32; $lanes]>::try_from(component(c)).unwrap());
                std::array::from_fn::<_, $count, _>(lanes).into()
            }

            fn first_lane(self) -> Vec<f32> {
                self.as_slice().iter().map(|lanes| lanes.to_array()[0]).collect()
            }
        }
    )+};
}
wide_peers! {
    uv::Vec3x4, 3, 4 of uv::f32x4;
    uv::Vec3x8, 3, 8 of uv::f32x8;
    uv::Mat4x4, 16, 4 of uv::f32x4;
    uv::Mat4x8, 16, 8 of uv::f32x8;
}

fn convert<P: Peer, E: bytemuck::Pod>(elements: &[E]) -> Vec<P> {
    let count = size_of::<E>() / size_of::<f32>();
    let load = |group: &[E]| {
        let floats: &[f32] = bytemuck::cast_slice(group);
        let columns: Vec<Vec<f32>> =
            (0..count).map(|c| floats[c..].iter().step_by(count).copied().collect()).collect();
        P::load(|c| &columns[c])
    };
    elements.chunks_exact(P::LANES).map(load).collect()
}

/// Returns `element` in every lane.
fn splat<P: Peer, E: bytemuck::Pod>(element: E) -> P {
    convert(&vec![element; P::LANES])[0]
}

/// Slices as arguments tell the compiler that they do not overlap, so it can vectorize the loop.
#[inline(never)]
fn for_each<A, B, U: Copy>(out: &mut [A], input: &[B], uniform: U, step: &impl Fn(&mut A, &B, U)) {
    out.iter_mut().zip(input).for_each(|(out, input)| step(out, input, uniform));
}

fn update<P: Peer, B: 'static, U: Copy + 'static>(
    name: &'static str,
    state: (Vec<P>, Vec<B>, U),
    step: impl Fn(&mut P, &B, U) + 'static,
) -> Entry {
    let run = move |(out, input, uniform): &mut (Vec<P>, Vec<B>, U)| {
        for_each(out, input, *uniform, &step)
    };
    Entry::new(name, state, run, |state| state.0[0].first_lane())
}

fn map<P: Peer, U: Copy + 'static>(
    name: &'static str,
    input: &[impl bytemuck::Pod],
    uniform: U,
    function: impl Fn(U, P) -> P + 'static,
) -> Entry {
    update(name, (convert(input), convert(input), uniform), move |out, &p, u| *out = function(u, p))
}

pub fn entries(work: Work, len: usize) -> Vec<Entry> {
    let (points, m, q) = (&data::points(len), data::transforms(1)[0], data::rotation().to_array());
    let (glam_m, na_m): (glam::Mat4, na::Matrix4<f32>) = (splat(m), splat(m));
    let (m4, m8): (uv::Mat4x4, uv::Mat4x8) = (splat(m), splat(m));
    match work {
        // The `transform_point` of nalgebra's matrix and of ultraviolet would divide by w.
        Work::TransformPoint => vec![
            map("glam", points, glam::Affine3::from_mat4(glam_m), |m, p| m.transform_point3(p)),
            map("glam aligned", points, glam_m, |m, p| m.transform_point3a(p)),
            map(
                "nalgebra",
                points,
                na::Affine3::from_matrix_unchecked(na_m),
                |m, p: na::Vector3<f32>| (m * na::Point3::from(p)).coords,
            ),
            map("ultraviolet x4", points, m4, |m, p: uv::Vec3x4| {
                (m * p.into_homogeneous_point()).xyz()
            }),
            map("ultraviolet x8", points, m8, |m, p: uv::Vec3x8| {
                (m * p.into_homogeneous_point()).xyz()
            }),
        ],
        Work::Normalize | Work::NormalizeFast => vec![
            map("glam", points, (), |(), p: glam::Vec3| p.normalize()),
            map("glam aligned", points, (), |(), p: glam::Vec3A| p.normalize()),
            map("nalgebra", points, (), |(), p: na::Vector3<f32>| p.normalize()),
            map("ultraviolet x4", points, (), |(), p: uv::Vec3x4| p.normalized()),
            map("ultraviolet x8", points, (), |(), p: uv::Vec3x8| p.normalized()),
        ],
        Work::Rotate => vec![
            map("glam", points, glam::Quat::from_array(q), |q, p: glam::Vec3| q * p),
            map("glam aligned", points, glam::Quat::from_array(q), |q, p: glam::Vec3A| q * p),
            map(
                "nalgebra",
                points,
                na::UnitQuaternion::new_unchecked(q.into()),
                |q, p: na::Vector3<f32>| q * p,
            ),
            map(
                "ultraviolet x4",
                points,
                uv::Rotor3x4::from_quaternion_array(q.map(Into::into)),
                |q, p: uv::Vec3x4| q * p,
            ),
            map(
                "ultraviolet x8",
                points,
                uv::Rotor3x8::from_quaternion_array(q.map(Into::into)),
                |q, p: uv::Vec3x8| q * p,
            ),
        ],
        Work::Mat3TimesVec3 => vec![
            map("glam", points, glam::Mat3::from_mat4(glam_m), |m, p: glam::Vec3| m * p),
            map("glam aligned", points, glam::Mat3A::from_mat4(glam_m), |m, p: glam::Vec3A| m * p),
            map(
                "nalgebra",
                points,
                na_m.fixed_view::<3, 3>(0, 0).into_owned(),
                |m, p: na::Vector3<f32>| m * p,
            ),
            map("ultraviolet x4", points, m4.truncate(), |m, p: uv::Vec3x4| m * p),
            map("ultraviolet x8", points, m8.truncate(), |m, p: uv::Vec3x8| m * p),
        ],
        Work::Inverse | Work::InverseFast => {
            let matrices = &data::transforms(len);
            vec![
                map("glam", matrices, (), |(), m: glam::Mat4| m.inverse()),
                map("nalgebra", matrices, (), |(), m: na::Matrix4<f32>| {
                    m.try_inverse().unwrap_or(m)
                }),
                map("ultraviolet x4", matrices, (), |(), m: uv::Mat4x4| m.inversed()),
                map("ultraviolet x8", matrices, (), |(), m: uv::Mat4x8| m.inversed()),
            ]
        }
        Work::ParticleStep => vec![
            particle_step::<glam::Vec3, f32>("glam", len),
            particle_step::<glam::Vec3A, f32>("glam aligned", len),
            particle_step::<na::Vector3<f32>, f32>("nalgebra", len),
            flat_particle_step(len),
            particle_step::<uv::Vec3x4, uv::f32x4>("ultraviolet x4", len),
            particle_step::<uv::Vec3x8, uv::f32x8>("ultraviolet x8", len),
        ],
        Work::Skinning => skinnings(len, JOINTS),
    }
}

/// ultraviolet's wide types have no gather.
pub fn skinnings(len: usize, count: usize) -> Vec<Entry> {
    vec![
        skinning("glam", len, count, |m: glam::Mat4, p| m.transform_point3(p)),
        skinning("glam aligned", len, count, |m: glam::Mat4, p| m.transform_point3a(p)),
        skinning("nalgebra", len, count, |m: na::Matrix4<f32>, p: na::Vector3<f32>| {
            (m * p.push(1.0)).xyz()
        }),
        skinning("ultraviolet", len, count, |m: uv::Mat4, p: uv::Vec3| {
            (m * p.into_homogeneous_point()).xyz()
        }),
    ]
}

fn particle_step<P, S>(name: &'static str, len: usize) -> Entry
where
    P: Peer + std::ops::AddAssign + std::ops::Mul<S, Output = P>,
    S: Copy + From<f32> + 'static,
{
    let state =
        (convert::<P, _>(&data::points(len)), convert::<P, _>(&data::velocities(len)), S::from(DT));
    update(name, state, |p, &v, dt| *p += v * dt)
}

/// All components alike, as one plain array of numbers.
fn flat_particle_step(len: usize) -> Entry {
    let [p, v]: [Vec<f32>; 2] =
        [data::points(len), data::velocities(len)].map(|all| bytemuck::pod_collect_to_vec(&all));
    let step = |(p, v, dt): &mut (Vec<f32>, Vec<f32>, f32)| {
        let dt = *dt;
        p.iter_mut().zip(v).for_each(|(p, v)| *p += *v * dt);
    };
    Entry::new("flat `f32`", (p, v, DT), step, |state| state.0[..3].to_vec())
}

fn skinning<M, P: Peer>(
    name: &'static str,
    len: usize,
    count: usize,
    transform: impl Fn(M, P) -> P + 'static,
) -> Entry
where
    M: Peer + std::ops::Add<Output = M> + std::ops::Mul<f32, Output = M>,
{
    let points: Vec<P> = convert(&data::points(len));
    let influences = data::joints(len, count).into_iter().zip(data::weights(len));
    let vertices =
        points.iter().zip(influences).map(|(&p, (j, w))| (p, j.to_array(), w.to_array())).collect();
    let poses: &[M] = convert(&data::transforms(count)).leak();
    update(name, (points, vertices, poses), move |out, &(p, joints, weights), poses| {
        let part = |k: usize| poses[usize::from(joints[k])] * weights[k];
        *out = transform(part(0) + part(1) + part(2) + part(3), p);
    })
}
