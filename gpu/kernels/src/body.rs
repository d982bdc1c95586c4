//! A user's own type, compiled for both the host and the device.

use alinea::{AlignTo, AlignedMat4, AlignedQuat, AlignedVec3, DVec3, Mat3, Quat, U8Vec4, Vec3};
use cust_core::DeviceCopy;

/// A spinning body, with fields of mixed sizes and alignments.
#[derive(Clone, Copy, Debug, Default, DeviceCopy, PartialEq)]
#[repr(C)]
pub struct RigidBody {
    pub color: U8Vec4,
    pub position: AlignedVec3,
    pub velocity: Vec3,
    pub rotation: AlignedQuat,
    pub spin: AlignTo<Vec3, 16>,
    pub axes: Mat3,
    pub travelled: DVec3,
}

impl RigidBody {
    /// Moves and turns the body for `dt` seconds, then takes its position through `world`.
    pub fn advance(&mut self, world: AlignedMat4, dt: f32) {
        let step = self.velocity * dt;
        let turn = Quat::from_axis_angle(self.spin.normalize(), self.spin.length() * dt);
        self.position = world.transform_point3(self.position + AlignedVec3::from(step));
        self.rotation = (AlignedQuat::from(turn) * self.rotation).normalize();
        self.axes = Mat3::from_quat(self.rotation.into()).inverse();
        self.travelled += DVec3::from(step);
        self.color = self.color.wzyx();
    }
}
