//! Finding the last writer of each element of a `set` operand.
//!
//! Usually a rehearsal claims the elements, and the kernel then writes those that it owns. A body that
//! writes in a loop is long, and mostly fills a list, in which no entry is written twice. So that runs once,
//! and both claims and writes. Only if it made more writes than elements were claimed do the owners write again.

use std::vec::Vec;

use crate::fuse;
use crate::fuse::error::Error;
use crate::ir::Output;
use crate::number::{Mask, Number};
use crate::runtime::call::Claims;
use crate::runtime::copy::zeros;
use crate::runtime::operand::GpuTable;
use crate::runtime::queue::Prepared;
use crate::runtime::scratch::Temporary;
use crate::trace::Traced;
use crate::trace::scatter::{CLAIMS, OWNERS, SURPLUS, TALLIES, TALLY_LEN};

/// The owners that one thread counts.
const COUNTED: u32 = 16;

/// The scratch memory of one operand.
pub struct Owners<'a> {
    /// The operand's own.
    binding: u32,
    owners: Temporary<'a, u32>,
    /// They add up to the writes. `None` if a rehearsal has claimed the elements.
    tallies: Option<Temporary<'a, i64>>,
}

/// Returns each operand's owners, for [`Owners::bind`].
pub fn claim<'a>(
    call: &mut Prepared<'a>,
    len: usize,
    all: &[Claims],
) -> Result<Vec<Owners<'a>>, Error> {
    let (runtime, kernel) = (call.runtime, &call.kernel.0);
    // The kernel must leave what it reads as it is.
    let keeps = |output: &Output| !matches!(*output, Output::Store { binding, .. } if !kernel.overwrites[binding as usize]);
    let is_hopeful = kernel.program.outputs.iter().all(keeps)
        && all.iter().any(|claims| kernel.puts[claims.binding as usize].is_in_loop);
    let allocate = |&Claims { binding, len }: &Claims| {
        let tallies = is_hopeful.then(|| zeros(runtime, TALLY_LEN as usize)).transpose()?;
        Ok(Owners { binding, owners: zeros(runtime, len)?, tallies })
    };
    let all = all.iter().map(allocate).collect::<Result<Vec<_>, Error>>()?;
    if !is_hopeful && !all.is_empty() {
        let tables: Vec<_> = all.iter().map(|own| own.binding + CLAIMS).collect();
        let mut claiming: Prepared<'_> = call.rehearsal(&tables, None)?;
        all.iter()
            .for_each(|own| claiming.bound[(own.binding + CLAIMS) as usize] = own.owners.bound());
        claiming.queue_dry_run(0..len)?;
        call.outcome = claiming.outcome;
    }
    Ok(all)
}

impl Owners<'_> {
    pub fn bind<'b>(&'b self, call: &mut Prepared<'b>) {
        let bound = &mut call.bound[self.binding as usize..];
        match &self.tallies {
            Some(tallies) => {
                (bound[CLAIMS as usize], bound[TALLIES as usize]) =
                    (self.owners.bound(), tallies.bound())
            }
            None => bound[OWNERS as usize] = self.owners.bound(),
        }
    }

    /// Has the owners write again, if the kernel may have raced. `call` has no scratch memory bound.
    pub fn settle(&mut self, call: &Prepared<'_>, len: usize) -> Result<(), Error> {
        let Some(tallies) = &mut self.tallies else { return Ok(()) };
        let (owners, mut tallies) = (self.owners.view(), tallies.all());
        let threads = (owners.len() as u32).div_ceil(COUNTED);
        fuse!(|thread = 0..threads, threads, table owners, add tallies| {
            tallies[(thread % TALLY_LEN) as usize] -= count_claimed(owners, thread, threads);
        })?;
        let surplus = fuse!(later sum |tallies| tallies)?;
        let mut again: Prepared<'_> =
            call.rehearsal(&[self.binding], Some(self.binding + SURPLUS))?;
        again.bound[(self.binding + OWNERS) as usize] = self.owners.bound();
        again.bound[(self.binding + SURPLUS) as usize] = surplus.bound();
        again.queue_dry_run(0..len)
    }
}

fn count_claimed(owners: GpuTable<u32>, first: Traced<u32>, step: Traced<u32>) -> Traced<i64> {
    let owner = |number: u32| {
        owners.gather(first.cast::<u64>() + step.cast::<u64>() * u64::from(number), 0)
    };
    let count = (0..COUNTED).fold(Traced::<u32>::from(0), |count, number| {
        owner(number).cmpne(0).select(count + 1, count)
    });
    count.cast::<i64>()
}
