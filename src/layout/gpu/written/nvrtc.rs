//! Compiling CUDA C++ to PTX.
#![allow(unsafe_code)]

use std::string::{String, ToString};
use std::{format, vec};

use cudarc::nvrtc::{CompileError, CompileOptions, compile_ptx_with_opts, sys};

use super::SourceError;

pub(crate) fn compile(source: &str) -> Result<String, SourceError> {
    if source.contains('\0') {
        return Err(SourceError::Invalid("the source holds a NUL character".into()));
    }
    // SAFETY: this only loads NVRTC, as compiling would. Without the question, cudarc panics.
    if !unsafe { sys::is_culib_present() } {
        let reason = "NVRTC was not found: put the folder of libnvrtc.so on the library path";
        return Err(SourceError::Unavailable(reason.into()));
    }
    let toolkit = std::env::var("CUDA_PATH").map(|folder| format!("{folder}/include"));
    let options = CompileOptions {
        // The second lets a header that is shared with the host declare plain functions.
        options: vec!["--std=c++17".into(), "--device-as-default-execution-space".into()],
        include_paths: toolkit.into_iter().collect(),
        name: Some("source.cu".into()),
        ..CompileOptions::default()
    };
    match compile_ptx_with_opts(source, options) {
        Ok(ptx) => Ok(ptx.to_src()),
        Err(CompileError::CompileError { log, .. }) => {
            Err(SourceError::Invalid(log.to_string_lossy().into_owned()))
        }
        Err(error) => Err(SourceError::Unavailable(error.to_string())),
    }
}
