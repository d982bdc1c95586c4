//! What a kernel contains, and when one is compiled.

use std::sync::atomic::{AtomicU32, Ordering};

use alinea::batch::{Aos, Soa};
use alinea::cuda::{DeviceViewMut, Gpu};
use alinea::*;

use crate::{Outcome, count, on_both_gpus};

#[test]
fn new_values_lengths_and_ranges_compile_nothing() {
    on_both_gpus(|gpu| {
        for (len, dt) in [(10, 1.0), (2000, 0.0), (77, -1.0), (5, 0.25)] {
            let (mut all, vel) =
                (gpu.zeros::<Vec3, Soa>(len + 3)?, gpu.upload(&vec![Vec3::X; len])?);
            let mut pos = all.slice_mut(len % 4..)?.slice(..len)?;
            fuse!(|mut pos, vel, dt| pos += vel * dt)?;
            assert_eq!(pos.view().to_vec()?, vec![Vec3::X * dt; len]);
        }
        assert_eq!(gpu.kernels().len(), 1);
        assert_eq!(gpu.kernels()[0].registers().is_some(), gpu.context().is_ok());
        Ok(())
    });
}

#[test]
fn a_body_that_calls_a_plain_function_is_recorded_each_time_and_compiled_once() {
    static RECORDINGS: AtomicU32 = AtomicU32::new(0);
    fn counted<T>(value: T) -> T {
        RECORDINGS.fetch_add(1, Ordering::Relaxed);
        value
    }
    fn add<const N: u32>(mut x: DeviceViewMut<'_, UVec3, Aos>) -> Outcome {
        fuse!(|mut x| x = counted(x) + N)
    }
    on_both_gpus(|gpu| {
        let mut x = gpu.upload(&[UVec3::ZERO; 2])?;
        for _ in 0..3 {
            add::<1>(x.view_mut())?;
            add::<10>(x.view_mut())?;
            add::<10>(x.slice_mut(1..)?)?;
        }
        assert_eq!(x.to_vec()?, [UVec3::splat(33), UVec3::splat(63)]);
        assert_eq!((RECORDINGS.swap(0, Ordering::Relaxed), gpu.kernels().len()), (9, 3));
        Ok(())
    });
}

#[test]
fn dead_repeated_and_idle_operations_are_dropped() {
    let gpu = Gpu::simulated();
    let (mut out, m) = (gpu.zeros::<Mat4, Soa>(1).unwrap(), gpu.zeros::<Mat4, Soa>(1).unwrap());
    fuse!(|mut out, m| {
        let _dead = m.inverse();
        out = m * 1.0;
        out[0].x = (m[1].x * m[2].x + m[2].x * m[1].x)
            * (m[0].x.cmplt(0.0).select(number::Lanes::<f32, _>::ONE, 1.0) + 2.0);
    })
    .unwrap();
    let counts = ["mul.rn", "add.rn", "div", "setp.lt.f32", "ld.global", "st.global"];
    assert_eq!(counts.map(|opcode| count(&gpu, opcode)), [2, 1, 0, 0, 15, 16]);

    fuse!(|mut out, m| out *= m).unwrap();
    assert_eq!(["mul.rn", "add.rn", "fma"].map(|opcode| count(&gpu, opcode)), [64, 48, 0]);
}

#[test]
fn only_the_components_that_matter_move() {
    let gpu = Gpu::simulated();
    let mut v = gpu.zeros::<DVec4, Soa>(1).unwrap();
    fuse!(|mut v| v.y = v.x + v.z).unwrap();
    assert_eq!(count(&gpu, "ld.global"), 2 * count(&gpu, "st.global"));
    assert_eq!(count(&gpu, "st.global"), count(&gpu, "add.rn"));
}

#[test]
fn wide_elements_move_16_bytes_at_a_time_through_shared_memory() {
    let gpu = Gpu::simulated();
    let (mut v, m) = (gpu.zeros::<Vec4, Aos>(1).unwrap(), gpu.zeros::<Mat4, Aos>(1).unwrap());
    fuse!(|mut v, m| v = m * v).unwrap();
    assert_eq!(
        count(&gpu, "ld.global"),
        count(&gpu, "ld.global.v4") + count(&gpu, "ld.global.nc.v4")
    );
    assert_eq!([count(&gpu, "st.shared.v4"), count(&gpu, "ld.shared.v4")], [4, 4]);
}

#[test]
fn threads_share_a_gpu_and_its_kernels() {
    on_both_gpus(|gpu| {
        let step = gpu.upload(&[2.0_f32; 500])?;
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut x = gpu.zeros::<f32, Soa>(500).unwrap();
                    for round in 1..=5_u8 {
                        let total = fuse!(sum |mut x, step| { x += step; x });
                        assert_eq!(total, Ok(1000.0 * f32::from(round)));
                    }
                });
            }
        });
        std::thread::spawn(move || drop(step)).join().unwrap();
        assert_eq!(gpu.kernels().len(), 1);
        gpu.synchronize()
    });
}

#[test]
fn a_number_that_a_generic_method_reads_from_a_static_is_never_frozen() {
    static GAIN: AtomicU32 = AtomicU32::new(0);
    /// Two names are also those of a vector's methods. The second reads a number that no recording shows.
    trait Amplified: Real {
        fn length(self) -> Self {
            self * Self::from_f64(GAIN.load(Ordering::Relaxed).into())
        }
        fn normalize(self) -> Self {
            if GAIN.load(Ordering::Relaxed) == 2 { -self } else { self }
        }
        fn raised(self) -> Self {
            self.powi(GAIN.load(Ordering::Relaxed) as i32)
        }
    }
    impl<T: Real> Amplified for T {}
    on_both_gpus(|gpu| {
        let (x, mut y) = (gpu.upload(&[3.0_f32])?, gpu.upload(&[0.0_f32])?);
        for gain in 1..4 {
            GAIN.store(gain, Ordering::Relaxed);
            fuse!(|mut y, x| y = x.length())?;
            assert_eq!(y.to_vec()?, [3.0 * gain as f32]);
            assert_eq!(fuse!(sum | x | x.raised())?, 3_u32.pow(gain) as f32);
            assert_eq!(fuse!(sum | x | x.normalize())?, if gain == 2 { -3.0 } else { 3.0 });
        }
        Ok(())
    });
}
