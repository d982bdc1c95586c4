//! The same source on each crate.
#![allow(clippy::duplicate_mod, reason = "that is the point")]

#[path = "."]
pub mod on_glam {
    use glam as math;

    pub mod game;
}

#[path = "."]
pub mod on_alinea {
    mod math {
        pub use alinea::{AlignedAffine3 as Affine3A, AlignedVec3 as Vec3A, *};
    }

    pub mod game;
}
