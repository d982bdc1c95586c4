//! Memory on a GPU, as its owner and a view know it.

use core::ops::{Deref, DerefMut};
use core::ptr::with_exposed_provenance_mut;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::boxed::Box;
use std::sync::Arc;
use std::vec::Vec;

use super::driver::{Awaited, Bound, Buffer};
use super::gpu::Runtime;
use super::journal::{Dependencies, Outcome};
use super::status::{Part, Status};
use crate::batch::component::Component;
use crate::batch::element::Anatomy;
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::Place;
use crate::batch::{Element, Storage, Strides, View, ViewMut};
use crate::fuse::Target;
use crate::fuse::error::Error;
use crate::ir::{Addressing, Binding, Extent, StoredComponent, Type, WIDEST_ACCESS, alignment_of};

/// A buffer of elements, with what may have spoiled them.
pub struct GpuMemory {
    pub buffer: Versioned,
    status: Status,
}

/// A buffer whose version changes whenever it is borrowed to be written.
pub struct Versioned(Box<dyn Buffer>, AtomicU64);

fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Deref for Versioned {
    type Target = dyn Buffer;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl DerefMut for Versioned {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.1 = new_version().into();
        &mut *self.0
    }
}

impl GpuMemory {
    /// Allocates `bytes` of zeros, for `len` elements that lie by these strides.
    pub fn zeros<E: Element, S: Storage>(
        runtime: &Runtime,
        bytes: usize,
        len: usize,
        strides: Strides,
    ) -> Result<(Self, Span<E, S>), Error> {
        Ok(Self::holding(runtime.allocate(bytes)?, len, strides))
    }

    pub(super) fn holding<E: Element, S: Storage>(
        buffer: Box<dyn Buffer>,
        len: usize,
        strides: Strides,
    ) -> (Self, Span<E, S>) {
        let span = Span::new(with_exposed_provenance_mut(buffer.address()), len, strides);
        (Self { buffer: Versioned(buffer, new_version().into()), status: Status::new(span) }, span)
    }

    pub(super) fn into_buffer(self) -> Box<dyn Buffer> {
        self.buffer.0
    }

    /// Its views have no version, since they may be written at any time.
    pub(super) fn scratch_place<'a>(&'a self, runtime: &'a Runtime) -> OnGpu<'a> {
        OnGpu { runtime, buffer: &*self.buffer, status: Some(&self.status), version: None }
    }

    pub fn place<'a>(&'a self, runtime: &'a Runtime) -> OnGpu<'a> {
        OnGpu { version: Some(&self.buffer.1), ..self.scratch_place(runtime) }
    }

    pub fn place_mut<'a>(&'a mut self, runtime: &'a Runtime) -> OnGpu<'a> {
        self.buffer.1 = new_version().into();
        self.scratch_place(runtime)
    }
}

/// The memory of a GPU that holds a view's elements, each scalar on its own size.
#[derive(Clone, Copy)]
pub struct OnGpu<'a> {
    pub runtime: &'a Runtime,
    pub buffer: &'a dyn Buffer,
    /// `None` for memory that other code owns.
    status: Option<&'a Status>,
    /// Only a view of a batch that is borrowed to be read has one.
    version: Option<&'a AtomicU64>,
}

impl Place for OnGpu<'_> {
    type Error = Error;
}

impl<'a> OnGpu<'a> {
    pub fn foreign(runtime: &'a Runtime, buffer: &'a dyn Buffer) -> Self {
        Self { runtime, buffer, status: None, version: None }
    }

    /// Waits for the kernels so far, and copies the bytes from an address on.
    pub fn read(self, address: usize, target: &mut [u8]) -> Result<(), Error> {
        self.runtime.may_wait("`to_vec_async` or `download_async`")?;
        self.runtime.driver().read(self.buffer, address - self.buffer.address(), target)
    }

    /// Starts to copy the first bytes of the buffer, which hold these elements. It is an error if they are spoiled.
    pub fn fetch<E: Element, S: Storage>(
        self,
        span: Span<E, S>,
        bytes: usize,
    ) -> Result<Awaited<Vec<u8>>, Error> {
        let (journal, dependencies) = (self.runtime.journal.clone(), self.dependencies(span));
        let fetched = journal.driver().fetch(self.buffer, bytes)?;
        Ok(Box::pin(async move {
            fetched.await.and_then(|bytes| journal.check(&dependencies).map(|()| bytes))
        }))
    }

