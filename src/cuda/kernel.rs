//! Compiled kernels, and the cache that makes each one once.
#![allow(unsafe_code)]

use core::fmt::{self, Debug, Formatter};
use core::hash::{BuildHasherDefault, Hasher};
use std::collections::HashMap;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use cudarc::driver::{CudaFunction, CudaStream, result};

use super::Error;
use super::ptx::{self, Geometry};
use super::trace::{LEN, Program, evaluate};
use crate::batch;
use crate::batch::fuse::reduce::TILE;

/// What one `fuse!` body became, for one choice of layouts. See [`Gpu::last_kernel`](super::Gpu::last_kernel).
#[derive(Clone)]
pub struct Kernel(Arc<Compiled>);

struct Compiled {
    program: Program,
    ptx: String,
    geometry: Geometry,
    /// `None` if the GPU is simulated.
    loaded: Option<Loaded>,
}

struct Loaded {
    function: CudaFunction,
    stream: Arc<CudaStream>,
    registers: usize,
    local_bytes: usize,
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // The code must outlast its launches.
        self.stream.context().record_err(self.stream.synchronize());
    }
}

impl Kernel {
    fn compile(recorded: &Program, stream: Option<&Arc<CudaStream>>) -> Result<Self, Error> {
        let program = recorded.simplified();
        let (ptx, geometry) = ptx::print(&program);
        let load = |stream: &Arc<CudaStream>| -> Result<Loaded, Error> {
            let module = stream.context().load_module(ptx.as_str().into())?;
            let function = module.load_function(ptx::ENTRY)?;
            Ok(Loaded {
                registers: function.num_regs()? as usize,
                local_bytes: function.local_size_bytes()? as usize,
                stream: stream.clone(),
                function,
            })
        };
        let loaded = stream.map(load).transpose()?;
        Ok(Self(Arc::new(Compiled { program, ptx, geometry, loaded })))
    }

    /// Borrows the text that the driver assembles. It is the same for every GPU.
    #[must_use]
    pub fn ptx(&self) -> &str {
        &self.0.ptx
    }

    /// Returns the registers of each thread, or `None` on a simulated GPU.
    #[must_use]
    pub fn registers(&self) -> Option<usize> {
        Some(self.0.loaded.as_ref()?.registers)
    }

    /// Returns the bytes that each thread spills to local memory, or `None` on a simulated GPU.
    #[must_use]
    pub fn local_memory(&self) -> Option<usize> {
        Some(self.0.loaded.as_ref()?.local_bytes)
    }

    /// Returns the bytes of shared memory of each block.
    #[must_use]
    pub fn shared_memory(&self) -> usize {
        self.0.geometry.shared_bytes()
    }

    /// Returns the number of threads in each block.
    #[must_use]
    pub fn threads_per_block(&self) -> usize {
        self.0.geometry.threads_per_block()
    }

    /// Returns how many numbers a reduction leaves: a total for each block, or each simulated tile.
    pub(super) fn total_count(&self, arguments: &[u64]) -> usize {
        let each =
            if self.0.loaded.is_some() { self.0.geometry.elements_per_block() } else { TILE };
        (arguments[LEN as usize] as usize).div_ceil(each) * self.0.program.totals().count()
    }

    /// Queues the kernel on the default stream.
    ///
    /// # Safety
    /// The arguments must be those of the program, and describe memory of this device that the
    /// kernel may read and write as the program does.
    pub(super) unsafe fn launch(&self, arguments: &[u64]) -> Result<(), Error> {
        if arguments[LEN as usize] == 0 {
            return Ok(());
        }
        let Some(Loaded { function, stream, .. }) = &self.0.loaded else {
            // SAFETY: a simulated GPU's memory is the CPU's.
            unsafe { evaluate(&self.0.program, arguments) };
            return Ok(());
        };
        let blocks = arguments[LEN as usize].div_ceil(self.0.geometry.elements_per_block() as u64);
        let blocks = i32::try_from(blocks).or(Err(batch::Error::Overflow))?.cast_unsigned();
        stream.context().bind_to_thread()?;
        // SAFETY: the kernel's one parameter is this array, which the driver copies at once.
        Ok(unsafe {
            result::launch_kernel(
                function.cu_function(),
                (blocks, 1, 1),
                (self.threads_per_block() as u32, 1, 1),
                0,
                stream.cu_stream(),
                &mut [arguments.as_ptr().cast_mut().cast()],
            )
        }?)
    }
}

impl Debug for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("threads_per_block", &self.threads_per_block())
            .field("registers", &self.registers())
            .field("shared_memory", &self.shared_memory())
            .field("local_memory", &self.local_memory())
            .finish_non_exhaustive()
    }
}

/// Keyed by the program as recorded, so that a later call simplifies nothing.
#[derive(Default)]
pub(super) struct Cache {
    by_program: HashMap<Program, Kernel, BuildHasherDefault<WordHasher>>,
    pub all: Vec<Kernel>,
    pub last: Option<Kernel>,
}

impl Cache {
    pub fn get_or_compile(
        &mut self,
        program: Program,
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Kernel, Error> {
        let kernel = match self.by_program.get(&program) {
            Some(kernel) => kernel.clone(),
            None => {
                let kernel = Kernel::compile(&program, stream)?;
                self.by_program.insert(program, kernel.clone());
                self.all.push(kernel.clone());
                kernel
            }
        };
        Ok(self.last.insert(kernel).clone())
    }
}

/// One multiplication for each word. The default hasher would outweigh the launch.
#[derive(Default)]
struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = (self.0 ^ u64::from_le_bytes(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            self.0 = self.0.rotate_left(26);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
