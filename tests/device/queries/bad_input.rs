//! What a tree refuses, and what it holds afterwards.

use alinea::batch::{Batch, Error};
use alinea::device::{self, Device};
use alinea::geometry::Aabb;
use alinea::spatial::{Bvh, DeviceMesh, Mesh, PointTree};
use alinea::{AlignedVec3, UVec3, Vec2, Vec3, fuse, uvec3};
use support::devices::on_every_device;

const VERTICES: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
const CORNERS: [UVec3; 2] = [uvec3(0, 1, 2), uvec3(0, 2, 3)];

fn refusal<T: std::fmt::Debug>(result: Result<T, device::Error>) -> Error {
    match result {
        Err(device::Error::Batch(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn distance(mesh: &DeviceMesh, device: &Device) -> Result<f32, device::Error> {
    fuse!(sum |p = device.upload(&[Vec3::splat(3.0)])?, table mesh| mesh.closest(p, 9.0).map_or(0.0, |found| found.distance))
}

#[test]
fn errors_name_the_first_bad_element() {
    on_every_device(|device| {
        let (vertices, corners) = (device.upload(&VERTICES)?, device.upload(&CORNERS)?);
        let endless =
            device.upload(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::Z, Vec3::INFINITY, Vec3::NAN])?;
        let beyond = device.upload(&[uvec3(0, 1, 2), uvec3(1, 9, 4), uvec3(7, 0, 0)])?;
        assert_eq!(refusal(Mesh::new(&endless, &corners)), Error::VertexNotFinite { index: 4 });
        assert_eq!(refusal(Mesh::new(&endless, &beyond)), Error::VertexNotFinite { index: 4 });
        assert_eq!(
            refusal(Mesh::new(&endless, corners.slice(..0)?)),
            Error::VertexNotFinite { index: 4 }
        );
        let error = refusal(Mesh::new(&vertices, &beyond));
        assert_eq!(error.to_string(), "triangle 1 has the vertex 9, but there are only 4 vertices");
        let error = refusal(Mesh::new(vertices.slice(..0)?, &corners));
        assert_eq!(error, Error::NoSuchVertex { triangle: 0, index: 0, len: 0 });
        assert_eq!(refusal(PointTree::new(&endless)), Error::NotFinite { index: 4 });
        let boxes = device.upload(&[Aabb::EMPTY, Aabb::new(Vec2::ZERO, Vec2::NAN)])?;
        assert_eq!(refusal(Bvh::new(&boxes)), Error::BoxWithNan { index: 1 });
        let error = refusal(Mesh::new(&vertices, &corners)?.refit(&endless));
        assert_eq!(error.to_string(), "`vertices` has 6 elements, but `the mesh` has 4");
        Ok(())
    });
}

#[test]
fn a_refused_change_keeps_the_mesh_or_spoils_it_until_the_next() {
    on_every_device(|device| {
        let (vertices, corners) = (device.upload(&VERTICES)?, device.upload(&CORNERS)?);
        let mut mesh = Mesh::new(&vertices, &corners)?;
        let before = distance(&mesh, device)?;
        let assert_refused =
            |mesh: &DeviceMesh, change: Result<(), device::Error>, error: Error| {
                if device.is_cpu() {
                    assert_eq!((refusal(change), distance(mesh, device).unwrap()), (error, before));
                } else {
                    assert_eq!(refusal(change.and_then(|()| distance(mesh, device))), error);
                }
            };
        let change = mesh.refit(device.upload(&[Vec3::ONE, Vec3::NAN, Vec3::Y, Vec3::Z])?);
        assert_refused(&mesh, change, Error::VertexNotFinite { index: 1 });
        mesh.refit(&vertices)?;
        assert_eq!(distance(&mesh, device)?, before);

        let change = mesh.rebuild(device.upload(&[Vec3::ONE; 2])?, &corners);
        assert_refused(&mesh, change, Error::NoSuchVertex { triangle: 0, index: 2, len: 2 });
        if !device.is_cpu() {
            mesh.rebuild(&vertices, &corners)?;
        }
        mesh.refit(&vertices)?;
        assert_eq!((distance(&mesh, device)?, mesh.len()), (before, 2));
        Ok(())
    });
}

#[test]
fn vertices_may_have_any_layout_and_storage() {
    let aligned: Batch<AlignedVec3> = VERTICES.iter().map(|p| p.to_layout()).collect();
    let mesh = Mesh::new(&aligned, Batch::<UVec3>::from(CORNERS.to_vec())).unwrap();
    assert_eq!(mesh.closest(AlignedVec3::Z * 2.0, 9.0).unwrap().point, Vec3::Z);
}

#[cfg(feature = "cuda")]
#[test]
fn the_parts_of_a_mesh_must_be_on_one_device() -> Result<(), device::Error> {
    let (gpu, cpu) = (Device::simulated(), Device::cpu());
    let mixed = Mesh::new(gpu.upload(&VERTICES)?, cpu.upload(&CORNERS)?);
    assert!(matches!(mixed, Err(device::Error::TwoDevices)));
    let mut mesh = Mesh::new(cpu.upload(&VERTICES)?, cpu.upload(&CORNERS)?)?;
    assert!(matches!(mesh.refit(gpu.upload(&VERTICES)?), Err(device::Error::TwoDevices)));
    Ok(())
}
