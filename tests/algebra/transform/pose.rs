//! Poses and their kin, against matrices of `f64`.

use alinea::transform::{Pose2, Pose3, Rot2, Srt};
use alinea::{Affine, Affine2, Affine3, Mat3, Mat4, Vec2, Vec3, formula, fuse};
use fastrand::Rng;

use support::values::{pose, vector};

#[track_caller]
fn assert_near<const N: usize>(found: impl Into<Affine<f32, N>>, right: Affine<f64, N>) {
    let found = found.into().cast::<f64>();
    assert!(found.abs_diff_eq(right, 1e-5), "{found} is not {right}");
}

macro_rules! act_as_their_matrices {
    ($Affine:ident, $a:ident, $b:ident, $point:ident) => {
        let [first, second] = [$a, $b].map(|value| $Affine::from(value).cast::<f64>());
        let wide = $point.cast::<f64>();
        assert_near($a * $b, first * second);
        assert_near($a.inverse(), first.inverse());
        assert_near($a.inv_mul($b), first.inverse() * second);
        for (t, end) in [(0.0, first), (1.0, second)] {
            assert_near($a.lerp($b, t), end);
            assert_near($a.slerp($b, t), end);
        }
        let found = [
            $b * $point,
            $b.transform_vector($point),
            $b.inverse_transform_point($point),
            $b.inverse_transform_vector($point),
        ];
        let back = second.inverse();
        let right = [
            second.transform_point(wide),
            second.transform_vector(wide),
            back.transform_point(wide),
            back.transform_vector(wide),
        ];
        assert!(
            found
                .iter()
                .zip(right)
                .all(|(found, right)| found.cast::<f64>().abs_diff_eq(right, 1e-5))
        );
    };
}

#[test]
fn products_inverses_and_blends_are_those_of_matrices() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let (a, b, point): (_, _, Vec3) = (pose(random), pose(random), vector(random));
        act_as_their_matrices!(Affine3, a, b, point);
        assert_eq!(Mat4::from(a), Mat4::from_rotation_translation(a.rotation, a.translation));

        let (even, uneven) = (Vec3::splat(0.5 + random.f32()), point * 0.5 + 1.0);
        let (a, b) = (Srt { scale: even, ..a.into() }, Srt { scale: uneven, ..b.into() });
        act_as_their_matrices!(Affine3, a, b, point);
        assert_near(Srt::from_affine3(&b.into()), Affine3::from(b).cast::<f64>());
        // With shear in the way, these still undo the product.
        assert_near(b * b.inv_mul(a), Affine3::from(a).cast::<f64>());
        assert_near(b * b.inverse(), Affine::IDENTITY);

        let mut flat = || Pose2::new(Rot2::from_angle(random.f32() * 9.0), vector(random));
        let (a, b, point) = (flat(), flat(), point.truncate());
        act_as_their_matrices!(Affine2, a, b, point);
        assert!(Mat3::from(a).transform_point2(point).abs_diff_eq(a * point, 1e-6));
    }
}

#[test]
fn a_2d_rotation_takes_the_shorter_way() {
    let (a, b) = (Rot2::from_angle(3.0), Rot2::from_angle(-3.0));
    let gap = std::f32::consts::TAU - 6.0;
    assert!((a.angle_to(b) - gap).abs() < 1e-6);
    assert!((a.slerp(b, 0.25).angle() - (3.0 + gap / 4.0)).abs() < 1e-6);
    assert!(a.lerp(b, 0.5).direction().abs_diff_eq(Vec2::NEG_X, 1e-6));
    assert_eq!(Rot2::IDENTITY.lerp(Rot2::from_direction(Vec2::NEG_X), 0.5), Rot2::IDENTITY);
    assert_eq!(Rot2::from_direction(Vec2::ZERO), Rot2::default());
    assert_eq!(Rot2 { cos: 0.0, sin: 1e-30 }.normalize().direction().round(), Vec2::Y);
}

#[test]
fn formulas_take_and_build_them() {
    #[formula]
    fn attach(parent: Pose3, child: Pose3) -> Srt {
        let turn = Pose2::new(Rot2::from_angle(child.translation.x), Vec2::X).inverse();
        let mut pose =
            Pose3::from_translation((turn * Vec2::ONE).extend(0.0)) * parent.inv_mul(child);
        if pose.translation.y < 0.0 {
            pose = pose.slerp(Pose3::IDENTITY, 0.25);
        }
        Srt { scale: Vec3::splat(2.0), ..Srt::from(pose) } * Srt::IDENTITY
    }
    let random = &mut Rng::with_seed(2);
    let (parent, children) = (pose(random), Vec::from_iter((0..99).map(|_| pose(random))));
    let mut nodes = vec![Srt::IDENTITY; children.len()];
    fuse!(|mut nodes, parent, children| nodes = attach(parent, children)).unwrap();
    assert!(children.iter().map(|&child| attach(parent, child)).eq(nodes));
}
