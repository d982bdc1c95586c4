//! A lidar that keeps each ray's nearest hit: by `Ray`'s own tests, and by textbook ones.

use std::f32::consts::TAU;

use alinea::batch::{Aos, Batch};
use alinea::cuda::{DeviceBatch, Error, Gpu};
use alinea::geometry::{Aabb, Ray, Sphere, Triangle};
use alinea::{Vec3, formula, fuse, vec3};
use anyhow::{Result, ensure};
use fastrand::Rng;

use super::{CHECKED, FirstCall, Listings, signed};
use crate::device::{self, Device};
use crate::report::Table;

const MOST_RAYS: u32 = 1 << 20;
const RAYS_IN_A_TURN: u32 = 2048;
const SHAPES_OF_A_KIND: usize = 48;

#[formula]
fn range_by_ray(ray: Ray, spheres: &[Sphere], boxes: &[Aabb], triangles: &[Triangle]) -> f32 {
    let mut nearest = f32::INFINITY;
    for &sphere in spheres {
        if let Some((t, _)) = ray.try_intersect_sphere(sphere) {
            nearest = nearest.min(t);
        }
    }
    for &aabb in boxes {
        if let Some((t, _)) = ray.try_intersect_aabb(aabb) {
            nearest = nearest.min(t);
        }
    }
    for &triangle in triangles {
        if let Some((t, _)) = ray.try_intersect_triangle(triangle) {
            nearest = nearest.min(t);
        }
    }
    nearest
}

#[formula]
fn range_by_textbook(ray: Ray, spheres: &[Sphere], boxes: &[Aabb], triangles: &[Triangle]) -> f32 {
    let mut nearest = f32::INFINITY;
    for &sphere in spheres {
        if let Some(t) = quadratic(ray, sphere) {
            nearest = nearest.min(t);
        }
    }
    for &aabb in boxes {
        if let Some(t) = slabs(ray, aabb) {
            nearest = nearest.min(t);
        }
    }
    for &triangle in triangles {
        if let Some(t) = moller_trumbore(ray, triangle) {
            nearest = nearest.min(t);
        }
    }
    nearest
}

#[formula]
fn quadratic(ray: Ray, sphere: Sphere) -> Option<f32> {
    let offset = ray.origin - sphere.center;
    let (a, half_b) = (ray.direction.length_squared(), offset.dot(ray.direction));
    let c = offset.length_squared() - sphere.radius * sphere.radius;
    let discriminant = half_b * half_b - a * c;
    if discriminant < 0.0 {
        return None;
    }
    let t = (-half_b - discriminant.sqrt()) / a;
    if t >= 0.0 { Some(t) } else { None }
}

#[formula]
fn slabs(ray: Ray, aabb: Aabb) -> Option<f32> {
    let inverse = ray.direction.recip();
    let (low, high) = ((aabb.min - ray.origin) * inverse, (aabb.max - ray.origin) * inverse);
    let (enter, exit) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    if enter <= exit { Some(enter) } else { None }
}

#[formula]
fn moller_trumbore(ray: Ray, triangle: Triangle) -> Option<f32> {
    let (ab, ac) = (triangle.b - triangle.a, triangle.c - triangle.a);
    let p = ray.direction.cross(ac);
    let determinant = ab.dot(p);
    if determinant.abs() < 1e-8 {
        return None;
    }
    let (inverse, offset) = (1.0 / determinant, ray.origin - triangle.a);
    let u = offset.dot(p) * inverse;
    if !(0.0..=1.0).contains(&u) {
        return None;
    }
    let q = offset.cross(ab);
    let (v, t) = (ray.direction.dot(q) * inverse, ac.dot(q) * inverse);
    if v >= 0.0 && u + v <= 1.0 && t >= 0.0 { Some(t) } else { None }
}

