//! The same language in the body of `fuse!`, beside explicit masks.

use alinea::batch::Aos;
use alinea::number::Blend;
use alinea::{Vec3, Vec4, Vector, fuse, vec3};

use crate::{Input, inputs, on_every_device};

#[test]
fn a_body_branches_loops_and_returns() {
    let plain = |mut input: Input| {
        if input.k < 5 {
            return input;
        }
        while input.n > 100 {
            input.n /= 3;
        }
        let Input { v, k, .. } = input;
        Input { v: (v.truncate() + Vec3::Y + vec3(1.0, v.w, 0.0)).extend(k as f32), ..input }
    };
    on_every_device(|device| {
        let mut batch = device.upload(&inputs(77)[..])?;
        fuse!(|mut input = batch| {
            if input.k < 5 {
                return;
            }
            while input.n > 100 {
                input.n /= 3;
            }
            let Input { v, k, .. } = input;
            input = Input { v: (v.truncate() + Vec3::Y + vec3(1.0, v.w, 0.0)).extend(k as f32), ..input };
        })?;
        let expected: Vec<_> = inputs(77).into_iter().map(plain).collect();
        assert_eq!(format!("{:?}", batch.to_vec()?), format!("{expected:?}"));
        let count = fuse!(sum | input = batch | if input.v.x > 1.0 { 1u32 } else { 0 })?;
        assert_eq!(count as usize, expected.iter().filter(|input| input.v.x > 1.0).count());
        Ok(())
    });
}

#[derive(Clone, Copy)]
struct Pair<T> {
    low: T,
    high: T,
}

impl<T: Blend> Blend for Pair<T> {
    type Mask = T::Mask;

    #[inline(always)]
    fn blend(mask: T::Mask, a: Self, b: Self) -> Self {
        Self { low: T::blend(mask, a.low, b.low), high: T::blend(mask, a.high, b.high) }
    }
}

#[test]
fn explicit_masks_and_generic_structs_mix_with_it() {
    on_every_device(|device| {
        let points: Vec<Vec4> = inputs(40).iter().map(|input| input.v).collect();
        let (v, mut out) = (device.upload(&points[..])?, device.zeros::<Vec4, Aos>(40)?);
        fuse!(|mut out, v| {
            let sorted =
                v.x.cmplt(v.y)
                    .branch(|| Pair { low: v.x, high: v.y }, || Pair { low: v.y, high: v.x });
            let Pair { low, high } = sorted;
            out = if v.z > 0.0 {
                Vector::splat(low)
            } else {
                Vector::W * high + Vector::splat(0.5.into())
            };
        })?;
        let plain = |v: &Vec4| {
            if v.z > 0.0 { Vec4::splat(v.x.min(v.y)) } else { Vec4::W * v.x.max(v.y) + 0.5 }
        };
        assert_eq!(out.to_vec()?, points.iter().map(plain).collect::<Vec<_>>());
        Ok(())
    });
}
