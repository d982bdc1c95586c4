//! Ten times the usual size, and a GPU whose memory is used up. They are for a release build:
//! `cargo test --release --features cuda,rayon --test simulation -- --ignored --test-threads 1`

use alinea::batch::Soa;
use alinea::device::Device;
use alinea::spatial::Grid;
use alinea::{Vec3, Vec4, formula, fuse};

use crate::{Outcome, assert_same_bits};

#[formula]
fn spread(p: Vec4, nodes: &mut [Vec4]) {
    let first = (p.w * (nodes.len() - 1) as f32) as usize / 2 * 2;
    for k in 0..8 {
        nodes[first + k % 2] += p * k as f32;
    }
}

#[test]
#[ignore = "large"]
fn ten_times_the_usual_size_and_one_hot_target() -> Outcome {
    let (device, mut random) = (Device::best(), fastrand::Rng::with_seed(1));
    let all: Vec<_> = (0..42_000_000).map(|_| Vec4::from_fn(|_| random.f32() * 0.999)).collect();
    for (points, count) in [(&all[..], 1 << 16), (&all[..1 << 20], 2)] {
        let mut expected = vec![Vec4::ZERO; count];
        let (p, mut nodes) = (device.upload(points)?, device.upload(&expected)?);
        fuse!(|p, add nodes| spread(p, nodes))?;
        points.iter().for_each(|&p| spread(p, &mut expected));
        assert_same_bits(&nodes.to_vec()?, &expected);
    }

    let points: Vec<Vec3> = all[..10_000_000].iter().map(|p| p.truncate()).collect();
    let (grid, plain) = (Grid::new(&device.upload(&points)?, 0.01)?, Grid::new(&points, 0.01)?);
    let (p, mut count) =
        (device.upload(&points)?.take(grid.order())?, device.zeros::<u32, Soa>(points.len())?);
    fuse!(|mut count, p, table grid| count = grid.near(p).count() as u32)?;
    let found = count.to_vec()?.into_iter().zip(plain.order()).step_by(997);
    found.for_each(|(count, index)| {
        assert_eq!(count as usize, plain.near(points[index as usize]).count())
    });
    Ok(())
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "takes all of a GPU's memory"]
fn with_no_room_for_notes_nothing_changes() -> Outcome {
    use alinea::batch::Aos;
    use alinea::device::Error;

    let Some(gpu) = support::gpus::real_gpu() else { return Ok(()) };
    let (mut p, mut nodes) =
        (gpu.upload(&vec![Vec4::splat(0.5); 1 << 22])?, gpu.zeros::<Vec4, Aos>(2)?);
    let mut step = |len: usize| {
        let mut p = p.slice_mut(..len)?;
        fuse!(|mut p, add nodes| {
            spread(p, nodes);
            p.x += 1.0;
        })
    };
    step(0)?;
    let mut taken = Vec::new();
    for bytes in [1 << 32, 1 << 26, 1 << 20, 1 << 12] {
        taken.extend(std::iter::from_fn(|| gpu.zeros::<u8, Aos>(bytes).ok()));
    }
    assert!(matches!(step(1 << 22), Err(Error::OutOfMemory { .. })));
    drop(taken);
    step(1)?;
    assert_eq!(nodes.to_vec()?, [Vec4::splat(6.0), Vec4::splat(8.0)]);
    assert_eq!(fuse!(max | p | p.x)?, 1.5);
    Ok(())
}
