//! GPU kernels written with alinea's own types. README.md says how to build and copy them.
#![no_std]
#![feature(abi_ptx, asm_experimental_arch, stdarch_nvptx)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod batches;
mod benchmark;
mod body;

use core::arch::nvptx;

use alinea::AlignedMat4;
use body::RigidBody;

/// Advances each body by `dt`.
///
/// # Safety
///
/// `bodies` points to `count` values that nothing else uses during the launch.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn advance(
    bodies: *mut RigidBody,
    count: usize,
    world: AlignedMat4,
    dt: f32,
) {
    let i = thread_index();
    if i < count {
        // SAFETY: `i` is in bounds, and no other thread has it.
        let body = unsafe { &mut *bodies.add(i) };
        body.advance(world, dt);
    }
}

/// Returns this thread's place in a one-dimensional launch.
#[inline(always)]
fn thread_index() -> usize {
    // SAFETY: these read registers that every thread has.
    let (block, size, thread) =
        unsafe { (nvptx::_block_idx_x(), nvptx::_block_dim_x(), nvptx::_thread_idx_x()) };
    block as usize * size as usize + thread as usize
}

/// Stops the kernel; the host's next call on the device fails.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: `trap` has no precondition.
    unsafe { nvptx::trap() }
}
