//! Rigid poses, scaled poses, affine transforms, and matrices used as transforms.

mod affine;
mod dual_quaternion;
mod flat;
mod pose;
mod rotation2;
mod space;
mod srt;

pub use affine::{Affine, Parts2, Parts3};
pub use dual_quaternion::{DDualQuat, DualQuat, DualQuaternion};
pub use pose::{DPose2, DPose3, Isometry2, Isometry3, Pose2, Pose3};
pub use rotation2::{DRot2, Rot2, Rotation2};
pub use srt::{DSrt, ScaleRotationTranslation, Srt};
