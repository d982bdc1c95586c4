//! All that uses MPI.

use std::io::{Write, stderr};

use alinea::device::{self, Device};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use mpi::collective::SystemOperation;
use mpi::request::{self, WaitGuard};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Root, Source};

use crate::Error;

pub struct Job {
    world: SimpleCommunicator,
    pub rank: usize,
    pub ranks: usize,
}

impl Job {
    /// Runs `work` on this rank. An error or a panic ends every rank.
    pub fn run(work: fn(&Job) -> Result<(), Error>) {
        let universe = mpi::initialize().expect("MPI starts once");
        let world = universe.world();
        let (rank, ranks) = (world.rank() as usize, world.size() as usize);
        // Unwinding would drop `universe`, which waits for the others while they wait for this rank.
        let abort = move |message: String| {
            // One write, so that two ranks do not mix their lines.
            _ = stderr().write_all(format!("rank {rank}: {message}\n").as_bytes());
            SimpleCommunicator::world().abort(1)
        };
        std::panic::set_hook(Box::new(move |panic| abort(panic.to_string())));
        if let Err(error) = work(&Job { world, rank, ranks }) {
            abort(error.to_string());
        }
    }

    /// Deals a machine's GPUs out among its ranks. With none that opens, it gives the CPU.
    pub fn device(&self, on_cpu: bool) -> Device {
        let local_rank = self.world.split_shared(0).rank() as usize;
        if on_cpu {
            return Device::cpu();
        }
        let gpu = match Device::cuda(local_rank) {
            Err(device::Error::NoDevice { count: count @ 1.., .. }) => {
                Device::cuda(local_rank % count)
            }
            opened => opened,
        };
        gpu.unwrap_or(Device::cpu())
    }

    /// Sends each rank its part, and returns the part that each sent here.
    pub fn swap<T: Pod>(&self, parts: &[Vec<T>]) -> Vec<Vec<T>> {
        let peer = |rank: usize| self.world.process_at_rank(rank as i32);
        request::scope(|scope| {
            let send = |rank| peer(rank).immediate_send(scope, cast_slice::<T, u8>(&parts[rank]));
            let _sending: Vec<_> = (0..self.ranks).map(send).map(WaitGuard::from).collect();
            let receive = |rank| {
                let (message, status) = peer(rank).matched_probe();
                let bytes = status.count(u8::equivalent_datatype()) as usize;
                let mut part = vec![T::zeroed(); bytes / size_of::<T>()];
                message.matched_receive_into(cast_slice_mut::<T, u8>(&mut part));
                part
            };
            (0..self.ranks).map(receive).collect()
        })
    }

    /// Adds every rank's counts, item by item.
    pub fn sums(&self, counts: &[usize]) -> Vec<usize> {
        let mut sums = vec![0; counts.len()];
        self.world.all_reduce_into(counts, &mut sums[..], SystemOperation::sum());
        sums
    }

    pub fn max(&self, own: usize) -> usize {
        let mut max = 0;
        self.world.all_reduce_into(&own, &mut max, SystemOperation::max());
        max
    }

    /// Passes a value from rank to rank, starting with 0, and returns the last one's to all.
    pub fn in_turn(&self, next: impl FnOnce(u64) -> u64) -> u64 {
        let peer = |rank: usize| self.world.process_at_rank(rank as i32);
        let mut value = next(if self.rank > 0 { peer(self.rank - 1).receive().0 } else { 0 });
        if self.rank + 1 < self.ranks {
            peer(self.rank + 1).send(&value);
        }
        peer(self.ranks - 1).broadcast_into(&mut value);
        value
    }
}
