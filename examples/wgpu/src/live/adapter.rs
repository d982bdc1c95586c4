//! The GPU that wgpu's environment variables choose, or else the fastest.

use crate::Error;

pub fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

pub async fn choose(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, Error> {
    if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
        let mut all = instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter();
        let named = all
            .find(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()));
        return Ok(named.ok_or(format!("no GPU has `{name}` in its name"))?);
    }
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let wishes =
        wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
    Ok(instance.request_adapter(&wishes).await?)
}
