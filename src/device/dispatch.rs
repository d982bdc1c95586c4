//! The one place that chooses between the CPU's engine and a GPU's.

/// Calls a function of `Engine` for a device, on which all the arguments must be.
macro_rules! on {
    ($device:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::device::engine::Engine;
        match $device.is_cpu() {
            true => $crate::device::CpuEngine::$function($($argument),*),
            false => $crate::device::GpuEngine::$function($($argument),*),
        }
    }};
}
pub(crate) use on;
