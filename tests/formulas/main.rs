//! Formulas on every instruction set and device, against their own plain form.
#![cfg(feature = "batch")]
#![forbid(unsafe_code)]

use alinea::{Element, Vec4};
use support::devices::on_every_device;

/// What every tested formula takes, beside a table of `ROWS` rows.
#[derive(Clone, Copy, Debug, Element)]
struct Input {
    v: Vec4,
    /// Below 40.
    k: u32,
    n: i32,
}

const ROWS: usize = 23;

fn inputs(len: usize) -> Vec<Input> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut number = move || if random.u8(..16) == 0 { 0.0 } else { random.f32() * 4.0 - 2.0 };
    let mut random = fastrand::Rng::with_seed(1);
    let input = |_| Input {
        v: Vec4::new(number(), number(), number(), number()),
        k: random.u32(..40),
        n: random.i32(..) >> random.u32(..32),
    };
    (0..len).map(input).collect()
}

/// Makes a test of each formula: it must give the bits of its plain form everywhere.
macro_rules! agree {
    ($($formula:ident)+) => {
        mod agree {$(
            #[test]
            fn $formula() {
                let inputs = crate::inputs(203);
                let rows: Vec<_> = crate::inputs(crate::ROWS).iter().map(|input| input.v).collect();
                crate::on_every_device(|device| {
                    let mut out = device.zeros::<alinea::Vec4, alinea::batch::Soa>(inputs.len())?;
                    let (input, table) = (device.upload(&inputs[..])?, device.upload(&rows[..])?);
                    alinea::fuse!(|mut out, input, table table| out = super::$formula(input, table))?;
                    for (got, &input) in out.to_vec()?.iter().zip(&inputs) {
                        let (expected, bits) = (super::$formula(input, &rows), support::bits);
                        let [a, b] = [got, &expected].map(|v| v.to_array().map(bits));
                        assert_eq!(a, b, "{got} and not {expected} for {input:?}");
                    }
                    Ok(())
                });
            }
        )+}
    };
}

mod arrays;
mod bodies;
mod borrows;
mod branches;
mod calls;
mod closures;
mod division;
mod failures;
mod field_arrays;
mod generics;
mod iterators;
mod loops;
mod names;
mod namesakes;
mod numbers;
mod random;
mod runs;
mod tables;
mod types;
