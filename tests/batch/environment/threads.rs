//! Which calls start rayon's global pool.

use alinea::batch::{Batch, BitMask, Error, Groups};
use alinea::device::Device;
use alinea::spatial::Grid;
use alinea::{Vec3, fuse};

use crate::in_new_process;

/// A call of this length takes threads, if it may, without asking the clock.
const LEN: usize = 1 << 18;

/// Tells whether the pool was running. It is afterwards.
fn was_started() -> bool {
    rayon::ThreadPoolBuilder::new().build_global().is_err()
}

fn work_on_the_host() -> Result<(), Error> {
    let points: Batch<Vec3> = (0..LEN).map(|i| Vec3::X * i as f32).collect();
    let mut grid = Grid::new(points.slice(..100)?, 0.5)?;
    grid.rebuild(&points)?;
    let sorted = points.take(grid.order())?;
    grid.renumber()?;
    let (mut keys, mut counts) = (Batch::<u32>::zeros(LEN), [0_u32; 2]);
    fuse!(|mut keys, sorted, add counts| {
        keys = sorted.x as u32 % 2;
        counts[keys as usize] += 1;
    })?;
    assert_eq!(Groups::new(&keys, 2)?.group(1).len(), counts[1] as usize);
    assert_eq!(keys.prefix_sums()?.get(LEN), Some(fuse!(sum | keys | keys)?));
    assert_eq!(keys.filter(&BitMask::ones(LEN))?, keys);
    let mut found = [0_u32; 100];
    fuse!(|mut found, p = points.slice(..100)?, table grid| found = grid.near(p).count() as u32)?;
    assert_eq!(found, [1; 100]);
    Ok(())
}

#[test]
fn host_data_starts_no_threads() {
    in_new_process(&[], || {
        work_on_the_host().unwrap();
        assert!(!was_started());
    });
}

#[test]
fn a_grid_on_a_device_starts_them() {
    in_new_process(&[], || {
        Grid::new(&Device::cpu().upload(&vec![Vec3::ZERO; LEN]).unwrap(), 1.0).unwrap();
        assert!(was_started());
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn with_no_memory_for_their_stacks_a_call_runs_alone() {
    in_new_process(&[("RUST_MIN_STACK", &(1_u64 << 60).to_string())], || {
        assert!(std::thread::Builder::new().spawn(|| ()).is_err());
        let ones = Device::cpu().upload(&vec![1_u32; LEN]).unwrap();
        let taken = ones.take(&ones).unwrap();
        assert_eq!(fuse!(sum | taken | taken).unwrap(), LEN as u32);
    });
}
