//! A stand-in for NVIDIA's driver library, with one GPU that computes nothing.
//!
//! `drivers.rs` compiles it, and says in `MOCK_GPU` what kind of GPU that is. Its four multiprocessors
//! run 1,024 threads each.

fn is(kind: &str) -> bool {
    std::env::var("MOCK_GPU").unwrap() == kind
}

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
        const MULTIPROCESSORS: u32 = 16;
        const TIME_OUT: u32 = 17;
        const THREADS_PER_MULTIPROCESSOR: u32 = 39;
        const MAJOR_CAPABILITY: u32 = 75;
        const MINOR_CAPABILITY: u32 = 76;
        *value = match attribute {
            MULTIPROCESSORS => 4,
            TIME_OUT => is("display").into(),
            THREADS_PER_MULTIPROCESSOR => 1024,
            MAJOR_CAPABILITY => if is("old") { 6 } else { 8 },
            MINOR_CAPABILITY => 1,
            _ => 0,
        };
    }
    cuDevicePrimaryCtxRetain(context: *mut usize) { *context = 1 }
    cuDevicePrimaryCtxRelease_v2() {}
    cuCtxGetCurrent(context: *mut usize) { *context = 1 }
    cuCtxSetCurrent() {}
    cuModuleLoadData(_module: *mut usize, text: *const std::ffi::c_char) {
        const INVALID_PTX: u32 = 218;
        const JIT_COMPILER_NOT_FOUND: u32 = 221;
        let is_valid = std::ffi::CStr::from_ptr(text).to_str().unwrap().contains("ret;");
        if is("no compiler") || (is("only a cache") && !is_valid) {
            return JIT_COMPILER_NOT_FOUND;
        } else if !is_valid {
            return INVALID_PTX;
        }
    }
    cuModuleUnload() {}
    cuModuleGetFunction() {}
    cuFuncGetAttribute(value: *mut i32) { *value = 0 }
    cuMemAlloc_v2(address: *mut u64) { *address = 1 << 40 }
    cuMemFree_v2() {}
    cuMemsetD8Async() {}
    cuLaunchKernel() {}
    cuEventCreate() {}
    cuEventDestroy_v2() {}
    cuEventRecord() {}
    cuStreamWaitEvent() {}
    cuStreamQuery() {}
    cuStreamSynchronize() {}
    cuGetErrorString(_error: u32, text: *mut *const u8) { *text = b"no compiler\0".as_ptr() }
}
