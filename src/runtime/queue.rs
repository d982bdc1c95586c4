//! Queueing a kernel, and passing on what may have spoiled its inputs.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::Arc;
use std::vec::Vec;

use super::driver::{Bound, Launch, lock};
use super::gpu::Runtime;
use super::journal::{Dependencies, Outcome};
use super::kernel::Kernel;
use super::status::Part;
use crate::fuse::error::Error;

/// What a call does with a view.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    /// A `mut` operand, which may keep some of its old contents, or be computed from them.
    Stored,
    Overwritten,
    /// An `add`, `set`, `min` or `max` operand.
    Updated,
}

#[derive(Clone)]
pub struct Access<'a> {
    pub runtime: &'a Runtime,
    /// `None` for memory that other code owns.
    pub status: Option<Part<'a>>,
    pub role: Role,
    /// That of a `mut` operand.
    pub binding: u32,
}

/// A kernel with its operands, whose memory is all on one GPU.
///
/// A copy may borrow scratch memory for less long, and bind that too.
#[derive(Clone)]
pub struct Prepared<'a> {
    pub runtime: &'a Runtime,
    pub kernel: Kernel,
    pub bound: Vec<Bound<'a>>,
    pub uniforms: Vec<u64>,
    totals: Bound<'a>,
    accesses: Vec<Access<'a>>,
    /// That of its launches so far, and of their inputs.
    pub outcome: Option<Arc<Outcome>>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        runtime: &'a Runtime,
        kernel: Kernel,
        bound: Vec<Bound<'a>>,
        uniforms: Vec<u64>,
        accesses: Vec<Access<'a>>,
    ) -> Self {
        Self { runtime, kernel, bound, uniforms, totals: Bound::default(), accesses, outcome: None }
    }

    /// Gives a reduction the place for its blocks' totals.
    pub fn with_totals(self, totals: Bound<'a>) -> Self {
        Self { totals, ..self }
    }

    /// Returns the same call with a kernel that writes only these tables.
    pub fn rehearsal(&self, tables: &[u32]) -> Result<Self, Error> {
        let compiler = self.runtime.compiler();
        let kernel = lock(&self.runtime.kernels).rehearsal(&self.kernel, tables, compiler)?;
        Ok(Self { kernel, ..self.clone() })
    }

    /// Queues the kernel. Its outputs are spoiled if it fails, or if an input was.
    pub fn queue(&mut self, elements: Range<usize>) -> Result<(), Error> {
        // With no elements, an updated operand is as it was.
        if elements.is_empty() {
            return Ok(());
        }
        self.queue_dry_run(elements)?;
        self.mark_outputs()
    }

    /// Queues a kernel that leaves the call's outputs as they are.
    pub fn queue_dry_run(&mut self, elements: Range<usize>) -> Result<(), Error> {
        if elements.is_empty() {
            return Ok(());
        }
        let (journal, mut dependencies) = (&self.runtime.journal, self.dependencies());
        let inputs = self.accesses.iter().filter(|access| access.role != Role::Overwritten);
        inputs.flat_map(|access| &access.status).for_each(|part| part.add_to(&mut dependencies));
        self.outcome = if self.kernel.0.can_fail {
            Some(journal.launch(&self.kernel, dependencies, |slot| self.launch(elements, slot))?)
        } else {
            self.launch(elements, 0)?;
            journal.join(dependencies)?
        };
        Ok(())
    }

    /// Launches the kernel, in pieces if its GPU has a watchdog.
    fn launch(&self, elements: Range<usize>, failure_slot: usize) -> Result<(), Error> {
        let Self { bound, uniforms, totals, .. } = self;
        let (kernel, driver) = (&*self.kernel.0, self.runtime.driver());
        // A driver relies on this for its safety.
        assert!(kernel.program.bindings.iter().zip(bound).all(|(binding, bound)| {
            bound.fits(binding) && (binding.is_table || elements.end <= bound.extent.len)
        }));
        let launch = |elements| {
            kernel.launches.fetch_add(1, Relaxed);
            driver.launch(
                &kernel.compiled,
                &Launch { elements, bound, uniforms, totals: *totals, failure_slot },
            )
        };
        let Some(splitter) = &kernel.splitter else { return launch(elements) };
        let per_block = kernel.compiled.elements_per_block;
        let blocks = elements.len().div_ceil(per_block);
        let sizes =
            uniforms.iter().copied().chain(bound.iter().map(|bound| bound.extent.len as u64));
        lock(splitter).split(blocks, sizes, |at_a_time| {
            let step = at_a_time.min(blocks) * per_block;
            for start in elements.clone().step_by(step) {
                launch(start..elements.end.min(start + step))?;
                if at_a_time < blocks {
                    driver.submit();
                }
            }
            Ok(())
        })
    }

    fn outputs(&self) -> impl Iterator<Item = &Access<'a>> {
        self.accesses.iter().filter(|access| access.role != Role::Read)
    }

    /// Gives the outputs the outcome of the launches so far.
    pub fn mark_outputs(&self) -> Result<(), Error> {
        let mut parts = self.outputs().flat_map(|access| &access.status);
        parts.try_for_each(|part| part.set(self.outcome.as_ref(), &self.runtime.journal))
    }

    pub fn dependencies(&self) -> Dependencies {
        Dependencies::of(&self.outcome)
    }

    /// Ends a call. Memory that other code owns cannot keep a failure, so a call that may spoil
    /// any waits, and returns the failure itself. In a browser, `synchronize_async` gives it.
    pub fn finish(self) -> Result<(), Error> {
        if self.outputs().any(|access| access.status.is_none()) && self.runtime.journal.can_wait() {
            self.runtime.journal.wait_and_check(&self.dependencies())?;
        }
        Ok(())
    }
}
