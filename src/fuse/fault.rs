//! How a body on the CPU tells its call that plain code would have panicked.

use core::cell::Cell;
use std::sync::OnceLock;

use crate::batch::Error;

std::thread_local! {
    static REPORTED: Cell<Option<&'static Error>> = const { Cell::new(None) };
}

/// A call here would make the loop around it keep its lanes in memory.
#[inline(always)]
pub fn report(site: &'static Error) {
    core::hint::cold_path();
    REPORTED.with(|reported| reported.set(reported.get().or(Some(site))));
}

#[inline(always)]
pub fn is_reported() -> bool {
    REPORTED.get().is_some()
}

/// The first failure that the bodies of one call report, on any thread.
#[derive(Default)]
pub struct Watch(OnceLock<&'static Error>);

impl Watch {
    #[inline(always)]
    pub fn over(&self, bodies: impl FnOnce()) {
        // This call may itself be within a body, or follow one that panicked.
        let outer = REPORTED.take();
        bodies();
        if let Some(site) = REPORTED.replace(outer) {
            self.0.get_or_init(|| site);
        }
    }

    #[inline(always)]
    pub fn result(&self) -> Result<(), Error> {
        self.0.get().map_or(Ok(()), |&&site| Err(site))
    }
}
