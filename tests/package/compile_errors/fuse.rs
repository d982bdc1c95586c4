//! Mistakes with `fuse!` and masks. A body is written out for each back end, so their errors are not counted.
//@require-annotations-for-level: ICE
#![allow(unused)]

use alinea::*;

fn capture(mut p: Vec<Vec3>, k: f32) {
    fuse!(|mut p| p *= k); //~ ERROR: /do not capture any variables.*`k` captured here/
}

fn plain_helper(mut p: Vec<f32>) {
    fuse!(|mut p| p = twice(p)); //~ ERROR: missing `#[formula]`
}

fn twice(x: f32) -> f32 {
    x + x
}

fn lost_value(p: Vec<Vec3>) {
    fuse!(|p| p.length()); //~ ERROR: /a value that nothing receives.*`sum`, `min` or `max`/
}

fn sum_of_conditions(p: Vec<f32>) {
    fuse!(sum | p | p > 0.0); //~ ERROR: /cannot reduce.*`condition as u32`/
}

fn write_of_another_kind(p: Vec<u32>, mut last: Vec<u32>) {
    fuse!(|p, add last| last[0] = p); //~ ERROR: list it as `set last`
}

fn not_derived(mut p: Vec<std::time::Duration>) {
    fuse!(|mut p| ()); //~ ERROR: /cannot be an element.*#\[derive\(Element\)\]/
}

fn nothing_to_run_over(k: f32) {
    fuse!(sum | k | k); //~ ERROR: needs a batch, a view, a slice or a `Vec`
}

fn threads_without_rayon(mut p: Vec<f32>) {
    fuse!(par | mut p | p *= 2.0); //~ ERROR: needs the feature `rayon`
}

fn assigned_in_an_arm<T: Real>(x: T) -> T {
    use alinea::number::Mask;
    let (mut count, negative) = (T::ZERO, x.cmplt(T::ZERO));
    #[rustfmt::skip]
    negative.branch(|| { count = count + T::ONE; x }, || x); //~ ERROR: cannot assign to `count`
    #[rustfmt::skip]
    negative.keep_or(x, || { count += T::ONE; x }); //~ ERROR: cannot borrow `count` as mutable
    count
}

fn main() {}
