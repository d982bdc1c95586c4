//! Opening a GPU.

use core::any::Any;
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaStream, DriverError};

use super::ffi::{has_driver, keep_freed_memory};
use super::{Cuda, ptx};
use crate::fuse::error::Error;
use crate::runtime::journal::Journal;
use crate::runtime::{Driver, Runtime, lock};

pub fn by_ordinal(ordinal: usize) -> Result<Runtime, Error> {
    // cudarc orders the streams of each of its context objects, so a device gets only one.
    // A refusal is kept too, so that its name is leaked once.
    static CONTEXTS: Mutex<Vec<Result<Weak<CudaContext>, Error>>> = Mutex::new(Vec::new());

    let count = count()?;
    if ordinal >= count {
        return Err(Error::NoDevice { ordinal, count });
    }
    let mut contexts = lock(&CONTEXTS);
    contexts.resize(count, Ok(Weak::new()));
    let open = contexts[ordinal].clone()?.upgrade();
    let is_new = open.is_none();
    let context = open.map_or_else(|| CudaContext::new(ordinal), Ok)?;
    let capability = context.compute_capability()?;
    if capability < (7, 0) {
        let refusal = Error::TooOld { name: context.name()?.leak(), capability };
        contexts[ordinal] = Err(refusal);
        return Err(refusal);
    }
    if is_new {
        check_compiler(&context).map_err(Error::CannotCompile)?;
    }
    keep_freed_memory(&context)?;
    contexts[ordinal] = Ok(Arc::downgrade(&context));
    Ok(in_context(&context))
}

/// A context has one driver, since the batches of all its devices mix.
pub fn in_context(context: &Arc<CudaContext>) -> Runtime {
    static JOURNALS: Mutex<Vec<Weak<Journal>>> = Mutex::new(Vec::new());

    let mut all = lock(&JOURNALS);
    all.retain(|journal| journal.strong_count() > 0);
    let is_ours = |journal: &Arc<Journal>| {
        stream_of(journal.driver()).is_some_and(|stream| Arc::ptr_eq(stream.context(), context))
    };
    let known = all.iter().filter_map(Weak::upgrade).find(is_ours);
    Runtime::new(known.unwrap_or_else(|| {
        let journal = Journal::new(Cuda::new(context.default_stream()));
        all.push(Arc::downgrade(&journal));
        journal
    }))
}

/// Gives `None` for a driver of another kind.
pub fn stream_of(driver: &dyn Driver) -> Option<&Arc<CudaStream>> {
    Some(&(driver as &dyn Any).downcast_ref::<Cuda>()?.stream)
}

/// Returns the number of GPUs. It is an error if there is no driver.
pub fn count() -> Result<usize, Error> {
    if !has_driver() {
        return Err(Error::NoDriver);
    }
    match CudaContext::device_count() {
        Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => Ok(0),
        Err(DriverError(CUresult::CUDA_ERROR_STUB_LIBRARY)) => Err(Error::NoDriver),
        count => Ok(count? as usize),
    }
}

/// Fails unless the driver can compile PTX.
fn check_compiler(context: &Arc<CudaContext>) -> Result<(), DriverError> {
    context.load_module(ptx::print_one_instruction("ret").into())?;
    // That may have come from a cache on disk. Only a compiler can tell that a kernel is wrong.
    match context.load_module(ptx::print_one_instruction("unknown").into()) {
        Err(DriverError(CUresult::CUDA_ERROR_INVALID_PTX)) => Ok(()),
        other => other.map(drop),
    }
}
