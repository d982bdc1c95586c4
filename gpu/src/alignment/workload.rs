//! One operation's random inputs and the host's answer, and the check of a kernel against them.

use std::borrow::Cow;

use anyhow::{Result, ensure};

use super::kernel::Language;
use super::operation::{Left, Operation};
use super::representation::{Contents, Representation};

/// What the output holds before a launch: a NaN, which no check accepts as a result.
pub const POISON: u32 = 0x7FC0_DEAD;

/// The CUDA kernels may add in another order than alinea. Inputs lie within ±1, so a result is a
/// sum of at most 64 such products.
const CUDA_TOLERANCE: f32 = 1e-4;

/// An operation on `count` elements. The arrays are packed words.
pub struct Workload {
    pub operation: &'static Operation,
    pub count: u32,
    pub left: Vec<u32>,
    pub right: Vec<u32>,
    expected: Vec<u32>,
}

impl Workload {
    pub fn new(operation: &'static Operation, count: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut array = |contents: Contents, length: u32| -> Vec<u32> {
            let word = || match contents {
                Contents::Index => random.u32(..count),
                _ => (2.0 * random.f32() - 1.0).to_bits(),
            };
            std::iter::repeat_with(word).take(contents.words() * length as usize).collect()
        };
        let left = match operation.left {
            Left::OneMatrix => array(Contents::Mat4, 1),
            Left::Each(contents) => array(contents, count),
        };
        let right = array(operation.right, count);
        let expected = (operation.host)(&left, &right);
        Self { operation, count, left, right, expected }
    }

    /// Returns the bytes of both inputs and the output, without padding.
    pub fn useful_bytes(&self) -> usize {
        size_of::<u32>() * (self.left.len() + self.right.len() + self.expected.len())
    }

    /// Fails unless `out` holds the host's answer, to the bit for Rust, and the padding it should.
    pub fn check(
        &self,
        out: &[u32],
        representation: Representation,
        language: Language,
    ) -> Result<()> {
        let contents = self.operation.out;
        let padding = if representation == Representation::Unwritten { POISON } else { 0 };
        let agrees = |(&device, &host): (&u32, &u32)| match language {
            Language::Rust => device == host,
            Language::Cuda => {
                (f32::from_bits(device) - f32::from_bits(host)).abs() <= CUDA_TOLERANCE
            }
        };
        let stored = out.chunks(representation.type_of(contents).words());
        ensure!(stored.len() == self.count as usize, "the output has {} elements", stored.len());
        for (i, (stored, host)) in stored.zip(self.expected.chunks(contents.words())).enumerate() {
            let (device, rest) = stored.split_at(contents.words());
            ensure!(
                device.iter().zip(host).all(agrees),
                "element {i} is {:?} on the device, but {:?} on the host",
                bytemuck::cast_slice::<_, f32>(device),
                bytemuck::cast_slice::<_, f32>(host),
            );
            ensure!(rest.iter().all(|&word| word == padding), "element {i} has padding {rest:x?}");
        }
        Ok(())
    }
}

/// Spreads packed words out as `representation` holds them, with zeros for padding.
pub fn lay_out(
    packed: &[u32],
    contents: Contents,
    representation: Representation,
) -> Cow<'_, [u32]> {
    let (words, stride) = (contents.words(), representation.type_of(contents).words());
    if stride == words {
        return packed.into();
    }
    let mut stored = vec![0; packed.len() / words * stride];
    for (target, source) in stored.chunks_mut(stride).zip(packed.chunks(words)) {
        target[..words].copy_from_slice(source);
    }
    stored.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alignment::OPERATIONS;

    fn cross() -> (Workload, Vec<u32>) {
        let workload = Workload::new(OPERATIONS.iter().find(|o| o.name == "cross").unwrap(), 5);
        let out = lay_out(&workload.expected, Contents::Vec3, Representation::On16).into_owned();
        (workload, out)
    }

    #[test]
    fn useful_bytes_leave_out_padding() {
        assert_eq!(cross().0.useful_bytes(), 5 * 3 * 12);
    }

    #[test]
    fn one_wrong_bit_fails_rust_but_not_cuda() {
        let (workload, mut out) = cross();
        workload.check(&out, Representation::On16, Language::Rust).unwrap();
        out[18] ^= 1;
        workload.check(&out, Representation::On16, Language::Cuda).unwrap();
        let error = workload.check(&out, Representation::On16, Language::Rust).unwrap_err();
        assert!(error.to_string().starts_with("element 4 is"), "{error}");
    }

    #[test]
    fn unwritten_and_wrong_results_fail_cuda() {
        let (workload, mut out) = cross();
        for wrong in [POISON, (f32::from_bits(out[0]) + 0.001).to_bits()] {
            out[0] = wrong;
            assert!(workload.check(&out, Representation::On16, Language::Cuda).is_err());
        }
    }

    #[test]
    fn padding_must_be_written_or_left_as_the_representation_says() {
        let (workload, mut out) = cross();
        assert!(workload.check(&out, Representation::Unwritten, Language::Cuda).is_err());
        out.chunks_mut(4).for_each(|vector| vector[3] = POISON);
        workload.check(&out, Representation::Unwritten, Language::Cuda).unwrap();
        assert!(workload.check(&out, Representation::On16, Language::Cuda).is_err());
    }
}
