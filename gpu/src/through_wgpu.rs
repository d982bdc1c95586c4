//! The same calls through wgpu in both of its modes, beside CUDA on the same GPU.

use std::time::{Duration, Instant};

use alinea::batch::{Aos, Batch, Element, Numeric, Soa, Storage};
use alinea::device::{Device, DeviceBatch, Error, Groups, Subnormals};
use alinea::{DMat4, DVec3, Mat3, Mat4, Matrix, Quat, Vec3, Vec4, fuse};
use alinea_gravity::{gravity, gravity_tuned};
use anyhow::{Result, ensure};

use crate::report::{Page, Table};
use crate::settings::Settings;

const BODIES: usize = 1 << 17;
const MATRICES: usize = 1 << 20;
const KEYS: usize = 1 << 22;
const KEY_BITS: u32 = 21;
/// So few that a call's time is the host's.
const FEW: usize = 32;
/// How long a row of calls lasts, so that the wait at its end does not count.
const ROW: Duration = Duration::from_millis(60);

/// What one device makes of a job.
struct Measured {
    first_call: Duration,
    each_call: Duration,
    bytes: Vec<u8>,
}

type Job = fn(&Device, usize) -> Result<Measured, Error>;

/// Returns elements whose numbers are between 0 and 1.
fn random<E: Numeric, S: Storage>(device: &Device, len: usize) -> Result<DeviceBatch<E, S>, Error> {
    let mut rng = fastrand::Rng::with_seed(size_of::<E>() as u64);
    let number = |_| alinea::number::Number::from_f64(rng.f64());
    let numbers: Vec<E::Scalar> =
        (0..len * size_of::<E>() / size_of::<E::Scalar>()).map(number).collect();
    device.upload(&Batch::from_slice(bytemuck::cast_slice(&numbers)))
}

/// Times `call`, which writes `len` elements from inputs that it leaves alone.
fn measure<E: Element + bytemuck::Pod, S: Storage>(
    device: &Device,
    len: usize,
    mut call: impl FnMut(&mut DeviceBatch<E, S>) -> Result<(), Error>,
) -> Result<Measured, Error> {
    let mut out = device.zeros(len)?;
    let mut row = |calls: u32| {
        device.synchronize()?;
        let start = Instant::now();
        (0..calls).try_for_each(|_| call(&mut out))?;
        device.synchronize().map(|()| start.elapsed() / calls)
    };
    let (first_call, mut each_call) = (row(1)?, row(1)?);
    for _ in 0..4 {
        each_call = each_call.min(row(ROW.div_duration_f64(each_call).ceil() as u32)?);
    }
    Ok(Measured { first_call, each_call, bytes: bytemuck::cast_slice(&out.to_vec()?).into() })
}

fn step<S: Storage>(device: &Device, len: usize) -> Result<Measured, Error> {
    let (pos, vel, dt) = (random::<Vec3, S>(device, len)?, random::<Vec3, S>(device, len)?, 0.01);
    measure::<Vec3, S>(device, len, |out| fuse!(|mut out, pos, vel, dt| out = pos + vel * dt))
}

fn rotate<S: Storage>(device: &Device, len: usize) -> Result<Measured, Error> {
    let (q, v) = (random::<Quat, S>(device, len)?, random::<Vec3, S>(device, len)?);
    measure::<Vec3, S>(device, len, |out| fuse!(|mut out, q, v| out = q * v))
}

fn transform<S: Storage>(device: &Device, len: usize) -> Result<Measured, Error> {
    let (m, v) = (random::<Mat4, S>(device, len)?, random::<Vec4, S>(device, len)?);
    measure::<Vec4, S>(device, len, |out| fuse!(|mut out, m, v| out = m * v))
}

fn product<const N: usize, S: Storage>(device: &Device, len: usize) -> Result<Measured, Error> {
    let (a, b) = (
        random::<Matrix<f32, N, N>, S>(device, len)?,
        random::<Matrix<f32, N, N>, S>(device, len)?,
    );
    measure::<Matrix<f32, N, N>, S>(device, len, |out| fuse!(|mut out, a, b| out = a * b))
}

fn dot<S: Storage>(device: &Device, len: usize) -> Result<Measured, Error> {
    let (a, b) = (random::<DVec3, S>(device, len)?, random::<DVec3, S>(device, len)?);
    measure::<f64, S>(device, len, |out| fuse!(|mut out, a, b| out = a.dot(b)))
}

fn sum(device: &Device, len: usize) -> Result<Measured, Error> {
    let v = random::<Vec3, Soa>(device, len)?;
    measure::<Vec3, Soa>(
        device,
        1,
        |out| fuse!(|mut out, total = fuse!(later sum |v| v)?| out = total),
    )
}

