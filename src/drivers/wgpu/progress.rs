//! Following submissions until they have finished, with or without blocking.
//!
//! Each ends by copying its launches' records to a *receipt*. Once that is mapped, the host has their failures.

use core::future::poll_fn;
use core::task::{Context, Poll, Waker};
use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Wake;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::api::{Api, Check, Description, Handle, Refusal};
use super::wgsl::failure::{self, Record};
use crate::fuse::error::Error;
use crate::ir::Report;
use crate::runtime::{Awaited, lock};

pub const LOST: Error = Error::Wgpu("the device was lost");
const CUT_SHORT: Error = Error::Wgpu(
    "this driver stops a thread's loops after 65,535 rounds in all, as Mesa's lavapipe 22 does",
);

/// A launch that has a record: its slot in the runtime, and its first element.
pub type Reporter = (usize, usize);

pub struct Submission {
    /// What the layer waits for.
    pub index: Option<Handle>,
    /// The receipt, and then any download.
    pub readbacks: Vec<Handle>,
    pub reporters: Vec<Reporter>,
}

struct InFlight {
    submission: Submission,
    /// For each readback, whether it could be mapped.
    are_mapped: Vec<Arc<OnceLock<bool>>>,
    checks: Vec<Check>,
}

/// Wakes every task that waits for anything here.
#[derive(Default)]
struct Signal(Mutex<Vec<Waker>>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        let waiting = core::mem::take(&mut *lock(&self.0));
        waiting.into_iter().for_each(Waker::wake);
    }
}

#[derive(Default)]
struct State {
    in_flight: VecDeque<InFlight>,
    /// The submissions before those. They are numbered from 1.
    finished: u64,
    failures: FxHashMap<usize, Report>,
    spare_receipts: Vec<Handle>,
}

pub struct Progress {
    pub api: Box<dyn Api>,
    pub description: Description,
    state: Mutex<State>,
    /// Those since the latest submission that have no answer yet.
    checks: Mutex<Vec<Check>>,
    signal: Arc<Signal>,
    /// After this, no buffer can be trusted.
    fault: OnceLock<Error>,
}

impl Progress {
    pub fn new(api: Box<dyn Api>) -> Self {
        let (state, checks, signal, fault) = <_>::default();
        Self { description: api.describe(), api, state, checks, signal, fault }
    }

    pub fn check_fault(&self) -> Result<(), Error> {
        self.fault.get().copied().map_or(Ok(()), Err)
    }

    /// Ends the device's use, and returns the first reason.
    pub fn fail(&self, error: Error) -> Error {
        *self.fault.get_or_init(|| error)
    }

