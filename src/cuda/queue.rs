//! Queueing a kernel with its arguments, and the scratch memory that they may point into.
#![allow(unsafe_code)]

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use core::sync::atomic::Ordering::SeqCst;
use std::vec::Vec;

use cudarc::driver::result;

use super::card::Card;
use super::driver::in_order;
use super::kernel::Loaded;
use super::place::OnGpu;
use super::scratch::Scratch;
use super::{Error, Kernel};
use crate::batch::span::Span;
use crate::batch::view::Host;
use crate::batch::{self, Aos, Element, Storage, Strides, ViewMut};
use crate::number::Primitive;
use crate::trace::{FIRST, LEN, Memory, evaluate};

/// Elements that lie whole, for alinea's own kernels.
pub type GpuSlice<'a, E> = ViewMut<'a, E, Aos, OnGpu<'a>>;

/// A kernel with its arguments, whose memory is all on `card`.
///
/// Whoever makes one gives the kernel only the addresses and the lengths of the views in `places`,
/// and of scratch memory that outlives the call.
pub(super) struct Prepared<'a> {
    pub card: &'a Card,
    pub kernel: Kernel,
    pub arguments: Vec<u64>,
    pub places: Vec<OnGpu<'a>>,
}

impl Prepared<'_> {
    pub fn queue(&mut self) -> Result<(), Error> {
        let compiled = &self.kernel.0;
        let first = if compiled.can_start_later { self.arguments[FIRST as usize] } else { 0 };
        let len = self.arguments[LEN as usize] - first;
        if len == 0 {
            return Ok(());
        }
        let Some(Loaded { function, stream, .. }) = &compiled.loaded else {
            let fault = evaluate(&compiled.program, &self.arguments, &Simulated);
            if let Some((kernel, (node, index, _))) = compiled.reports_as.zip(fault) {
                let word = ((kernel + node) as u64) << 32 | u64::from(index as u32);
                _ = self.card.simulated_mailbox.compare_exchange(0, word, SeqCst, SeqCst);
            }
            return Ok(());
        };
        if let Some(kernel) = compiled.reports_as {
            self.arguments.truncate(compiled.program.argument_count);
            self.arguments.extend([self.card.mailbox_address(stream)? as u64, kernel as u64]);
        }
        let blocks = len.div_ceil(compiled.launch_shape.elements_per_block() as u64);
        let blocks = i32::try_from(blocks).or(Err(batch::Error::Overflow))?.cast_unsigned();
        // SAFETY: the kernel's one parameter is this array, which the driver copies at once. It
        // stays within the buffers, as a gather and a put check their index. Later uses of the
        // memory, and freeing it, queue behind this.
        in_order(stream, self.places.iter().map(|place| place.memory), || unsafe {
            Ok(result::launch_kernel(
                function.cu_function(),
                (blocks, 1, 1),
                (self.kernel.threads_per_block() as u32, 1, 1),
                0,
                stream.cu_stream(),
                &mut [self.arguments.as_ptr().cast_mut().cast()],
            )?)
        })
    }
}

/// The memory of a simulated GPU, for a [`Prepared`] program alone.
struct Simulated;

impl Memory for Simulated {
    fn read(&self, address: usize, target: &mut [u8]) {
        // SAFETY: the program stays within its buffers, as its kernel would.
        unsafe { with_exposed_provenance::<u8>(address).copy_to(target.as_mut_ptr(), target.len()) }
    }

    fn write(&self, address: usize, source: &[u8]) {
        // SAFETY: as above.
        unsafe {
            with_exposed_provenance_mut::<u8>(address).copy_from(source.as_ptr(), source.len())
        }
    }
}

/// Scratch memory with the GPU that it is on.
pub struct Temporary<'a, E> {
    card: &'a Card,
    scratch: Scratch<'a, E>,
}

impl<'a, E: Element> Temporary<'a, E> {
    pub fn new(card: &'a Card, len: usize) -> Result<Self, Error> {
        Ok(Self { card, scratch: card.scratch.lend(card.stream.as_ref(), len)? })
    }

    pub fn all(&mut self) -> GpuSlice<'_, E> {
        let address = self.scratch.memory.as_mut().expect("only dropping takes it").address();
        let strides = Strides::of_whole::<E>(size_of::<E>());
        let span = Span::new(with_exposed_provenance_mut(address), self.scratch.len, strides);
        // SAFETY: the memory holds that many elements, which take any bits, and is borrowed.
        unsafe { ViewMut::from_span(span, OnGpu { card: self.card, memory: &() }) }
    }

    /// Panics if there are fewer than `len`.
    pub fn first(&mut self, len: usize) -> GpuSlice<'_, E> {
        self.all().slice(..len).expect("there is room")
    }
}

impl<P: Primitive> Temporary<'_, P> {
    /// Waits for the kernels so far, and copies the numbers to the CPU.
    pub fn download(&mut self) -> Result<Vec<P>, Error> {
        let (card, mut all) = (self.card, self.all());
        if let Some(numbers) = all.simulated() {
            return Ok(numbers.to_vec());
        }
        let mut numbers = std::vec![P::ZERO; all.len()];
        if let Some(stream) = card.stream.as_ref().filter(|_| !numbers.is_empty()) {
            stream.context().bind_to_thread()?;
            // SAFETY: both sides have that many, and the scratch is used on one stream only.
            unsafe { result::memcpy_dtoh_sync(&mut numbers, all.span().base().addr() as u64) }?;
        }
        Ok(numbers)
    }
}

impl<E: Element, S: Storage> ViewMut<'_, E, S, OnGpu<'_>> {
    /// Borrows the elements as the CPU's, if the GPU is simulated.
    pub(super) fn simulated(&mut self) -> Option<ViewMut<'_, E, S>> {
        // SAFETY: the borrow moves, and such a GPU's memory is the CPU's.
        self.place().card.stream.is_none().then(|| unsafe { ViewMut::from_span(self.span(), Host) })
    }
}