/// A set of tests, on one ray and on a batch.
struct Tests {
    name: &'static str,
    plain: fn(Ray, &[Sphere], &[Aabb], &[Triangle]) -> f32,
    fused: fn(&mut DeviceBatch<f32>, &Operands) -> Result<(), Error>,
}

const TESTS: [Tests; 2] = [
    Tests {
        name: "`Ray`",
        plain: range_by_ray,
        fused: |ranges, Operands { rays, spheres, boxes, triangles }| {
            fuse!(|mut ranges, rays, table spheres, table boxes, table triangles| {
                ranges = range_by_ray(rays, spheres, boxes, triangles);
            })
        },
    },
    Tests {
        name: "textbook",
        plain: range_by_textbook,
        fused: |ranges, Operands { rays, spheres, boxes, triangles }| {
            fuse!(|mut ranges, rays, table spheres, table boxes, table triangles| {
                ranges = range_by_textbook(rays, spheres, boxes, triangles);
            })
        },
    },
];

struct Scene {
    rays: Vec<Ray>,
    spheres: [Sphere; SHAPES_OF_A_KIND],
    boxes: [Aabb; SHAPES_OF_A_KIND],
    triangles: [Triangle; SHAPES_OF_A_KIND],
}

struct Operands {
    rays: DeviceBatch<Ray>,
    spheres: DeviceBatch<Sphere, Aos>,
    boxes: DeviceBatch<Aabb, Aos>,
    triangles: DeviceBatch<Triangle, Aos>,
}

impl Scene {
    /// The sensor stands clear of every shape, and rises as it turns, so neighbouring rays are alike.
    fn new(rays: u32) -> Self {
        let ray = |i: u32| {
            let azimuth = TAU * (i % RAYS_IN_A_TURN) as f32 / RAYS_IN_A_TURN as f32;
            let slope = 0.3 * (i as f32 / rays as f32 - 0.5);
            Ray::new(vec3(0.0, 2.0, 0.0), vec3(azimuth.cos(), slope, azimuth.sin()).normalize())
        };
        let random = &mut Rng::with_seed(1);
        let place = |random: &mut Rng| {
            let (azimuth, distance) = (TAU * random.f32(), 10.0 + 30.0 * random.f32());
            vec3(distance * azimuth.cos(), 4.0 * random.f32(), distance * azimuth.sin())
        };
        let each = [(); SHAPES_OF_A_KIND];
        Self {
            rays: (0..rays).map(ray).collect(),
            spheres: each.map(|()| Sphere::new(place(random), 0.5 + random.f32())),
            boxes: each.map(|()| {
                let (center, half_size) = (place(random), Vec3::from_fn(|_| 0.5 + random.f32()));
                Aabb::new(center - half_size, center + half_size)
            }),
            triangles: each.map(|()| {
                let center = place(random);
                let [a, b, c] = [(); 3].map(|()| center + Vec3::from_fn(|_| 3.0 * signed(random)));
                Triangle::new(a, b, c)
            }),
        }
    }

    fn upload(&self, gpu: &Gpu) -> Result<Operands, Error> {
        Ok(Operands {
            rays: gpu.upload(&Batch::from_slice(&self.rays))?,
            spheres: gpu.upload(&self.spheres)?,
            boxes: gpu.upload(&self.boxes)?,
            triangles: gpu.upload(&self.triangles)?,
        })
    }

    fn range(&self, tests: &Tests, ray: usize) -> f32 {
        (tests.plain)(self.rays[ray], &self.spheres, &self.boxes, &self.triangles)
    }
}

/// Returns how many ranges differ. It fails unless they are as few as rays that graze an outline.
fn disagreements(own: &[f32], textbook: &[f32]) -> Result<usize> {
    let agree = |a: f32, b: f32| a == b || (a - b).abs() <= 1e-3 * a.min(b);
    let count = own.iter().zip(textbook).filter(|&(&a, &b)| !agree(a, b)).count();
    ensure!(count <= own.len().div_ceil(1000), "the tests differ on {count} of {} rays", own.len());
    Ok(count)
}

