//! Linear blend skinning: one formula, run in each layout and in a batch.

use std::hint::black_box;
use std::time::{Duration, Instant};

use alinea::batch::instruction_set;
use alinea::number::single_value_instructions;
use alinea::{Aligned, Mat4, Matrix, Packed, Real, SmallLayout, UVec4, Vec3, Vec4, Vector};

use crate::Result;
use crate::files::accessor::Accessor;
use crate::files::influences::Influences;
use crate::files::model::Model;

/// Moves `position` by the weighted sum of four joints' matrices.
#[inline(always)]
fn skin_vertex<T: Real, L: SmallLayout<T>>(
    position: Vector<T, 3, L>,
    [a, b, c, d]: [Matrix<T, 4, 4, L>; 4],
    weights: Vector<T, 4, L>,
) -> Vector<T, 3, L> {
    (a * weights.x + b * weights.y + c * weights.z + d * weights.w).transform_point3(position)
}

/// One pass over a primitive. With more than four joints a vertex, it takes several, which add up.
pub struct Pass<'a> {
    pub positions: &'a Accessor<'a>,
    pub influences: &'a Influences<'a>,
    pub skin: usize,
    /// The index of the primitive's first vertex in the model.
    first: usize,
}

/// Each pass's positions, and the best time for all the passes.
pub type Outcome = (Vec<Vec<Vec3>>, Duration);

/// Runs every pass, with each skin's joint matrices, repeating for about the given time.
type Run = Box<dyn Fn(&[Pass], &[Vec<Mat4>], Duration) -> Result<Outcome>>;

/// A way of skinning: its name, its instructions and its code.
pub type Way = (&'static str, String, Run);

/// Returns the way that `--gpu` adds.
pub fn on_first_gpu() -> Result<Way> {
    cfg_select! {
        feature = "cuda" => {
            alinea::cuda::Gpu::new(0).map(crate::on_gpu::way).map_err(|error| format!("--gpu: {error}"))
        }
        _ => Err("--gpu needs a build with `--features aligned,cuda`".into()),
    }
}

pub struct Timing {
    pub way: &'static str,
    pub instructions: String,
    pub best: Duration,
}

pub struct Skinned {
    /// World positions, one primitive after the other.
    pub positions: Vec<Vec3>,
    pub timings: Vec<Timing>,
}

/// Skins the model in every way, and fails unless they all give the same bits.
pub fn skin(model: &Model, timing: Duration, extra: Option<Way>) -> Result<Skinned> {
    let ways: [Way; _] = [
        ("packed", single_value_instructions().into(), Box::new(one_at_a_time::<Packed>)),
        ("aligned", single_value_instructions().into(), Box::new(one_at_a_time::<Aligned>)),
        ("fused", instruction_set().to_string(), Box::new(fused)),
    ];

    let (mut passes, mut vertices) = (Vec::new(), 0);
    for part in &model.parts {
        let (positions, skin, first) = (&part.positions, part.skin, vertices);
        passes.extend(part.influences.iter().map(|influences| Pass {
            positions,
            influences,
            skin,
            first,
        }));
        vertices += positions.count;
    }

    let mut skinned = Skinned { positions: Vec::new(), timings: Vec::new() };
    for (way, instructions, run) in ways.into_iter().chain(extra) {
        let (shares, best) = run(&passes, &model.skins, timing)?;
        // Adding to -0 changes no bit.
        let mut positions = vec![-Vec3::ZERO; vertices];
        for (pass, shares) in passes.iter().zip(shares) {
            positions[pass.first..].iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }
        if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
            return Err(format!("vertex {vertex} has no finite position in this pose"));
        }
        if skinned.timings.is_empty() {
            skinned.positions = positions;
        } else if bytemuck::cast_slice::<_, u32>(&positions)
            != bytemuck::cast_slice::<_, u32>(&skinned.positions)
        {
            return Err(format!("the bits of {way} and {} differ", skinned.timings[0].way));
        }
        skinned.timings.push(Timing { way, instructions, best });
    }
    Ok(skinned)
}

/// Repeats `work` for about `timing`, at least once, and returns its best time.
pub fn best_time(timing: Duration, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let lap = Instant::now();
        work()?;
        best = best.min(lap.elapsed());
        if start.elapsed() >= timing {
            return Ok(best);
        }
    }
}

struct Vertex<L: SmallLayout<f32>> {
    position: Vector<f32, 3, L>,
    joints: [u32; 4],
    weights: Vector<f32, 4, L>,
}

/// Decodes the vertices into the layout `L`, which is not timed, and skins them in a plain loop.
fn one_at_a_time<L: SmallLayout<f32>>(
    passes: &[Pass],
    skins: &[Vec<Mat4>],
    timing: Duration,
) -> Result<Outcome> {
    let skins: Vec<Vec<Matrix<f32, 4, 4, L>>> =
        skins.iter().map(|skin| skin.iter().map(|matrix| matrix.to_layout()).collect()).collect();
    let decode = |pass: &Pass| -> Vec<Vertex<L>> {
        let vertex = |(position, (joints, weights)): (Vec3, (UVec4, Vec4))| Vertex {
            position: position.to_layout(),
            joints: joints.into(),
            weights: weights.to_layout(),
        };
        pass.positions.view().iter().zip(pass.influences.each()).map(vertex).collect()
    };
    let mut work: Vec<_> = (passes.iter())
        .map(|pass| (decode(pass), &skins[pass.skin], vec![Vector::ZERO; pass.positions.count]))
        .collect();

    let best = best_time(timing, || {
        for (vertices, matrices, world) in black_box(&mut work) {
            let matrix = |joint: u32| *matrices.get(joint as usize).unwrap_or(&Matrix::ZERO);
            for (world, Vertex { position, joints: [a, b, c, d], weights }) in
                world.iter_mut().zip(&*vertices)
            {
                *world = skin_vertex(
                    *position,
                    [matrix(*a), matrix(*b), matrix(*c), matrix(*d)],
                    *weights,
                );
            }
        }
        Ok(())
    })?;
    let packed = |world: &[Vector<f32, 3, L>]| world.iter().map(|v| v.to_layout()).collect();
    Ok((work.iter().map(|(_, _, world)| packed(world)).collect(), best))
}

/// Skins straight from the file's bytes, so this time includes decoding them.
fn fused(passes: &[Pass], skins: &[Vec<Mat4>], timing: Duration) -> Result<Outcome> {
    let mut shares: Vec<_> =
        passes.iter().map(|pass| vec![Vec3::ZERO; pass.positions.count]).collect();
    let best = best_time(timing, || {
        for (pass, world) in passes.iter().zip(black_box(&mut shares)) {
            let positions = pass.positions.view::<Vec3>();
            let joints = pass.influences.joints.view::<UVec4>();
            let weights = pass.influences.weights.view::<Vec4>();
            let matrices = &skins[pass.skin];
            alinea::fuse!(|mut world, positions, joints, weights, table matrices| {
                world = matrices.gather_weighted(joints, weights, Mat4::ZERO).transform_point3(positions)
            })
                .map_err(|error| error.to_string())?;
        }
        Ok(())
    })?;
    Ok((shares, best))
}
