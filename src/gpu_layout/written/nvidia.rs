//! The calls into NVIDIA's libraries: compiling CUDA C++, and running a kernel on one thread.
#![allow(unsafe_code)]

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::{null, null_mut};
use std::ffi::CString;
use std::string::{String, ToString};
use std::sync::{Arc, LazyLock};
use std::vec::Vec;
use std::{format, vec};

use cudarc::driver::{CudaStream, DriverError, LaunchConfig, PushKernelArg};
use libloading::Library;

use super::device::DeviceProbe;
use super::error::SourceError;

/// cudarc looks only for the NVRTC of the CUDA version that it was built for, or an older one.
const NVRTC_FILES: &[&str] = if cfg!(windows) {
    &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"]
} else {
    &["libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"]
};

static NVRTC: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: loading NVRTC has no conditions.
    NVRTC_FILES.iter().find_map(|&file| unsafe { Library::new(file) }.ok())
});

// The functions of `nvrtc.h`. Each returns 0 on success.
type Handle = *mut c_void;
type Chars = *const c_char;
type Create =
    unsafe extern "C" fn(*mut Handle, Chars, Chars, c_int, *const Chars, *const Chars) -> c_int;
type Compile = unsafe extern "C" fn(Handle, c_int, *const Chars) -> c_int;
type GetSize = unsafe extern "C" fn(Handle, *mut usize) -> c_int;
type GetText = unsafe extern "C" fn(Handle, *mut u8) -> c_int;
type Destroy = unsafe extern "C" fn(*mut Handle) -> c_int;
const NVRTC_ERROR_COMPILATION: c_int = 6;

/// Compiles CUDA C++ to PTX.
pub fn compile(source: &str) -> Result<String, SourceError> {
    let source = CString::new(source)
        .map_err(|_| SourceError::Invalid("the source holds a NUL character".into()))?;
    let nvrtc = NVRTC.as_ref().ok_or_else(|| {
        let files = NVRTC_FILES.join(" or ");
        SourceError::Unavailable(format!("NVRTC was not found: put {files} on the library path"))
    })?;
    let toolkit = std::env::var("CUDA_PATH").ok();
    let includes = toolkit.and_then(|folder| CString::new(format!("-I{folder}/include")).ok());
    // The second lets a header that is shared with the host declare plain functions.
    let options = [c"--std=c++17", c"--device-as-default-execution-space"];
    let options: Vec<Chars> =
        options.into_iter().chain(includes.as_deref()).map(CStr::as_ptr).collect();

    match run_nvrtc(nvrtc, &source, &options) {
        Ok((0, ptx)) => Ok(ptx),
        Ok((NVRTC_ERROR_COMPILATION, log)) => Err(SourceError::Invalid(log)),
        Ok((code, log)) => Err(SourceError::Unavailable(format!("NVRTC gave error {code}: {log}"))),
        Err(error) => Err(SourceError::Unavailable(error.to_string())),
    }
}

/// Returns NVRTC's status, with the PTX if that is 0 and otherwise with the log.
fn run_nvrtc(
    nvrtc: &Library,
    source: &CStr,
    options: &[Chars],
) -> Result<(c_int, String), libloading::Error> {
    // SAFETY: each function has its type in `nvrtc.h`. The strings end in NUL and outlive the
    // program, which is destroyed last, and `text` has the size that NVRTC asked for.
    unsafe {
        let (mut program, name) = (null_mut(), c"source.cu".as_ptr());
        let create = nvrtc.get::<Create>("nvrtcCreateProgram")?;
        let status = create(&mut program, source.as_ptr(), name, 0, null(), null());
        if status != 0 {
            return Ok((status, String::new()));
        }
        let compile = nvrtc.get::<Compile>("nvrtcCompileProgram")?;
        let status = compile(program, options.len() as c_int, options.as_ptr());

        let getter = if status == 0 { "nvrtcGetPTX" } else { "nvrtcGetProgramLog" };
        let mut size = 0;
        nvrtc.get::<GetSize>(format!("{getter}Size"))?(program, &mut size);
        let mut text = vec![0; size];
        if size > 0 {
            nvrtc.get::<GetText>(getter)?(program, text.as_mut_ptr());
        }
        nvrtc.get::<Destroy>("nvrtcDestroyProgram")?(&mut program);
        Ok((status, String::from_utf8_lossy(&text).trim_end_matches('\0').into()))
    }
}

impl DeviceProbe {
    /// Returns the kernel as PTX that every supported GPU and driver accepts.
    pub fn compile(&self) -> Result<String, SourceError> {
        compile(self.source()).map(|ptx| for_every_driver(&ptx))
    }

    /// Runs the kernel, and returns its answers.
    pub fn run(&self, stream: &Arc<CudaStream>) -> Result<Vec<u64>, SourceError> {
        let ptx = self.compile()?;
        self.launch(ptx, stream)
            .map_err(|error| SourceError::Unavailable(format!("the NVIDIA driver failed: {error}")))
    }

    fn launch(&self, ptx: String, stream: &Arc<CudaStream>) -> Result<Vec<u64>, DriverError> {
        let kernel = stream.context().load_module(ptx.into())?.load_function(Self::KERNEL)?;
        let input = stream.clone_htod(self.input())?;
        let mut answers = stream.alloc_zeros::<u64>(self.answer_count())?;
        let one_thread =
            LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the kernel takes these two pointers. It reads members of two values, whose size
        // its source asserts to be that of the input, and writes `answer_count` words.
        unsafe { stream.launch_builder(&kernel).arg(&input).arg(&mut answers).launch(one_thread) }?;
        stream.clone_dtoh(&answers)
    }
}

/// NVRTC marks its PTX with its own version, which an older driver refuses, and NVRTC 13 with a
/// target that a V100 lacks. The probe only loads, adds and stores, so the oldest marks are as true.
fn for_every_driver(ptx: &str) -> String {
    let line = |line| match str::split_once(line, ' ') {
        Some((".version", _)) => ".version 6.0",
        Some((".target", _)) => ".target sm_70",
        _ => line,
    };
    ptx.lines().flat_map(|text| [line(text), "\n"]).collect()
}