    /// Returns what wgpu refuses at once. What a browser refuses later is a fault.
    pub fn watched<T>(&self, work: impl FnOnce(&dyn Api) -> T) -> Result<T, Refusal> {
        let (mut work, mut made) = (Some(work), None);
        let mut check = self.api.watch(&mut || made = work.take().map(|work| work(&*self.api)));
        match check.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(refusal)) => return Err(refusal),
            Poll::Ready(None) => {}
            Poll::Pending => lock(&self.checks).push(check),
        }
        Ok(made.expect("the work has run"))
    }

    /// Like [`watched`](Self::watched), where there is no more to say than wgpu does.
    pub fn checked<T>(&self, work: impl FnOnce(&dyn Api) -> T) -> Result<T, Error> {
        self.watched(work).map_err(|refusal| Error::of_wgpu(&refusal.message))
    }

    pub fn spare_receipt(&self) -> Option<Handle> {
        lock(&self.state).spare_receipts.pop()
    }

    /// Starts to follow the next submission, and returns its number.
    pub fn follow(&self, submission: Submission) -> Result<u64, Error> {
        let map = |api: &dyn Api, buffer| {
            let (is_mapped, signal) = (Arc::new(OnceLock::new()), self.signal.clone());
            let told = is_mapped.clone();
            api.map(
                buffer,
                Box::new(move |has_worked| {
                    told.get_or_init(|| has_worked);
                    signal.wake();
                }),
            );
            is_mapped
        };
        let are_mapped = self
            .checked(|api| submission.readbacks.iter().map(|buffer| map(api, buffer)).collect())?;
        let mut state = lock(&self.state);
        let checks = core::mem::take(&mut *lock(&self.checks));
        state.in_flight.push_back(InFlight { submission, are_mapped, checks });
        let number = state.finished + state.in_flight.len() as u64;
        self.collect(&mut state).map(|()| number)
    }

    /// Takes in the submissions that have finished.
    fn collect(&self, state: &mut State) -> Result<(), Error> {
        let waker = Waker::from(self.signal.clone());
        while let Some(InFlight { are_mapped, checks, .. }) = state.in_flight.front_mut() {
            checks.retain_mut(|check| {
                let Poll::Ready(refusal) = check.as_mut().poll(&mut Context::from_waker(&waker))
                else {
                    return true;
                };
                refusal.inspect(|refusal| _ = self.fail(Error::of_wgpu(&refusal.message)));
                false
            });
            let answers = are_mapped.iter().map(|is_mapped| is_mapped.get().copied());
            match answers.collect::<Option<Vec<_>>>().filter(|_| checks.is_empty()) {
                Some(answers) if answers.contains(&false) => return Err(self.fail(LOST)),
                Some(_) => self.receive(state)?,
                None => break,
            }
        }
        self.check_fault()
    }

    fn receive(&self, state: &mut State) -> Result<(), Error> {
        let Submission { mut readbacks, reporters, .. } =
            state.in_flight.pop_front().expect("one has finished").submission;
        let receipt = readbacks.swap_remove(0);
        self.read(&receipt, &mut |bytes| {
            for (bytes, &(slot, start)) in bytes.chunks(size_of::<Record>()).zip(&reporters) {
                let record: Record = bytemuck::pod_read_unaligned(bytes);
                if failure::is_cut_short(&record) {
                    self.fail(CUT_SHORT);
                }
                // The launches of a slot run in the order of their elements.
                failure::decode(&record, start)
                    .inspect(|&report| _ = state.failures.entry(slot).or_insert(report));
            }
        })?;
        state.spare_receipts.push(receipt);
        state.finished += 1;
        Ok(())
    }

    /// Shows a readback whose submission has finished.
    pub fn read(&self, readback: &Handle, read: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        match self.watched(|api| api.read_mapped(readback, read)) {
            Ok(true) => Ok(()),
            _ => Err(self.fail(LOST)),
        }
    }

    pub fn take_failure(&self, slot: usize) -> Result<Option<Report>, Error> {
        self.check_fault().map(|()| lock(&self.state).failures.remove(&slot))
    }

    /// Returns what the layer can wait for, unless so many submissions have finished.
    fn unfinished(&self, count: u64) -> Result<Option<Option<Handle>>, Error> {
        let mut state = lock(&self.state);
        self.collect(&mut state)?;
        let position = count.checked_sub(state.finished + 1);
        Ok(position.map(|position| state.in_flight[position as usize].submission.index.clone()))
    }

    /// Returns how many submissions have not finished.
    pub fn in_flight(&self) -> u32 {
        self.has_finished(0);
        lock(&self.state).in_flight.len() as u32
    }

    pub fn has_finished(&self, count: u64) -> bool {
        self.api.poll(None) && matches!(self.unfinished(count), Ok(None))
    }

    /// Blocks until so many submissions have finished.
    pub fn wait(&self, count: u64) -> Result<(), Error> {
        while let Some(index) = self.unfinished(count)? {
            self.refuse_in_browser()?;
            if !self.api.poll(index.as_ref()) {
                return Err(self.fail(LOST));
            }
            // Another thread may be making the callbacks.
            std::thread::yield_now();
        }
        Ok(())
    }

    pub fn refuse_in_browser(&self) -> Result<(), Error> {
        self.description
            .can_wait
            .then_some(())
            .ok_or(Error::WouldWait { instead: "`synchronize_async`" })
    }

    pub fn finished(self: Arc<Self>, count: u64) -> Awaited<()> {
        // Outside a browser, nothing calls back unless a thread waits.
        let mut needs_thread = self.description.can_wait;
        Box::pin(poll_fn(move |context| {
            lock(&self.signal.0).push(context.waker().clone());
            if self.unfinished(count)?.is_none() {
                return Poll::Ready(Ok(()));
            }
            if core::mem::take(&mut needs_thread) {
                let this = self.clone();
                let wait = move || {
                    this.wait(count).ok();
                    this.signal.wake_by_ref();
                };
                if std::thread::Builder::new().spawn(wait).is_err() {
                    return Poll::Ready(self.wait(count));
                }
            }
            Poll::Pending
        }))
    }
}
