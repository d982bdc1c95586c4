//! Mistakes with single values. rustc reports a wrong type in a signature twice.
#![allow(unused)]

use alinea::*;

fn sizes(a: Vec3, b: Vec4) {
    a + b; //~ ERROR: /cannot combine.*same size.*\.extend\(\.\.\)/
}

fn layouts(a: Vec4, b: AlignedVec4) {
    a + b; //~ ERROR: /cannot combine.*between packed and aligned.*\.to_layout\(\)/
}

fn scalars(a: Vec3, b: DVec3) {
    a * b; //~ ERROR: /cannot combine.*\.cast::<f32>\(\)/
}

fn whole_literal(a: Vec3) {
    a * 2; //~ ERROR: /cannot combine.*needs its point/
}

fn whole_literal_on_the_left(a: Vec3, m: Mat4) {
    2 * a; //~ ERROR: cannot multiply `{integer}`
    m * 2; //~ ERROR: cannot multiply
}

fn assignment(mut a: Vec3, b: Vec4) {
    a += b; //~ ERROR: /cannot combine.*same size/
}

fn aligned_five(a: Vector<f32, 5, Aligned>) {} //~ ERROR: /layout for a vector of 5.*use the packed layout/
//~^ ERROR: layout for a vector of 5

fn point_without_w(m: Mat4, p: Vec3) {
    m * p; //~ ERROR: /cannot multiply.*Vector<f32, 3>/
}

fn matrix_layouts(m: Mat4, v: alinea::AlignedMat4) {
    m * v; //~ ERROR: /cannot multiply.*Aligned/
}

fn matrix_sizes(a: Mat4, b: Mat3) {
    a * b; //~ ERROR: /cannot multiply.*Matrix<f32, 3, 3>/
}

fn matrix_sum(a: Mat4, b: AlignedMat4) {
    a + b; //~ ERROR: /cannot add.*Aligned/
}

fn rotate_four(q: Quat, v: Vec4) {
    q * v; //~ ERROR: /cannot multiply.*Vector<f32, 4>/
}

fn affine_times_point(a: Affine3, p: Vec3) {
    a * p; //~ ERROR: /cannot multiply.*Vector<f32, 3>/
}

fn integer_direction(a: IVec3) {
    a.normalize(); //~ ERROR: i32: alinea::Real
}

fn missing_element(a: Vec2) {
    a.xyz(); //~ ERROR: has no element 'z'
}

fn missing_field(a: Vec3) {
    a.w; //~ ERROR: no field `w`
}

fn odd_alignment(a: AlignTo<Vec3, 24>) {} //~ ERROR: /cannot be aligned to 24 bytes.*8, 16, 32, 64 or 128/
//~^ ERROR: cannot be aligned to 24 bytes

fn literal_in_generic_code<T: Real>(a: Vector<T, 3>) {
    a * 2.0; //~ ERROR: T::from_f64(2.0)
}

fn double_share(a: Vec3, t: f64) {
    a.lerp(a, t); //~ ERROR: expected `f32`, found `f64`
}

fn layout_without_bound<L>(a: Vector<f32, 3, L>) {} //~ ERROR: add the bound
//~^ ERROR: add the bound

fn main() {}
