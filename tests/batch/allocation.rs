//! What batches and `fuse!` ask of the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use alinea::batch::{Aos, Batch, BitMask, Blocked, Numeric, Soa, Storage};
use alinea::*;

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });
thread_local!(static ALIGNMENTS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it forwards to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(layout.size()));
        ALIGNMENTS.set(ALIGNMENTS.get().wrapping_add(layout.align()));
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    // The default would write every page of a vast allocation.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(layout.size()));
        ALIGNMENTS.set(ALIGNMENTS.get().wrapping_add(layout.align()));
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALIGNMENTS.set(ALIGNMENTS.get().wrapping_sub(layout.align()));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated<R>(work: impl FnOnce() -> R) -> usize {
    let before = ALLOCATED.get();
    work();
    ALLOCATED.get().wrapping_sub(before)
}

#[test]
fn fuse_allocates_nothing() {
    let (mut x, mut big) = (vec![0.5_f32; 5003], BitMask::zeros(5003));
    assert!(bytes_allocated(|| x.clone()) >= 20_012, "the counter must see allocations");
    let allocated = bytes_allocated(|| {
        fuse!(|mut x| x = x + 3.0 * x * x * x + 4.0 * x * x).unwrap();
        fuse!(|mut big, x| big = x.cmpgt(1.0)).unwrap();
        assert_eq!(fuse!(sum | x | x), Ok(1.875 * 5003.0));
    });
    assert_eq!(allocated, 0);
}

#[test]
fn the_copy_of_a_table_reuses_its_memory() {
    let (rows, mut out) = (Batch::<Vec3, Soa>::zeros(900), vec![Vec3::ONE; 900]);
    let mut step = || fuse!(|mut out, table rows, index i| out = rows[899 - i as usize]).unwrap();
    assert!(bytes_allocated(&mut step) >= 900 * 12);
    assert_eq!(bytes_allocated(&mut step), 0);
}

/// It matters on 32-bit x86, where integers and atomics of 64 bits are aligned differently.
#[test]
#[cfg(feature = "cuda")]
fn a_simulated_gpu_frees_memory_with_the_alignment_that_it_asked_for() {
    let (gpu, before) = (alinea::cuda::Gpu::simulated(), ALIGNMENTS.get());
    let batch = gpu.zeros::<Vec3, Soa>(100).unwrap();
    assert_ne!(ALIGNMENTS.get(), before);
    drop(batch);
    assert_eq!(ALIGNMENTS.get(), before);
}

fn check_overhead<E: Numeric, S: Storage>() {
    let components = E::COLUMNS * E::ROWS;
    for len in [0, 1, 17, 33, 64, 1000, 4096] {
        let elements = vec![E::zeroed(); len];
        let limit = len * size_of::<E>() + 256 * components;
        assert!(bytes_allocated(|| Batch::<E, S>::from_slice(&elements)) <= limit);
        assert!(bytes_allocated(|| elements.iter().copied().collect::<Batch<E, S>>()) <= limit);
    }
}

#[test]
fn a_batch_of_known_length_takes_at_most_256_spare_bytes_a_column() {
    check_overhead::<f64, Soa>();
    check_overhead::<f64, Blocked>();
    check_overhead::<Vec3, Aos>();
    check_overhead::<Vec3, Soa>();
    check_overhead::<DMat4, Soa>();
    check_overhead::<DMat4, Blocked>();
}
