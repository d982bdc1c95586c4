//! Running a test through wgpu, and translating its shaders for the APIs that this machine lacks.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, OnceLock};

use alinea::device::{Device, Error, Subnormals};
use alinea::fuse;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
pub use {pollster, wgpu};

use crate::devices::{Outcome, is_real_gpu};

static ADAPTER: LazyLock<Result<wgpu::Adapter, String>> = LazyLock::new(|| {
    let flags = wgpu::InstanceFlags::empty();
    let options = wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(options.with_env());
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let wanted = wgpu::RequestAdapterOptions { power_preference, ..<_>::default() };
    let adapter =
        pollster::block_on(instance.request_adapter(&wanted)).map_err(|error| error.to_string())?;
    match long_loop(&portable_device(&adapter)) {
        Ok(_) => Ok(adapter),
        Err(error) if error.to_string().contains("loops") => Err(error.to_string()),
        Err(error) => panic!("{error}"),
    }
});

fn adapter() -> Option<&'static wgpu::Adapter> {
    ADAPTER.as_ref().inspect_err(|reason| crate::skip(&format!("wgpu: {reason}"))).ok()
}

fn portable_device(adapter: &wgpu::Adapter) -> Device {
    let (gpu, queue) = pollster::block_on(adapter.request_device(&<_>::default())).unwrap();
    Device::from_wgpu(&gpu, &queue, Subnormals::Keep).unwrap()
}

fn long_loop(device: &Device) -> Result<u32, Error> {
    let mut number = device.upload(&[100_000_u32])?;
    fuse!(|mut number| {
        let mut sum = 1_u32;
        while number > 0 {
            (sum, number) = (sum.wrapping_mul(3) ^ number, number - 1);
        }
        number = sum;
    })?;
    Ok(number.to_vec()?[0])
}

/// Returns a new device with WebGPU's default limits and no `f64`, or says that the test's part on it was skipped.
pub fn portable_gpu() -> Option<(wgpu::Device, wgpu::Queue)> {
    Some(pollster::block_on(adapter()?.request_device(&<_>::default())).unwrap())
}

/// Runs `test` within WebGPU's defaults, and on a real GPU also with all that the adapter has.
pub fn on_wgpu(test: impl Fn(&Device) -> Outcome) {
    // A self-test and a sort's shaders for each test would take longer than the tests.
    static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();
    let Some(adapter) = adapter() else { return };
    let devices = DEVICES.get_or_init(|| {
        let portable = portable_device(adapter);
        let whole = is_real_gpu(&portable).then(|| Device::wgpu(Subnormals::Keep).unwrap());
        [portable].into_iter().chain(whole).collect()
    });
    for (number, shared) in devices.iter().enumerate() {
        // This has no kernels yet.
        let device = shared.with_launch_limit(usize::MAX);
        test(&device).and_then(|()| device.synchronize()).unwrap();
        device.kernels().iter().filter(|_| number == 0).for_each(|kernel| translate(kernel.wgsl()));
    }
}

/// Fails unless naga can write a shader for Metal and for Direct3D.
pub fn translate(shader: &str) {
    static DONE: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);
    if !DONE.lock().unwrap().insert(shader.into()) {
        return;
    }
    let module = naga::front::wgsl::parse_str(shader).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let options = msl::Options { lang_version: (2, 0), ..<_>::default() };
    msl::write_string(&module, &info, &options, &<_>::default()).unwrap();
    let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), <_>::default());
    let written =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok));
}
