//! wgpu itself. This file is compiled once for each version that is turned on.

use core::any::Any;
use core::num::NonZero;
use core::ops::Range;
use core::panic::AssertUnwindSafe;
use std::boxed::Box;
use std::string::ToString;
use std::sync::Arc;
use std::vec::Vec;

use super::wgpu::{self, BufferUsages, Features};
use crate::drivers::wgpu::api::{
    Api, Check, Command, Description, Foreign, Handle, Refusal, Source, Usage,
};
use crate::drivers::wgpu::versions::{WgpuBuffer, WgpuDevice};
use crate::fuse::error::Error;
use crate::runtime::Buffer;

/// A shader needs both to take the bits of an `f64`.
const F64: Features = Features::SHADER_F64.union(Features::SHADER_INT64);

pub struct Layer {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

struct Pipeline {
    compiled: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    argument_bytes: Option<NonZero<u64>>,
}

fn own<T: 'static>(handle: &Handle) -> &T {
    handle.downcast_ref().expect("this layer made the handle")
}

/// Opens the adapter that wgpu's variables name, or else the fastest, with all that it allows.
#[allow(dead_code, reason = "only the latest version opens adapters")]
pub async fn open() -> Result<Box<dyn Api>, Error> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err(Error::NoAdapter);
    }
    // A debug build would otherwise check and annotate every shader, which is slow.
    let flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    let descriptor = wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let adapter = match std::env::var("WGPU_ADAPTER_NAME") {
        Ok(name) => {
            let is_named = |adapter: &wgpu::Adapter| {
                adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())
            };
            instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter().find(is_named)
        }
        Err(_) => {
            let power_preference =
                wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
            instance
                .request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference,
                    ..<_>::default()
                })
                .await
                .ok()
        }
    };
    let adapter = adapter.ok_or(Error::NoAdapter)?;
    let wanted = wgpu::DeviceDescriptor {
        required_features: adapter.features() & F64,
        required_limits: adapter.limits(),
        ..<_>::default()
    };
    let (device, queue) = adapter
        .request_device(&wanted)
        .await
        .map_err(|error| Error::of_wgpu(&error.to_string()))?;
    Ok(Box::new(Layer { device, queue }))
}

impl Api for Layer {
    fn describe(&self) -> Description {
        let (info, limits) = (self.device.adapter_info(), self.device.limits());
        Description {
            name: std::format!(
                "{} ({:?})",
                if info.name.is_empty() { "GPU" } else { &info.name },
                info.backend
            ),
            has_f64: self.device.features().contains(F64),
            is_cpu: info.device_type == wgpu::DeviceType::Cpu,
            can_wait: info.backend != wgpu::Backend::BrowserWebGpu,
            storage_buffers: limits.max_storage_buffers_per_shader_stage as usize,
            binding_bytes: limits.max_storage_buffer_binding_size,
            buffer_bytes: limits.max_buffer_size,
            workgroup_threads: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
        }
    }

