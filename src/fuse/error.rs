//! What can go wrong on a device.

use core::fmt::{self, Display, Formatter};

use crate::batch;

cfg_select! {
    feature = "cuda" => {
        pub use cudarc::driver::DriverError;
    }
    _ => {
        /// What a GPU's driver reports. This build has none.
        pub type DriverError = core::convert::Infallible;
    }
}

/// Why a call was refused. Except after `Driver`, the device still
/// works, and nothing has changed unless a body failed or its `sum` overflowed: it has run by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// alinea was built without its feature `cuda`.
    WithoutCuda,
    /// NVIDIA's driver is not installed.
    NoDriver,
    /// There is no GPU with this number.
    NoDevice {
        /// The number asked for.
        ordinal: usize,
        /// How many GPUs there are.
        count: usize,
    },
    /// The GPU's compute capability is below 7.0.
    TooOld {
        /// Its model.
        name: &'static str,
        /// Its major and minor compute capability.
        capability: (i32, i32),
    },
    /// The driver cannot compile PTX, as in a container that lacks its compiler's library.
    CannotCompile(DriverError),
    /// The device's memory, or the memory that can be pinned, is used up.
    OutOfMemory {
        /// The size asked for.
        bytes: usize,
    },
    /// One call was given memory of two devices, or of two cudarc contexts.
    TwoDevices,
    /// Lengths, ranges or sizes are wrong, as they could be on the CPU.
    Batch(batch::Error),
    /// An asynchronous copy was asked for between batches with different padding, or in `Soa`, capacity.
    UnequalStrides,
    /// On a GPU, a number was used outside the body, arm or loop that made it.
    StrayValue,
    /// The operands and broadcast values of one `fuse!` do not fit a kernel's arguments.
    TooManyArguments {
        /// The 64-bit words needed: up to 6, up to 4 for each batch or 13 for a scatter, and 1 for each broadcast number.
        needed: usize,
        /// The words that there are.
        limit: usize,
    },
    /// A simulated GPU was asked for something of cudarc's.
    Simulated,
    /// The CPU was asked to be a `cuda::Gpu`.
    OnCpu,
    /// The driver reported something else.
    Driver(DriverError),
}

impl From<batch::Error> for Error {
    fn from(error: batch::Error) -> Self {
        Self::Batch(error)
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::WithoutCuda => f.write_str("a GPU needs a build with alinea's feature `cuda`"),
            Self::NoDriver => f.write_str("no NVIDIA driver was found"),
            Self::NoDevice { ordinal, count } => {
                write!(f, "there is no GPU number {ordinal}: the driver sees {count}")
            }
            Self::TooOld { name, capability: (major, minor) } => {
                write!(f, "{name} has compute capability {major}.{minor}, and alinea needs 7.0")
            }
            Self::CannotCompile(error) => write!(f, "the NVIDIA driver cannot compile PTX: {error}"),
            Self::OutOfMemory { bytes } => {
                write!(f, "out of memory: the device cannot allocate {bytes} bytes")
            }
            Self::TwoDevices => f.write_str(
                "the memory belongs to two different devices, or to two cudarc contexts",
            ),
            Self::Batch(error) => error.fmt(f),
            Self::UnequalStrides => {
                f.write_str("an asynchronous copy needs the same padding in both batches, and no spare capacity between columns")
            }
            Self::StrayValue => f.write_str(
                "a traced value was used outside the `fuse!` body, branch arm or loop that made it",
            ),
            Self::TooManyArguments { needed, limit } => write!(
                f,
                "the operands need {needed} kernel arguments, and the limit is {limit}: \
                 pass large values as a `table`"
            ),
            Self::Simulated => f.write_str("a simulated GPU has no cudarc context or memory"),
            Self::OnCpu => {
                f.write_str("the device is the CPU, which has no cudarc context or memory")
            }
            Self::Driver(error) => write!(f, "the NVIDIA driver failed: {error}"),
        }
    }
}

impl core::error::Error for Error {}
