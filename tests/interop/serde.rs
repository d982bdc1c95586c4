//! serde. The literals here are stored data: a release that fails them breaks users' files.

use core::fmt::Debug;

use alinea::*;
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use crate::counting;

fn binary(value: &impl Serialize) -> Vec<u8> {
    postcard::to_slice(value, &mut [0; 4096]).unwrap().to_vec()
}

#[track_caller]
fn assert_form<V: Serialize + DeserializeOwned + PartialEq + Debug>(value: V, json: &str) {
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<V>(json).unwrap(), value);
    assert_eq!(postcard::from_bytes::<V>(&binary(&value)).unwrap(), value);
}

fn refusal<V: DeserializeOwned + Debug>(json: &str) -> String {
    serde_json::from_str::<V>(json).unwrap_err().to_string()
}

#[test]
fn every_layout_has_one_form() {
    let three = "[1.0,2.0,3.0]";
    assert_form(vec3(1.0, 2.0, 3.0), three);
    assert_form(aligned_vec3(1.0, 2.0, 3.0), three);
    assert_form(AlignTo::<DVec3, 64>::new(dvec3(1.0, 2.0, 3.0)), three);
    assert_form(aligned_bvec2(true, false), "[true,false]");
    assert_form(Vector::<i16, 6>::from_array(counting()), "[1,2,3,4,5,6]");
    assert_form(aligned_quat(1.0, 2.0, 3.0, 4.0), "[1.0,2.0,3.0,4.0]");

    let columns = "[1.0,2.0,3.0,4.0,5.0,6.0]";
    assert_form(Mat2x3::from_cols(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)), columns);
    assert_form(AlignedMat2x3::from_cols_array(&counting()), columns);
    let matrix = mat2(vec2(1.0, 2.0), vec2(3.0, 4.0));
    assert_form(Affine2 { matrix, translation: vec2(5.0, 6.0) }, columns);
}

#[test]
fn binary_forms_have_no_length_and_no_padding() {
    assert_eq!(binary(&aligned_u8vec3(7, 8, 9)), [7, 8, 9]);
    assert_eq!(binary(&aligned_vec3(1.0, -2.0, 0.0)), [0, 0, 128, 63, 0, 0, 0, 192, 0, 0, 0, 0]);
}

#[test]
fn glams_output_is_read_and_written() {
    macro_rules! assert_same {
        ($($Theirs:ident $Ours:ident $from:ident($($borrow:tt)?);)+) => {$(
            let theirs = ::glam::$Theirs::$from($($borrow)? counting());
            let ours = $Ours::$from($($borrow)? counting());
            assert_form(ours, &serde_json::to_string(&theirs).unwrap());
            assert_eq!(binary(&ours), binary(&theirs));
        )+};
    }
    assert_same! {
        Vec2 Vec2 from_array();
        Vec3A AlignedVec3 from_array();
        I64Vec4 I64Vec4 from_array();
        DQuat DQuat from_array();
        Mat2 Mat2 from_cols_array(&);
        Mat3A Mat3 from_cols_array(&);
        DMat4 AlignedDMat4 from_cols_array(&);
        Affine2 Affine2 from_cols_array(&);
        Affine3A AlignedAffine3 from_cols_array(&);
    }
}

