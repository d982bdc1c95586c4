//! How a body on the CPU tells its call that plain code would have panicked.
//!
//! The call reports its lowest failing element, as the plain loop would, whatever order the lanes and
//! the threads ran in.

use core::cell::Cell;
use std::sync::{Mutex, PoisonError};

use crate::batch::Error;
use crate::batch::message::Details;

/// A place where plain code would panic, as the error that it gives with no element and no details.
pub type Site = &'static Error;

/// Stands for no element.
const NONE: usize = usize::MAX;

std::thread_local! {
    /// The lowest element that has failed in the innermost call on this thread.
    static LOWEST: Cell<usize> = const { Cell::new(NONE) };
    /// Its first failure. This means nothing while there is no such element.
    static CAUSE: Cell<(Site, Details)> = const { Cell::new((&Error::NoLength, Details::NONE)) };
}

/// Keeps a failure, unless this or a lower element has failed before.
///
/// A call here would make the loop around it keep its lanes in memory.
#[inline(always)]
pub fn report_at(element: usize, site: Site, details: impl FnOnce() -> Details) {
    core::hint::cold_path();
    if element < LOWEST.get() {
        let cause = (site, details());
        LOWEST.with(|lowest| lowest.set(element));
        CAUSE.with(|kept| kept.set(cause));
    }
}

/// Fails the call as a whole, which stops every element.
#[inline(always)]
pub fn report(site: Site) {
    report_at(0, site, || Details::NONE);
}

#[inline(always)]
pub fn lowest_failed() -> Option<usize> {
    Some(LOWEST.get()).filter(|&element| element != NONE)
}

#[inline(always)]
pub fn is_reported() -> bool {
    lowest_failed().is_some()
}

/// The lowest failure that the bodies of one call report, on any thread.
#[derive(Default)]
pub struct FaultCollector(Mutex<Option<(usize, Error)>>);

impl FaultCollector {
    #[inline(always)]
    pub fn collect(&self, bodies: impl FnOnce()) {
        // This call may itself be within a body, or follow one that panicked.
        let outer = is_reported().then(|| (LOWEST.replace(NONE), CAUSE.get()));
        bodies();
        if is_reported() {
            self.keep_lowest();
        }
        if let Some((element, cause)) = outer {
            LOWEST.set(element);
            CAUSE.set(cause);
        }
    }

    #[cold]
    fn keep_lowest(&self) {
        let (element, (site, details)) = (LOWEST.replace(NONE), CAUSE.get());
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.is_none_or(|(lowest, _)| element < lowest) {
            *kept = Some((element, site.at(element, details)));
        }
    }

    #[inline(always)]
    pub fn result(self) -> Result<(), Error> {
        let kept = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        kept.map_or(Ok(()), |(_, error)| Err(error))
    }
}
