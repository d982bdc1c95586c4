//! rkyv, zerocopy and arbitrary, each on a struct of a user's own.

use alinea::geometry::Obb;
use alinea::transform::{Pose3, Srt};
use alinea::{AlignTo, AlignedMat3, AlignedVec3, DVec2, Mat4, Quat, U8Vec4, Vec3, Vec4};
use arbitrary::{Arbitrary, Unstructured};
use rkyv::rancor::Error;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::counting;

#[test]
fn an_archive_is_used_where_it_lies() {
    #[derive(Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
    struct Level {
        spawn: Pose3,
        points: Vec<AlignedVec3>,
        camera: AlignTo<Mat4, 16>,
        origin: DVec2,
    }
    let level = Level {
        spawn: Pose3::new(Quat::from_rotation_x(0.5), Vec3::X),
        points: vec![AlignedVec3::Y, AlignedVec3::from_array(counting())],
        camera: AlignTo::new(Mat4::from_cols_array(&counting())),
        origin: DVec2::new(0.1, -1e300),
    };
    let bytes = rkyv::to_bytes::<Error>(&level).unwrap();
    let archived = rkyv::access::<ArchivedLevel, Error>(&bytes).unwrap();
    assert_eq!(archived.points[1].dot(AlignedVec3::ONE), 6.0);
    assert_eq!(archived.spawn * Vec3::X, Vec3::X * 2.0);
    assert_eq!(rkyv::deserialize::<Level, Error>(archived).unwrap(), level);
    assert!(rkyv::access::<ArchivedLevel, Error>(&bytes[..8]).is_err());
}

#[test]
fn zerocopy_sees_the_bytes_that_bytemuck_does() {
    #[derive(Debug, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
    #[repr(C)]
    struct Instance {
        normals: AlignedMat3,
        node: Srt,
        tint: U8Vec4,
        fade: f32,
    }
    let numbers: [f32; 24] = counting();
    let instance = Instance::read_from_bytes(numbers.as_bytes()).unwrap();
    assert_eq!(
        (instance.normals.y_axis.x, instance.node.rotation.x, instance.fade),
        (5.0, 16.0, 24.0)
    );
    assert_eq!(instance.as_bytes(), numbers.as_bytes());
    assert_eq!(instance.node.as_bytes(), bytemuck::bytes_of(&instance.node));
    assert_eq!(<[Vec4]>::ref_from_bytes(numbers.as_bytes()).unwrap()[5].w, 24.0);
    assert!(Obb::<f32>::read_from_bytes(numbers.as_bytes()).is_err());
}

#[test]
fn arbitrary_values_take_one_number_after_another() {
    let numbers: [f32; 15] = counting();
    let bytes = || Unstructured::new(numbers.as_bytes());
    let padded = AlignedVec3::arbitrary(&mut bytes()).unwrap();
    assert_eq!(bytemuck::cast::<_, [f32; 4]>(padded), [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(Obb::<f32>::arbitrary(&mut bytes()).unwrap(), bytemuck::cast(numbers));
    assert_eq!(
        (Obb::<f32>::size_hint(0), AlignedMat3::size_hint(0)),
        ((60, Some(60)), (36, Some(36)))
    );
}
