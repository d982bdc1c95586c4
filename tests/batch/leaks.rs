//! Safe code that gets hold of an instruction set's lanes cannot run them on a CPU without it.
#![cfg(all(target_arch = "x86_64", feature = "simd"))]
#![forbid(unsafe_code)]

use std::hint::black_box;
use std::marker::PhantomData;
use std::panic::catch_unwind;

use alinea::__private::Call;
use alinea::__private::prelude::*;
use alinea::number::{Backend, LaneMask, Lanes, Mask, Number, Real};

fn infer<B: Backend>(_: PhantomData<B>, _: Lanes<f32, B>) {}

fn assert_runs_only_if<B: Backend>(is_present: bool, _: PhantomData<B>) {
    let uses: [fn(); 5] = [
        || _ = black_box(black_box(Lanes::<f32, B>::ONE) + Lanes::ONE),
        || _ = black_box(black_box(Lanes::<f64, B>::ONE).sqrt()),
        || _ = black_box(black_box(Lanes::<i32, B>::ONE).cmplt(2)),
        || _ = black_box(black_box(LaneMask::<B>::TRUE).select(Lanes::<f32, B>::ONE, 2.0)),
        || LaneMask::<B>::outlined(|| ()),
    ];
    assert_eq!(uses.map(|code| catch_unwind(code).is_ok()), [is_present; 5]);
}

#[test]
fn inferred_lanes_panic_on_a_cpu_that_lacks_them() {
    let (avx2, avx512) = (PhantomData, PhantomData);
    let call = Call::new(([0.0_f32][..].fuse_read(), ()), &[]);
    _ = call.signature().rest().body(|_, values| (values, infer(avx2, values.0)));
    _ = call.signature().rest().rest().body(|_, values| (values, infer(avx512, values.0)));

    _ = alinea::batch::instruction_set();
    assert_runs_only_if(is_x86_feature_detected!("avx2"), avx2);
    assert_runs_only_if(is_x86_feature_detected!("avx512vl"), avx512);
}
