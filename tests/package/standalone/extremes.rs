//! Prints a digest of what every formula gives for extreme arguments, for comparing processors.

mod fused;
mod output;

use std::hash::{DefaultHasher, Hasher};

use alinea::Float;
use support::catalog::arguments::{Arguments, cases};
use support::catalog::calls;

fn print_digests<T: Float + calls::WithWords>(title: &str) {
    let cases: Vec<_> = cases::<T>().iter().map(Arguments::new).collect();
    for call in calls::all::<T>() {
        let (mut words, mut digest) = (Vec::new(), DefaultHasher::new());
        cases.iter().for_each(|arguments| (call.run)(arguments, &mut words));
        words.into_iter().for_each(|word| digest.write_u64(word));
        output::print_digest(digest.finish(), &format!("{title} {}", call.text.replace('\n', " ")));
    }
}

fn main() {
    print_digests::<f32>("f32");
    print_digests::<f64>("f64");
    fused::print_digests();
}
