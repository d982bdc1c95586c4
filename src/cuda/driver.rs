//! The driver's memory: allocating it, and the order in which streams may touch it.
//!
//! Once a context has a second stream, cudarc keeps events with each slice. Every use here counts
//! as a write, so that they form one chain: each use waits for the one before, on whatever stream.
//! No guard that could be forgotten takes part.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CUmemPool_attribute, CUresult};
use cudarc::driver::{
    CudaContext, CudaEvent, CudaSlice, CudaStream, CudaViewMut, DevicePtr, DevicePtrMut,
    DriverError, PinnedHostSlice, result,
};

use super::Error;
use crate::number::Primitive;

/// No lock here guards data that a panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tests whether the driver can be loaded, since cudarc would panic on first use.
#[allow(
    dead_code,
    unused_imports,
    reason = "which function is called depends on cudarc's features"
)]
pub fn has_driver() -> bool {
    /// Where the program is linked to the driver, cudarc has no such function, and this one serves.
    unsafe fn is_culib_present() -> bool {
        true
    }
    // SAFETY: this only loads NVIDIA's library, if there is one.
    unsafe {
        use cudarc::driver::sys::*;
        is_culib_present()
    }
}

/// Memory whose uses on different streams wait for each other.
pub trait Ordered: Sync {
    /// Makes `stream` wait for the latest use. With `is_done`, its work so far becomes that use.
    fn order(&self, stream: &CudaStream, is_done: bool);
}

impl<T> Ordered for CudaSlice<T> {
    fn order(&self, stream: &CudaStream, is_done: bool) {
        let (_, records_on_drop) = self.device_ptr(stream);
        if !is_done {
            core::mem::forget(records_on_drop);
        }
    }
}

/// A slice that nothing else can reach, but that several views of its parts may write.
#[repr(transparent)]
pub struct Exclusive<T>(UnsafeCell<CudaSlice<T>>);

// SAFETY: through a shared reference, the slice is reached only under the lock in `order`.
unsafe impl<T> Sync for Exclusive<T> {}

impl<T> Exclusive<T> {
    pub fn from_mut(slice: &mut CudaSlice<T>) -> &Self {
        // SAFETY: both wrappers are transparent, and the borrow is exclusive.
        unsafe { &*core::ptr::from_mut(slice).cast::<Self>() }
    }
}

impl<T> Ordered for Exclusive<T> {
    fn order(&self, stream: &CudaStream, is_done: bool) {
        static EVENTS: Mutex<()> = Mutex::new(());
        if stream.context().is_managing_stream_synchronization() {
            let _only_user = lock(&EVENTS);
            // SAFETY: the lock makes this the only reference.
            let (_, records_on_drop) = unsafe { &mut *self.0.get() }.device_ptr_mut(stream);
            if !is_done {
                core::mem::forget(records_on_drop);
            }
        }
    }
}

/// Runs `work`, which queues a use of `memories` on `stream`, in its place in their order.
pub fn in_order<'a, R>(
    stream: &CudaStream,
    memories: impl IntoIterator<Item = &'a dyn Ordered> + Clone,
    work: impl FnOnce() -> Result<R, Error>,
) -> Result<R, Error> {
    memories.clone().into_iter().for_each(|memory| memory.order(stream, false));
    // This also reports a wait that failed.
    stream.context().bind_to_thread()?;
    let result = work();
    memories.into_iter().for_each(|memory| memory.order(stream, true));
    result
}

/// Returns the address of a slice.
pub fn address_of<T>(slice: &CudaSlice<T>) -> usize {
    let (address, records_on_drop) = slice.device_ptr(slice.stream());
    core::mem::forget(records_on_drop);
    address as usize
}

pub fn allocation_error(bytes: usize) -> impl Fn(DriverError) -> Error {
    move |error| match error.0 {
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => Error::OutOfMemory { bytes },
        _ => error.into(),
    }
}

/// Has the driver's pool keep some of what is freed. By default it gives all back at each wait, and
/// a step that makes a batch would then spend far longer allocating than computing.
pub fn keep_freed_memory(context: &CudaContext) -> Result<(), Error> {
    const KEPT: u64 = 1 << 30;
    if context.has_async_alloc() {
        let (threshold, mut bytes) =
            (CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 0_u64);
        // SAFETY: the device has a pool, and this attribute is a `u64`.
        unsafe {
            let pool = result::device::get_mem_pool(context.cu_device())?;
            result::mem_pool::get_attribute(pool, threshold, (&raw mut bytes).cast())?;
            bytes = bytes.max(KEPT);
            result::mem_pool::set_attribute(pool, threshold, (&raw mut bytes).cast())?;
        }
    }
    Ok(())
}

/// Memory that no stream touches.
impl Ordered for () {
    fn order(&self, _: &CudaStream, _: bool) {}
}

/// Memory on a real GPU, which starts on a cache line.
pub struct Allocation {
    pub address: usize,
    pub bytes: usize,
    slice: Exclusive<u8>,
    /// Whether the default stream already follows every use, and so need not wait before its next.
    is_settled: AtomicBool,
}

