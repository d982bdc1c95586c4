//! The fused body once more, on a GPU.

use std::time::Duration;

use alinea::batch::{Aos, Soa};
use alinea::cuda::{Error, Gpu};
use alinea::{Mat4, UVec4, Vec3, Vec4};

use crate::Result;
use crate::skinning::{Outcome, Pass, Way, best_time};

pub fn way(gpu: Gpu) -> Way {
    ("gpu", "PTX".into(), Box::new(move |passes, skins, timing| skin(&gpu, passes, skins, timing)))
}

/// Decodes and uploads the vertices, which is not timed, and skins them there.
fn skin(gpu: &Gpu, passes: &[Pass], skins: &[Vec<Mat4>], timing: Duration) -> Result<Outcome> {
    let describe = |error: Error| format!("--gpu: {error}");
    let upload = |pass: &Pass| {
        Ok((
            gpu.zeros::<Vec3, Aos>(pass.positions.count)?,
            gpu.upload(&pass.positions.view::<Vec3>().to_batch::<Soa>())?,
            gpu.upload(&pass.influences.joints.view::<UVec4>().to_batch::<Soa>())?,
            gpu.upload(&pass.influences.weights.view::<Vec4>().to_batch::<Soa>())?,
        ))
    };
    let mut work: Vec<_> =
        passes.iter().map(|pass| upload(pass).map_err(describe)).collect::<Result<_>>()?;
    let skins: Vec<_> =
        skins.iter().map(|skin| gpu.upload(skin).map_err(describe)).collect::<Result<_>>()?;

    let mut skin_every_pass = || {
        for (pass, (world, positions, joints, weights)) in passes.iter().zip(&mut work) {
            let matrices = &skins[pass.skin];
            alinea::fuse!(|mut world, positions, joints, weights, table matrices| {
                world = matrices.gather_weighted(joints, weights, Mat4::ZERO).transform_point3(positions)
            })
            .map_err(describe)?;
        }
        gpu.synchronize().map_err(describe)
    };
    // The first call compiles the kernel.
    skin_every_pass()?;
    let best = best_time(timing, skin_every_pass)?;
    let shares = work.iter().map(|(world, ..)| world.to_vec().map_err(describe));
    Ok((shares.collect::<Result<_>>()?, best))
}

#[test]
fn the_recorded_body_gives_the_bits_of_the_other_ways() {
    let asset = crate::Asset::in_memory(&crate::built_in::anemone().to_glb()).unwrap();
    let model = crate::Model::load(&asset, None, 0.4).unwrap();
    let gpu = Gpu::new(0).unwrap_or_else(|_| Gpu::simulated());
    let skinned = crate::skinning::skin(&model, Duration::ZERO, Some(way(gpu.clone())));
    assert_eq!(skinned.unwrap().timings.last().unwrap().way, "gpu");
    assert_eq!(gpu.kernels().len(), 1);
}