    fn watch(&self, work: &mut dyn FnMut()) -> Check {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [first, second, third] =
            [Internal, Validation, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        work();
        let errors = [third, second, first].map(wgpu::ErrorScopeGuard::pop);
        Box::pin(async {
            for error in errors {
                if let Some(error) = error.await {
                    let is_out_of_memory = matches!(error, wgpu::Error::OutOfMemory { .. });
                    return Some(Refusal { is_out_of_memory, message: error.to_string() });
                }
            }
            None
        })
    }

    fn buffer(&self, bytes: usize, usage: Usage) -> Handle {
        let drawn = BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::INDIRECT;
        let usage = BufferUsages::COPY_DST
            | match usage {
                Usage::Any => {
                    BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC | drawn
                }
                Usage::Readback => BufferUsages::MAP_READ,
            };
        let descriptor = wgpu::BufferDescriptor {
            label: Some("alinea"),
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        };
        Arc::new(self.device.create_buffer(&descriptor))
    }

    fn foreign(&self, buffer: &dyn Any) -> Option<Foreign> {
        let buffer: &wgpu::Buffer = buffer.downcast_ref()?;
        let [is_storage, is_source, is_destination] =
            [BufferUsages::STORAGE, BufferUsages::COPY_SRC, BufferUsages::COPY_DST]
                .map(|usage| buffer.usage().contains(usage));
        Some(Foreign { handle: Arc::new(buffer.clone()), is_storage, is_source, is_destination })
    }

    fn is_same_buffer(&self, a: &Handle, b: &Handle) -> bool {
        own::<wgpu::Buffer>(a) == own::<wgpu::Buffer>(b)
    }

    fn pipeline(&self, Source { text, entry, argument_bytes, are_written }: Source<'_>) -> Handle {
        let (label, argument_bytes) = (Some("alinea"), NonZero::new(argument_bytes as u64));
        let storage = are_written
            .iter()
            .map(|is_written| wgpu::BufferBindingType::Storage { read_only: !is_written });
        let described = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..)
            .zip([wgpu::BufferBindingType::Uniform].into_iter().chain(storage))
            .map(described)
            .collect();
        let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let layouts = wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        };
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let compiled = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&self.device.create_pipeline_layout(&layouts)),
            module: &self
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..<_>::default()
            },
            cache: None,
        });
        Arc::new(Pipeline { compiled, layout, argument_bytes })
    }

    fn bind_group(&self, pipeline: &Handle, arguments: &Handle, buffers: &[&Handle]) -> Handle {
        let Pipeline { layout, argument_bytes, .. } = own(pipeline);
        let entry = |(binding, buffer)| {
            let size = argument_bytes.filter(|_| binding == 0);
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: own(buffer),
                offset: 0,
                size,
            });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> =
            (0..).zip([arguments].into_iter().chain(buffers.iter().copied())).map(entry).collect();
        Arc::new(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("alinea"),
            layout,
            entries: &entries,
        }))
    }

    fn write(&self, buffer: &Handle, offset: usize, bytes: &[u8]) {
        self.queue.write_buffer(own(buffer), offset as u64, bytes);
    }

    fn submit(&self, commands: &[Command]) -> Option<Handle> {
        let mut encoder = self
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("alinea") });
        let mut pass = None;
        for command in commands {
            match command {
                Command::Dispatch { pipeline, group, arguments_at, workgroups: [x, y] } => {
                    let pass = pass.get_or_insert_with(|| {
                        encoder.begin_compute_pass(&<_>::default()).forget_lifetime()
                    });
                    pass.set_pipeline(&own::<Pipeline>(pipeline).compiled);
                    pass.set_bind_group(0, own::<wgpu::BindGroup>(group), &[*arguments_at]);
                    pass.dispatch_workgroups(*x, *y, 1);
                }
                Command::Copy { from, to, bytes } => {
                    pass = None;
                    encoder.copy_buffer_to_buffer(
                        own(&from.0),
                        from.1 as u64,
                        own(&to.0),
                        to.1 as u64,
                        *bytes as u64,
                    );
                }
                Command::Clear { buffer, bytes } => {
                    pass = None;
                    encoder.clear_buffer(own(buffer), 0, Some(*bytes as u64));
                }
            }
        }
        drop(pass);
        #[allow(clippy::useless_conversion, reason = "one version gives an `Option`")]
        let index: Option<wgpu::SubmissionIndex> = self.queue.submit([encoder.finish()]).into();
        Some(Arc::new(index?))
    }

    fn map(&self, buffer: &Handle, done: Box<dyn FnOnce(bool) + Send>) {
        own::<wgpu::Buffer>(buffer)
            .map_async(wgpu::MapMode::Read, .., |outcome| done(outcome.is_ok()));
    }

    fn read_mapped(&self, buffer: &Handle, read: &mut dyn FnMut(&[u8])) -> bool {
        let buffer: &wgpu::Buffer = own(buffer);
        buffer.get_mapped_range(..).map(|bytes| read(&bytes)).map(|()| buffer.unmap()).is_ok()
    }

    fn poll(&self, submission: Option<&Handle>) -> bool {
        let until = |index| wgpu::PollType::Wait {
            submission_index: Some(own::<wgpu::SubmissionIndex>(index).clone()),
            timeout: None,
        };
        // wgpu panics if the device is lost meanwhile.
        let poll =
            AssertUnwindSafe(|| self.device.poll(submission.map_or(wgpu::PollType::Poll, until)));
        matches!(std::panic::catch_unwind(poll), Ok(Ok(_)))
    }
}

impl Buffer for wgpu::Buffer {
    fn address(&self) -> usize {
        crate::drivers::wgpu::storage::ADDRESS
    }

    fn bytes(&self) -> usize {
        self.size().try_into().unwrap_or(usize::MAX)
    }
}

impl WgpuBuffer for wgpu::Buffer {}

impl WgpuDevice for wgpu::Device {
    type Queue = wgpu::Queue;
    type Buffer = wgpu::Buffer;
    type Slice<'a> = wgpu::BufferSlice<'a>;
    type Binding<'a> = wgpu::BindingResource<'a>;

    fn layer(&self, queue: &wgpu::Queue) -> Box<dyn Api> {
        Box::new(Layer { device: self.clone(), queue: queue.clone() })
    }

    fn within(api: &dyn Api) -> Option<(&Self, &wgpu::Queue)> {
        (api as &dyn Any).downcast_ref().map(|Layer { device, queue }| (device, queue))
    }

    fn slice(buffer: &wgpu::Buffer, bytes: Range<u64>) -> wgpu::BufferSlice<'_> {
        buffer.slice(bytes)
    }

    fn binding<'a>(
        &self,
        buffer: &'a wgpu::Buffer,
        bytes: Range<u64>,
    ) -> Option<wgpu::BindingResource<'a>> {
        let is_aligned =
            bytes.start.is_multiple_of(self.limits().min_storage_buffer_offset_alignment.into());
        buffer.slice(bytes).try_into().ok().filter(|_| is_aligned)
    }
}
