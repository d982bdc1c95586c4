//! Carries alinea's types, and a struct of them, to a GPU and back with the `cust` crate.
//!
//! The one argument is the PTX built from `../kernels`.

#[path = "../../kernels/src/body.rs"]
mod body;

use std::any::type_name;
use std::array::from_fn;

use alinea::*;
use anyhow::{Context, Result, ensure};
use body::RigidBody;
use cust::memory::DeviceCopy;
use cust::prelude::*;

const COUNT: usize = 100_000;

/// A struct marked through `cust`'s own derive. [`RigidBody`] uses that of `cust_core`.
#[derive(Clone, Copy, cust::DeviceCopy, PartialEq)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: AlignedVec3,
    joints: U16Vec4,
    skin: AlignedMat4,
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("name the PTX file built from gpu/kernels")?;
    let ptx = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let _context = cust::quick_init().context("no CUDA device could be opened")?;
    fastrand::seed(1);

    round_trip(|| Vec3::from_array(random()))?;
    round_trip(|| AlignedVec3::from_array(random()))?;
    round_trip(|| AlignedDVec4::from_array(from_fn(|_| fastrand::f64())))?;
    round_trip(|| AlignedI8Vec4::from_array(from_fn(|_| fastrand::i8(..))))?;
    round_trip(|| BVec3::from_array(from_fn(|_| fastrand::bool())))?;
    round_trip(|| Quat::from_array(random()))?;
    round_trip(|| AlignedMat3::from_columns(columns()))?;
    round_trip(|| Matrix::<f32, 9, 9>::from_columns(columns()))?;
    round_trip(|| Affine3::from_translation(random().into()))?;
    round_trip(|| AlignTo::<Mat4, 64>::new(Mat4::from_columns(columns())))?;
    round_trip(|| Vertex {
        position: random().into(),
        normal: random().into(),
        joints: from_fn(|_| fastrand::u16(..)).into(),
        skin: Matrix::from_columns(columns()),
    })?;
    round_trip(random_body)?;

    advance_on_both(&Module::from_ptx(ptx, &[])?)
}

/// Uploads values, copies them on the device, and downloads the copy.
fn round_trip<V: DeviceCopy + PartialEq>(make: impl FnMut() -> V) -> Result<()> {
    let values: Vec<V> = std::iter::repeat_with(make).take(COUNT).collect();
    let mut returned = vec![values[0]; COUNT];
    let mut copy = DeviceBuffer::from_slice(&returned)?;
    DeviceBuffer::from_slice(&values)?.copy_to(&mut copy)?;
    copy.copy_to(&mut returned)?;
    ensure!(returned == values, "{} came back changed", type_name::<V>());
    println!("there and back: {}", type_name::<V>());
    Ok(())
}

/// Runs [`RigidBody::advance`] in the Rust kernel and on the host, and compares.
fn advance_on_both(module: &Module) -> Result<()> {
    let mut bodies: Vec<RigidBody> = std::iter::repeat_with(random_body).take(COUNT).collect();
    let (world, dt) = (AlignedMat4::from_columns(columns()), 0.25_f32);

    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let on_device = DeviceBuffer::from_slice(&bodies)?;
    let blocks = COUNT.div_ceil(128) as u32;
    // SAFETY: these are the arguments of `advance`, and the buffer holds `COUNT` bodies.
    unsafe {
        launch!(module.advance<<<blocks, 128, 0, stream>>>(on_device.as_device_ptr(), COUNT, world, dt))
    }?;
    stream.synchronize()?;

    for (host, device) in bodies.iter_mut().zip(on_device.as_host_vec()?) {
        host.advance(world, dt);
        // `Debug` prints each float exactly and, unlike `==`, tells the two zeros apart.
        let (host, device) = (format!("{host:?}"), format!("{device:?}"));
        ensure!(host == device, "the host has {host}, but the device {device}");
    }
    println!("a Rust kernel advanced {COUNT} bodies, with the host's bits");
    Ok(())
}

fn random<const N: usize>() -> [f32; N] {
    from_fn(|_| 20.0 * fastrand::f32() - 10.0)
}

fn columns<const C: usize, const R: usize, L: Layout<f32, R>>() -> [Vector<f32, R, L>; C] {
    from_fn(|_| random().into())
}

fn random_body() -> RigidBody {
    RigidBody {
        color: from_fn(|_| fastrand::u8(..)).into(),
        position: random().into(),
        velocity: random().into(),
        rotation: Quaternion::from_array(random()).normalize(),
        spin: AlignTo::new(random().into()),
        axes: Mat3::IDENTITY,
        travelled: from_fn(|_| fastrand::f64()).into(),
    }
}
