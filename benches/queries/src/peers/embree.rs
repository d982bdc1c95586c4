//! Embree in its robust mode, on one thread: single rays, packets, and point queries.

use std::rc::Rc;

use alinea::Vec3;
use alinea::geometry::Ray;

use super::embree_api::{Device, Packet, Tree};
use crate::race::{Clock, Entry, Library};
use crate::rows::Work;
use crate::scenes::Scene;

pub struct Embree(Device);

impl Embree {
    pub fn open() -> Result<Self, String> {
        Device::open().map(Self)
    }
}

impl Library for Embree {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        let build = |is_for_refit| self.0.build(&scene.vertices, &scene.triangles, is_for_refit);
        let widths = |rays: &'a [Ray], any_hit, is_coherent| {
            let tree = Rc::new(build(false));
            let widths = [cast::<1>, cast::<4>, cast::<8>, cast::<16>];
            widths.map(|cast| cast(tree.clone(), rays, any_hit, is_coherent)).into()
        };
        match work {
            Work::Build => vec![Entry::of("Embree", move || build(false))],
            Work::Refit => {
                let mut tree = build(true);
                vec![Entry::of("Embree", move || tree.refit())]
            }
            Work::Cast { rays, is_coherent } => widths(rays, false, *is_coherent),
            Work::AnyHit(rays) => widths(rays, true, false),
            Work::Closest(points) => {
                let tree = build(false);
                let triangles: Vec<_> = scene.corners().map(|c| c.map(Vec3::from_array)).collect();
                let closest = move |p| closest(&tree, &triangles, p);
                vec![Entry::each("Embree", points, closest, |p, found| p.distance(*found))]
            }
            _ => Vec::new(),
        }
    }
}

fn cast<'a, const N: usize>(
    tree: Rc<Tree<'a>>,
    rays: &'a [Ray],
    any_hit: bool,
    is_coherent: bool,
) -> Entry<'a> {
    let run = move |hits: &mut Vec<([f32; N], [u32; N])>| {
        for (hits, rays) in hits.iter_mut().zip(rays.as_chunks().0) {
            let mut packet = Packet::new(rays);
            tree.cast(&mut packet, any_hit, is_coherent);
            *hits = (packet.far, packet.triangle);
        }
    };
    let answer = move |far: f32| if any_hit { f32::from(far < 0.0) } else { far };
    let answers =
        move |hits: &Vec<([f32; N], _)>| hits.iter().flat_map(|hits| hits.0.map(answer)).collect();
    let hits = vec![([0.0; N], [0; N]); rays.len() / N];
    match N {
        1 => Entry::with_state("Embree", Clock::Process, hits, run, answers),
        _ => Entry::with_state("packets", Clock::Process, hits, run, answers)
            .variant(format!("of {N}")),
    }
}

fn closest(tree: &Tree, triangles: &[[Vec3; 3]], p: Vec3) -> Vec3 {
    let (mut least, mut best) = (f32::INFINITY, p);
    tree.search(p, |index| {
        let found = on_triangle(triangles[index as usize], p);
        let square = found.distance_squared(p);
        (square < least).then(|| {
            (least, best) = (square, found);
            square.sqrt()
        })
    });
    best
}

/// Embree leaves this test to its user. It is the usual quick one, by Voronoi regions, not alinea's careful one.
fn on_triangle([a, b, c]: [Vec3; 3], p: Vec3) -> Vec3 {
    let (u, v) = (b - a, c - a);
    let along_edges = |corner: Vec3| (u.dot(p - corner), v.dot(p - corner));
    let (ua, va) = along_edges(a);
    if ua <= 0.0 && va <= 0.0 {
        return a;
    }
    let (ub, vb) = along_edges(b);
    if ub >= 0.0 && vb <= ub {
        return b;
    }
    let (uc, vc) = along_edges(c);
    if vc >= 0.0 && uc <= vc {
        return c;
    }
    let [for_a, for_b, for_c] = [ub * vc - uc * vb, uc * va - ua * vc, ua * vb - ub * va];
    if for_c <= 0.0 && ua >= 0.0 && ub <= 0.0 {
        a + u * (ua / (ua - ub))
    } else if for_b <= 0.0 && va >= 0.0 && vc <= 0.0 {
        a + v * (va / (va - vc))
    } else if for_a <= 0.0 && vb >= ub && uc >= vc {
        b + (c - b) * ((vb - ub) / ((vb - ub) + (uc - vc)))
    } else {
        a + (u * for_b + v * for_c) * (for_a + for_b + for_c).recip()
    }
}