#[test]
fn wrong_lengths_are_named() {
    let expected = "expected a sequence of 3 f32";
    assert!(refusal::<Vec3>("[1,2]").starts_with(&format!("invalid length 2, {expected}")));
    assert!(
        refusal::<AlignedVec3>("[1,2,3,0]").starts_with(&format!("invalid length 4, {expected}"))
    );
    assert!(refusal::<Vec3>(r#"{"x":1}"#).starts_with(&format!("invalid type: map, {expected}")));
    assert!(
        refusal::<Affine2>("[1,2,3,4]").starts_with("invalid length 4, expected a sequence of 6")
    );
    assert!(postcard::from_bytes::<Vec3>(&[0; 11]).is_err());
}

#[test]
fn shapes_are_their_scalars_in_the_order_of_their_fields() {
    use alinea::geometry::*;
    let (a, b) = (vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0));
    let (four, six) = ("[1.0,2.0,3.0,4.0]", "[1.0,2.0,3.0,4.0,5.0,6.0]");
    let plane = Plane { normal: a, offset: 4.0 };
    assert_form(plane, four);
    assert_form(Sphere { center: a, radius: 4.0 }, four);
    assert_form(Aabb { min: a, max: b }, six);
    assert_form(Ray { origin: a, direction: b }, six);
    assert_form(Segment { start: a, end: b }, six);
    assert_form(Triangle { a, b, c: Vec3::ZERO }, "[1.0,2.0,3.0,4.0,5.0,6.0,0.0,0.0,0.0]");
    assert_form(Frustum { planes: [plane; 6] }, &format!("[{}]", ["1.0,2.0,3.0,4.0"; 6].join(",")));

    let eight = "[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0]";
    let controls = [vec2(1.0, 2.0), vec2(3.0, 4.0), vec2(5.0, 6.0), vec2(7.0, 8.0)];
    assert_form(Cubic { controls }, eight);
    let (real, dual) = (aligned_quat(1.0, 2.0, 3.0, 4.0), aligned_quat(5.0, 6.0, 7.0, 8.0));
    assert_form(DualQuaternion { real, dual }, eight);
}

#[test]
fn euler_orders_have_glams_names_and_indices() {
    assert_form(EulerRot::YXZEx, "\"YXZEx\"");
    assert_eq!(binary(&EulerRot::YXZEx), [14]);
    for order in EulerRot::ALL {
        let json = format!("\"{order:?}\"");
        assert_form(order, &json);
        assert_eq!(
            binary(&order),
            binary(&serde_json::from_str::<::glam::EulerRot>(&json).unwrap())
        );
    }
    assert!(refusal::<EulerRot>("\"XXY\"").starts_with("unknown variant `XXY`"));
    assert!(postcard::from_bytes::<EulerRot>(&[24]).is_err());
}

mod batches {
    use alinea::batch::{Aos, Batch, BitMask, Blocked, Soa};
    use serde_core::Deserialize;
    use serde_core::de::value::{Error, SeqDeserializer};

    use super::*;

    #[test]
    fn every_storage_is_a_list_of_elements() {
        let (points, json) =
            ([vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)], "[[1.0,2.0,3.0],[4.0,5.0,6.0]]");
        assert_form(Batch::<Vec3, Soa>::from_slice(&points), json);
        assert_form(Batch::<Vec3, Blocked>::from_slice(&points), json);
        assert_form(Batch::<AlignedVec3, Aos>::from_slice(&points.map(Into::into)), json);
        assert_form(Batch::<Mat4>::new(), "[]");
        assert_form(BitMask::from_iter([true, false, true]), "[true,false,true]");
        assert_eq!(
            binary(&Batch::<U8Vec2>::from_slice(&[u8vec2(7, 8), u8vec2(9, 6)])),
            [2, 7, 8, 9, 6]
        );

        let long: Batch<IVec2, Blocked> = (0..100).map(|i| ivec2(i, -i)).collect();
        assert_form(long.clone(), &serde_json::to_string(&long.to_vec()).unwrap());
        assert_eq!(serde_json::to_string(&long.slice(17..18).unwrap()).unwrap(), "[[17,-17]]");
        assert!(refusal::<Batch<Vec3>>("[[1,2,3],[4,5]]").starts_with("invalid length 2"));
    }

    #[test]
    fn a_claimed_length_allocates_nothing() {
        struct Boast(Option<f32>);

        impl Iterator for Boast {
            type Item = f32;

            fn next(&mut self) -> Option<f32> {
                self.0.take()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (1 << 60, Some(1 << 60))
            }
        }
        let batch = Batch::<f32>::deserialize(SeqDeserializer::<_, Error>::new(Boast(Some(2.0))));
        assert_eq!(batch.unwrap().to_vec(), [2.0]);
    }
}
