//! The little that the driver asks of wgpu, in types that name no version of it.

use core::any::Any;
use core::pin::Pin;
use std::boxed::Box;
use std::collections::BTreeSet;
use std::string::String;
use std::sync::{Arc, Mutex};

use crate::fuse::error::Error;
use crate::runtime::lock;

/// One of wgpu's objects.
pub type Handle = Arc<dyn Any + Send + Sync>;

/// Gives the first error of some calls. Only in a browser is it not ready at once.
pub type Check = Pin<Box<dyn Future<Output = Option<Refusal>> + Send>>;

pub struct Refusal {
    pub is_out_of_memory: bool,
    pub message: String,
}

impl Error {
    /// An error is `Copy`, so each message is kept for good, once.
    pub(super) fn of_wgpu(message: &str) -> Self {
        static MESSAGES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut all = lock(&MESSAGES);
        let kept = all.get(message).copied().unwrap_or_else(|| String::from(message).leak());
        all.insert(kept);
        Self::Wgpu(kept)
    }
}

pub struct Description {
    pub name: String,
    pub has_f64: bool,
    /// Whether the adapter is software.
    pub is_cpu: bool,
    /// False in a browser.
    pub can_wait: bool,
    pub storage_buffers: usize,
    pub binding_bytes: u64,
    pub buffer_bytes: u64,
    pub workgroup_threads: u32,
    pub workgroup_bytes: u32,
}

#[derive(Clone, Copy)]
pub enum Usage {
    /// Any use by a shader, a draw or a copy.
    Any,
    Readback,
}

/// A user's own buffer.
pub struct Foreign {
    pub handle: Handle,
    pub is_storage: bool,
    pub is_source: bool,
    pub is_destination: bool,
}

/// A shader whose binding 0 is a uniform buffer with a dynamic offset, and whose others are storage buffers.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub entry: &'a str,
    pub argument_bytes: usize,
    pub are_written: &'a [bool],
}

/// A buffer, and an offset in it.
pub type Position = (Handle, usize);

pub enum Command {
    Dispatch { pipeline: Handle, group: Handle, arguments_at: u32, workgroups: [u32; 2] },
    Copy { from: Position, to: Position, bytes: usize },
    Clear { buffer: Handle, bytes: usize },
}

/// A device and its queue. Errors show only in the [`watch`](Self::watch) around a call.
pub trait Api: Any + Send + Sync {
    fn describe(&self) -> Description;
    fn watch(&self, work: &mut dyn FnMut()) -> Check;

    /// It starts as zeros.
    fn buffer(&self, bytes: usize, usage: Usage) -> Handle;
    /// Gives `None` unless it is a buffer of this version.
    fn foreign(&self, buffer: &dyn Any) -> Option<Foreign>;
    fn is_same_buffer(&self, a: &Handle, b: &Handle) -> bool;
    fn pipeline(&self, source: Source<'_>) -> Handle;
    fn bind_group(&self, pipeline: &Handle, arguments: &Handle, buffers: &[&Handle]) -> Handle;

    /// It takes effect before the commands that are submitted next.
    fn write(&self, buffer: &Handle, offset: usize, bytes: &[u8]);
    /// Returns what `wait` takes.
    fn submit(&self, commands: &[Command]) -> Option<Handle>;
    /// Calls back once the submitted work has filled a readback buffer, or has failed to.
    fn map(&self, buffer: &Handle, done: Box<dyn FnOnce(bool) + Send>);
    /// Shows a mapped buffer, and unmaps it. Returns whether it could.
    fn read_mapped(&self, buffer: &Handle, read: &mut dyn FnMut(&[u8])) -> bool;
    /// Makes the callbacks that are due, after waiting for a submission if one is given. Returns false if the device is lost.
    fn poll(&self, submission: Option<&Handle>) -> bool;
}
