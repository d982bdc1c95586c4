//! parry's `TriMesh`.

use alinea::Vec3;
use parry3d::math::Vector;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{CompositeShapeRef, TriMesh};

use crate::race::{Entry, Library};
use crate::rows::Work;
use crate::scenes::Scene;

pub struct Parry;

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.to_array())
}

fn convert(ray: alinea::geometry::Ray) -> Ray {
    Ray::new(vector(ray.origin), vector(ray.direction))
}

impl Library for Parry {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        let vertices = || scene.vertices.iter().copied().map(vector).collect::<Vec<_>>();
        let build = move || {
            TriMesh::new(vertices(), bytemuck::pod_collect_to_vec(&scene.triangles)).unwrap()
        };
        vec![match work {
            Work::Build => Entry::of("parry", build),
            Work::Refit => {
                let (mut mesh, vertices) = (build(), vertices());
                Entry::of("parry", move || mesh.set_vertices(&vertices))
            }
            Work::Cast { rays, .. } => {
                let mesh = build();
                let cast = move |ray| {
                    CompositeShapeRef(&mesh).cast_local_ray(&convert(ray), f32::MAX, false)
                };
                Entry::each("parry", rays, cast, |_, hit| hit.map_or(f32::INFINITY, |hit| hit.1))
            }
            Work::AnyHit(rays) => {
                let mesh = build();
                let is_hit = move |ray| mesh.intersects_local_ray(&convert(ray), f32::MAX);
                Entry::each("parry", rays, is_hit, |_, &is_hit| f32::from(is_hit))
            }
            Work::Closest(points) => {
                let mesh = build();
                let project = move |p| mesh.project_local_point(vector(p), false).point;
                Entry::each("parry", points, project, |p, found| found.distance(vector(p)))
            }
            _ => return Vec::new(),
        }]
    }
}
