//! Mistakes that must not compile. A comment lists what the message for its line has to say.
#![allow(unused)]

use alinea::*;

fn sizes(a: Vec3, b: Vec4) {
    a + b; // cannot combine | same size | .extend(..)
}

fn layouts(a: Vec4, b: AlignedVec4) {
    a + b; // cannot combine | between packed and aligned | .to_layout()
}

fn scalars(a: Vec3, b: DVec3) {
    a * b; // cannot combine | .cast::<f32>()
}

fn whole_literal(a: Vec3) {
    a * 2; // cannot combine | needs its point
}

fn whole_literal_on_the_left(a: Vec3, m: Mat4) {
    2 * a; // cannot multiply `{integer}`
    m * 2; // cannot multiply
}

fn assignment(mut a: Vec3, b: Vec4) {
    a += b; // cannot combine | same size
}

fn aligned_five(a: Vector<f32, 5, Aligned>) {} // layout for a vector of 5 | use the packed layout

fn point_without_w(m: Mat4, p: Vec3) {
    m * p; // cannot multiply | Vector<f32, 3>
}

fn matrix_layouts(m: Mat4, v: alinea::AlignedMat4) {
    m * v; // cannot multiply | Aligned
}

fn matrix_sizes(a: Mat4, b: Mat3) {
    a * b; // cannot multiply | Matrix<f32, 3, 3>
}

fn matrix_sum(a: Mat4, b: AlignedMat4) {
    a + b; // cannot add | Aligned
}

fn rotate_four(q: Quat, v: Vec4) {
    q * v; // cannot multiply | Vector<f32, 4>
}

fn affine_times_point(a: Affine3, p: Vec3) {
    a * p; // cannot multiply | Vector<f32, 3>
}

fn integer_direction(a: IVec3) {
    a.normalize(); // i32: alinea::Real
}

fn missing_element(a: Vec2) {
    a.xyz(); // has no element 'z'
}

fn missing_field(a: Vec3) {
    a.w; // no field `w`
}

fn odd_alignment(a: AlignTo<Vec3, 24>) {} // cannot be aligned to 24 bytes | 8, 16, 32, 64 or 128

fn literal_in_generic_code<T: Real>(a: Vector<T, 3>) {
    a * 2.0; // T::from_f64(2.0)
}

fn double_share(a: Vec3, t: f64) {
    a.lerp(a, t); // expected `f32`, found `f64`
}

fn layout_without_bound<L>(a: Vector<f32, 3, L>) {} // add the bound

fn capture(mut p: Vec<Vec3>, k: f32) {
    fuse!(|mut p| p *= k); // do not capture any variables | `k` captured here
}

fn plain_helper(mut p: Vec<f32>) {
    fuse!(|mut p| p = twice(p)); // missing `#[formula]`
}

fn twice(x: f32) -> f32 {
    x + x
}

fn lost_value(p: Vec<Vec3>) {
    fuse!(|p| p.length()); // a value that nothing receives | `sum`, `min` or `max`
}

#[derive(Clone, Copy, Element)]
struct Counted(f32, u32);

fn sum_of_structs(p: Vec<Counted>) {
    fuse!(sum | p | p); // not an element of one number type | a field at a time
}

fn sum_of_tuples(p: Vec<f32>) {
    fuse!(sum | p | (p, p)); // cannot reduce | a field at a time
}

fn not_derived(mut p: Vec<std::time::Duration>) {
    fuse!(|mut p| ()); // cannot be an element | #[derive(Element)]
}

fn nothing_to_run_over(k: f32) {
    fuse!(sum | k | k); // needs a batch, a view, a slice or a `Vec`
}

fn threads_without_rayon(mut p: Vec<f32>) {
    fuse!(par | mut p | p *= 2.0); // needs the feature `rayon`
}

fn assigned_in_an_arm<T: Real>(x: T) -> T {
    use alinea::number::Mask;
    let (mut count, negative) = (T::ZERO, x.cmplt(T::ZERO));
    #[rustfmt::skip]
    negative.branch(|| { count = count + T::ONE; x }, || x); // cannot assign to `count`
    #[rustfmt::skip]
    negative.keep_or(x, || { count += T::ONE; x }); // cannot borrow `count` as mutable
    count
}

fn main() {}
