//! A kernel over alinea's device batches.

use alinea::Vec3;
use alinea::batch::{Blocked, KernelView, Soa};

use crate::thread_index;

/// Moves each position along its velocity for `dt` seconds.
///
/// # Safety
///
/// Both views are lent for the launch, `positions` mutably.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn drift(
    positions: KernelView<Vec3, Soa>,
    velocities: KernelView<Vec3, Blocked>,
    dt: f32,
) {
    let i = thread_index();
    // SAFETY: the views are lent, and no other thread has element `i`.
    unsafe {
        if let (Some(position), Some(velocity)) = (positions.get(i), velocities.get(i)) {
            positions.set(i, position + velocity * dt);
        }
    }
}
