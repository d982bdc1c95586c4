//! One type's layout as Rust has it, and the kernel that compares it with the device's.
#![allow(unsafe_code)]

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::{CudaModule, LaunchConfig, PushKernelArg};

use crate::device::Device;
use crate::twin::{self, Element, Twin};

/// More than one, so that the distance between values is checked too.
const VALUES: usize = 3;

/// Rust's numbers for one type, and marked values of it.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The type in Rust.
    pub name: &'static str,
    /// The type in C++.
    pub cuda_type: String,
    /// Its size in bytes.
    pub size: usize,
    /// Its alignment in bytes.
    pub alignment: usize,
    /// Each element's name in C++, and its offset in Rust.
    pub offsets: Vec<(String, usize)>,
    cuda_element: &'static str,
    rows: usize,
    /// The bytes of [`VALUES`] values, whose elements in order are `marks`.
    values: Vec<u8>,
    marks: Vec<u8>,
}

impl Probe {
    pub(super) fn of<V: Twin>(name: &'static str) -> Self {
        let mut values = [V::zeroed(); VALUES];
        let mut marks = Vec::new();
        for value in &mut values {
            for (column, row) in twin::places::<V>() {
                let mark = V::Element::mark(marks.len());
                *value.element(column, row) = mark;
                marks.push(mark);
            }
        }
        let field = |(column, row)| (V::cuda_field(column, row), twin::offset::<V>(column, row));
        Self {
            name,
            cuda_type: V::cuda_type(),
            size: size_of::<V>(),
            alignment: align_of::<V>(),
            offsets: twin::places::<V>().map(field).collect(),
            cuda_element: V::Element::CUDA,
            rows: V::ROWS,
            values: twin::bytes_of(&values).to_vec(),
            marks: bytemuck::cast_slice(&marks).to_vec(),
        }
    }

    /// Returns the bytes from one column to the next, if there are several.
    pub fn column_stride(&self) -> Option<usize> {
        self.offsets.get(self.rows).map(|(_, offset)| *offset)
    }

    /// Returns the name of the kernel that probes this type.
    pub fn kernel(&self) -> String {
        format!("probe_{}", self.identifier())
    }

    fn identifier(&self) -> String {
        let words = self.name.split(|c: char| !c.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    }

    /// Returns C++ that asserts Rust's numbers and defines the kernel.
    pub(super) fn cuda_source(&self) -> String {
        let Self { cuda_element, rows, .. } = self;
        let (name, kernel, columns) = (self.identifier(), self.kernel(), self.offsets.len() / rows);
        twin::declaration(&name, &self.cuda_type, (self.size, self.alignment), &self.offsets)
            + &format!("PROBE({kernel}, {name}, {cuda_element}, {columns}, {rows})\n")
    }

    /// Runs the kernel, from a module built from [`cuda_source`](Self::cuda_source).
    pub(super) fn check(&self, device: &Device, module: &Arc<CudaModule>) -> Result<()> {
        let offsets = self.offsets.iter().map(|(_, offset)| *offset);
        let numbers: Vec<u32> =
            [self.size, self.alignment].into_iter().chain(offsets).map(|n| n as u32).collect();

        let stream = &device.stream;
        let values = stream.clone_htod(&self.values)?;
        let mut report = stream.alloc_zeros::<u32>(numbers.len())?;
        let mut marks = stream.alloc_zeros::<u8>(self.marks.len())?;
        let mut copies = stream.alloc_zeros::<u8>(self.values.len())?;
        let (kernel, count) = (module.load_function(&self.kernel())?, VALUES as i32);
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&mut report).arg(&values).arg(&mut marks).arg(&mut copies).arg(&count);
        let one_thread =
            LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: these are the arguments of `PROBE`, and its assertions fix the type's size.
        unsafe { launch.launch(one_thread) }?;

        let report = stream.clone_dtoh(&report)?;
        ensure!(
            report == numbers,
            "size, alignment and offsets are {report:?} on the device, but {numbers:?} in Rust"
        );
        ensure!(stream.clone_dtoh(&marks)? == self.marks, "the device read other values");
        ensure!(stream.clone_dtoh(&copies)? == self.values, "the device wrote other values");
        Ok(())
    }
}
