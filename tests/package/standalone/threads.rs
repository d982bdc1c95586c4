//! Prints digests of calls that ask for threads, from a thread that flushes subnormals if the CPU can.

mod output;

use std::hash::{DefaultHasher, Hasher};

use alinea::device::Device;
use support::subnormals;

fn main() {
    subnormals::flush();
    let mode = subnormals::mode();
    // Too few for threads, a number for which the clock decides, and one that needs no clock.
    for len in [100, 20_001, 1 << 18] {
        let on_device = subnormals::on_device(&Device::cpu(), len).unwrap();
        for (name, words) in subnormals::on_host(len).unwrap().into_iter().chain(on_device) {
            let mut digest = DefaultHasher::new();
            words.into_iter().for_each(|word| digest.write_u32(word));
            output::print_digest(digest.finish(), &format!("{name} of {len}"));
        }
    }
    assert_eq!(subnormals::mode(), mode);
}
