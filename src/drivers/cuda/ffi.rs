//! The calls of NVIDIA's driver that need `unsafe`: memory, the order in which streams touch it, and launches.
//!
//! Once a context has a second stream, cudarc keeps events with each slice. Every use here counts
//! as a write, so that they form one chain: each use waits for the one before, on whatever stream.
//! No guard that could be forgotten takes part.
#![allow(unsafe_code)]

use core::any::Any;
use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CUmemPool_attribute, CUresult};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, CudaViewMut, DevicePtr, DevicePtrMut,
    DriverError, PinnedHostSlice, result,
};

use super::ptx::ENTRY;
use crate::batch;
use crate::fuse::error::Error;
use crate::number::Primitive;
use crate::runtime::{Bound, Buffer, lock};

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

fn as_stream(queue: &dyn Any) -> &CudaStream {
    queue.downcast_ref().expect("the queue is this driver's")
}

impl<T: Pod> Buffer for CudaSlice<T> {
    fn address(&self) -> usize {
        let (address, records_on_drop) = self.device_ptr(self.stream());
        core::mem::forget(records_on_drop);
        address as usize
    }

    fn bytes(&self) -> usize {
        self.num_bytes()
    }

    fn order(&self, queue: &dyn Any, is_done: bool) {
        let (_, records_on_drop) = self.device_ptr(as_stream(queue));
        if !is_done {
            core::mem::forget(records_on_drop);
        }
    }
}

/// A slice that nothing else can reach, but that several views of its parts may write.
#[repr(transparent)]
pub struct Exclusive<T>(UnsafeCell<CudaSlice<T>>);

// SAFETY: through a shared reference, the slice is reached only under the lock in `with`.
unsafe impl<T> Sync for Exclusive<T> {}

impl<T> Exclusive<T> {
    pub fn from_mut(slice: &mut CudaSlice<T>) -> &mut Self {
        // SAFETY: both wrappers are transparent, and the borrow is exclusive.
        unsafe { &mut *core::ptr::from_mut(slice).cast::<Self>() }
    }

    fn with<R>(&self, work: impl FnOnce(&mut CudaSlice<T>) -> R) -> R {
        static SLICES: Mutex<()> = Mutex::new(());
        let _only_user = lock(&SLICES);
        // SAFETY: the lock makes this the only reference.
        work(unsafe { &mut *self.0.get() })
    }
}

impl<T: Pod> Buffer for Exclusive<T> {
    fn address(&self) -> usize {
        self.with(|slice| slice.address())
    }

    fn bytes(&self) -> usize {
        self.with(|slice| slice.bytes())
    }

    fn order(&self, queue: &dyn Any, is_done: bool) {
        let stream = as_stream(queue);
        if stream.context().is_managing_stream_synchronization() {
            self.with(|slice| {
                let (_, records_on_drop) = slice.device_ptr_mut(stream);
                if !is_done {
                    core::mem::forget(records_on_drop);
                }
            });
        }
    }
}

/// Runs `work`, which queues a use of `buffers` on `stream`, in its place in their order.
pub fn in_order<'a, R>(
    stream: &CudaStream,
    buffers: impl IntoIterator<Item = &'a dyn Buffer> + Clone,
    work: impl FnOnce() -> Result<R, Error>,
) -> Result<R, Error> {
    buffers.clone().into_iter().for_each(|buffer| buffer.order(stream, false));
    // This also reports a wait that failed.
    stream.context().bind_to_thread()?;
    let result = work();
    buffers.into_iter().for_each(|buffer| buffer.order(stream, true));
    result
}

/// Panics unless the buffer has so many bytes from the offset on.
fn address_in(buffer: &dyn Buffer, offset: usize, bytes: usize) -> u64 {
    assert!(offset.checked_add(bytes).is_some_and(|end| end <= buffer.bytes()));
    (buffer.address() + offset) as u64
}

