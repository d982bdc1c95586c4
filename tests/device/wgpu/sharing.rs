//! Batches in the user's own passes, and the user's buffers in `fuse!`.

use alinea::batch::{Aos, BitMask, Soa};
use alinea::device::{DeviceBatch, Error};
use alinea::{UVec3, Vec4, fuse};
use support::devices::on_every_device;
use wgpu::BufferUsages as Usage;

use crate::{Host, wgpu, with_host};

/// A user's shader, which runs `statement` once for each workgroup, on an array `items`.
struct Pass(wgpu::ComputePipeline, wgpu::BindGroup);

impl Pass {
    fn new(
        Host { gpu, .. }: &Host,
        item: &str,
        statement: &str,
        resource: wgpu::BindingResource<'_>,
    ) -> Self {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> items: array<{item}>;
            @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3<u32>) {{ {statement} }}"
        );
        let module = &gpu.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let pipeline = gpu.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: <_>::default(),
            cache: None,
        });
        let (layout, entries) =
            (&pipeline.get_bind_group_layout(0), &[wgpu::BindGroupEntry { binding: 0, resource }]);
        Self(
            pipeline,
            gpu.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
        )
    }

    fn submit(
        &self,
        Host { gpu, queue, .. }: &Host,
        dispatch: impl FnOnce(&mut wgpu::ComputePass<'_>),
    ) {
        let mut encoder = gpu.create_command_encoder(&<_>::default());
        let mut pass = encoder.begin_compute_pass(&<_>::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        dispatch(&mut pass);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

#[test]
fn calls_and_passes_take_turns_on_a_batch_with_no_flush() {
    with_host(|host| {
        let mut v = host.device.upload(&[Vec4::ONE; 50])?;
        fuse!(|mut v| v += 1.0)?;
        let triple =
            Pass::new(host, "vec4<f32>", "items[id.x] *= 3.0;", v.wgpu_binding(&host.gpu)?);
        for _ in 0..3 {
            triple.submit(host, |pass| pass.dispatch_workgroups(50, 1, 1));
            fuse!(|mut v| v += 1.0)?;
        }
        assert_eq!(v.to_vec()?, [Vec4::splat(67.0); 50]);

        let slice = v.slice(3..5)?.wgpu_slice(&host.gpu)?;
        assert_eq!(
            (slice.offset(), slice.size(), slice.buffer()),
            (48, 32, v.wgpu_buffer(&host.gpu)?)
        );
        assert!(slice.buffer().usage().contains(Usage::VERTEX | Usage::INDEX | Usage::INDIRECT));
        assert!(matches!(v.slice(3..5)?.wgpu_binding(&host.gpu), Err(Error::Buffer(_))));
        Ok(())
    });
}

#[test]
fn a_scatter_sees_indices_that_the_user_has_changed() {
    with_host(|host| {
        let (keys, mut sums) =
            (host.device.upload(&[0_u32; 10])?, host.device.zeros::<f32, Aos>(2)?);
        let buffer = keys.wgpu_buffer(&host.gpu)?;
        for key in [0_u32, 1] {
            host.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&[key; 10]));
            (0..3).try_for_each(|_| fuse!(|keys, add sums| sums[keys as usize] += 1.0))?;
        }
        assert_eq!(sums.to_vec()?, [30.0; 2]);
        Ok(())
    });
}

#[test]
fn a_users_buffer_is_an_operand() {
    with_host(|host| {
        let buffer =
            host.buffer(&[1, 2, 3, 4, 5, 6], Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST);
        let (mut own, mut copy) = (
            host.device.borrow_wgpu_mut::<UVec3, Aos>(&buffer, 2)?,
            host.device.zeros::<UVec3, Soa>(2)?,
        );
        fuse!(|mut own, mut copy| (copy, own) = (own, own * 10))?;
        host.queue.write_buffer(&buffer, 4, &[0; 4]);
        assert_eq!(own.view().to_vec()?, [UVec3::new(10, 0, 30), UVec3::new(40, 50, 60)]);
        assert_eq!(copy.to_vec()?, [UVec3::new(1, 2, 3), UVec3::new(4, 5, 6)]);
        let failure = fuse!(|mut own| own.x /= own.y).unwrap_err();
        assert!(failure.to_string().starts_with("element 0 failed"), "{failure}");
        Ok(())
    });
}

#[test]
fn a_filter_that_does_not_wait_keeps_what_one_that_waits_does() {
    on_every_device(|device| {
        for len in [0, 1, 64, 1000] {
            let (numbers, mask): (Vec<u32>, BitMask) =
                ((1..=len).collect(), (1..=len).map(|i| i % 7 < 3).collect());
            let mut expected: Vec<_> = numbers.iter().copied().filter(|i| i % 7 < 3).collect();
            let mut kept: DeviceBatch<u32, Aos> = device.upload(&[9; 5])?;
            let count = device.upload(&numbers)?.filter_later(&device.upload(&mask)?, &mut kept)?;
            assert_eq!(count.wait()? as usize, expected.len());
            expected.resize(numbers.len(), 0);
            assert_eq!(kept.to_vec()?, expected);
        }
        Ok(())
    });
}

#[test]
fn a_filters_count_feeds_an_indirect_command() {
    with_host(|host| {
        let (device, mask) = (&host.device, (0..10).map(|i| i % 3 == 0).collect::<BitMask>());
        let (mut kept, mut arguments) =
            (device.zeros::<u32, Aos>(0)?, device.zeros::<UVec3, Aos>(1)?);
        let count = device
            .upload(&Vec::from_iter(0..10_u32))?
            .filter_later(&device.upload(&mask)?, &mut kept)?;
        fuse!(|mut arguments, count| arguments = UVec3::new(count, 1, 1))?;
        let (mark, arguments) = (
            Pass::new(host, "u32", "items[id.x] += 100u;", kept.wgpu_binding(&host.gpu)?),
            arguments.wgpu_buffer(&host.gpu)?,
        );
        mark.submit(host, |pass| pass.dispatch_workgroups_indirect(arguments, 0));
        assert_eq!(kept.to_vec()?, [100, 103, 106, 109, 0, 0, 0, 0, 0, 0]);
        Ok(())
    });
}

#[cfg(feature = "wgpu-30")]
#[test]
fn the_earlier_version_serves_too() {
    use alinea::device::{Device, Groups, Subnormals};
    use support::adapters::pollster::block_on;

    with_host(|host| {
        let options = wgpu_30::InstanceDescriptor::new_without_display_handle_from_env();
        let adapter =
            block_on(wgpu_30::Instance::new(options).request_adapter(&<_>::default())).unwrap();
        let (gpu, queue) = block_on(adapter.request_device(&<_>::default())).unwrap();
        let device = Device::from_wgpu(&gpu, &queue, Subnormals::Keep)?;
        let mut keys = device.upload(&[3_u32, 1, 2])?;
        queue.write_buffer(keys.wgpu_slice(&gpu)?.buffer(), 0, &0_u32.to_le_bytes());
        fuse!(|mut keys| keys = 2 - keys)?;
        assert_eq!(Groups::new(&keys, 3)?.order().to_vec()?, [2, 1, 0]);
        assert_eq!(keys.wgpu_buffer(&host.gpu).map(drop), Err(Error::OtherDriver));
        gpu.destroy();
        assert!(matches!(keys.to_vec(), Err(Error::Wgpu(_))));
        Ok(())
    });
}
