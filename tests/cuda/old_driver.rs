//! A stand-in for NVIDIA's driver library, with one GPU of compute capability 6.1.
//!
//! `refusals.rs` compiles it. It has what opening a GPU calls, and nothing else.

macro_rules! functions {
    ($($name:ident($($parameter:ident: $Type:ty),*) $body:block)+) => {$(
        #[no_mangle]
        unsafe extern "C" fn $name($($parameter: $Type),*) -> u32 {
            $body
            0
        }
    )+};
}

functions! {
    cuInit() {}
    cuDeviceGetCount(count: *mut i32) { *count = 1 }
    cuDeviceGet(device: *mut i32) { *device = 0 }
    cuDeviceGetName(name: *mut [u8; 17]) { *name = *b"GeForce GTX 1080\0" }
    cuDeviceGetAttribute(value: *mut i32, attribute: u32) {
        const MAJOR_CAPABILITY: u32 = 75;
        *value = if attribute == MAJOR_CAPABILITY { 6 } else { 1 };
    }
    cuDevicePrimaryCtxRetain(context: *mut usize) { *context = 1 }
    cuDevicePrimaryCtxRelease_v2() {}
    cuCtxGetCurrent(context: *mut usize) { *context = 1 }
    cuCtxSetCurrent() {}
}
