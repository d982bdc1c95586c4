//! A wgpu device and its queue as a driver.

use core::any::Any;
use core::fmt::{self, Debug, Formatter};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::boxed::Box;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::api::{Api, Description, Handle};
use super::compile::lower;
use super::kernel::{Shader, Spares};
use super::progress::Progress;
use super::queue::Queue;
use super::self_test::{self, Habits, Subnormals};
use super::sort::{self, Sorter};
use super::storage::Allocation;
use super::transfer::{Download, Uploader};
use crate::fuse::error::Error;
use crate::ir::{Program, Report};
use crate::runtime::{
    Awaited, Buffer, Capabilities, Compiled, Driver, Fence, Launch, Resources, SortJob,
};

pub struct Wgpu {
    queue: Arc<Queue>,
    habits: Habits,
    spares: Spares,
    sorter: Sorter,
    uploader: Uploader,
}

impl Wgpu {
    pub async fn new(api: Box<dyn Api>, subnormals: Subnormals) -> Result<Self, Error> {
        let progress = Progress::new(api);
        let Description { storage_buffers, workgroup_threads, workgroup_bytes, .. } =
            progress.description;
        if storage_buffers < sort::ARE_WRITTEN.len()
            || workgroup_threads < 256
            || workgroup_bytes < 1 << 14
        {
            return Err(Error::Wgpu(
                "the device's limits on compute shaders are below WebGPU's defaults",
            ));
        }
        let queue = Arc::new(Queue::new(progress)?);
        let (habits, (spares, sorter, uploader)) =
            (self_test::run(&queue, subnormals).await?, <_>::default());
        Ok(Self { queue, habits, spares, sorter, uploader })
    }

    pub fn api(&self) -> &dyn Api {
        &*self.queue.progress.api
    }

    /// It is an error if a user's buffer cannot be an operand.
    pub fn admit(&self, buffer: &dyn Buffer) -> Result<(), Error> {
        self.queue.storage(buffer).map(drop)
    }

    /// Submits the calls so far, and from now on each that uses this buffer. Gives `None` for a user's own.
    pub fn lend<'a>(&self, buffer: &'a dyn Buffer) -> Result<Option<&'a Handle>, Error> {
        let own = (buffer as &dyn Any).downcast_ref::<Allocation>().inspect(|own| own.lend());
        self.queue.record(|recorder| recorder.flush()).map(|()| own.map(|own| &own.handle))
    }

    fn submit_all(&self) -> Result<u64, Error> {
        self.queue.record(|recorder| recorder.submit(None))
    }
}

impl Debug for Wgpu {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Wgpu({})", self.queue.progress.description.name)
    }
}

/// The submissions before it.
struct Submitted(AtomicU64, Arc<Queue>);

impl Fence for Submitted {
    fn place(&self) -> Result<(), Error> {
        self.1.record(|recorder| recorder.submit(None)).map(|count| self.0.store(count, Relaxed))
    }

    fn is_passed(&self) -> bool {
        self.1.progress.has_finished(self.0.load(Relaxed))
    }

    fn wait(&self) -> Result<(), Error> {
        self.1.progress.wait(self.0.load(Relaxed))
    }
}

impl Driver for Wgpu {
    fn name(&self) -> Result<String, Error> {
        Ok(self.queue.progress.description.name.clone())
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            watched_threads: None,
            // The pool rounds a size up a little.
            scatter_bytes: (self.queue.size_limit().0 / 8 * 7).min(1 << 30),
            merges_totals: false,
            can_wait: self.queue.progress.description.can_wait,
        }
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error> {
        Ok(Box::new(self.queue.allocate(bytes)?))
    }

    fn free_memory(&self) -> Option<usize> {
        None
    }

    fn read(&self, buffer: &dyn Buffer, offset: usize, target: &mut [u8]) -> Result<(), Error> {
        self.queue.progress.refuse_in_browser()?;
        Download::start(&self.queue, buffer, offset, target.len())?.wait(target)
    }

    fn fetch(&self, buffer: &dyn Buffer, bytes: usize) -> Result<Awaited<Vec<u8>>, Error> {
        Ok(Download::start(&self.queue, buffer, 0, bytes)?.arrival())
    }

    fn write(&self, buffer: &dyn Buffer, offset: usize, source: &[u8]) -> Result<(), Error> {
        self.uploader.write(&self.queue, buffer, offset, source)
    }

    fn compile(&self, program: &Program) -> Result<Compiled, Error> {
        let shaders = lower(program, self.habits)
            .into_iter()
            .map(|printer| Shader::new(&self.queue, printer));
        let (shaders, mut texts): (Vec<_>, Vec<_>) = shaders.collect::<Result<_, _>>()?;
        let (own, source) = shaders.last().zip(texts.pop()).expect("the program has a shader");
        let resources = Resources {
            threads_per_block: own.printer.threads,
            shared_bytes: own.printer.shared_bytes(),
            registers: None,
            local_bytes: None,
        };
        let elements_per_block = own.printer.elements_per_block();
        Ok(Compiled {
            code: Box::new(shaders),
            source,
            elements_per_block,
            resources,
            coalesced: Vec::new(),
        })
    }

    fn launch(&self, kernel: &Compiled, launch: &Launch<'_>) -> Result<(), Error> {
        let shaders: &Vec<Shader> =
            kernel.code.downcast_ref().expect("the kernel is this driver's");
        let step = shaders
            .iter()
            .map(|shader| shader.most_elements(&self.queue))
            .min()
            .expect("the program has a shader");
        for start in launch.elements.clone().step_by(step) {
            let elements = start..start + step.min(launch.elements.end - start);
            shaders.iter().try_for_each(|shader| {
                shader.launch(&self.queue, &self.spares, launch, elements.clone())
            })?;
        }
        Ok(())
    }

    fn submit(&self) {
        // What goes wrong here is a fault, which the next call returns.
        self.queue.record(|recorder| recorder.flush()).ok();
    }

    fn take_failure(&self, slot: usize) -> Result<Option<Report>, Error> {
        self.queue.progress.take_failure(slot)
    }

    fn fence(&self) -> Result<Box<dyn Fence>, Error> {
        Ok(Box::new(Submitted(0.into(), self.queue.clone())))
    }

    fn wait(&self) -> Result<(), Error> {
        self.queue.progress.refuse_in_browser()?;
        self.queue.progress.wait(self.submit_all()?)
    }

    fn finished(&self) -> Result<Awaited<()>, Error> {
        Ok(self.queue.progress.clone().finished(self.submit_all()?))
    }

    fn sort_state_len(&self, keys: usize) -> usize {
        sort::state_len(keys)
    }

    fn sort(&self, job: &SortJob<'_>) -> Result<usize, Error> {
        self.sorter.sort(&self.queue, job)
    }
}
