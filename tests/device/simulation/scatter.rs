//! `add` operands. The terms differ widely in size, so that any other order gives other bits.

use alinea::batch::{Aos, Batch, Blocked, Error, Soa};
use alinea::{Element, Vec3, Vec4, formula, fuse};

use crate::{assert_same_bits, failure, lengths, on_every_device};

fn terms(len: usize) -> Vec<Vec4> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut term = |_| {
        let size = (1 << random.u32(..20)) as f32;
        Vec3::from_fn(|_| (random.f32() - 0.5) * size).extend(random.f32())
    };
    (0..len).map(&mut term).collect()
}

#[formula]
fn spread(p: Vec4, nodes: &mut [Vec4]) {
    let first = (p.w * (nodes.len() - 2) as f32) as u32;
    for k in 0..3 {
        nodes[(first + k) as usize] += p * (k + 1) as f32;
    }
    nodes[first as usize] -= p.x;
}

#[test]
fn additions_come_in_the_order_of_the_plain_loop() {
    on_every_device(|device| {
        // Three nodes are one hot target, and 70,000 take a sort of three passes.
        for (len, count) in lengths(device).into_iter().zip([5, 3, 700, 3, 70_000, 3, 70_000]) {
            let (points, mut expected) = (terms(len), vec![-Vec4::ZERO; count]);
            let (p, mut nodes) = (device.upload(&points)?, device.upload(&expected)?);
            for _ in 0..2 {
                fuse!(|p, add nodes| spread(p, nodes))?;
                points.iter().for_each(|&p| spread(p, &mut expected));
            }
            assert_same_bits(&nodes.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Element)]
struct Node {
    momentum: Vec3,
    mass: f64,
    hits: u16,
}

#[formula]
fn hit(at: usize, p: Vec4, nodes: &mut [Node]) {
    nodes[at].hits += 1;
    if p.y > 0.0 {
        nodes[at].momentum -= p.truncate();
    }
}

/// Adds in branches and loops, to two targets, and changes its own element.
#[formula]
fn wander(p: &mut Vec4, nodes: &mut [Node], sums: &mut [f32]) {
    if p.z < 0.0 {
        sums[(p.w * 7.0) as usize] += p.z;
    }
    let mut at = (p.w * 23.0) as usize;
    while at > 0 {
        hit(at, *p, nodes);
        if at == 5 {
            return;
        }
        nodes[at - 1].mass += f64::from(p.x) / 3.0;
        p.x *= 1.5;
        at /= 2;
    }
    sums[0] -= p.x;
}

#[test]
fn branches_and_loops_add_to_several_targets() {
    on_every_device(|device| {
        for len in lengths(device).into_iter().filter(|&len| len < 30_000).chain([900]) {
            let (mut points, mut all_nodes, mut all_sums) =
                (terms(len), [Node::default(); 23], [0.5; 9]);
            let (mut p, mut sums) = (device.upload(&points)?, device.upload(&all_sums)?);
            let (mut nodes, mut part) = (device.zeros::<Node, Soa>(23)?, sums.slice_mut(1..8)?);
            fuse!(|mut p, add nodes, add part| wander(&mut p, nodes, part))?;
            points.iter_mut().for_each(|p| wander(p, &mut all_nodes, &mut all_sums[1..8]));
            assert_eq!(nodes.to_vec()?, all_nodes);
            assert_same_bits(&sums.to_vec()?, &all_sums);
            assert_same_bits(&p.to_vec()?, &points);
        }
        Ok(())
    });
}

/// Too many additions for a GPU to collect, and a few of odd sizes that it does.
#[test]
fn terms_of_any_size_and_number_are_added() {
    on_every_device(|device| {
        for len in lengths(device) {
            let (points, mut expected) =
                (terms(len), ([Vec4::ZERO; 60], [0_u8; 60], [Node::default(); 60]));
            let (p, mut many) = (device.upload(&points)?, device.zeros::<Vec4, Blocked>(60)?);
            let (mut bytes, mut nodes) =
                (device.zeros::<u8, Aos>(60)?, device.zeros::<Node, Aos>(60)?);
            fuse!(|p, add many| spread_far(p, many))?;
            fuse!(|p, add bytes, add nodes| tally(p, bytes, nodes))?;
            points.iter().for_each(|&p| spread_far(p, &mut expected.0));
            points.iter().for_each(|&p| tally(p, &mut expected.1, &mut expected.2));
            assert_same_bits(&many.to_vec()?, &expected.0);
            assert_eq!(
                (bytes.to_vec()?, nodes.to_vec()?),
                (expected.1.to_vec(), expected.2.to_vec())
            );
        }
        Ok(())
    });
}

#[formula]
fn spread_far(p: Vec4, nodes: &mut [Vec4]) {
    for k in 0..19 {
        nodes[(p.w * 40.0) as usize + k] += p * k as f32;
    }
}

#[formula]
fn tally(p: Vec4, bytes: &mut [u8], nodes: &mut [Node]) {
    for k in 0..3 {
        bytes[(p.w * 40.0) as usize + k] += (p.x.abs() < 0.02) as u8;
        nodes[(p.w * 50.0) as usize + k].mass -= f64::from(p.y) / 3.0;
    }
}

#[test]
fn more_additions_than_fit_at_once_keep_their_order() {
    on_every_device(|device| {
        let (points, mut expected) = (terms(5000), vec![0.0; 40]);
        let (p, mut sums) = (device.upload(&points)?, device.zeros::<f32, Blocked>(40)?);
        fuse!(|p, index i, add sums| if p.w < 0.9 { sums[(i % 40) as usize] += p.x })?;
        let kept = points.iter().enumerate().filter(|(_, p)| p.w < 0.9);
        kept.for_each(|(i, p)| expected[i % 40] += p.x);
        assert_same_bits(&sums.to_vec()?, &expected);
        Ok(())
    });
}

/// Adds with what memory `while_short` leaves, and checks the bits.
#[cfg(feature = "cuda")]
fn scatter_while_short(
    gpu: &alinea::device::Device,
    len: usize,
    while_short: impl Fn(&mut dyn FnMut() -> crate::Outcome) -> crate::Outcome,
) -> crate::Outcome {
    let (points, mut expected) = (terms(len), vec![Vec4::ZERO; 60 + len / 1000]);
    let (p, mut nodes) = (gpu.upload(&points)?, gpu.upload(&expected)?);
    while_short(&mut || (0..2).try_for_each(|_| fuse!(|p, add nodes| spread(p, nodes))))?;
    (0..2).for_each(|_| points.iter().for_each(|&p| spread(p, &mut expected)));
    assert_same_bits(&nodes.to_vec()?, &expected);
    Ok(())
}

#[cfg(feature = "cuda")]
#[test]
fn short_memory_makes_smaller_chunks() -> crate::Outcome {
    use crate::steady::with_zeroed_limit;

    let gpu = alinea::device::Device::simulated();
    scatter_while_short(&gpu, 2000, |add| with_zeroed_limit(10_000, add))?;
    let gpu = alinea::device::Device::simulated();
    let refusal = scatter_while_short(&gpu, 2000, |add| with_zeroed_limit(4000, add));
    assert!(matches!(refusal, Err(alinea::device::Error::OutOfMemory { .. })));
    Ok(())
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "takes all the memory of a GPU, so it must run alone"]
fn short_memory_makes_smaller_chunks_on_a_real_gpu() -> crate::Outcome {
    let Some(gpu) = support::gpus::real_gpu() else { return Ok(()) };
    scatter_while_short(&gpu, 7_000_000, |add| {
        let (free, _) = gpu.context()?.mem_get_info()?;
        let _taken = gpu.zeros::<u8, Aos>(free - (300 << 20))?;
        add()
    })
}

#[test]
fn an_index_out_of_range_names_the_operand() {
    on_every_device(|device| {
        for (len, index) in [(4, 4), (4, -1), (0, 0), (4, i64::MAX)] {
            let (at, mut nodes) = (device.upload(&[0, 1, index])?, device.zeros::<u32, Aos>(len)?);
            let call = fuse!(|at, add nodes| nodes[at as usize] += 1);
            let (element, index) = if len == 0 { (0, 0) } else { (2, index as usize) };
            assert_eq!(
                failure(device, call),
                Error::IndexOutOfRange { table: "nodes", element, index, len }
            );
            nodes.view_mut().fill(0)?;
            fuse!(|at, add nodes| if at >= 0 && (at as usize) < nodes.len() { nodes[at as usize] += 1 })?;
            nodes.check().and(device.synchronize())?;
        }
        Ok(())
    });
}

#[test]
fn host_batches_and_slices_take_additions() -> Result<(), Error> {
    let (p, mut expected) = (terms(101), vec![Vec4::ZERO; 9]);
    p.iter().for_each(|&p| spread(p, &mut expected));
    let (mut batch, mut slice) = (Batch::<Vec4, Soa>::zeros(9), [Vec4::ZERO; 9]);
    fuse!(|p, add batch, add slice| {
        spread(p, batch);
        spread(p, &mut slice);
    })?;
    assert_same_bits(&batch.to_vec(), &expected);
    assert_same_bits(&slice, &expected);
    Ok(())
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_bit() {
    for (threads, count) in [(2, 3), (3, 1000), (7, 100_000)] {
        let (p, mut expected) = (terms(30_011), vec![Vec4::ZERO; count]);
        let mut nodes = expected.clone();
        p.iter().for_each(|&p| spread(p, &mut expected));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fuse!(par |p, add nodes| spread(p, nodes))).unwrap();
        assert_same_bits(&nodes, &expected);
    }
}
