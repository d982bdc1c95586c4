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

/// Why a call was refused. Except after `Driver` and `Wgpu`, the device still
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
    /// CUDA's driver reported something else.
    Driver(DriverError),
    /// A device was asked for something of CUDA's or of wgpu's, and is not that driver's.
    OtherDriver,
    /// wgpu found no adapter.
    NoAdapter,
    /// The GPU failed its self-test: no method gives the CPU's bits there.
    Inexact {
        /// What it gets wrong.
        operation: &'static str,
    },
    /// A batch, or a call's operands together, are beyond a limit of the wgpu device.
    TooLarge {
        /// The size asked for.
        bytes: usize,
        /// The name of the limit, as in `wgpu::Limits`.
        limit: &'static str,
        /// The bytes that it allows.
        most: usize,
    },
    /// A `wgpu::Buffer` cannot serve as it was asked to, for this reason.
    Buffer(&'static str),
    /// The call would block, which a browser does not allow.
    WouldWait {
        /// What serves there.
        instead: &'static str,
    },
    /// wgpu reported an error, or the device was lost. If work was lost too, every later call gives it again.
    Wgpu(&'static str),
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
            Self::OtherDriver => f.write_str("the device is not of the driver, or of the version of wgpu, that this call is for"),
            Self::NoAdapter => f.write_str("wgpu found no adapter"),
            Self::Inexact { operation } => write!(f, "this GPU cannot give the CPU's bits for {operation}"),
            Self::TooLarge { bytes, limit, most } => write!(f, "{bytes} bytes are beyond the device's limit of {most}: {limit}"),
            Self::Buffer(reason) => write!(f, "the buffer does not serve: {reason}"),
            Self::WouldWait { instead } => write!(f, "this call waits for the GPU, which a browser does not allow: use {instead}"),
            Self::Wgpu(message) => write!(f, "wgpu failed: {message}"),
        }
    }
}

impl core::error::Error for Error {}
