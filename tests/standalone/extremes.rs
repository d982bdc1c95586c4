//! Prints a digest of what every formula gives for extreme arguments, for comparing processors.

#[path = "../stress/arguments.rs"]
mod arguments;
#[path = "../stress/calls.rs"]
mod calls;
#[path = "../stress/flatten.rs"]
mod flatten;
mod fused;
#[path = "../support/mod.rs"]
mod support;

use std::hash::{DefaultHasher, Hash, Hasher};

use alinea::Float;
use arguments::{Arguments, cases};

fn print_digests<T: Float + calls::WithWords>(title: &str) {
    let cases: Vec<_> = cases::<T>().iter().map(Arguments::new).collect();
    for call in calls::all::<T>() {
        let (mut words, mut digest) = (Vec::new(), DefaultHasher::new());
        cases.iter().for_each(|arguments| (call.run)(arguments, &mut words));
        words.hash(&mut digest);
        println!("{:016x} {title} {}", digest.finish(), call.text.replace('\n', " "));
    }
}

fn main() {
    print_digests::<f32>("f32");
    print_digests::<f64>("f64");
    fused::print_digests();
}
