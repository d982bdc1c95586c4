//! The body of `fuse!` has no plain form. Each back end's copy repeats the error, and their number varies.
//@require-annotations-for-level: ICE
#![allow(dead_code)]

trait Mine: Sized { fn any(self, _: fn(&f32) -> bool) -> bool { true } }
impl Mine for std::slice::Iter<'_, f32> {}

fn body(x: &mut [f32], t: &[f32]) {
    alinea::fuse!(|mut x, table t| if t.iter().any(|y| *y > 1.0) { x = 0.0 }).unwrap(); //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

fn main() {}
