//! Computing in the default floating-point mode, whatever mode the thread is in.
//!
//! An audio host or a C library built with fast math has the CPU flush subnormals, and new threads
//! inherit that. A result would then depend on which thread took the element.
#![allow(unsafe_code)]

use core::hint::{black_box, cold_path};

/// Runs `work` with subnormals, rounding to nearest and no traps. The thread then gets its own mode
/// back, after a panic too.
#[inline(always)]
pub fn in_default_mode<R>(mut work: impl FnOnce() -> R) -> R {
    let (mode, mut restore) = (register::read(), None);
    // The compiler thinks that arithmetic ignores the mode. It cannot move any across the two
    // switches, since the inputs are hidden after the first and the result is used before the second.
    if mode & register::CONTROLS != register::DEFAULT {
        cold_path();
        register::write(register::DEFAULT);
        (restore, work) = (Some(Restore(mode)), black_box(work));
    }
    let result = work();
    if restore.is_some() { black_box(result) } else { result }
}

struct Restore(u32);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        register::write(self.0);
    }
}

/// MXCSR.
#[cfg(all(any(target_arch = "x86_64", target_arch = "x86"), target_feature = "sse"))]
mod register {
    use core::arch::asm;

    /// The six bits below these only record exceptions.
    pub const CONTROLS: u32 = 0xffc0;
    /// Every exception is masked.
    pub const DEFAULT: u32 = 0x1f80;

    #[inline(always)]
    pub fn read() -> u32 {
        let mut mode = 0;
        // SAFETY: it writes only these four bytes.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline]
    pub fn write(mode: u32) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the caller came with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

/// FPCR, whose upper half is reserved.
#[cfg(target_arch = "aarch64")]
mod register {
    use core::arch::asm;

    pub const CONTROLS: u32 = u32::MAX;
    pub const DEFAULT: u32 = 0;

    #[inline(always)]
    pub fn read() -> u32 {
        let mode: u64;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nomem, nostack, preserves_flags)) };
        mode as u32
    }

    #[inline]
    pub fn write(mode: u32) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the caller came with.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(mode), options(nostack, preserves_flags)) };
    }
}

/// WebAssembly has no modes. Those of other CPUs are left as they are.
#[cfg(not(any(
    all(any(target_arch = "x86_64", target_arch = "x86"), target_feature = "sse"),
    target_arch = "aarch64"
)))]
mod register {
    pub const CONTROLS: u32 = u32::MAX;
    pub const DEFAULT: u32 = 0;

    #[inline(always)]
    pub fn read() -> u32 {
        DEFAULT
    }

    #[inline(always)]
    pub fn write(_: u32) {}
}
