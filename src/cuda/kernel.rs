//! Compiled kernels, and the cache that makes each one once.

use core::fmt::{self, Debug, Formatter};
use core::sync::atomic::{AtomicUsize, Ordering};
use std::collections::hash_map::Entry;
use std::string::String;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::vec::Vec;

use cudarc::driver::{CudaFunction, CudaStream};
use rustc_hash::FxHashMap;

use super::Error;
use super::ptx::{self, Collected, LaunchShape};
use super::watchdog::{Splitter, Watchdog};
use crate::trace::{Buffer, Program, Puts};

/// What one `fuse!` body became, for one choice of storages. See [`Device::last_kernel`](crate::device::Device::last_kernel).
#[derive(Clone)]
pub struct Kernel(pub(super) Arc<Compiled>);

pub(super) struct Compiled {
    pub program: Program,
    pub can_fail: bool,
    /// For each buffer, whether the kernel replaces it unread.
    pub overwrites: Vec<bool>,
    /// For each buffer, its `Put`s and whether a warp collects them. Each call with additions asks.
    pub puts: Vec<(Puts, bool)>,
    /// The same kernel with no stores, which counts additions. It may be this one.
    counting: OnceLock<Weak<Compiled>>,
    /// Whether it takes the first element to run as an argument.
    pub can_start_later: bool,
    ptx: String,
    pub launch_shape: LaunchShape,
    /// `None` if the GPU is simulated.
    pub loaded: Option<Loaded>,
    /// `None` if a call is always one launch.
    pub splitter: Option<Mutex<Splitter>>,
    pub launches: AtomicUsize,
}

pub(super) type Printer = fn(&Program) -> (String, LaunchShape);

pub(super) struct Loaded {
    pub function: CudaFunction,
    pub stream: Arc<CudaStream>,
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
    fn compile(
        program: Program,
        (ptx, launch_shape): (String, LaunchShape),
        watchdog: Option<Watchdog>,
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Self, Error> {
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
        let splitter =
            watchdog.map(|watchdog| Splitter::new(watchdog, (&program, launch_shape), stream));
        let (buffers, collected) = (0..program.buffers.len() as u32, Collected::all(&program));
        let puts = |n| (program.puts(n), collected.iter().any(|collected| collected.buffer == n));
        Ok(Self(Arc::new(Compiled {
            can_fail: program.first_fault().is_some(),
            overwrites: buffers.clone().map(|n| program.overwrites(n)).collect(),
            puts: buffers.map(puts).collect(),
            counting: OnceLock::new(),
            can_start_later: program.has_puts(),
            program,
            ptx,
            launch_shape,
            loaded,
            splitter: splitter.transpose()?.map(Mutex::new),
            launches: 0.into(),
        })))
    }

    /// Borrows the text that the driver assembles. It is the same for every GPU, but for
    /// one more argument where long calls are split.
    #[must_use]
    pub fn ptx(&self) -> &str {
        &self.0.ptx
    }

    /// Returns the registers of each thread, or `None` on a simulated GPU.
    #[must_use]
    pub fn registers(&self) -> Option<usize> {
        Some(self.0.loaded.as_ref()?.registers)
    }

    /// Returns each thread's bytes of local memory, or `None` on a simulated GPU. They hold its arrays,
    /// spilled registers, and up to 72 bytes for the details of a failure.
    #[must_use]
    pub fn local_memory(&self) -> Option<usize> {
        Some(self.0.loaded.as_ref()?.local_bytes)
    }

    /// Returns the bytes of shared memory of each block.
    #[must_use]
    pub fn shared_memory(&self) -> usize {
        self.0.launch_shape.shared_bytes()
    }

    /// Returns the number of threads in each block.
    #[must_use]
    pub fn threads_per_block(&self) -> usize {
        self.0.launch_shape.threads_per_block()
    }

    /// Returns how often it has been launched. A long call may be [several launches](crate::device::Device::with_launch_limit).
    #[must_use]
    pub fn launches(&self) -> usize {
        self.0.launches.load(Ordering::Relaxed)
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

/// All that decides which kernel a call runs.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CallSite {
    pub body: usize,
    pub buffers: Vec<Buffer>,
    pub argument_count: usize,
}

#[derive(Default)]
pub(super) struct Cache {
    /// The default hasher would outweigh the launch.
    by_site: FxHashMap<CallSite, Kernel>,
    /// For the bodies that may record something else at each call.
    by_recording: FxHashMap<Program, Kernel>,
    /// Sites whose bodies come to the same share a kernel.
    by_program: FxHashMap<Program, Kernel>,
    pub all: Vec<Kernel>,
    pub last: Option<Kernel>,
    watchdog: Option<Watchdog>,
}

impl Cache {
    pub fn new(watchdog: Option<Watchdog>) -> Self {
        Self { watchdog, ..Self::default() }
    }

    pub fn find(&mut self, site: &CallSite) -> Option<Kernel> {
        Some(self.last.insert(self.by_site.get(site)?.clone()).clone())
    }

    /// A body with no `site` is recorded at every call.
    pub fn add(
        &mut self,
        site: Option<CallSite>,
        recorded: &Program,
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Kernel, Error> {
        let kernel = match self.by_recording.get(recorded) {
            Some(kernel) => return Ok(self.last.insert(kernel.clone()).clone()),
            None => self.compiled(recorded, stream)?,
        };
        match site {
            Some(site) => self.by_site.insert(site, kernel.clone()),
            None => self.by_recording.insert(recorded.clone(), kernel.clone()),
        };
        Ok(self.last.insert(kernel).clone())
    }

    /// Returns a kernel that leaves the `mut` operands of `kernel` as they are.
    pub fn counting(
        &mut self,
        kernel: &Kernel,
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Kernel, Error> {
        if let Some(known) = kernel.0.counting.get().and_then(Weak::upgrade) {
            return Ok(Kernel(known));
        }
        let new = self.compiled(&kernel.0.program.without_stores(), stream)?;
        kernel.0.counting.get_or_init(|| Arc::downgrade(&new.0));
        Ok(new)
    }

    fn compiled(
        &mut self,
        program: &Program,
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Kernel, Error> {
        Ok(match self.by_program.entry(program.simplified().with_fill_loops()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let printed = ptx::print(new.key(), self.watchdog.is_some());
                let kernel = Kernel::compile(new.key().clone(), printed, self.watchdog, stream)?;
                self.all.push(kernel.clone());
                new.insert(kernel).clone()
            }
        })
    }

    /// Returns a kernel that is written by hand, for a program that has buffers but no nodes.
    pub fn written(
        &mut self,
        print: Printer,
        (buffers, argument_count): (Vec<Buffer>, usize),
        stream: Option<&Arc<CudaStream>>,
    ) -> Result<Kernel, Error> {
        let site = CallSite { body: print as usize, buffers, argument_count };
        if let Some(kernel) = self.by_site.get(&site) {
            return Ok(kernel.clone());
        }
        let program = Program {
            nodes: Vec::new(),
            buffers: site.buffers.clone(),
            argument_count,
            reduction: None,
        };
        let printed = print(&program);
        let kernel = Kernel::compile(program, printed, None, stream)?;
        self.all.push(kernel.clone());
        Ok(self.by_site.entry(site).or_insert(kernel).clone())
    }
}