pub fn ptx(gpu: &Gpu) -> Result<Listings> {
    let (operands, mut ranges) = (Scene::new(0).upload(gpu)?, gpu.zeros(0)?);
    let listing = |tests: &Tests| {
        let first = FirstCall::of(gpu, || (tests.fused)(&mut ranges, &operands))?;
        Ok((format!("lidar {}", tests.name), first.kernel.ptx().to_owned()))
    };
    TESTS.iter().map(listing).collect()
}

pub fn measure(device: &Device, elements: u32) -> Result<String> {
    let (gpu, count) = (&device.gpu, elements.min(MOST_RAYS));
    let scene = Scene::new(count);
    let operands = scene.upload(gpu)?;
    let scan = |tests: &Tests| -> Result<_> {
        let mut ranges = gpu.zeros(scene.rays.len())?;
        let first = FirstCall::of(gpu, || (tests.fused)(&mut ranges, &operands))?;
        let ms = device::time(&device.stream, || Ok((tests.fused)(&mut ranges, &operands)?))?;
        let ranges = ranges.to_vec()?;
        for i in (0..ranges.len()).step_by(CHECKED) {
            let (name, found, expected) = (tests.name, ranges[i], scene.range(tests, i));
            ensure!(found == expected, "{name}: ray {i} has the range {found}, and not {expected}");
        }
        Ok(Scan { name: tests.name, ms, first, ranges })
    };
    let (own, textbook) = (scan(&TESTS[0])?, scan(&TESTS[1])?);
    let differing = disagreements(&own.ranges, &textbook.ranges)?;
    let hits = own.ranges.iter().filter(|range| range.is_finite()).count();

    let mut table =
        Table::new(["tests", "ms", "registers", "local bytes", "first call s", "over textbook"]);
    for Scan { name, ms, first, .. } in [&own, &textbook] {
        let ([registers, local, seconds], ratio) = (first.cells(), ms / textbook.ms);
        let (ms, ratio) = (format!("{ms:.3}"), format!("{ratio:.2}"));
        table.push([name.to_string(), ms, registers, local, seconds, ratio]);
    }
    Ok(format!(
        "A lidar among {SHAPES_OF_A_KIND} each of spheres, boxes and triangles. {}\n\n{table}\n\
         {hits} rays hit something, and the tests differ on {differing}.\n",
        device.describe(count)?
    ))
}

struct Scan {
    name: &'static str,
    ms: f64,
    first: FirstCall,
    ranges: Vec<f32>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sets_of_tests_see_the_same_scene() -> Result<()> {
        let scene = Scene::new(RAYS_IN_A_TURN);
        let [own, textbook] = TESTS
            .each_ref()
            .map(|tests| (0..scene.rays.len()).map(|i| scene.range(tests, i)).collect::<Vec<_>>());
        disagreements(&own, &textbook)?;
        let hits = own.iter().filter(|range| range.is_finite()).count();
        assert!((own.len() / 4..own.len() * 9 / 10).contains(&hits), "{hits} rays hit");
        Ok(())
    }

    #[test]
    fn a_simulated_gpu_gives_the_bits_of_the_plain_scan() -> Result<()> {
        let (gpu, mut scene) = (Gpu::simulated(), Scene::new(RAYS_IN_A_TURN));
        scene.rays = scene.rays.into_iter().step_by(128).collect();
        let (operands, mut ranges) = (scene.upload(&gpu)?, gpu.zeros(scene.rays.len())?);
        for tests in &TESTS {
            (tests.fused)(&mut ranges, &operands)?;
            let expected: Vec<_> = (0..ranges.len()).map(|i| scene.range(tests, i)).collect();
            assert_eq!(ranges.to_vec()?, expected, "{}", tests.name);
        }
        Ok(())
    }
}
