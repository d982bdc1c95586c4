//! A kernel that reads a type's scalars by name, and what it must find.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::error::SourceError;
use crate::gpu_layout::declare::{cuda, names::Names};
use crate::gpu_layout::{Description, Kind, Mismatch, Rules};

/// Reads the second value of an array of two, so the stride counts too.
pub(crate) struct DeviceProbe {
    /// CUDA C++ with the kernel [`Self::KERNEL`], which takes the input and room for the answers.
    source: String,
    /// The bytes of both values. The source asserts that size.
    input: Vec<u8>,
    samples: Vec<Sample>,
}

/// One scalar, and where Rust has it in the input.
struct Sample {
    /// What follows the value in C++, such as `.inertia.columns[1].x`.
    selector: String,
    offset: usize,
    size: usize,
}

const READ: &str = "\
template <class T>
__device__ void alinea_read(const T& scalar, const void* start, unsigned long long* answer) {
    T value = scalar;
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof(T));
    answer[0] = (const char*)&scalar - (const char*)start;
    answer[1] = bits;
}
";

impl DeviceProbe {
    pub const KERNEL: &str = "alinea_verify";

    pub fn new(description: &'static Description) -> Result<Self, Mismatch> {
        description.check(Rules::Cuda)?;
        let names = Names::new(Rules::Cuda, &[description]);
        let mut samples = Vec::new();
        sample(&names, description, String::new(), description.size, &mut samples);

        let read = |(index, Sample { selector, .. }): (usize, &Sample)| {
            format!("    alinea_read(pair[1]{selector}, pair, answers + {});\n", 2 * index)
        };
        let source = format!(
            "{}{READ}extern \"C\" __global__ void {}(const alinea_subject* pair, \
             unsigned long long* answers) {{\n{}}}\n",
            cuda::declare_as(&names, description, "alinea_subject"),
            Self::KERNEL,
            samples.iter().enumerate().map(read).collect::<String>(),
        );
        // 251 is a prime, so no stride of a layout brings the same bytes back.
        let input = (0..2 * description.size).map(|offset| (offset % 251 + 1) as u8).collect();
        Ok(Self { source, input, samples })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// Returns how many words the kernel writes: an offset and the bits of each scalar.
    pub fn answer_count(&self) -> usize {
        2 * self.samples.len()
    }

    pub fn compare(&self, answers: &[u64]) -> Result<(), SourceError> {
        assert_eq!(answers.len(), self.answer_count());
        for (sample, &found) in self.samples.iter().zip(answers.as_chunks::<2>().0) {
            let mut bits = [0; 8];
            bits[..sample.size].copy_from_slice(&self.input[sample.offset..][..sample.size]);
            let expected = [sample.offset as u64, u64::from_le_bytes(bits)];
            if found != expected {
                let [rust, source] =
                    [expected, found].map(|[offset, bits]| format!("{bits:#x} at offset {offset}"));
                let path = "pair[1]".to_string() + &sample.selector;
                return Err(SourceError::Field { path, rust, source });
            }
        }
        Ok(())
    }
}

/// Lists every scalar, except that a long sequence gives its first three elements and its last.
fn sample(names: &Names, of: &Description, selector: String, offset: usize, all: &mut Vec<Sample>) {
    match of.kind {
        Kind::Scalar(scalar) => all.push(Sample { selector, offset, size: scalar.size() }),
        Kind::AlignTo(value) => sample(names, value, selector + ".value", offset, all),
        Kind::Repeat { element, len, .. } => {
            for index in (0..len.min(3)).chain((len > 3).then(|| len - 1)) {
                let selector = selector.clone() + &cuda::selector(of, index);
                sample(names, element, selector, offset + index * element.size, all);
            }
        }
        Kind::Struct { .. } => {
            for member in names.members(of).iter().filter(|member| member.filler.is_none()) {
                let selector = format!("{selector}.{}", member.name);
                sample(
                    names,
                    member.field.description,
                    selector,
                    offset + member.field.offset,
                    all,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::GpuLayout;

    #[test]
    fn only_the_right_bytes_at_the_right_offsets_pass() {
        let probe = DeviceProbe::new(<[u16; 2]>::LAYOUT).unwrap();
        assert_eq!(probe.input, [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(probe.compare(&[4, 0x0605, 6, 0x0807]), Ok(()));
        assert!(probe.compare(&[4, 0x0605, 6, 0x0708]).is_err());
        assert_eq!(
            probe.compare(&[4, 0x0605, 8, 0x0807]).unwrap_err().to_string(),
            "`pair[1][1]` is 0x807 at offset 6 in Rust, but 0x807 at offset 8 in the source"
        );
    }
}
