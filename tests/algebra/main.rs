//! Vectors, matrices, quaternions, transforms and cameras.

mod construct;
mod convert;
mod fields;
mod format;
mod glam_names;
mod operators;

mod camera {
    mod accuracy;
    mod projection;
    mod view;
}

mod decompose {
    mod accuracy;
    mod factors;
    mod small_values;
    mod solve;
    mod transform;
}

mod matrix {
    mod inverse;
    mod inverse_accuracy;
    mod product;
}

mod quaternion {
    mod accuracy;
    mod arc;
    mod axis_angle;
    mod euler;
    mod rotation;
    mod slerp;
    mod squad;
}

mod transform {
    mod accuracy;
    mod affine;
    mod dual_quaternion;
    mod pose;
}

mod vector {
    mod accuracy;
    mod angle;
    mod direction;
    mod elementwise;
    mod five_bodies;
    mod integer;
    mod length;
    mod polar;
}
