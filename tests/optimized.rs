//! The tests that `.ci/optimized/release.sh` runs again, optimized. Optimizing whole suites would take many minutes.

mod number {
    mod elementary;
}

mod algebra {
    mod camera {
        mod projection;
        mod view;
    }
    mod decompose {
        mod factors;
        mod solve;
        mod transform;
    }
    mod quaternion {
        mod arc;
        mod axis_angle;
        mod euler;
        mod slerp;
    }
    mod vector {
        mod angle;
        mod direction;
    }
}

mod every_function {
    mod outside_cases;
    mod same_bits;
}
