//! The launches on one GPU that may have failed, and which threads have yet to hear of a failure.
//!
//! A call returns before its kernel runs. So it gives its outputs an [`Outcome`], which is settled
//! once the kernel is known to have finished: by a wait, or at a checkpoint long after.

use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::vec::Vec;

use super::driver::{Awaited, Driver, FAILURE_SLOTS, Fence, lock};
use super::kernel::Kernel;
use crate::batch;
use crate::fuse::error::Error;

/// The entries from one checkpoint to the next.
const INTERVAL: u64 = 1024;
/// Only the oldest of so many checkpoints is waited for. The driver's own queue is shorter, so the
/// GPU has long passed it.
const CHECKPOINTS: usize = 3;
// No more launches than this are unsettled, so each has a slot to itself.
static_assertions::const_assert!(INTERVAL as usize * (CHECKPOINTS + 1) <= FAILURE_SLOTS);
/// A thread that fails over and over, and never synchronizes, is owed no more failures than this.
const MOST_UNREPORTED: usize = 256;

struct Failure {
    launch: u64,
    error: batch::Error,
}

/// Whether some launches succeeded. If several failed it holds the earliest, which may have caused the others.
pub struct Outcome {
    last_launch: u64,
    failure: OnceLock<Option<Arc<Failure>>>,
}

impl Outcome {
    pub fn is_settled(&self) -> bool {
        self.failure.get().is_some()
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.failure.get(), Some(None))
    }
}

/// The outcomes that some data depends on, less those known to be good.
#[derive(Default)]
pub struct Dependencies {
    /// Most calls have one, and need no allocation for it.
    first: Option<Arc<Outcome>>,
    others: Vec<Arc<Outcome>>,
}

impl Dependencies {
    fn iter(&self) -> impl Iterator<Item = &Arc<Outcome>> {
        self.first.iter().chain(&self.others)
    }

    pub fn add(&mut self, outcome: &Arc<Outcome>) {
        if !outcome.has_succeeded() && !self.iter().any(|known| Arc::ptr_eq(known, outcome)) {
            self.others.extend(self.first.replace(outcome.clone()));
        }
    }

    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Arc<Outcome>>) -> Self {
        let mut all = Self::default();
        outcomes.into_iter().for_each(|outcome| all.add(outcome));
        all
    }

    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    fn last_launch(&self) -> u64 {
        self.iter().map(|outcome| outcome.last_launch).max().unwrap_or(0)
    }

    /// They must all be settled.
    fn first_failure(&self) -> Option<Arc<Failure>> {
        let failures =
            self.iter().flat_map(|outcome| outcome.failure.get().expect("it is settled"));
        failures.min_by_key(|failure| failure.launch).cloned()
    }
}

/// Stands for a thread, for as long as that lives.
fn this_thread() -> Weak<()> {
    std::thread_local!(static THREAD: Arc<()> = Arc::new(()));
    THREAD.try_with(Arc::downgrade).unwrap_or_default()
}

/// An outcome that is not settled yet.
struct Entry {
    /// The outcome's, at hand for a scan of thousands.
    last_launch: u64,
    outcome: Arc<Outcome>,
    dependencies: Dependencies,
    /// `None` if it only joins other outcomes.
    launch: Option<Launched>,
}

struct Launched {
    kernel: Kernel,
    thread: Weak<()>,
}

/// A failure that the thread which made the call has not been given.
struct Unreported {
    thread: Weak<()>,
    error: batch::Error,
    /// The launch whose error its outputs give: its own, unless its inputs were spoiled.
    origin: u64,
}

pub struct Journal {
    state: Mutex<State>,
    driver: Box<dyn Driver>,
}

#[derive(Default)]
struct State {
    /// The launches so far that can fail. They are numbered from 1, in the order in which they run.
    launches: u64,
    entries_made: u64,
    unsettled: Vec<Entry>,
    /// Each with the number of launches before it.
    checkpoints: VecDeque<(Box<dyn Fence>, u64)>,
    unreported: Vec<Unreported>,
}

impl Journal {
    /// There must be one for each driver, since the batches of all its devices mix.
    pub fn new(driver: impl Driver) -> Arc<Self> {
        Arc::new(Self { state: Mutex::default(), driver: Box::new(driver) })
    }

    pub fn driver(&self) -> &dyn Driver {
        &*self.driver
    }

    pub fn can_wait(&self) -> bool {
        self.driver.capabilities().can_wait
    }

    /// Has `queue` launch a kernel that can fail, with the slot in which it reports.
    pub fn launch(
        &self,
        kernel: &Kernel,
        dependencies: Dependencies,
        queue: impl FnOnce(usize) -> Result<(), Error>,
    ) -> Result<Arc<Outcome>, Error> {
        // The lock keeps the numbers in the order of the launches.
        let mut state = lock(&self.state);
        self.pass_checkpoint(&mut state)?;
        let number = state.launches + 1;
        queue(number as usize)?;
        state.launches = number;
        let launch = Launched { kernel: kernel.clone(), thread: this_thread() };
        Ok(state.push(number, dependencies, Some(launch)))
    }

