//! Compiled kernels, and the cache that makes each one once.

use core::fmt::{self, Debug, Display, Formatter};
use core::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::vec::Vec;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::driver::{Compiled, Driver, lock};
use super::sums::Sums;
use super::watchdog::{Splitter, Watchdog};
use crate::fuse::error::Error;
use crate::ir::analysis::Puts;
use crate::ir::{Addressing, Program, Reduction};

/// What one `fuse!` body became, for one choice of storages. See [`Device::last_kernel`](crate::device::Device::last_kernel).
#[derive(Clone)]
pub struct Kernel(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub program: Program,
    pub compiled: Compiled,
    pub can_fail: bool,
    /// For each binding, whether the kernel replaces it unread.
    pub overwrites: Vec<bool>,
    pub puts: Vec<Puts>,
    /// For each binding, once it has been asked for.
    indices: Vec<OnceLock<Option<Indices>>>,
    /// `None` if a call is always one launch.
    pub splitter: Option<Mutex<Splitter>>,
    pub launches: AtomicUsize,
}

/// The part of a kernel that finds the indices of one log.
pub(super) struct Indices {
    pub program: Program,
    pub is_stencil: bool,
    kernel: OnceLock<Kernel>,
}

impl Indices {
    pub fn kernel(&self, cache: &Mutex<Cache>, compiler: Compiler<'_>) -> Result<Kernel, Error> {
        if let Some(known) = self.kernel.get() {
            return Ok(known.clone());
        }
        let new = lock(cache).compiled(self.program.clone(), compiler)?;
        Ok(self.kernel.get_or_init(|| new).clone())
    }
}

impl Kernel {
    /// Gives `None` if they cannot be found on their own. `len` is the uniform with the target's length.
    pub(super) fn indices(&self, binding: u32, len: u32) -> Option<&Indices> {
        let find = || {
            let program = self.0.program.only_putting(binding)?;
            let is_stencil = program.logs_a_stencil(binding, len);
            Some(Indices { program, is_stencil, kernel: OnceLock::new() })
        };
        self.0.indices[binding as usize].get_or_init(find).as_ref()
    }

    fn compile(
        program: Program,
        driver: &dyn Driver,
        watchdog: Option<Watchdog>,
    ) -> Result<Self, Error> {
        let (compiled, bindings) = (driver.compile(&program)?, 0..program.bindings.len() as u32);
        let splitter =
            watchdog.map(|watchdog| Splitter::new(watchdog, &program, &compiled, driver));
        Ok(Self(Arc::new(Shared {
            can_fail: program.can_fail(),
            overwrites: bindings.clone().map(|binding| program.overwrites(binding)).collect(),
            indices: bindings.clone().map(|_| OnceLock::new()).collect(),
            puts: bindings.map(|binding| program.puts(binding)).collect(),
            splitter: splitter.transpose()?.map(Mutex::new),
            launches: 0.into(),
            program,
            compiled,
        })))
    }

    /// Shows the program that was recorded and simplified, which is the same for every GPU. The form of
    /// this text is for reading, and may change.
    #[must_use]
    pub fn program(&self) -> impl Display {
        &self.0.program
    }

    /// Borrows the text that the driver compiles.
    pub(crate) fn source(&self) -> &str {
        &self.0.compiled.source
    }

    /// Returns the registers of each thread, or `None` on a simulated GPU.
    #[must_use]
    pub fn registers(&self) -> Option<usize> {
        self.0.compiled.resources.registers
    }

    /// Returns each thread's bytes of local memory, or `None` on a simulated GPU. They hold its arrays,
    /// spilled registers, the stack of its slow paths, and up to 72 bytes for the details of a failure.
    #[must_use]
    pub fn local_memory(&self) -> Option<usize> {
        self.0.compiled.resources.local_bytes
    }

    /// Returns the bytes of shared memory of each block.
    #[must_use]
    pub fn shared_memory(&self) -> usize {
        self.0.compiled.resources.shared_bytes
    }

    /// Returns the number of threads in each block.
    #[must_use]
    pub fn threads_per_block(&self) -> usize {
        self.0.compiled.resources.threads_per_block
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
    pub origin: Origin,
    pub addressing: SmallVec<[Addressing; 8]>,
    pub switches: SmallVec<[bool; 8]>,
}

/// Where a program comes from. Each has the address of code that is the same only for programs that are.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Body(usize, Option<Reduction>),
    Sums(usize, Sums),
}

#[derive(Default)]
pub(super) struct Cache {
    /// The default hasher would outweigh the launch.
    by_site: FxHashMap<CallSite, Kernel>,
    /// For the bodies that may record something else at each call.
    by_recording: FxHashMap<Program, Kernel>,
    /// Sites whose bodies come to the same share a kernel.
    by_program: FxHashMap<Program, Kernel>,
    /// By the address of a kernel, which is never freed before them, and the tables that they write.
    rehearsals: FxHashMap<(usize, SmallVec<[u32; 4]>), Kernel>,
    pub all: Vec<Kernel>,
    pub last: Option<Kernel>,
}

/// What compiles a kernel, and how its calls are split.
pub(super) type Compiler<'a> = (&'a dyn Driver, Option<Watchdog>);

impl Cache {
    pub fn find(&mut self, site: &CallSite) -> Option<Kernel> {
        Some(self.last.insert(self.by_site.get(site)?.clone()).clone())
    }

    /// A body with no `site` is recorded at every call.
    pub fn add(
        &mut self,
        site: Option<CallSite>,
        recorded: Program,
        compiler: Compiler<'_>,
    ) -> Result<Kernel, Error> {
        if let Some(kernel) = self.by_recording.get(&recorded) {
            return Ok(self.last.insert(kernel.clone()).clone());
        }
        // The tracer's own scopes miss a value that has escaped from a loop.
        recorded.verify().or(Err(Error::StrayValue))?;
        let kernel = self.compiled(recorded.clone(), compiler)?;
        match site {
            Some(site) => self.by_site.insert(site, kernel.clone()),
            None => self.by_recording.insert(recorded, kernel.clone()),
        };
        Ok(self.last.insert(kernel).clone())
    }

    /// Returns a kernel that writes these tables as `kernel` does, and nothing else.
    pub fn rehearsal(
        &mut self,
        kernel: &Kernel,
        tables: &[u32],
        compiler: Compiler<'_>,
    ) -> Result<Kernel, Error> {
        let key = (Arc::as_ptr(&kernel.0).addr(), tables.into());
        if let Some(known) = self.rehearsals.get(&key) {
            return Ok(known.clone());
        }
        let mut program = kernel.0.program.clone();
        program.retain_outputs(|_, _| false);
        program.retain_puts(&|binding| tables.contains(&binding));
        let new = self.compiled(program, compiler)?;
        self.rehearsals.insert(key, new.clone());
        Ok(new)
    }

    fn compiled(
        &mut self,
        mut program: Program,
        (driver, watchdog): Compiler<'_>,
    ) -> Result<Kernel, Error> {
        program.simplify();
        if let Some(known) = self.by_program.get(&program) {
            return Ok(known.clone());
        }
        let kernel = Kernel::compile(program.clone(), driver, watchdog)?;
        self.by_program.insert(program, kernel.clone());
        Ok(self.all.push_mut(kernel).clone())
    }
}
