//! alinea: in formulas on a device, and one query at a time in plain code.

use alinea::device::{Device, Error};
use alinea::geometry::Ray;
use alinea::spatial::{Mesh, PointTree};
use alinea::{Vec3, formula, fuse};

use crate::race::{Clock, Entry, Library};
use crate::rows::{SEVERAL, Work};
use crate::scenes::Scene;

const NOTHING: u32 = u32::MAX;

#[formula]
fn first_hit(ray: Ray, mesh: &Mesh) -> (f32, u32) {
    mesh.cast(ray, f32::INFINITY).map_or((f32::INFINITY, NOTHING), |hit| (hit.t, hit.triangle))
}

#[formula]
fn any_hit(ray: Ray, mesh: &Mesh) -> u32 {
    mesh.is_hit(ray, f32::INFINITY) as u32
}

#[formula]
fn on_surface(p: Vec3, mesh: &Mesh) -> Vec3 {
    mesh.closest(p, f32::INFINITY).map_or(p, |found| found.point)
}

#[formula]
fn nearest(p: Vec3, tree: &PointTree) -> u32 {
    tree.nearest(p, f32::INFINITY).map_or(NOTHING, |(index, _position)| index)
}

#[formula]
fn last_of_nearest(p: Vec3, tree: &PointTree) -> u32 {
    tree.k_nearest::<SEVERAL>(p, f32::INFINITY)[SEVERAL - 1]
        .map_or(NOTHING, |(index, _position)| index)
}

pub struct Alinea {
    device: Device,
    on_gpu: bool,
}

impl Library for Alinea {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        let mut entries = vec![self.on_device(scene, work).unwrap()];
        entries.extend((!self.on_gpu).then(|| in_plain_code(scene, work).unwrap()));
        entries
    }
}

impl Alinea {
    pub fn open(on_gpu: bool) -> Result<Self, String> {
        let device = if on_gpu { Device::cuda(0) } else { Ok(Device::cpu()) };
        let device = device.map_err(|error| error.to_string())?;
        println!("On {}.", device.name().map_err(|error| error.to_string())?);
        Ok(Self { device, on_gpu })
    }

    fn entry<'a, S: 'a>(
        &'a self,
        state: S,
        mut run: impl FnMut(&mut S) -> Result<(), Error> + 'a,
        answers: impl Fn(&S) -> Result<Vec<f32>, Error> + 'a,
    ) -> Entry<'a> {
        let clock = if self.on_gpu { Clock::Wall } else { Clock::Process };
        let run = move |state: &mut S| run(state).and_then(|()| self.device.synchronize()).unwrap();
        Entry::with_state("alinea", clock, state, run, move |state| answers(state).unwrap())
    }

    fn on_device<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Result<Entry<'a>, Error> {
        let device = &self.device;
        let (vertices, triangles) =
            (device.upload(&scene.vertices)?, device.upload(&scene.triangles)?);
        let indices = |len: usize| device.upload(&vec![0_u32; len]);
        let distances = |points: &[Vec3], indices: Vec<u32>| {
            points
                .iter()
                .zip(indices)
                .map(|(p, i)| p.distance(scene.vertices[i as usize]))
                .collect()
        };
        Ok(match work {
            Work::Build => {
                self.entry((), move |_| Mesh::new(&vertices, &triangles).map(drop), |_| Ok(vec![]))
            }
            Work::Refit => {
                let mesh = Mesh::new(&vertices, &triangles)?;
                self.entry(mesh, move |mesh| mesh.refit(&vertices), |_| Ok(vec![]))
            }
            Work::Cast { rays, .. } => {
                let (mesh, ray) = (Mesh::new(&vertices, &triangles)?, device.upload(rays)?);
                self.entry(
                    (device.upload(&vec![0.0_f32; rays.len()])?, indices(rays.len())?),
                    move |(t, which)| fuse!(|mut t, mut which, ray, table mesh| (t, which) = first_hit(ray, mesh)),
                    |(t, _)| t.to_vec(),
                )
            }
            Work::AnyHit(rays) => {
                let (mesh, ray) = (Mesh::new(&vertices, &triangles)?, device.upload(rays)?);
                self.entry(
                    indices(rays.len())?,
                    move |hit| fuse!(|mut hit, ray, table mesh| hit = any_hit(ray, mesh)),
                    |hit| Ok(hit.to_vec()?.into_iter().map(|hit| hit as f32).collect()),
                )
            }
            Work::Closest(points) => {
                let (mesh, from) = (Mesh::new(&vertices, &triangles)?, device.upload(points)?);
                self.entry(
                    device.upload(points)?,
                    move |to| fuse!(|mut to, from, table mesh| to = on_surface(from, mesh)),
                    |to| {
                        Ok(points.iter().zip(to.to_vec()?).map(|(p, to)| p.distance(to)).collect())
                    },
                )
            }
            Work::BuildPoints => {
                self.entry((), move |_| PointTree::new(&vertices).map(drop), |_| Ok(vec![]))
            }
            Work::Nearest(points) => {
                let (tree, from) = (PointTree::new(&vertices)?, device.upload(points)?);
                self.entry(
                    indices(points.len())?,
                    move |which| fuse!(|mut which, from, table tree| which = nearest(from, tree)),
                    move |which| Ok(distances(points, which.to_vec()?)),
                )
            }
            Work::SeveralNearest(points) => {
                let (tree, from) = (PointTree::new(&vertices)?, device.upload(points)?);
                self.entry(
                    indices(points.len())?,
                    move |which| fuse!(|mut which, from, table tree| which = last_of_nearest(from, tree)),
                    move |which| Ok(distances(points, which.to_vec()?)),
                )
            }
        })
    }
}

fn in_plain_code<'a>(scene: &'a Scene, work: &'a Work) -> Result<Entry<'a>, Error> {
    let Scene { vertices, triangles, .. } = scene;
    let distance = |p: Vec3, index: &u32| p.distance(vertices[*index as usize]);
    Ok(match work {
        Work::Build => Entry::of("plain", move || Mesh::new(vertices, triangles).unwrap()),
        Work::Refit => {
            let mut mesh = Mesh::new(vertices, triangles)?;
            Entry::of("plain", move || mesh.refit(vertices).unwrap())
        }
        Work::Cast { rays, .. } => {
            let mesh = Mesh::new(vertices, triangles)?;
            Entry::each("plain", rays, move |ray| first_hit(ray, &mesh), |_, hit| hit.0)
        }
        Work::AnyHit(rays) => {
            let mesh = Mesh::new(vertices, triangles)?;
            Entry::each("plain", rays, move |ray| any_hit(ray, &mesh), |_, hit| *hit as f32)
        }
        Work::Closest(points) => {
            let mesh = Mesh::new(vertices, triangles)?;
            Entry::each("plain", points, move |p| on_surface(p, &mesh), |p, to| p.distance(*to))
        }
        Work::BuildPoints => Entry::of("plain", move || PointTree::new(vertices).unwrap()),
        Work::Nearest(points) => {
            let tree = PointTree::new(vertices)?;
            Entry::each("plain", points, move |p| nearest(p, &tree), distance)
        }
        Work::SeveralNearest(points) => {
            let tree = PointTree::new(vertices)?;
            Entry::each("plain", points, move |p| last_of_nearest(p, &tree), distance)
        }
    })
}