impl Allocation {
    pub fn zeros(stream: &Arc<CudaStream>, bytes: usize) -> Result<Self, Error> {
        let slice = stream.alloc_zeros(bytes.max(1)).map_err(allocation_error(bytes))?;
        let (address, slice) = (address_of(&slice), Exclusive(UnsafeCell::new(slice)));
        Ok(Self { address, bytes, slice, is_settled: true.into() })
    }

    pub fn scalars_mut<T: Primitive>(&mut self) -> CudaViewMut<'_, T> {
        let len = self.bytes / size_of::<T>();
        // SAFETY: the bytes are aligned, and any bits are a number.
        unsafe { self.slice_mut().transmute_mut(len) }.expect("the scalars fit")
    }

    fn slice_mut(&mut self) -> &mut CudaSlice<u8> {
        *self.is_settled.get_mut() = false;
        self.slice.0.get_mut()
    }
}

impl Ordered for Allocation {
    fn order(&self, stream: &CudaStream, is_done: bool) {
        let slice = &self.slice;
        // Set before waiting and cleared after recording, the flag cannot outlive a newer use.
        if !stream.cu_stream().is_null() {
            slice.order(stream, is_done);
            self.is_settled.store(false, Ordering::SeqCst);
        } else if is_done {
            self.is_settled.store(true, Ordering::SeqCst);
            slice.order(stream, is_done);
        } else if !self.is_settled.load(Ordering::SeqCst) {
            slice.order(stream, is_done);
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // cudarc frees after the work in flight, but assumes that this thread has the context.
        let context = self.slice_mut().context();
        context.record_err(context.bind_to_thread());
    }
}

/// Slots in which kernels leave a record `R`. Each has a flag in the CPU's memory, so finding a
/// slot empty needs no copy.
pub struct Mailbox<R> {
    stream: Arc<CudaStream>,
    records: Allocation,
    flags: PinnedHostSlice<u8>,
    flags_address: usize,
    record: PhantomData<R>,
}

impl<R: Pod> Mailbox<R> {
    pub fn new(stream: &Arc<CudaStream>, slots: usize) -> Result<Self, Error> {
        let records = Allocation::zeros(stream, slots * size_of::<R>())?;
        // SAFETY: the flags are cleared below.
        let flags =
            unsafe { stream.context().alloc_pinned_with_flags(slots, CU_MEMHOSTALLOC_DEVICEMAP) };
        let mut flags = flags.map_err(allocation_error(slots))?;
        let start: *mut u8 = flags.as_mut_ptr()?;
        // SAFETY: that is the whole allocation.
        unsafe { start.write_bytes(0, slots) };
        let flags_address = start.expose_provenance();
        Ok(Self { stream: stream.clone(), records, flags, flags_address, record: PhantomData })
    }

    /// Returns where a slot's record and its flag lie.
    pub fn addresses(&self, slot: usize) -> [u64; 2] {
        assert!(slot < self.flags.len());
        [self.records.address + slot * size_of::<R>(), self.flags_address + slot]
            .map(|at| at as u64)
    }

    /// Returns what a kernel that has finished left in a slot, and leaves zeros there.
    pub fn take(&mut self, slot: usize) -> Result<Option<R>, Error> {
        let [address, flag] = self.addresses(slot);
        // SAFETY: the flag lives as long as `self`, and kernels write it whole.
        let flag =
            unsafe { AtomicU8::from_ptr(core::ptr::with_exposed_provenance_mut(flag as usize)) };
        if flag.load(Ordering::SeqCst) == 0 {
            return Ok(None);
        }
        let mut record = [R::zeroed()];
        self.stream.context().bind_to_thread()?;
        // SAFETY: the record lies in the allocation, which only this stream uses, and takes any bits.
        unsafe {
            result::memcpy_dtoh_sync(&mut record, address)?;
            result::memset_d8_async(address, 0, size_of::<R>(), self.stream.cu_stream())?;
        }
        flag.store(0, Ordering::SeqCst);
        Ok(Some(record[0]))
    }
}

impl<R> Drop for Mailbox<R> {
    fn drop(&mut self) {
        self.stream.context().record_err(self.stream.synchronize());
    }
}

/// A point in the queue of kernels. A simulated GPU passes it at once.
pub struct Fence(Option<(CudaEvent, Arc<CudaStream>)>);

impl Fence {
    pub fn new(stream: Option<&Arc<CudaStream>>) -> Result<Self, Error> {
        let event = stream.map(|stream| stream.context().new_event(None)).transpose()?;
        Ok(Self(event.zip(stream.cloned())))
    }

    /// Moves it behind the kernels so far.
    pub fn place(&self) -> Result<(), Error> {
        Ok(self.0.as_ref().map_or(Ok(()), |(event, stream)| event.record(stream))?)
    }

    pub fn is_passed(&self) -> bool {
        self.0.as_ref().is_none_or(|(event, _)| event.is_complete())
    }

    pub fn wait(&self) -> Result<(), Error> {
        Ok(self.0.as_ref().map_or(Ok(()), |(event, _)| event.synchronize())?)
    }
}

/// Submits the launches so far. Windows would gather several, and time them as one.
pub fn flush(stream: &CudaStream) {
    // SAFETY: the stream is alive. An error that this finds is given again by the next call.
    _ = unsafe { cudarc::driver::sys::cuStreamQuery(stream.cu_stream()) };
}
