//! What cannot be an element.
#![allow(unused)]

use alinea::{Element, Vec3};

#[derive(Clone, Copy, Element)]
struct Aimed {
    position: Vec3,
    target: Option<u32>, //~ ERROR: /a field of an element cannot be a `Option<u32>`.*an enum of your own/
}

#[derive(Clone, Copy, Element)]
struct Named(
    f32,
    &'static str, //~ ERROR: /cannot be a `&'static str`.*an index into a table/
);

#[derive(Clone, Copy)]
struct Underived(f32);

#[derive(Clone, Copy, Element)]
struct Outer<T> {
    any: T,
    inner: [Underived; 2], //~ ERROR: /cannot be a `\[Underived; 2\]`.*#\[derive\(Element\)\]/
}

#[derive(Clone, Copy, Element)]
struct Borrowing<'a>(&'a f32); //~ ERROR: an element cannot borrow

#[rustfmt::skip]
#[derive(Clone, Copy, Element)]
enum Mode { //~ ERROR: /needs `#\[repr\(u32\)\]`.*`#\[formula\]`/
    Off,
    On(f32),
}

#[derive(Clone, Copy, Element)] //~ ERROR: a variant whose discriminant is 0
enum Sign {
    Minus = -1,
    Plus = 1,
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Key {
    Escape,
    Letter(char), //~ ERROR: cannot be a `char`
}

#[derive(Clone, Copy, Element)]
struct Nothing; //~ ERROR: at least one field

#[derive(Element)]
struct Unique(f32); //~ ERROR: /an element must be `Copy`.*#\[derive\(Clone, Copy\)\]/

#[derive(Clone, Copy, Element)]
#[repr(C, packed)] //~ ERROR: cannot be `packed`
struct Tight(u8, f32);

#[derive(Clone, Copy, Element)]
#[repr(align(256))] //~ ERROR: at most 128 bytes
struct Wide(f32);

#[derive(Clone, Copy, Element)]
struct Pair<T>(T, u32);

fn wrong_parameter() {
    let _ = size_of::<<Pair<char> as Element>::Scalar>(); //~ ERROR: /`Pair<char>` cannot be an element.*structs of these/
}

/// With no `Pod`, nothing says that any bits are valid.
#[derive(Clone, Copy)]
struct ByHand(&'static f32);

impl Element for ByHand {
    type Scalar = f32; //~ ERROR: Pod
    type In<B: alinea::number::Backend> = alinea::number::Lanes<f32, B>;
    const ROWS: usize = 1;
}

fn main() {}
