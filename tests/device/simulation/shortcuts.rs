//! A GPU sorts less where the indices are a stencil, or have not changed. No bit may show it.

use alinea::batch::{Aos, Batch, Soa};
use alinea::device::{Device, DeviceBatch};
use alinea::{IVec2, UVec2, Vec2, Vec3, formula, fuse, ivec2, uvec2};
use support::devices::on_every_driver;

use crate::{Outcome, assert_same_bits, is_real_gpu};

/// Returns places in the unit square, each with a weight. Those differ so that the order of a sum shows.
fn weighted(len: usize) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut point = |_| {
        Vec2::from_fn(|_| random.f32())
            .extend((random.f32() - 0.5) * (1 << random.u32(..20)) as f32)
    };
    (0..len).map(&mut point).collect()
}

/// Tests whether the latest kernel, which added up a log, merged a stencil.
fn has_merged(gpu: &Device) -> bool {
    gpu.last_kernel().unwrap().program().to_string().contains("binding4")
}

/// Its offsets are of both signs, one comes twice, and the kernel moves the point that they start from.
#[formula]
fn splat(p: &mut Vec3, side: i32, nodes: &mut [Vec3]) {
    let cell = (p.truncate() * (side - 2) as f32).as_ivec2() + 1;
    nodes[(cell.y * side + cell.x) as usize] -= p.z;
    for y in -1..2 {
        for x in -1..2 {
            let node = cell + ivec2(x, y);
            nodes[node.y as usize * side as usize + node.x as usize] += *p * (x * 3 + y) as f32;
        }
    }
    *p = Vec3::new(p.y, p.x * p.x, p.z);
}

/// So many terms lie in rows.
#[formula]
fn smear(p: Vec3, nodes: &mut [Vec3]) {
    for k in 0..27 {
        nodes[((p.x * 40.0) as usize) * 2 + k] += p / (k + 1) as f32;
    }
}

#[test]
fn a_stencil_adds_in_the_order_of_the_plain_loop() {
    on_every_driver(|gpu| {
        let large = is_real_gpu(gpu).then_some((200_003, 300));
        for (len, side) in [(2, 3), (37, 5), (500, 11)].into_iter().chain(large) {
            let (mut points, mut expected) =
                (weighted(len), vec![-Vec3::ZERO; (side * side) as usize]);
            let (mut p, mut nodes) =
                (gpu.upload(&points)?, gpu.upload(&Batch::<_, Soa>::from_slice(&expected))?);
            for _ in 0..2 {
                fuse!(|mut p, side, add nodes| splat(&mut p, side, nodes))?;
                assert!(has_merged(gpu));
                points.iter_mut().for_each(|p| splat(p, side, &mut expected));
            }
            assert_same_bits(&nodes.to_vec()?, &expected);
        }
        let (points, mut expected) = (weighted(300), [Vec3::ZERO; 107]);
        let (p, mut nodes) = (gpu.upload(&points)?, gpu.upload(&expected)?);
        fuse!(|p, add nodes| smear(p, nodes))?;
        assert!(has_merged(gpu));
        points.iter().for_each(|&p| smear(p, &mut expected));
        assert_same_bits(&nodes.to_vec()?, &expected);

        let mut few = nodes.slice_mut(..100)?;
        assert!(fuse!(|p, add few| smear(p, few)).and(nodes.check()).is_err());
        Ok(())
    });
}

/// Each form is nearly a stencil.
#[formula]
fn stray(p: Vec3, wraps: &mut [f32], scales: &mut [f32], narrows: &mut [f32], clamps: &mut [f32]) {
    let cell = IVec2::splat((p.x * 256.0) as i32);
    for k in 0..4_i32 {
        wraps[((cell.x + k) % 256) as usize] += p.z;
        scales[(cell.x / 4 * k) as usize] += p.z;
        narrows[(cell.y as u8).wrapping_add(k as u8 * 40) as usize] += p.z;
        clamps[(cell.y + k * 9).min(255) as usize] += p.z;
    }
}

#[test]
fn indices_that_wrap_or_stretch_are_no_stencil() {
    on_every_driver(|gpu| {
        let (points, mut plain) = (weighted(150), [[0.0; 256]; 4]);
        let [mut a, mut b, mut c, mut d] = plain.map(|zeros| gpu.upload(&zeros).unwrap());
        fuse!(|p = gpu.upload(&points)?, add a, add b, add c, add d| stray(p, a, b, c, d))?;
        let [wraps, scales, narrows, clamps] = &mut plain;
        points.iter().for_each(|&p| stray(p, wraps, scales, narrows, clamps));
        assert_same_bits(
            &[a.to_vec()?, b.to_vec()?, c.to_vec()?, d.to_vec()?].concat(),
            plain.as_flattened(),
        );
        Ok(())
    });
}

