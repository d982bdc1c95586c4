//! Spatial vectors and inertias in blocks of three, as `cuda/featherstone.cu` has them too.

use alinea::{Element, Mat3, Vec3, formula};

/// A motion, or a moment and a force.
#[derive(Clone, Copy, Element)]
pub struct Spatial {
    pub angular: Vec3,
    pub linear: Vec3,
}

impl Spatial {
    pub const ZERO: Self = Self { angular: Vec3::ZERO, linear: Vec3::ZERO };
}

#[formula]
impl Spatial {
    pub fn plus(self, other: Spatial) -> Spatial {
        Spatial { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }

    pub fn scaled(self, factor: f32) -> Spatial {
        Spatial { angular: self.angular * factor, linear: self.linear * factor }
    }

    pub fn dot(self, other: Spatial) -> f32 {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    /// The cross product with a motion that only turns, as a revolute joint's does.
    pub fn cross_spin(self, spin: Vec3) -> Spatial {
        Spatial { angular: self.angular.cross(spin), linear: self.linear.cross(spin) }
    }

    pub fn cross_force(self, force: Spatial) -> Spatial {
        Spatial {
            angular: self.angular.cross(force.angular) + self.linear.cross(force.linear),
            linear: self.angular.cross(force.linear),
        }
    }

    /// The child's frame lies at `offset` in its parent's, and is turned by `rotation`.
    pub fn motion_in_child(self, rotation: Mat3, offset: Vec3) -> Spatial {
        let back = rotation.transpose();
        Spatial {
            angular: back * self.angular,
            linear: back * (self.linear + self.angular.cross(offset)),
        }
    }

    pub fn force_in_parent(self, rotation: Mat3, offset: Vec3) -> Spatial {
        let linear = rotation * self.linear;
        Spatial { angular: rotation * self.angular + offset.cross(linear), linear }
    }
}

/// A symmetric 6x6 matrix. Its lower left block is the transpose of `coupling`.
#[derive(Clone, Copy, Element)]
pub struct Inertia {
    pub angular: Mat3,
    pub coupling: Mat3,
    pub linear: Mat3,
}

impl Inertia {
    pub const ZERO: Self = Self { angular: Mat3::ZERO, coupling: Mat3::ZERO, linear: Mat3::ZERO };
}

#[formula]
impl Inertia {
    pub fn plus(self, other: Inertia) -> Inertia {
        Inertia {
            angular: self.angular + other.angular,
            coupling: self.coupling + other.coupling,
            linear: self.linear + other.linear,
        }
    }

    pub fn minus_outer_product(self, a: Spatial, b: Spatial) -> Inertia {
        Inertia {
            angular: self.angular - a.angular.outer_product(b.angular),
            coupling: self.coupling - a.angular.outer_product(b.linear),
            linear: self.linear - a.linear.outer_product(b.linear),
        }
    }

    pub fn times(self, motion: Spatial) -> Spatial {
        Spatial {
            angular: self.angular * motion.angular + self.coupling * motion.linear,
            linear: self.coupling.transpose() * motion.angular + self.linear * motion.linear,
        }
    }

    /// The product with a motion that only turns.
    pub fn times_spin(self, spin: Vec3) -> Spatial {
        Spatial { angular: self.angular * spin, linear: self.coupling.transpose() * spin }
    }

    pub fn in_parent(self, rotation: Mat3, offset: Vec3) -> Inertia {
        let back = rotation.transpose();
        let (turned, linear) = (rotation * self.coupling * back, rotation * self.linear * back);
        let coupling = turned + cross_columns(offset, linear);
        let angular = rotation * self.angular * back
            + cross_columns(offset, turned.transpose()).transpose()
            + cross_columns(offset, coupling.transpose());
        Inertia { angular, coupling, linear }
    }
}

/// The product of `v`'s cross-product matrix and `m`, without its multiplications by zero.
#[formula]
fn cross_columns(v: Vec3, m: Mat3) -> Mat3 {
    Mat3::from_cols(v.cross(m.x_axis), v.cross(m.y_axis), v.cross(m.z_axis))
}
