//! A CUDA context's default stream as a driver.

use core::fmt::{self, Debug, Formatter};
use std::boxed::Box;
use std::string::String;
use std::sync::{Arc, Mutex};

use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::{CudaEvent, CudaStream};

use super::compile::lower;
use super::ffi::{self, Allocation, Loaded, Mailbox};
use super::ptx::Arguments;
use super::ptx::fault::{MOST_ELEMENTS, Record, decode};
use super::sort::{self, SortKernels};
use crate::batch;
use crate::fuse::error::Error;
use crate::ir::{Program, Report};
use crate::runtime::{
    Buffer, Capabilities, Compiled, Driver, FAILURE_SLOTS, Fence, Launch, Resources, SegmentSums,
    SortJob, lock,
};

pub struct Cuda {
    pub stream: Arc<CudaStream>,
    capabilities: Capabilities,
    /// It is made for the first launch that can fail.
    mailbox: Mutex<Option<Mailbox<Record>>>,
    sort_kernels: SortKernels,
    /// Counts the finished blocks of a kernel that merges, and is zero between launches.
    finished: Mutex<Option<Allocation>>,
}

impl Cuda {
    pub fn new(stream: Arc<CudaStream>) -> Self {
        let attribute =
            |name| stream.context().attribute(name).map_or(0, |value| value.max(0) as usize);
        let watched_threads =
            (attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0).then(|| {
                attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
                    * attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)
            });
        let capabilities = Capabilities {
            watched_threads,
            scatter_bytes: 1 << 30,
            merges_totals: true,
            can_wait: true,
        };
        Self {
            stream,
            capabilities,
            mailbox: Mutex::default(),
            sort_kernels: SortKernels::default(),
            finished: Mutex::default(),
        }
    }

    fn count_address(&self) -> Result<u64, Error> {
        let address = match &mut *lock(&self.finished) {
            Some(count) => count.address(),
            none => none.insert(Allocation::zeros(&self.stream, size_of::<u32>())?).address(),
        };
        Ok(address as u64)
    }

    fn failure_addresses(&self, slot: usize) -> Result<[u64; 2], Error> {
        let mut mailbox = lock(&self.mailbox);
        match &mut *mailbox {
            Some(mailbox) => Ok(mailbox.addresses(slot)),
            none => Ok(none.insert(Mailbox::new(&self.stream, FAILURE_SLOTS)?).addresses(slot)),
        }
    }
}

impl Debug for Cuda {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Gpu({})", self.stream.context().ordinal())
    }
}

/// The kernel of a program.
struct Code {
    loaded: Loaded,
    arguments: Arguments,
    can_fail: bool,
    merges: bool,
    /// The bytes of one block's totals, if it reduces.
    row_bytes: Option<usize>,
}

struct Event(CudaEvent, Arc<CudaStream>);

impl Fence for Event {
    fn place(&self) -> Result<(), Error> {
        Ok(self.0.record(&self.1)?)
    }

    fn is_passed(&self) -> bool {
        self.0.is_complete()
    }

    fn wait(&self) -> Result<(), Error> {
        Ok(self.0.synchronize()?)
    }
}

impl Driver for Cuda {
    fn name(&self) -> Result<String, Error> {
        Ok(self.stream.context().name()?)
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error> {
        Ok(Box::new(Allocation::zeros(&self.stream, bytes)?))
    }

    fn free_memory(&self) -> Option<usize> {
        self.stream.context().mem_get_info().ok().map(|(free, _)| free)
    }

    fn read(&self, buffer: &dyn Buffer, offset: usize, target: &mut [u8]) -> Result<(), Error> {
        ffi::read(&self.stream, buffer, offset, target)
    }

    fn write(&self, buffer: &dyn Buffer, offset: usize, source: &[u8]) -> Result<(), Error> {
        ffi::write(&self.stream, buffer, offset, source)
    }

    fn compile(&self, program: &Program) -> Result<Compiled, Error> {
        let (lowered, compiled) = lower(program)?;
        let loaded =
            Loaded::new(&self.stream, &compiled.source, compiled.resources.threads_per_block)?;
        let resources = Resources {
            registers: Some(loaded.function.num_regs()? as usize),
            local_bytes: Some(loaded.function.local_size_bytes()? as usize),
            ..compiled.resources
        };
        let row_bytes = program.reduction.map(|_| program.terms().count() * size_of::<u64>());
        let code = Code {
            loaded,
            arguments: Arguments::new(&lowered),
            can_fail: lowered.can_fail(),
            merges: lowered.merges(),
            row_bytes,
        };
        Ok(Compiled { code: Box::new(code), resources, ..compiled })
    }

    fn launch(&self, kernel: &Compiled, launch: &Launch<'_>) -> Result<(), Error> {
        let code: &Code = kernel.code.downcast_ref().expect("the kernel is this driver's");
        let (elements, per_block) = (&launch.elements, kernel.elements_per_block);
        if elements.end as u64 > MOST_ELEMENTS {
            return Err(batch::Error::Overflow.into());
        }
        let totals = code
            .row_bytes
            .map(|row| (launch.totals.address() + elements.start / per_block * row) as u64);
        let failure = code
            .can_fail
            .then(|| self.failure_addresses(launch.failure_slot % FAILURE_SLOTS))
            .transpose()?;
        let count = code.merges.then(|| self.count_address()).transpose()?;
        let own = totals.into_iter().chain(count).chain(failure.into_iter().flatten());
        let words = code.arguments.pack(launch, own);
        code.loaded.launch(elements.len().div_ceil(per_block), &words, launch.bound)
    }

    fn submit(&self) {
        ffi::flush(&self.stream);
    }

    fn take_failure(&self, slot: usize) -> Result<Option<Report>, Error> {
        let record = lock(&self.mailbox)
            .as_mut()
            .map(|mailbox| mailbox.take(slot % FAILURE_SLOTS))
            .transpose()?;
        Ok(record.flatten().as_ref().map(decode))
    }

    fn fence(&self) -> Result<Box<dyn Fence>, Error> {
        Ok(Box::new(Event(self.stream.context().new_event(None)?, self.stream.clone())))
    }

    fn wait(&self) -> Result<(), Error> {
        Ok(self.stream.synchronize()?)
    }

    fn wait_for_all(&self) -> Result<(), Error> {
        Ok(self.stream.context().synchronize()?)
    }

    fn sort_state_len(&self, keys: usize) -> usize {
        sort::state_len(keys)
    }

    fn sort(&self, job: &SortJob<'_>) -> Result<usize, Error> {
        self.sort_kernels.sort(&self.stream, job)
    }

    fn add_segments(&self, sums: &SegmentSums<'_>) -> Option<Result<(), Error>> {
        Some(self.sort_kernels.add_segments(&self.stream, sums))
    }
}