pub fn read(
    stream: &CudaStream,
    buffer: &dyn Buffer,
    offset: usize,
    target: &mut [u8],
) -> Result<(), Error> {
    let source = address_in(buffer, offset, target.len());
    // SAFETY: both sides have these bytes.
    in_order(stream, [buffer], || Ok(unsafe { result::memcpy_dtoh_sync(target, source) }?))
}

pub fn write(
    stream: &CudaStream,
    buffer: &dyn Buffer,
    offset: usize,
    source: &[u8],
) -> Result<(), Error> {
    let target = address_in(buffer, offset, source.len());
    // SAFETY: both sides have these bytes.
    in_order(stream, [buffer], || Ok(unsafe { result::memcpy_htod_sync(target, source) }?))
}

/// Queues clearing the first bytes of some elements.
pub fn zero(
    stream: &CudaStream,
    Bound { buffer, extent, .. }: Bound<'_>,
    bytes: usize,
) -> Result<(), Error> {
    let target = address_in(buffer.expect("there are elements"), extent.offset, bytes);
    in_order(stream, buffer, || {
        // SAFETY: the buffer has these bytes, and freeing it queues behind this.
        Ok(unsafe { result::memset_d8_async(target, 0, bytes, stream.cu_stream()) }?)
    })
}

/// A kernel that the driver has compiled.
pub struct Loaded {
    pub function: CudaFunction,
    stream: Arc<CudaStream>,
    threads_per_block: u32,
}

impl Loaded {
    pub fn new(
        stream: &Arc<CudaStream>,
        ptx: &str,
        threads_per_block: usize,
    ) -> Result<Self, Error> {
        let function = stream.context().load_module(ptx.into())?.load_function(ENTRY)?;
        Ok(Self { function, stream: stream.clone(), threads_per_block: threads_per_block as u32 })
    }

    /// `words` must be the arguments that the kernel was printed for. They may point only into what is
    /// `bound`, and into scratch memory that is used on this stream alone.
    pub(super) fn launch(
        &self,
        blocks: usize,
        words: &[u64],
        bound: &[Bound<'_>],
    ) -> Result<(), Error> {
        let blocks = i32::try_from(blocks).or(Err(batch::Error::Overflow))?.cast_unsigned();
        if blocks == 0 {
            return Ok(());
        }
        // SAFETY: the kernel's one parameter is this array, which the driver copies at once. It stays
        // within the buffers, as the runtime has checked their extents, and a gather and a put check
        // their index. Later uses of the memory, and freeing it, queue behind this.
        in_order(&self.stream, bound.iter().filter_map(|bound| bound.buffer), || unsafe {
            Ok(result::launch_kernel(
                self.function.cu_function(),
                (blocks, 1, 1),
                (self.threads_per_block, 1, 1),
                0,
                self.stream.cu_stream(),
                &mut [words.as_ptr().cast_mut().cast()],
            )?)
        })
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // The code must outlast its launches.
        self.stream.context().record_err(self.stream.synchronize());
    }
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

/// Memory which starts on a cache line.
pub struct Allocation {
    address: usize,
    bytes: usize,
    slice: Exclusive<u8>,
    /// Whether the default stream already follows every use, and so need not wait before its next.
    is_settled: AtomicBool,
}

impl Allocation {
    pub fn zeros(stream: &Arc<CudaStream>, bytes: usize) -> Result<Self, Error> {
        let slice = stream.alloc_zeros::<u8>(bytes.max(1)).map_err(allocation_error(bytes))?;
        let (address, slice) = (slice.address(), Exclusive(UnsafeCell::new(slice)));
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

impl Buffer for Allocation {
    fn address(&self) -> usize {
        self.address
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn order(&self, queue: &dyn Any, is_done: bool) {
        let (slice, stream) = (&self.slice, as_stream(queue));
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

/// Submits the launches so far. Windows would gather several, and time them as one.
pub fn flush(stream: &CudaStream) {
    // SAFETY: the stream is alive. An error that this finds is given again by the next call.
    _ = unsafe { cudarc::driver::sys::cuStreamQuery(stream.cu_stream()) };
}
