//! The tests that `.ci/checks/registers.sh` runs again, with single values in registers.

mod number {
    mod arithmetic;
    mod masks;
}

mod algebra {
    mod construct;
    mod convert;
    mod fields;
    mod format;
    mod glam_names;
    mod operators;

    mod camera {
        mod projection;
        mod view;
    }
    mod matrix {
        mod inverse;
    }
    mod quaternion {
        mod rotation;
        mod slerp;
    }
    mod transform {
        mod affine;
    }
    mod vector {
        mod elementwise;
        mod length;
    }
}

mod layout {
    mod aliases;
    mod align_to;
    mod bytes;
}

mod every_function {
    mod padding_and_lanes;
}
