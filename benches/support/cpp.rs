//! C++ GLM and Eigen, from the build of `benches/cpp` that `ALINEA_CPP_PEERS` names.
//!
//! Without that variable they have no jobs, and no C++ compiler is needed.

use std::ffi::{CString, c_char, c_void};
use std::ptr::NonNull;
use std::sync::LazyLock;

pub const GLM_PACKED: &str = "GLM packed";
pub const GLM_ALIGNED: &str = "GLM aligned";
pub const EIGEN: &str = "Eigen";
/// Those that work on arrays of vectors, as a user's loop does.
pub const FIXED_SIZE: [&str; 3] = [GLM_PACKED, GLM_ALIGNED, EIGEN];
/// Eigen on a row-major matrix of all the points: in one expression, and in one for each row.
pub const WHOLE_MATRIX: [&str; 2] = ["Eigen 3xN", "Eigen 3xN rows"];

type Handle = NonNull<c_void>;

/// The functions of `benches/cpp/exports.cpp`.
struct Exports {
    new: unsafe extern "C" fn(
        *const c_char,
        *const c_char,
        usize,
        *const *const f32,
    ) -> Option<Handle>,
    run: unsafe extern "C" fn(Handle),
    results: unsafe extern "C" fn(Handle, *mut f32, usize) -> usize,
    delete: unsafe extern "C" fn(Handle),
}

static EXPORTS: LazyLock<Option<Exports>> =
    LazyLock::new(|| std::env::var("ALINEA_CPP_PEERS").ok().map(load));

#[cfg(not(unix))]
fn load(_: String) -> Exports {
    panic!("ALINEA_CPP_PEERS needs `dlopen`, which this system lacks")
}

#[cfg(unix)]
#[allow(clippy::missing_transmute_annotations, reason = "the fields have the types")]
fn load(path: String) -> Exports {
    use std::ffi::{CStr, c_int};
    use std::mem::transmute;

    const RTLD_NOW: c_int = 2;
    unsafe extern "C" {
        fn dlopen(path: *const c_char, flags: c_int) -> Option<Handle>;
        fn dlsym(library: Handle, name: *const c_char) -> Option<Handle>;
        fn dlerror() -> *const c_char;
    }
    // SAFETY: the names end in zero, `dlerror` has a message after a failure, and the library
    // declares these functions as `Exports` does.
    unsafe {
        let fail = || panic!("ALINEA_CPP_PEERS: {}", CStr::from_ptr(dlerror()).to_string_lossy());
        let library = dlopen(CString::new(path).unwrap().as_ptr(), RTLD_NOW).unwrap_or_else(fail);
        let find = |name: &CStr| dlsym(library, name.as_ptr()).unwrap_or_else(fail);
        Exports {
            new: transmute(find(c"job_new")),
            run: transmute(find(c"job_run")),
            results: transmute(find(c"job_results")),
            delete: transmute(find(c"job_delete")),
        }
    }
}

/// One C++ loop, with its own copy of the data.
pub struct CppJob(&'static Exports, Handle);

impl CppJob {
    /// Returns `None` if `library` lacks the job, or the C++ peers are left out.
    ///
    /// # Safety
    ///
    /// `inputs` holds every number that `benches/cpp` reads for `len` elements of this job.
    pub unsafe fn new(library: &str, job: &str, len: usize, inputs: &[Vec<f32>]) -> Option<Self> {
        let exports = EXPORTS.as_ref()?;
        let [library, job] = [library, job].map(|name| CString::new(name).unwrap());
        let inputs: Vec<_> = inputs.iter().map(Vec::as_ptr).collect();
        // SAFETY: the caller vouches for the inputs, and the job keeps no pointer to them.
        let handle = unsafe { (exports.new)(library.as_ptr(), job.as_ptr(), len, inputs.as_ptr()) };
        Some(Self(exports, handle?))
    }

    pub fn run(&mut self) {
        // SAFETY: the job lives until `drop`.
        unsafe { (self.0.run)(self.1) }
    }

    /// Returns the numbers of all that the last run computed.
    pub fn numbers(&self) -> Vec<f32> {
        // SAFETY: the job lives until `drop`, and writes no more than the given length.
        let fill = |to: &mut [f32]| unsafe { (self.0.results)(self.1, to.as_mut_ptr(), to.len()) };
        let mut numbers = vec![0.0; fill(&mut [])];
        fill(&mut numbers);
        numbers
    }
}

impl Drop for CppJob {
    fn drop(&mut self) {
        // SAFETY: nothing uses the job after this.
        unsafe { (self.0.delete)(self.1) }
    }
}
