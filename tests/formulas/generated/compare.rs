//! Random formulas give what the same code gives with no attribute, on every instruction set and
//! device: the same results and sums, or the same failure of the same element.
//!
//! `ALINEA_SEEDS=100..300 cargo test -p alinea-generated` tries others than the usual few.

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod cases {
    include!(concat!(env!("OUT_DIR"), "/cases.rs"));
}

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Once;

use alinea::Vec3;
use alinea::batch::{self, Aos};
use alinea::device::{Device, DeviceBatch, Error};
use support::{devices, instruction_sets};

/// What the formulas may name beside their own items.
mod prelude {
    pub use alinea::number::{Mask, Number, repeat_while};
    pub use alinea::{IVec2, Mat3, Vec3};

    pub const LIMIT: u32 = 4;
    pub const PRIMES: [u32; 4] = [2, 3, 5, 7];
    pub static TABLE: [u32; 11] = [8, 0, 41, 3, 19, 1000, 5, 77, 2, 6, 30];

    /// Rust finds its method after ours, so only a path calls it.
    pub trait Namesake {
        fn transpose(&mut self) -> Self;
    }

    impl<T: alinea::Real> Namesake for alinea::Matrix<T, 3, 3> {
        fn transpose(&mut self) -> Self {
            *self + *self
        }
    }

    /// Generic code, which knows no mask.
    #[inline(always)]
    pub fn bump<T: Number>(count: &mut T) -> T {
        *count += T::ONE;
        *count
    }
}

type Work = fn(u32, &[u32], &mut [u32], &mut [Vec3]) -> u32;
type Numbers = DeviceBatch<u32, Aos>;
type Call = fn(
    &mut Numbers,
    &Numbers,
    &Numbers,
    &mut Numbers,
    &mut DeviceBatch<Vec3, Aos>,
) -> Result<(), Error>;

/// The results, the two kinds of sums, or else the first failing element and its message.
type Outcome = Result<(Vec<u32>, Vec<u32>, Vec<Vec3>), (usize, String)>;

fn in_a_loop(work: Work, keys: &[u32]) -> Outcome {
    let (mut results, mut sums, mut nodes) = (Vec::new(), vec![0; 8], vec![Vec3::ZERO; 5]);
    for (element, &k) in keys.iter().enumerate() {
        match catch_unwind(AssertUnwindSafe(|| work(k, &prelude::TABLE, &mut sums, &mut nodes))) {
            Ok(result) => results.push(result),
            Err(panic) => {
                let text = panic.downcast_ref::<&str>().map(|&text| text.to_owned());
                return Err((element, in_short(text.or(panic.downcast_ref().cloned()).unwrap())));
            }
        }
    }
    Ok((results, sums, nodes))
}

/// Leaves out what `std` words otherwise than we do.
fn in_short(message: String) -> String {
    let kinds = ["min > max", "zero"];
    kinds.into_iter().find(|kind| message.contains(kind)).map_or(message, String::from)
}

fn on_device(call: Call, device: &Device, keys: &[u32]) -> Outcome {
    let run = || {
        let (mut out, mut sums, mut nodes) =
            (device.zeros(keys.len())?, device.zeros(8)?, device.zeros(5)?);
        call(
            &mut out,
            &device.upload(keys)?,
            &device.upload(&prelude::TABLE)?,
            &mut sums,
            &mut nodes,
        )?;
        Ok((out.to_vec()?, sums.to_vec()?, nodes.to_vec()?))
    };
    run().map_err(|error| match error {
        Error::Batch(batch::Error::Panicked { message, element }) => {
            (element, in_short(message.to_string()))
        }
        Error::Batch(batch::Error::IndexOutOfRange { element, index, len, .. }) => {
            (element, format!("index out of bounds: the len is {len} but the index is {index}"))
        }
        other => panic!("{other} on {device:?}"),
    })
}

fn compare(plain: Work, formula: Work, call: Call) {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        // Only this file's own panics are news.
        let loud = take_hook();
        set_hook(Box::new(move |panic| {
            if panic
                .location()
                .is_some_and(|at| at.file().contains("tests") && !at.file().ends_with("cases.rs"))
            {
                loud(panic);
            }
        }));
    });
    let all: Vec<u32> = (0..83).map(|i| (i * 29 + 11) % 64).collect();
    let sound: Vec<u32> = all.iter().copied().filter(|&k| in_a_loop(plain, &[k]).is_ok()).collect();
    for keys in [&sound, &all] {
        let expected = in_a_loop(plain, keys);
        assert_eq!(in_a_loop(formula, keys), expected, "in the plain form");
        let check =
            |device: &Device| assert_eq!(on_device(call, device, keys), expected, "on {device:?}");
        instruction_sets::on_every_instruction_set(|| check(&Device::cpu()));
        devices::on_every_driver(|gpu| {
            check(gpu);
            Ok(())
        });
    }
}
