//! Buffers, and the bind groups that are kept for them.

use core::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::api::Handle;
use crate::runtime::{Buffer, lock};

/// Where the views of every buffer count from.
pub const ADDRESS: usize = 1 << 12;
/// Beyond so many bind groups, all are made anew.
const MOST_GROUPS: usize = 1 << 10;

pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// A buffer that a command can use.
#[derive(Clone)]
pub struct Storage {
    pub handle: Handle,
    /// `None` for a user's own.
    pub id: Option<u64>,
    /// Whether the user's commands may reach it too.
    pub is_shared: bool,
    pub is_source: bool,
    pub is_destination: bool,
}

/// By the ids of a pipeline and of its buffers.
#[derive(Default)]
pub struct BindGroups(Mutex<FxHashMap<SmallVec<[u64; 12]>, Handle>>);

impl BindGroups {
    /// One with a user's buffer is not kept, since that would keep the buffer too.
    pub fn find_or<E>(
        &self,
        pipeline: u64,
        buffers: &[Storage],
        make: impl FnOnce() -> Result<Handle, E>,
    ) -> Result<Handle, E> {
        let ids = [Some(pipeline)].into_iter().chain(buffers.iter().map(|buffer| buffer.id));
        let Some(key) = ids.collect::<Option<SmallVec<_>>>() else { return make() };
        let mut all = lock(&self.0);
        if let Some(known) = all.get(&key) {
            return Ok(known.clone());
        }
        if all.len() == MOST_GROUPS {
            all.clear();
        }
        Ok(all.entry(key).or_insert(make()?).clone())
    }
}

/// A buffer of the driver's own.
pub struct Allocation {
    pub handle: Handle,
    id: u64,
    bytes: usize,
    is_lent: AtomicBool,
    groups: Arc<BindGroups>,
}

impl Allocation {
    pub fn new(handle: Handle, bytes: usize, groups: &Arc<BindGroups>) -> Self {
        Self { handle, id: new_id(), bytes, is_lent: false.into(), groups: groups.clone() }
    }

    /// The user may keep the buffer, so this lasts.
    pub fn lend(&self) {
        self.is_lent.store(true, Relaxed);
    }

    pub fn storage(&self) -> Storage {
        let (handle, id, is_shared) = (self.handle.clone(), Some(self.id), self.is_lent());
        Storage { handle, id, is_shared, is_source: true, is_destination: true }
    }
}

impl Buffer for Allocation {
    fn address(&self) -> usize {
        ADDRESS
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn is_lent(&self) -> bool {
        self.is_lent.load(Relaxed)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        lock(&self.groups.0).retain(|ids, _| !ids.contains(&self.id));
    }
}
