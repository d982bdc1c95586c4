//! The interpreter as a driver. Each launch has finished when it returns.

use core::fmt::{self, Debug, Formatter};
use std::boxed::Box;
use std::string::String;
use std::sync::Mutex;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::evaluate::evaluate;
use super::memory::{Memory, bound_contents, contents, read_number, write_number};
use crate::fuse::error::Error;
use crate::fuse::reduce::TILE;
use crate::ir::{Program, Report, Type};
use crate::runtime::{Buffer, Capabilities, Compiled, Driver, Fence, Launch, SortJob, lock};

/// Returns the program that a real driver would print, and what it would say of the kernel.
pub type Model = fn(&Program) -> Result<(Program, Compiled), Error>;

pub struct Interpreter {
    model: Model,
    failures: Mutex<FxHashMap<usize, Report>>,
}

impl Interpreter {
    /// It evaluates what the passes of the `model` have made, so that they are tested with no GPU.
    pub fn new(model: Model) -> Self {
        Self { model, failures: Mutex::default() }
    }
}

impl Debug for Interpreter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("Gpu(simulated)")
    }
}

struct Passed;

impl Fence for Passed {
    fn place(&self) -> Result<(), Error> {
        Ok(())
    }

    fn is_passed(&self) -> bool {
        true
    }

    fn wait(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl Driver for Interpreter {
    fn name(&self) -> Result<String, Error> {
        Ok("simulated GPU".into())
    }

    fn capabilities(&self) -> Capabilities {
        // It gets few elements, and should still take a scatter-add in chunks.
        Capabilities {
            watched_threads: None,
            scatter_bytes: 1 << 16,
            merges_totals: true,
            can_wait: true,
        }
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error> {
        Ok(Box::new(Memory::zeros(bytes)?))
    }

    fn free_memory(&self) -> Option<usize> {
        None
    }

    fn read(&self, buffer: &dyn Buffer, offset: usize, target: &mut [u8]) -> Result<(), Error> {
        target.copy_from_slice(&contents(buffer)[offset..offset + target.len()]);
        Ok(())
    }

    fn write(&self, buffer: &dyn Buffer, offset: usize, source: &[u8]) -> Result<(), Error> {
        contents(buffer)[offset..offset + source.len()].copy_from_slice(source);
        Ok(())
    }

    fn compile(&self, program: &Program) -> Result<Compiled, Error> {
        let (lowered, compiled) = (self.model)(program)?;
        let elements_per_block = program.reduction.map_or(compiled.elements_per_block, |_| TILE);
        Ok(Compiled { code: Box::new(lowered), elements_per_block, ..compiled })
    }

    fn launch(&self, kernel: &Compiled, launch: &Launch<'_>) -> Result<(), Error> {
        let program = kernel.code.downcast_ref().expect("the kernel is this driver's");
        if let Some(report) = evaluate(program, launch) {
            lock(&self.failures).entry(launch.failure_slot).or_insert(report);
        }
        Ok(())
    }

    fn take_failure(&self, slot: usize) -> Result<Option<Report>, Error> {
        Ok(lock(&self.failures).remove(&slot))
    }

    fn fence(&self) -> Result<Box<dyn Fence>, Error> {
        Ok(Box::new(Passed))
    }

    fn wait(&self) -> Result<(), Error> {
        Ok(())
    }

    fn sort_state_len(&self, _: usize) -> usize {
        0
    }

    fn sort(
        &self,
        SortJob { keys: [keys, _], positions: [positions, _], rows, .. }: &SortJob<'_>,
    ) -> Result<usize, Error> {
        let (len, bytes) = (keys.extent.len, bound_contents(keys));
        let key = |at: usize| read_number(&bytes, keys.extent.offset + 4 * at, Type::U32);
        let mut pairs: Vec<[u64; 2]> = (0..len).map(|at| [key(at), at as u64]).collect();
        drop(bytes);
        pairs.sort_by_key(|&[key, position]| (key, position % (len / rows) as u64));
        for (column, target) in [keys, positions].into_iter().enumerate() {
            let mut bytes = bound_contents(target);
            for (at, pair) in pairs.iter().enumerate() {
                write_number(&mut bytes, target.extent.offset + 4 * at, Type::U32, pair[column]);
            }
        }
        Ok(0)
    }
}