#[formula]
fn pull(ends: UVec2, shift: u32, names: &[u32], x: &[Vec3], forces: &mut [f32]) {
    let stretch = x[ends.y as usize].z - x[ends.x as usize].z;
    assert!(stretch.is_finite());
    forces[names[ends.x as usize] as usize] += stretch;
    if ends.y != 7 {
        forces[((ends.y + shift) % 50) as usize] -= stretch;
    }
}

struct Mesh {
    edges: DeviceBatch<UVec2, Aos>,
    names: DeviceBatch<u32, Aos>,
    shift: u32,
    first: usize,
}

impl Mesh {
    /// Checks some steps, and returns the launches of the last.
    fn step(&self, gpu: &Device, seed: usize) -> Result<usize, alinea::device::Error> {
        let launches = || gpu.kernels().iter().map(|kernel| kernel.launches()).sum::<usize>();
        let (edges, mut last) = (self.edges.slice(self.first..self.first + 300)?, 0);
        for step in 0..3 {
            let (points, mut expected) = (weighted(50 + seed + step), [1.0; 50]);
            let (x, mut forces, before) =
                (gpu.upload(&points)?, gpu.upload(&expected)?, launches());
            fuse!(|edges, shift = self.shift, table names = self.names, table x, add forces| {
                pull(edges, shift, names, x, forces);
            })?;
            last = launches() - before;
            let names = self.names.to_vec()?;
            edges
                .to_vec()?
                .iter()
                .for_each(|&ends| pull(ends, self.shift, &names, &points, &mut expected));
            assert_same_bits(&forces.to_vec()?, &expected);
        }
        Ok(last)
    }
}

#[test]
fn a_sort_serves_again_until_what_its_indices_come_from_changes() {
    type Change = fn(&mut Mesh) -> Outcome;
    let changes: [Change; 6] = [
        |_| Ok(()),
        |mesh| fuse!(|mut ends = mesh.edges| ends = uvec2(ends.y, ends.x)),
        |mesh| mesh.names.slice_mut(3..9)?.upload_from([4; 6][..].into()),
        |mesh| {
            mesh.shift += 1;
            Ok(())
        },
        |mesh| {
            mesh.first += 4;
            Ok(())
        },
        |mesh| mesh.names.device().upload(&[9; 50]).map(|new| mesh.names = new),
    ];
    on_every_driver(|gpu| {
        let edges: Vec<_> =
            weighted(310).iter().map(|p| (p.truncate() * 50.0).as_uvec2()).collect();
        let names: Vec<u32> = (0..50).rev().collect();
        let mut mesh =
            Mesh { edges: gpu.upload(&edges)?, names: gpu.upload(&names)?, shift: 0, first: 0 };
        for (seed, change) in changes.into_iter().enumerate() {
            change(&mut mesh)?;
            assert!(mesh.step(gpu, seed)? <= 2);
        }

        // The call whose sort is kept fails.
        mesh.shift += 1;
        let (edges, x) = (mesh.edges.slice(4..304)?, gpu.upload(&[Vec3::NAN; 50])?);
        for _ in 0..2 {
            let mut forces = gpu.zeros::<f32, Aos>(50)?;
            fuse!(|edges, shift = mesh.shift, table names = mesh.names, table x, add forces| {
                pull(edges, shift, names, x, forces);
            })?;
            assert!(forces.check().is_err());
        }
        mesh.step(gpu, 0).map(drop)
    });
}

#[test]
fn a_stream_or_a_long_borrow_hides_no_change() {
    support::gpus::on_both_gpus(|gpu| {
        let (mut keys, mut sums) = (gpu.upload(&[0_u32; 10])?, gpu.zeros::<f32, Aos>(3)?);
        let mut add = |keys: alinea::device::DeviceView<'_, u32, Aos>| {
            (0..3).try_for_each(|_| fuse!(|keys, add sums| sums[keys as usize] += 1.0))
        };
        add(keys.view())?;
        let mut pinned = gpu.pinned_zeros::<u32, Aos>(10)?;
        pinned.view_mut()?.fill(1);
        gpu.new_stream()?.upload(&pinned, &mut keys)?;
        add(keys.view())?;
        let mut borrowed = keys.view_mut();
        add(borrowed.view())?;
        borrowed.fill(2)?;
        add(borrowed.view())?;
        assert_eq!(sums.to_vec()?, [30.0, 60.0, 30.0]);
        Ok(())
    });
}
