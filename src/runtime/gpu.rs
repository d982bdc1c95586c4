//! A driver, with all that the runtime keeps for it.

use core::fmt::{self, Debug, Formatter};
use core::sync::atomic::AtomicUsize;
use std::boxed::Box;
use std::string::String;
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

use super::driver::{Buffer, Driver, lock};
use super::journal::Journal;
use super::kernel::{Cache, Compiler, Kernel};
use super::pool::Pool;
use super::sorted::KnownSorts;
use super::watchdog::Watchdog;
use crate::fuse::error::Error;

/// A GPU, with the kernels compiled for it so far.
pub struct Runtime {
    /// It holds the driver. Runtimes that share it can reach each other's memory.
    pub journal: Arc<Journal>,
    pub(super) kernels: Mutex<Cache>,
    pub(super) pool: Pool,
    pub(super) sorts: KnownSorts,
    /// The scratch memory that a scatter-add keeps to, since more could not be had.
    pub(super) scatter_limit: AtomicUsize,
    pub(super) watchdog: Option<Watchdog>,
    this: Weak<Self>,
}

impl Runtime {
    pub fn new(journal: Arc<Journal>) -> Self {
        Self {
            watchdog: journal.driver().capabilities().watched_threads.map(Watchdog::new),
            journal,
            this: Weak::new(),
            kernels: Mutex::default(),
            pool: Pool::default(),
            sorts: KnownSorts::default(),
            scatter_limit: usize::MAX.into(),
        }
    }

    pub fn into_shared(self) -> Arc<Self> {
        Arc::new_cyclic(|this| Self { this: this.clone(), ..self })
    }

    /// Returns another handle, for memory that outlives a call.
    pub(super) fn shared(&self) -> Arc<Self> {
        self.this.upgrade().expect("a runtime that has memory is shared")
    }

    /// Returns the same GPU with no kernels yet, whose launches take so many elements at most.
    pub fn with_launch_limit(&self, elements: usize) -> Self {
        let mut limited = Self::new(self.journal.clone());
        limited.watchdog = Some(Watchdog::limited(limited.watchdog, elements));
        limited
    }

    pub fn driver(&self) -> &dyn Driver {
        self.journal.driver()
    }

    pub(super) fn compiler(&self) -> Compiler<'_> {
        (self.driver(), self.watchdog)
    }

    pub fn name(&self) -> Result<String, Error> {
        self.driver().name()
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        self.journal.synchronize()
    }

    /// It is an error in a browser. `instead` names what serves there.
    pub fn may_wait(&self, instead: &'static str) -> Result<(), Error> {
        self.journal.can_wait().then_some(()).ok_or(Error::WouldWait { instead })
    }

    /// Gives back the idle scratch memory if need be.
    pub(super) fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error> {
        self.driver().allocate(bytes).or_else(|_| {
            self.pool.clear();
            self.sorts.clear();
            self.driver().allocate(bytes)
        })
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        lock(&self.kernels).all.clone()
    }

    pub fn last_kernel(&self) -> Option<Kernel> {
        lock(&self.kernels).last.clone()
    }

    pub fn is_same_gpu(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.journal, &other.journal)
    }
}

impl Debug for Runtime {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.driver().fmt(f)
    }
}
