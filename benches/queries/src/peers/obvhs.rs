//! obvhs's binary and compressed wide trees, of the quality that takes about as long to build as Embree's.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;

use crate::race::{Entry, Library};
use crate::rows::Work;
use crate::scenes::Scene;

pub struct Obvhs;

fn convert(ray: alinea::geometry::Ray) -> Ray {
    Ray::new_inf(ray.origin.to_array().into(), ray.direction.to_array().into())
}

/// The two trees have the same methods, but share no trait.
macro_rules! entry {
    ($build:ident, $scene:ident, $work:ident) => {{
        // The triangles are stored in the tree's order.
        let build = || {
            let triangle =
                |[a, b, c]: [[f32; 3]; 3]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() };
            let all: Vec<Triangle> = $scene.corners().map(triangle).collect();
            let tree = $build(&all, BvhBuildParams::medium_build(), &mut Duration::default());
            let sorted = tree.primitive_indices.iter().map(|&i| RtTriangle::from(&all[i as usize]));
            (sorted.collect::<Vec<_>>(), tree)
        };
        match $work {
            Work::Build => Entry::of("obvhs", build),
            Work::Cast { rays, .. } => {
                let (triangles, tree) = build();
                let cast = move |ray| {
                    let mut hit = RayHit::none();
                    let is_hit = tree
                        .ray_traverse(convert(ray), &mut hit, |ray, i| triangles[i].intersect(ray));
                    is_hit.then(|| (hit.t, tree.primitive_indices[hit.primitive_id as usize]))
                };
                Entry::each("obvhs", rays, cast, |_, hit| hit.map_or(f32::INFINITY, |hit| hit.0))
            }
            Work::AnyHit(rays) => {
                let (triangles, tree) = build();
                let misses = move |ray| {
                    tree.ray_traverse_miss(convert(ray), |ray, i| triangles[i].intersect(ray))
                };
                Entry::each("obvhs", rays, misses, |_, &misses| f32::from(!misses))
            }
            _ => return Vec::new(),
        }
    }};
}

impl Library for Obvhs {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        vec![
            entry!(build_bvh2_from_tris, scene, work).variant("Bvh2"),
            entry!(build_cwbvh_from_tris, scene, work).variant("CwBvh"),
        ]
    }
}