    /// Returns one outcome that stands for them all, unless none can be bad.
    pub fn join(&self, dependencies: Dependencies) -> Result<Option<Arc<Outcome>>, Error> {
        if dependencies.others.is_empty() {
            return Ok(dependencies.first);
        }
        let mut state = lock(&self.state);
        self.pass_checkpoint(&mut state)?;
        Ok(Some(state.push(dependencies.last_launch(), dependencies, None)))
    }

    /// Keeps the journal short in a loop that never waits.
    fn pass_checkpoint(&self, state: &mut State) -> Result<(), Error> {
        if state.entries_made % INTERVAL == INTERVAL - 1 {
            let (is_full, can_wait) = (state.checkpoints.len() >= CHECKPOINTS, self.can_wait());
            let is_due =
                |(fence, _): &mut (Box<dyn Fence>, _)| is_full && (can_wait || fence.is_passed());
            let fence = match state.checkpoints.pop_front_if(is_due) {
                Some((fence, launches)) => {
                    fence.wait()?;
                    state.settle(self.driver(), launches)?;
                    fence
                }
                None => self.driver.fence()?,
            };
            fence.place()?;
            state.checkpoints.push_back((fence, state.launches));
        }
        Ok(())
    }

    /// Returns the failure that spoiled some data. The caller must have waited for that data.
    pub fn check(&self, dependencies: &Dependencies) -> Result<(), Error> {
        if dependencies.is_empty() {
            return Ok(());
        }
        let mut state = lock(&self.state);
        state.settle(self.driver(), dependencies.last_launch())?;
        let Some(failure) = dependencies.first_failure() else { return Ok(()) };
        let Failure { launch, error } = *failure;
        // Calls that were queued behind it may fail on its garbage, which is no news to this thread.
        if self.can_wait() {
            self.driver.wait()?;
            state.settle(self.driver(), u64::MAX)?;
        }
        let thread = this_thread();
        state.unreported.retain(|known| !(known.origin == launch && known.thread.ptr_eq(&thread)));
        Err(error.into())
    }

    /// Like [`check`](Self::check), and does the waiting if anything can have failed.
    pub fn wait_and_check(&self, dependencies: &Dependencies) -> Result<(), Error> {
        if !dependencies.is_empty() {
            self.driver.wait()?;
        }
        self.check(dependencies)
    }

    /// Waits for every queue. Returns the first failure of this thread's calls that it has not been
    /// given, and forgets the others.
    pub fn synchronize(&self) -> Result<(), Error> {
        let launches = lock(&self.state).launches;
        self.driver.wait_for_all()?;
        self.first_unreported(launches, &this_thread())
    }

    /// Like [`synchronize`](Self::synchronize), for the thread that calls, whichever awaits it.
    pub fn synchronize_async(self: Arc<Self>) -> Result<Awaited<()>, Error> {
        let (launches, thread) = (lock(&self.state).launches, this_thread());
        let finished = self.driver.finished()?;
        Ok(Box::pin(async move {
            finished.await.and_then(|()| self.first_unreported(launches, &thread))
        }))
    }

    /// So many launches must have finished.
    fn first_unreported(&self, launches: u64, thread: &Weak<()>) -> Result<(), Error> {
        let mut state = lock(&self.state);
        state.settle(self.driver(), launches)?;
        let own = state.unreported.extract_if(.., |known| known.thread.ptr_eq(thread));
        own.reduce(|first, _| first).map_or(Ok(()), |first| Err(first.error.into()))
    }
}

impl State {
    fn push(
        &mut self,
        last_launch: u64,
        dependencies: Dependencies,
        launch: Option<Launched>,
    ) -> Arc<Outcome> {
        let outcome = Arc::new(Outcome { last_launch, failure: OnceLock::new() });
        self.unsettled.push(Entry { last_launch, outcome: outcome.clone(), dependencies, launch });
        self.entries_made += 1;
        outcome
    }

    /// Settles the outcomes of so many launches, which must have finished.
    fn settle(&mut self, driver: &dyn Driver, launches: u64) -> Result<(), Error> {
        let Self { unsettled, unreported, .. } = self;
        let is_due =
            |entry: &&mut Entry| entry.last_launch <= launches && !entry.outcome.is_settled();
        for Entry { last_launch, outcome, dependencies, launch } in
            unsettled.iter_mut().filter(is_due)
        {
            let (number, mut failure) = (*last_launch, dependencies.first_failure());
            if let Some(Launched { kernel, thread }) = launch
                && let Some(report) = driver.take_failure(number as usize)?
            {
                let error = kernel.0.program.failures[report.failure].error(&report);
                let origin =
                    failure.get_or_insert(Arc::new(Failure { launch: number, error })).launch;
                owe(unreported, Unreported { thread: thread.clone(), error, origin });
            }
            outcome.failure.get_or_init(|| failure);
        }
        unsettled.retain(|entry| entry.last_launch > launches);
        Ok(())
    }
}

fn owe(all: &mut Vec<Unreported>, new: Unreported) {
    all.retain(|known| known.thread.strong_count() > 0);
    if all.iter().filter(|known| known.thread.ptr_eq(&new.thread)).count() < MOST_UNREPORTED {
        all.push(new);
    }
}
