//! The same source text gives the same values through glam and through alinea.

use std::fmt::Debug;

use alinea::camera::{ClipSpace, Handedness};
use fastrand::Rng;

use support::uniform;

pub mod ours {
    use alinea::{AlignedAffine3 as Affine3A, AlignedMat3 as Mat3A, *};
    include!("glam_calls.rs");
}

#[allow(deprecated, reason = "glam's old names are on the list too")]
mod theirs {
    use glam::*;
    include!("glam_calls.rs");
}

pub struct Call {
    /// The type or module that the names belong to.
    pub owner: &'static str,
    pub text: &'static str,
    numbers: Vec<f64>,
}

#[derive(Default)]
pub struct Calls(pub Vec<Call>);

impl Calls {
    pub fn record(&mut self, owner: &'static str, text: &'static str, value: &dyn Debug) {
        self.0.push(Call { owner, text, numbers: numbers(value) });
    }
}

/// Returns the numbers, truth values and `None`s that a value of either library prints.
fn numbers(value: &dyn Debug) -> Vec<f64> {
    let read = |word: &str| match word {
        "true" | "0xffffffff" => Some(1.0),
        "false" | "0x0" => Some(0.0),
        "None" => Some(f64::NAN),
        _ => word.parse().ok(),
    };
    format!("{value:?}").split([' ', ',', '(', ')', '[', ']']).filter_map(read).collect()
}

#[track_caller]
fn assert_close(text: &str, ours: &[f64], theirs: &[f64]) {
    // Whole numbers must be equal. The rest allows for glam's approximate arc cosine.
    let close = |(&a, &b): (&f64, &f64)| {
        let whole = a.fract() == 0.0 && b.fract() == 0.0;
        a == b || a.is_nan() && b.is_nan() || !whole && (a - b).abs() <= 3e-5 * b.abs().max(1.0)
    };
    let agree =
        !ours.is_empty() && ours.len() == theirs.len() && ours.iter().zip(theirs).all(close);
    assert!(agree, "`{text}` is {ours:?}, and {theirs:?} in glam");
}

#[test]
fn every_method_agrees() {
    let mut random = Rng::with_seed(5);
    for _ in 0..60 {
        let x: [f32; 40] = std::array::from_fn(|_| uniform(&mut random, -1.0, 1.0));
        for (ours, theirs) in ours::all(&x).0.iter().zip(theirs::all(&x).0) {
            assert_close(ours.text, &ours.numbers, &theirs.numbers);
        }
    }
}

#[test]
fn view_transforms_agree() {
    use alinea::{Affine3, Mat3, Mat4, Quat, Vec3};
    use glam::camera::{lh, rh};

    macro_rules! agree {
        ($ours:expr, $theirs:expr) => {
            assert_close(stringify!($ours), &numbers(&$ours), &numbers(&$theirs))
        };
    }
    macro_rules! views {
        ($side:ident $hand:expr, $look_at:ident $look_to:ident, $random:ident) => {
            let [eye, center, up]: [Vec3; 3] =
                [(); 3].map(|()| support::values::vector(&mut $random));
            let (up, aim) = (up.normalize(), (center - eye).normalize());
            let [e, c, u, a] = [eye, center, up, aim].map(|v| glam::Vec3::from(v.to_array()));
            agree!(Mat4::$look_at(eye, center, up), $side::view::look_at_mat4(e, c, u));
            agree!(Mat4::$look_to(eye, aim, up), $side::view::look_to_mat4(e, a, u));
            agree!(Affine3::look_at(eye, center, up, $hand), $side::view::look_at_affine3(e, c, u));
            agree!(Affine3::look_to(eye, aim, up, $hand), $side::view::look_to_affine3(e, a, u));
            agree!(Mat3::look_at(eye, center, up, $hand), $side::view::look_at_mat3(e, c, u));
            agree!(Mat3::look_to(aim, up, $hand), $side::view::look_to_mat3(a, u));
            agree!(Quat::look_at(eye, center, up, $hand), $side::view::look_at_quat(e, c, u));
            agree!(Quat::look_to(aim, up, $hand), $side::view::look_to_quat(a, u));
        };
    }
    let mut random = Rng::with_seed(6);
    for _ in 0..30 {
        views!(rh Handedness::Right, look_at_rh look_to_rh, random);
        views!(lh Handedness::Left, look_at_lh look_to_lh, random);
    }
    let clip = ClipSpace::VULKAN.left_handed();
    agree!(
        Mat4::perspective_infinite_reverse(0.9, 1.6, 0.1, clip),
        lh::proj::vulkan::perspective_infinite_reverse(0.9, 1.6, 0.1)
    );
}
