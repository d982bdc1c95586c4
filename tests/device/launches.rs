//! A call that is split into several launches gives the same bits and the same errors.

use alinea::batch::{Aos, Soa};
use alinea::device::{Device, Error};
use alinea::{Vec3, fuse};

use crate::points;
use support::devices::on_every_driver;

const LEN: usize = 20_011;

/// Returns the bits of what each kind of kernel computes.
fn results(device: &Device) -> Result<Vec<Vec<u32>>, Error> {
    let bits = |v: Vec<Vec3>| v.iter().flat_map(|v| v.to_array().map(f32::to_bits)).collect();
    let (mut p, pulls) = (device.upload(&points(LEN))?, device.upload(&points(40))?);
    let (mut mask, mut nodes) = (device.zero_mask(LEN)?, device.zeros::<Vec3, Soa>(50)?);
    let mut counts = device.zeros::<u32, Aos>(LEN)?;
    fuse!(|mut p, mut mask, index i| {
        p.y += i as f32 * 1e-4;
        mask = p.x > 0.0;
    })?;
    // The second time, what the first took decides the cuts.
    for _ in 0..2 {
        fuse!(|mut counts, p, table pulls| for pull in &pulls[..3] { counts += (pull.x < p.x) as u32 })?;
    }
    fuse!(|p, index i, add nodes| {
        nodes[(i % 50) as usize] += p;
        nodes[(i % 7) as usize] -= p * 3.0;
    })?;
    fuse!(|p, counts, add nodes| for k in 0..counts / 4 { nodes[k as usize] += p })?;
    let looped = fuse!(
        sum | p,
        counts | {
            let mut sum = p;
            for _ in 0..counts {
                sum *= 1.5;
            }
            sum
        }
    )?;
    Ok(vec![
        bits(vec![fuse!(sum | p | p)?, looped]),
        bits(p.filter(&mask)?.to_vec()?),
        bits(nodes.to_vec()?),
        counts.prefix_sums()?.to_vec()?,
    ])
}

#[test]
fn splitting_changes_no_bit() {
    let expected = results(&Device::cpu().with_launch_limit(1)).unwrap();
    on_every_driver(|gpu| {
        for limit in [1, 3000] {
            let split = gpu.with_launch_limit(limit);
            assert!(results(&split)? == expected, "at most {limit}");
            assert!(split.kernels()[0].launches() >= LEN / 3000);
        }
        assert!(results(gpu)? == expected);
        Ok(())
    });
}
