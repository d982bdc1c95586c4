//! A call that returns a `Result` gives `OutOfMemory`, whichever of its allocations is refused.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::SeqCst};

use alinea::batch::{self, Aos, Batch, BitMask, Blocked, Groups, Soa, Storage};
use alinea::device::{Device, Error};
use alinea::spatial::Grid;
use alinea::{Element, Vec3, fuse};

/// Some threads get so many blocks of at least a size between them, and no more.
struct Ration {
    left: AtomicIsize,
    least_size: usize,
}

thread_local!(static RATION: Cell<Option<&'static Ration>> = const { Cell::new(None) });

struct Rationed;

// SAFETY: it refuses, or forwards to the system's allocator.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // A test that fails must be able to say why.
        let ration = RATION
            .get()
            .filter(|ration| layout.size() >= ration.least_size && !std::thread::panicking());
        if ration.is_some_and(|ration| ration.left.fetch_sub(1, SeqCst) <= 0) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

/// Grants `call` ever more allocations until it succeeds, on new threads, which have kept no memory.
/// Blocks below `least_size` are free.
fn assert_survives(threads: usize, least_size: usize, call: impl Fn() -> Result<(), Error> + Sync) {
    for granted in 0.. {
        let ration = &*Box::leak(Box::new(Ration { left: granted.into(), least_size }));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let result = pool.install(|| {
            rayon::broadcast(|_| RATION.set(Some(ration)));
            let result = call();
            ration.left.store(isize::MAX, SeqCst);
            result
        });
        match result {
            Ok(()) => return assert!(granted > 0, "the call must allocate"),
            Err(Error::OutOfMemory { .. } | Error::Batch(batch::Error::OutOfMemory { .. })) => {}
            Err(other) => panic!("{other}, after {granted} allocations"),
        }
    }
}

/// With one thread rayon allocates nothing, so every allocation counts.
fn assert_survives_alone(call: impl Fn() -> Result<(), Error> + Sync) {
    assert_survives(1, 1, call);
}

fn add(rounds: &[u32]) -> Result<(), Error> {
    let (mut bins, mut totals) = ([0.0_f32; 10], [0_u64]);
    fuse!(par |rounds, add bins, add totals| {
        totals[0] += 1;
        for round in 0..rounds {
            bins[round as usize % 10] += 1.0;
        }
    })?;
    assert_eq!(bins.iter().sum::<f32>(), rounds.iter().sum::<u32>() as f32);
    assert_eq!(totals, [rounds.len() as u64]);
    Ok(())
}

#[test]
fn additions_alone() {
    assert_survives_alone(|| add(&[30; 100]));
}

#[test]
fn additions_on_threads() {
    // Smaller blocks may be rayon's own.
    assert_survives(2, 4096, || add(&[40; 1024]));
}

#[test]
fn the_copy_of_a_table_is_optional() {
    let rows: Batch<Vec3> = (0..200).map(|i| Vec3::splat(i as f32)).collect();
    assert_survives_alone(|| {
        let mut out = [Vec3::ZERO; 200];
        fuse!(|mut out, table rows, index i| out = rows[199 - i as usize])?;
        assert_eq!(out[0].x, 199.0);
        // This fails until the call above has had all that it asks for.
        Ok(Batch::<f32>::new().try_reserve(1)?)
    });
}

#[test]
fn sorting_and_selecting_on_the_host() {
    let (points, keys) = (Batch::<Vec3>::zeros(40), Batch::<u32>::zeros(40));
    let mask = BitMask::ones(40);
    assert_survives_alone(|| {
        Grid::new(points.slice(..3)?, 1.0)?.rebuild(&points)?;
        points.take(Groups::new(&keys, 2)?.order())?.filter(&mask)?;
        assert_eq!(keys.prefix_sums()?.len(), 41);
        Ok(())
    });
}

/// It has gaps, so an upload copies it first.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Stamp(f64, u8);

fn assert_device_survives<S: Storage>() {
    let stamps: Batch<Stamp, S> = (0..40).map(|i| Stamp(0.5, i)).collect();
    let (mask, device) = (BitMask::ones(40), Device::cpu());
    assert_survives_alone(|| {
        let (mut all, mask) = (device.upload(&stamps)?, device.upload(&mask)?);
        // These do not start on a block.
        all.slice_mut(1..38)?.upload_from(stamps.slice(3..)?)?;
        assert_eq!(all.slice(1..)?.to_vec()?[0], Stamp(0.5, 3));
        let mut kept = all.filter(&mask)?;
        let keys = device.zeros::<u32, S>(5)?.prefix_sums()?;
        kept.extend_from(all.take(&keys)?.to_batch::<Soa>()?.view())?;
        assert_eq!((kept.download()?.len(), mask.download()?.len()), (46, 40));
        Ok(())
    });
}

#[test]
fn copies_to_from_and_on_a_device() {
    assert_device_survives::<Aos>();
    assert_device_survives::<Soa>();
    assert_device_survives::<Blocked>();
}

#[test]
fn a_batch_that_cannot_double_grows_by_what_it_needs() {
    static NO_LARGE_BLOCK: Ration = Ration { left: AtomicIsize::new(0), least_size: 6000 };
    let mut batch = Batch::<f32>::zeros(1000);
    RATION.set(Some(&NO_LARGE_BLOCK));
    let result = batch.try_reserve(1);
    RATION.set(None);
    assert_eq!((result, batch.capacity()), (Ok(()), 1001));
}
