//! The interpreter's buffers.

use core::any::Any;
use core::ops::{Deref, DerefMut, Range};
use std::sync::{Mutex, MutexGuard};
use std::vec::Vec;

use bytemuck::{bytes_of, pod_read_unaligned};

use crate::batch::element::LINE;
use crate::fuse::error::Error;
use crate::ir::{Addressing, Binding, Type, from_bits, to_bits, with_number};
use crate::runtime::{Bound, Buffer, lock};

pub struct Memory {
    contents: Mutex<Contents>,
    /// A real address, so that a kernel written in Rust can be tried on a lent view.
    address: usize,
    bytes: usize,
}

/// The bytes from the first cache line on.
pub struct Contents {
    allocation: Vec<u8>,
    used: Range<usize>,
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.allocation[self.used.clone()]
    }
}

impl DerefMut for Contents {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.allocation[self.used.clone()]
    }
}

impl Memory {
    pub fn zeros(bytes: usize) -> Result<Self, Error> {
        let allocation = bytemuck::try_zeroed_vec(bytes.saturating_add(LINE - 1));
        let mut allocation: Vec<u8> = allocation.or(Err(Error::OutOfMemory { bytes }))?;
        let base = allocation.as_mut_ptr().expose_provenance();
        let start = base.wrapping_neg() % LINE;
        let contents = Mutex::new(Contents { allocation, used: start..start + bytes });
        Ok(Self { contents, address: base + start, bytes })
    }
}

impl Buffer for Memory {
    fn address(&self) -> usize {
        self.address
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

pub fn contents(buffer: &dyn Buffer) -> MutexGuard<'_, Contents> {
    let memory = (buffer as &dyn Any).downcast_ref::<Memory>();
    lock(&memory.expect("the buffer is this driver's").contents)
}

/// Panics if nothing is bound.
pub fn bound_contents<'a>(bound: &Bound<'a>) -> MutexGuard<'a, Contents> {
    contents(bound.buffer.expect("the binding has elements"))
}

pub fn read_number(bytes: &[u8], at: usize, ty: Type) -> u64 {
    with_number!(ty, T => to_bits(pod_read_unaligned::<T>(&bytes[at..at + size_of::<T>()])))
}

pub fn write_number(bytes: &mut [u8], at: usize, ty: Type, bits: u64) {
    with_number!(ty, T => bytes[at..at + size_of::<T>()].copy_from_slice(bytes_of(&from_bits::<T>(bits))));
}

pub fn load(binding: &Binding, bound: &Bound<'_>, index: usize, component: usize) -> u64 {
    let (part, bytes) = (binding.components[component], bound_contents(bound));
    let at = binding.offset_of(bound.extent, index, part);
    match part.ty {
        Type::Truth => (bytes[at] >> (index % 8) & 1).into(),
        number => read_number(&bytes, at, number),
    }
}

pub fn store(binding: &Binding, bound: &Bound<'_>, index: usize, component: usize, bits: u64) {
    let (part, mut bytes) = (binding.components[component], bound_contents(bound));
    let at = binding.offset_of(bound.extent, index, part);
    if binding.addressing == Addressing::Bits {
        bytes[at] = bytes[at] & !(1 << (index % 8)) | (bits as u8) << (index % 8);
        return;
    }
    // A whole element is stored with zeros for padding, and component 0 comes first.
    if binding.is_aos() && component == 0 {
        bytes[at - part.offset as usize..][..binding.size].fill(0);
    }
    write_number(&mut bytes, at, part.ty, bits);
}