    pub fn write(self, address: usize, source: &[u8]) -> Result<(), Error> {
        self.runtime.driver().write(self.buffer, address - self.buffer.address(), source)
    }

    pub(super) fn part<E: Element, S: Storage>(self, span: Span<E, S>) -> Option<Part<'a>> {
        Some(self.status?.part(span))
    }

    /// Returns the launches that may have spoiled these elements.
    pub fn dependencies<E: Element, S: Storage>(self, span: Span<E, S>) -> Dependencies {
        self.part(span).map(|part| part.dependencies()).unwrap_or_default()
    }

    /// Records that these elements now hold data that depends on `outcome` alone, or on nothing.
    pub fn set_outcome<E: Element, S: Storage>(
        self,
        span: Span<E, S>,
        outcome: Option<&Arc<Outcome>>,
    ) -> Result<(), Error> {
        // A stream uploads through such a view.
        self.version.into_iter().for_each(|version| version.store(new_version(), Relaxed));
        self.part(span).map_or(Ok(()), |part| part.set(outcome, &self.runtime.journal))
    }

    /// Returns the failure that spoiled these elements, which have been waited for.
    pub fn check<E: Element, S: Storage>(self, span: Span<E, S>) -> Result<(), Error> {
        self.runtime.journal.check(&self.dependencies(span))
    }

    pub fn wait_and_check<E: Element, S: Storage>(self, span: Span<E, S>) -> Result<(), Error> {
        self.runtime.journal.wait_and_check(&self.dependencies(span))
    }

    pub fn mark_unspoiled<E: Element, S: Storage>(self, span: Span<E, S>) -> Result<(), Error> {
        self.set_outcome(span, None)
    }
}

/// A place that may be a GPU's memory, borrowed for `'a`.
pub trait GpuPlace<'a>: Target {
    /// Gives `None` if it is the CPU's.
    fn on_gpu(self) -> Option<OnGpu<'a>>;

    /// Panics if it is the CPU's.
    fn gpu_view_mut<E: Element, S: Storage>(
        view: ViewMut<'a, E, S, Self>,
    ) -> ViewMut<'a, E, S, OnGpu<'a>>;
}

pub(super) fn gpu_of<'a>(place: impl GpuPlace<'a>) -> OnGpu<'a> {
    place.on_gpu().expect("a launch has only operands on a GPU")
}

/// Tells how a view lies. If it `is_swept`, each element is reached at its own index, so that threads may
/// copy many at once.
pub(super) fn bind<'a, E: Element, S: Storage>(
    view: View<'_, E, S, impl GpuPlace<'a>>,
    is_swept: bool,
) -> (Addressing, Bound<'a>) {
    let (OnGpu { buffer, version, .. }, span, size) =
        (gpu_of(view.place()), view.span(), size_of::<E>());
    let (offset, strides) = (span.base().addr() - buffer.address(), span.strides());
    let addressing = match S::ARRANGED {
        Arranged::Soa => Addressing::Soa { has_first: E::MIXES_WIDTHS },
        Arranged::Blocked => Addressing::Blocked { row: strides.row, block: strides.block },
        _ => {
            // Telling only the best start from the worst keeps ranges to two kernels.
            let is_best =
                is_swept && alignment_of(size) < size && alignment_of(offset) == WIDEST_ACCESS;
            Addressing::Aos { alignment: alignment_of(if is_best { 0 } else { offset | size }) }
        }
    };
    let extent = Extent { offset, len: span.len(), pitch: strides.row, first: span.positions().0 };
    (
        addressing,
        Bound {
            buffer: Some(buffer),
            extent,
            version: version.filter(|_| !buffer.is_lent()).map(|version| version.load(Relaxed)),
        },
    )
}

pub(super) fn binding<E: Element>(addressing: Addressing, is_table: bool) -> Binding {
    let mut components = Vec::with_capacity(E::COMPONENTS);
    E::for_each_component(|Component { kind, size, at }| {
        let (offset, row) = (at.offset as u32, (at.before / E::SCALAR) as u32);
        components.push(StoredComponent { ty: Type::Number(kind, size as u8), offset, row });
    });
    Binding { addressing, components, size: size_of::<E>(), is_table }
}
