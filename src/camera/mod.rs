//! View and projection matrices. Handedness and depth range are chosen at the call.
//!
//! ```
//! use alinea::camera::ClipSpace;
//! use alinea::{Mat4, Vec3, vec3};
//!
//! let view = Mat4::look_at_rh(vec3(0.0, 0.0, 5.0), Vec3::ZERO, Vec3::Y);
//! let projection = Mat4::perspective(1.0, 16.0 / 9.0, 1.0, 5.0, ClipSpace::WGPU);
//! assert_eq!((projection * view).project_point3(Vec3::ZERO), vec3(0.0, 0.0, 1.0));
//! ```

pub mod model;
mod projection;
mod target;
mod view;
pub(crate) mod window;

/// Which way a camera looks in view space, where x is right and y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handedness {
    /// Along -z.
    Right,
    /// Along +z.
    Left,
}

/// The depths that the near and far planes map to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// -1 and 1.
    NegativeOneToOne,
    /// 0 and 1.
    ZeroToOne,
}

/// What a projection takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipSpace {
    /// The view space that it takes.
    pub handedness: Handedness,
    /// The depths that it gives.
    pub depth: DepthRange,
    /// Whether the top of the picture is y = -1.
    pub y_down: bool,
}

impl From<ClipSpace> for DepthRange {
    #[inline]
    fn from(clip: ClipSpace) -> Self {
        clip.depth
    }
}

impl ClipSpace {
    /// Right-handed view space, depth -1 to 1, y up: OpenGL, and GLM's default.
    pub const OPENGL: Self =
        Self { handedness: Handedness::Right, depth: DepthRange::NegativeOneToOne, y_down: false };
    /// Right-handed view space, depth 0 to 1, y up: WebGPU, Direct3D and Metal.
    pub const WGPU: Self = Self { depth: DepthRange::ZeroToOne, ..Self::OPENGL };
    /// Right-handed view space, depth 0 to 1, y down: Vulkan.
    pub const VULKAN: Self = Self { y_down: true, ..Self::WGPU };

    /// Returns the same clip space for a left-handed view space.
    #[must_use]
    pub const fn left_handed(self) -> Self {
        Self { handedness: Handedness::Left, ..self }
    }
}
