//! Each mistake is an error, after which the GPU still works.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use alinea::batch::{self, Aos, Padding, Soa};
use alinea::cuda::{Error, Gpu, Traced};
use alinea::number::{Mask, repeat_while};
use alinea::{Matrix, Real, Vec3, fuse};

use crate::{Outcome, on_both_gpus};

fn still_works(gpu: &Gpu) -> Outcome {
    let x = gpu.upload(&[1.0, 2.0_f32])?;
    assert_eq!(fuse! { sum |x| x * x }?, 5.0);
    gpu.synchronize()
}

#[test]
fn a_missing_driver_or_device_is_named() {
    let (error, message) = match Gpu::count() {
        Ok(count) => (Error::NoDevice { ordinal: usize::MAX, count }, "there is no GPU number"),
        Err(_) => (Error::NoDriver, "no NVIDIA driver"),
    };
    assert_eq!(Gpu::new(usize::MAX).unwrap_err(), error);
    assert!(error.to_string().starts_with(message));
}

#[test]
fn too_much_memory_is_refused() {
    on_both_gpus(|gpu| {
        assert_eq!(
            gpu.zeros::<u8, Aos>(1 << 60).unwrap_err(),
            Error::OutOfMemory { bytes: 1 << 60 }
        );
        assert_eq!(gpu.zeros::<Vec3, Soa>(usize::MAX).unwrap_err(), batch::Error::Overflow.into());
        still_works(gpu)
    });
}

#[test]
fn operands_must_agree_in_length_and_device() {
    on_both_gpus(|gpu| {
        let (mut x, short) = (gpu.upload(&[1, 2, 3])?, gpu.upload(&[1, 2])?);
        let error = fuse!(|mut x, short| x += short).unwrap_err();
        assert_eq!(error.to_string(), "`x` has 3 elements, but `short` has 2");
        assert!(x.slice(2..4).is_err());
        assert!(x.view_mut().upload_from([1, 2][..].into()).is_err());

        let other = Gpu::simulated();
        let foreign = other.upload(&[1, 2, 3])?;
        assert_eq!(fuse!(|mut x, foreign| x += foreign), Err(Error::TwoDevices));
        let gathered = fuse!(|mut x, table foreign| x = foreign.gather(x, 0));
        assert_eq!(gathered, Err(Error::TwoDevices));
        let refusal = gpu.new_stream()?.upload(&other.pinned_zeros(3)?, &mut x);
        assert_eq!(refusal, Err(Error::TwoDevices));
        assert_eq!(x.to_vec()?, [1, 2, 3]);
        still_works(gpu)
    });
}

#[test]
fn an_asynchronous_copy_needs_equal_batches() {
    on_both_gpus(|gpu| {
        let (stream, pinned) = (gpu.new_stream()?, gpu.pinned_zeros::<Vec3, Soa>(9)?);
        let mut padded = gpu.zeros_with_padding(9, Padding::columns(512))?;
        assert_eq!(stream.upload(&pinned, &mut padded), Err(Error::UnequalStrides));
        assert!(matches!(stream.upload(&pinned, &mut gpu.zeros(8)?), Err(Error::Batch(_))));
        still_works(gpu)
    });
}

#[test]
fn a_broadcast_too_large_for_the_arguments_is_refused() {
    on_both_gpus(|gpu| {
        let (mut x, m) = (gpu.upload(&[0.0_f32])?, Matrix::<f32, 23, 23>::ZERO);
        let refusal = fuse!(|mut x, m| x = m[0][0]);
        assert_eq!(refusal, Err(Error::TooManyArguments { needed: 532, limit: 512 }));
        still_works(gpu)
    });
}

thread_local! {
    static VALUE: Cell<Traced<f32>> = Cell::new(0.0.into());
}

/// Stores a number outside its body. Bodies are compiled for the CPU too, but never run there.
fn leak<T: Any>(value: T) -> T {
    VALUE.set(*(&value as &dyn Any).downcast_ref().unwrap());
    value
}

fn leaked<T: Any + Copy>(_like: T) -> T {
    *(&VALUE.get() as &dyn Any).downcast_ref().unwrap()
}

fn squared_on_another_thread<T: Real + Send + 'static>(x: T) -> T {
    std::thread::spawn(move || x * x).join().unwrap()
}

#[test]
fn a_value_that_leaves_its_body_arm_or_loop_is_refused() {
    on_both_gpus(|gpu| {
        let mut x = gpu.upload(&[3.0_f32])?;
        fuse!(|x| _ = leak(x))?;
        let computed_outside = VALUE.get() + 1.0;
        let refusals = [
            fuse!(|mut x| x += leaked(x)),
            fuse!(|mut x| {
                leak(x);
                x = squared_on_another_thread(x)
            }),
            fuse!(|mut x| {
                x.cmplt(0.0).branch(|| leak(x * x).cmplt(0.0), || false.into());
                x = leaked(x);
            }),
            fuse!(|mut x| {
                let escaped = Cell::new(x);
                x.cmplt(0.0).branch(|| escaped.replace(x * x), || x);
                x = escaped.get();
            }),
            fuse!(|mut x| {
                repeat_while(
                    2,
                    x,
                    |x| x.cmplt(9.0),
                    |x| {
                        leak(x);
                        x * x
                    },
                );
                x = leaked(x);
            }),
            {
                VALUE.set(computed_outside);
                fuse!(|mut x| x = leaked(x))
            },
        ];
        assert_eq!(refusals, [Err(Error::StrayValue); 6]);
        assert_eq!(x.to_vec()?, [3.0]);
        still_works(gpu)
    });
}

#[test]
fn a_panic_or_another_fuse_within_a_body_corrupts_nothing() {
    fn recover<T: Real>(x: T) -> T {
        let failing = AssertUnwindSafe(|| x.cmplt(T::ZERO).branch(|| fail(x), || x));
        catch_unwind(failing).unwrap_or(x + T::ONE)
    }
    fn another_fuse<T>(value: T) -> T {
        still_works(&Gpu::simulated()).unwrap();
        value
    }
    fn fail<T>(_: T) -> T {
        std::panic::resume_unwind(Box::new(()))
    }
    on_both_gpus(|gpu| {
        let mut x = gpu.upload(&[3.0_f32])?;
        let unwound = AssertUnwindSafe(|| fuse!(|mut x| x = x.cmplt(0.0).branch(|| x, || fail(x))));
        assert!(catch_unwind(unwound).is_err());
        let caught = fuse!(|mut x| x = recover(x));
        assert_eq!(caught, Err(Error::StrayValue));
        fuse!(|mut x| {
            let doubled = x + x;
            x *= another_fuse(doubled);
        })?;
        assert_eq!(x.to_vec()?, [18.0]);
        Ok(())
    });
}