fn pull<const IS_TUNED: bool>(device: &Device, _: usize) -> Result<Measured, Error> {
    let bodies = random::<Vec4, Aos>(device, BODIES)?;
    measure::<Vec3, Soa>(device, BODIES, |out| match IS_TUNED {
        true => {
            fuse!(|mut out, own = bodies, table bodies| out = gravity_tuned(own.truncate(), bodies))
        }
        false => fuse!(|mut out, own = bodies, table bodies| out = gravity(own.truncate(), bodies)),
    })
}

fn svd(device: &Device, _: usize) -> Result<Measured, Error> {
    let m = random::<Mat3, Soa>(device, MATRICES)?;
    let (mut left, mut right) = (m.try_clone()?, m.try_clone()?);
    measure::<Vec3, Soa>(device, MATRICES, |out| {
        fuse!(|mut left, mut out, mut right, m| (left, out, right) = m.svd())
    })
}

fn inverse(device: &Device, _: usize) -> Result<Measured, Error> {
    let m = random::<Mat4, Soa>(device, MATRICES)?;
    measure::<Mat4, Soa>(device, MATRICES, |out| fuse!(|mut out, m| out = m.inverse()))
}

fn wide_inverse(device: &Device, _: usize) -> Result<Measured, Error> {
    let m = random::<DMat4, Soa>(device, MATRICES)?;
    measure::<DMat4, Soa>(device, MATRICES, |out| fuse!(|mut out, m| out = m.inverse()))
}

fn sort(device: &Device, _: usize) -> Result<Measured, Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let keys = device.upload(&Vec::from_iter((0..KEYS).map(|_| rng.u32(..1 << KEY_BITS))))?;
    let mut groups = Groups::new(&keys, 1 << KEY_BITS)?;
    let measured = measure::<u32, Soa>(device, 0, |_| groups.rebuild(&keys, 1 << KEY_BITS))?;
    Ok(Measured { bytes: bytemuck::cast_slice(&groups.order().to_vec()?).into(), ..measured })
}

const JOBS: [(&str, Job); 19] = [
    ("particle step, `Soa`", step::<Soa>),
    ("particle step, `Aos`", step::<Aos>),
    ("quat * vec3, `Soa`", rotate::<Soa>),
    ("quat * vec3, `Aos`", rotate::<Aos>),
    ("mat4 * vec4, `Soa`", transform::<Soa>),
    ("mat4 * vec4, `Aos`", transform::<Aos>),
    ("mat3 * mat3, `Aos`", product::<3, Aos>),
    ("mat4 * mat4, `Soa`", product::<4, Soa>),
    ("mat4 * mat4, `Aos`", product::<4, Aos>),
    ("f64 dot 3, `Soa`", dot::<Soa>),
    ("f64 dot 3, `Aos`", dot::<Aos>),
    ("sum of vec3", sum),
    ("`gravity`, 2^17 bodies", pull::<false>),
    ("`gravity_tuned`", pull::<true>),
    ("`Mat3::svd`, 2^20", svd),
    ("`Mat4::inverse`, 2^20", inverse),
    ("`DMat4::inverse`, 2^20", wide_inverse),
    ("sort 2^22 keys by 21 bits", sort),
    ("particle step, 32 elements", |device, _| step::<Soa>(device, FEW)),
];

/// Times each job, and prints the table. Fails if wgpu's bits are not CUDA's.
pub fn run(cuda: &crate::device::Device, settings: &Settings) -> Result<Page> {
    let devices = [
        cuda.gpu.clone().into(),
        Device::wgpu(Subnormals::MayFlush)?,
        Device::wgpu(Subnormals::Keep)?,
    ];
    let mut table = Table::new([
        "work",
        "CUDA ms",
        "`MayFlush`",
        "`Keep`",
        "first call s: CUDA, `MayFlush`, `Keep`",
    ]);
    for (name, job) in JOBS {
        let [ours, flushed, kept] =
            devices.each_ref().map(|device| job(device, settings.elements as usize));
        let all @ [ours, flushed, kept] = &[ours?, flushed?, kept?];
        ensure!(kept.bytes == ours.bytes, "{name} has other bits through wgpu");
        let ratio =
            |own: &Measured| format!("{:.2}", own.each_call.div_duration_f64(ours.each_call));
        let first_calls = all.each_ref().map(|own| format!("{:.2}", own.first_call.as_secs_f64()));
        let ms = format!("{:.4}", ours.each_call.as_secs_f64() * 1e3);
        table.push([name.into(), ms, ratio(flushed), ratio(kept), first_calls.join(", ")]);
    }
    let text = format!(
        "{} wgpu's adapter is {}.\n\n{table}",
        cuda.describe(settings.elements)?,
        devices[1].name()?
    );
    println!("{text}");
    Ok(Page { file: "wgpu.md", parts: vec![("speed", text)], charts: vec![] })
}
