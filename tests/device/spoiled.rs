//! On a GPU, a failure belongs to the batches that it spoiled, and to the thread that made the call.

use std::thread::scope;

use alinea::batch::{self, Aos, Batch, Blocked, Groups, Soa, Storage, fields};
use alinea::cuda::Gpu;
use alinea::device::{Device, DeviceBatch, Error};
use alinea::spatial::Grid;
use alinea::{DVec2, Element, Vec3, fuse};

use crate::faults::{look_up, out_of_range};
use crate::{Outcome, on_every_device};
use support::devices::on_every_driver;
use support::gpus::{as_cuda, on_both_gpus, real_gpu};

const LEN: usize = 100;
const FAILURE: Error = out_of_range("list", 77, 3, 3);

type Numbers = DeviceBatch<u32, Aos>;
type Use<D = Device> = fn(&D, &Numbers) -> Outcome;

/// Returns a batch whose kernel fails at the element 77. All its numbers are below 4.
fn spoiled(gpu: &Device) -> Result<Numbers, Error> {
    let indices: Vec<u32> = (0..LEN as u32).map(|i| if i == 77 { 3 } else { i % 3 }).collect();
    let mut at = gpu.upload(&indices)?;
    look_up(&mut at, &gpu.upload(&[2, 0, 1])?).map(|()| at)
}

fn ones(gpu: &Device) -> Result<Numbers, Error> {
    gpu.upload(&[1; LEN])
}

/// Runs each named use on a batch that was just spoiled, and on one whose failure is known.
fn each_fails_on<D>(handle: &D, gpu: &Device, uses: &[(&str, Use<D>)]) -> Outcome {
    for (name, using) in uses {
        let bad = spoiled(gpu)?;
        assert_eq!([using(handle, &bad), using(handle, &bad)], [Err(FAILURE); 2], "{name}");
        assert_eq!(using(handle, &ones(gpu)?), Ok(()), "{name}");
        gpu.synchronize()?;
    }
    Ok(())
}

fn each_fails(uses: &[(&str, Use)]) {
    on_every_driver(|gpu| each_fails_on(gpu, gpu, uses));
}

#[test]
fn every_read_of_a_spoiled_batch_fails() {
    each_fails(&[
        ("check", |_, x| x.check()),
        ("to_vec", |_, x| x.to_vec().map(drop)),
        ("download", |_, x| x.download().map(drop)),
        ("range", |_, x| x.slice(3..9)?.to_vec().map(drop)),
        ("download_into", |_, x| x.view().download_into(Batch::zeros(LEN).view_mut())),
        ("sum", |_, x| fuse!(sum | x | x).map(drop)),
        ("argmax", |_, x| fuse!(argmax | x | x).map(drop)),
        ("groups", |_, x| Groups::new(x, 4).map(drop)),
    ]);
}

#[test]
fn what_is_computed_from_a_spoiled_batch_is_spoiled() {
    each_fails(&[
        ("fuse", |gpu, x| {
            let (mut y, mut z) = (ones(gpu)?, ones(gpu)?);
            fuse!(|mut y, x| y += x).and(fuse!(|mut z, y| z = y)).unwrap();
            z.check()
        }),
        ("table", |gpu, x| {
            let mut y = ones(gpu)?;
            fuse!(|mut y, table x| y = x.gather(y, 0)).unwrap();
            y.check()
        }),
        ("scatter", |gpu, x| {
            let mut y = ones(gpu)?;
            fuse!(|x, add y| y[x as usize] += 1).unwrap();
            y.check()
        }),
        ("scatter in a loop", |gpu, x| {
            let mut y = ones(gpu)?;
            let call = fuse!(|x, add y| for k in 0..x { y[k as usize] += 1 });
            assert!(call.is_ok() || call == y.check());
            y.check()
        }),
        ("take from", |gpu, x| x.take(&ones(gpu)?).unwrap().check()),
        ("take at", |gpu, x| ones(gpu)?.take(x).unwrap().check()),
        ("conversion", |_, x| x.to_batch::<Blocked>().unwrap().slice(5..)?.to_vec().map(drop)),
        ("prefix sums", |_, x| x.prefix_sums().unwrap().check()),
        ("growth", |gpu, x| {
            let mut y = ones(gpu)?;
            y.extend_from(x.view()).and(y.reserve(5000)).unwrap();
            y.check()
        }),
        ("mask", |gpu, x| {
            let mut mask = gpu.zero_mask(LEN)?;
            fuse!(|mut mask, x| mask = x > 0).unwrap();
            assert_eq!(mask.download().map(drop), mask.count_ones().map(drop));
            assert_eq!(ones(gpu)?.filter(&mask).map(drop), ones(gpu)?.retain(&mask));
            ones(gpu)?.retain(&mask).and(mask.count_ones().map(drop))
        }),
        ("filter", |gpu, x| {
            let (all, mut y) = (gpu.upload(&batch::BitMask::ones(LEN))?, x.to_batch::<Soa>()?);
            y.retain(&all).unwrap();
            assert_eq!(x.filter(&all).unwrap().check(), y.check());
            y.check()
        }),
        ("groups", |gpu, x| {
            let mut groups = Groups::new(&ones(gpu)?, 4)?;
            // One pass of the sort leaves its keys in other memory than two do.
            for count in [4, 1000] {
                groups.rebuild(x, count).unwrap();
                assert_eq!([groups.order().check(), groups.starts().check()], [x.check(); 2]);
            }
            groups.order().check()
        }),
        ("grid", |gpu, x| {
            let (mut p, mut near) = (gpu.zeros::<Vec3, Soa>(LEN)?, ones(gpu)?);
            let mut grid = Grid::new(&p, 1.0)?;
            fuse!(|mut p, x| p.x = x as f32).and(grid.rebuild(&p)).unwrap();
            fuse!(|mut near, table grid| near = grid.near(Vec3::ZERO).count() as u32).unwrap();
            assert_eq!(Grid::new(&p, 1.0).map(drop), near.check());
            near.check()
        }),
    ]);
}

#[test]
fn a_stream_carries_a_failure_and_mends_a_batch() {
    let uses: [(&str, Use<Gpu>); 3] = [
        ("stream", |gpu, x| {
            let (stream, mut pinned) = (gpu.new_stream()?, gpu.pinned_zeros(LEN)?);
            stream.download(x, &mut pinned).unwrap();
            stream.synchronize()
        }),
        ("pinned", |gpu, x| {
            let mut pinned = gpu.pinned_zeros(LEN)?;
            gpu.new_stream()?.download(x, &mut pinned).unwrap();
            assert_eq!(pinned.view_mut().map(drop), gpu.upload(&pinned).map(drop));
            pinned.view().map(drop)
        }),
        ("through the host", |gpu, x| {
            let (stream, mut pinned, mut y) =
                (gpu.new_stream()?, gpu.pinned_zeros(LEN)?, ones(gpu)?);
            stream.download(x, &mut pinned).and(stream.upload(&pinned, &mut y)).unwrap();
            y.check()
        }),
    ];
    on_both_gpus(|gpu| {
        each_fails_on(gpu, gpu, &uses)?;
        let (mut x, mut pinned, stream) =
            (spoiled(gpu)?, gpu.pinned_zeros(LEN)?, gpu.new_stream()?);
        stream.download(&x, &mut pinned)?;
        pinned.copy_from::<Aos>([1; LEN][..].into())?;
        assert_eq!(stream.upload(&pinned, &mut x).and(x.to_vec()), Ok(vec![1; LEN]));
        assert_eq!(gpu.synchronize(), Err(FAILURE));
        Ok(())
    });
}

#[test]
fn only_overwriting_mends_a_batch() {
    let mending: [fn(&Device, &mut Numbers) -> Outcome; 10] = [
        |_, x| fuse!(|mut x| x = 1),
        |_, x| fuse!(sum |mut x| { x = 1; x }).map(drop),
        |_, x| x.view_mut().fill(1),
        |_, x| x.view_mut().upload_from([1; LEN][..].into()),
        |gpu, x| x.view_mut().copy_from(ones(gpu)?.view()),
        |gpu, x| ones(gpu)?.take_into(&ones(gpu)?, x),
        |_, x| x.slice_mut(40..)?.fill(1).and(x.slice_mut(..40)?.fill(1)),
        |_, x| x.resize(0, 0).and(x.resize(LEN, 1)),
        |gpu, x| {
            fuse!(|mut x, index i, table list = gpu.upload(&[1_u32; 9])?| {
                if i < 9 { x = list[i as usize] } else { x = list[0] }
            })
        },
        |gpu, x| {
            fuse!(|mut x, index i, y = ones(gpu)?| match i {
                0 => x = y,
                1..50 => x = (y as f32).sqrt().powf(3.0).round() as u32,
                _ if y > 5 => x = 0,
                _ => x = 1,
            })
        },
    ];
    let keeping: [fn(&mut Numbers) -> Outcome; 6] = [
        |x| fuse!(|mut x| x += 1),
        |x| fuse!(|mut x, index i| if i != 5 { x = 1 }),
        |x| fuse!(|mut x| if x > 1 { x = 1 } else { x = 2 }),
        |x| fuse!(|mut x, index i| for _ in 0..i { x = 1 }),
        |x| x.slice_mut(1..)?.fill(1),
        |x| x.resize(LEN - 1, 0).and(x.resize(2 * LEN, 1)),
    ];
    on_every_driver(|gpu| {
        for (number, mend) in mending.iter().enumerate() {
            let mut x = spoiled(gpu)?;
            assert_eq!(mend(gpu, &mut x).and(x.to_vec()), Ok(vec![1; LEN]), "{number}");
            assert_eq!(gpu.synchronize(), Err(FAILURE));
        }
        for (number, keep) in keeping.iter().enumerate() {
            let mut x = spoiled(gpu)?;
            keep(&mut x)?;
            assert_eq!(x.to_vec(), Err(FAILURE), "{number}");
        }
        Ok(())
    });
}

#[test]
fn a_rebuild_mends_groups_and_grids() {
    on_every_driver(|gpu| {
        let (keys, good) = (ones(gpu)?, gpu.upload(&[Vec3::ONE; 9])?);
        let (mut groups, mut grid) = (Groups::new(&keys, 2)?, Grid::new(&good, 1.0)?);
        groups.rebuild(&keys, 1)?;
        grid.rebuild(&gpu.upload(&[Vec3::ONE, Vec3::NAN, Vec3::NAN])?)?;
        assert_eq!(groups.starts().check(), Err(batch::Error::KeyOutOfRange { index: 0 }.into()));
        assert_eq!(grid.order().check(), Err(batch::Error::NotFinite { index: 1 }.into()));
        groups.rebuild(&keys, 2).and(grid.rebuild(&good))?;
        assert_eq!(groups.starts().to_vec()?, [0, 0, LEN as u32]);
        assert_eq!(fuse!(sum |good, table grid| grid.near(good).count() as u32)?, 81);
        Ok(())
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    tag: u8,
    wide: DVec2,
    id: u32,
}

macro_rules! spoils_one_field {
    ($gpu:ident, $S:ty) => {{
        let (mut all, list) = ($gpu.zeros::<Mixed, $S>(300)?, $gpu.upload(&[0.5])?);
        let mut wide = fields!(mut all.slice_mut(37..290)?, Mixed { wide });
        fuse!(|mut wide, index i, table list| wide.y = list[i as usize])?;
        let failure = Err(out_of_range("list", 1, 1, 1));
        assert_eq!([all.slice(..38)?.check(), all.slice(289..)?.check()], [failure; 2]);
        all.slice(..37)?.check().and(all.slice(290..)?.check())?;
        fields!(all, Mixed { tag }).check().and(fields!(all, Mixed { id }).check())?;
        fields!(mut all, Mixed { wide }).slice(..200)?.fill(DVec2::ONE)?;
        assert_eq!([all.slice(..200)?.check(), all.slice(200..201)?.check()], [Ok(()), failure]);
        fields!(mut all.slice_mut(200..)?, Mixed { wide }).fill(DVec2::ONE)?;
        assert_eq!(all.to_vec()?, [Mixed { tag: 0, wide: DVec2::ONE, id: 0 }; 300]);
    }};
}

#[test]
fn ranges_and_fields_are_spoiled_and_mended_on_their_own() {
    fn spoils_one_range<S: Storage>(gpu: &Device) -> Outcome {
        // So many ranges are merged while their kernels are in flight.
        let (mut all, list) = (gpu.zeros::<Vec3, S>(300)?, gpu.upload(&[1.0_f32])?);
        for start in (0..300).step_by(3) {
            let (mut part, at) = (all.slice_mut(start..start + 3)?, u32::from(start == 30));
            fuse!(|mut part, at, table list| part = Vec3::splat(list[at as usize]))?;
        }
        assert_eq!(all.slice(31..32)?.check(), Err(out_of_range("list", 0, 1, 1)));
        all.slice(270..)?.check()
    }
    on_every_driver(|gpu| {
        spoils_one_field!(gpu, Soa);
        spoils_one_field!(gpu, Blocked);
        spoils_one_range::<Aos>(gpu).and(spoils_one_range::<Blocked>(gpu))
    });
}

#[test]
fn other_batches_and_threads_are_never_given_the_failure() {
    let unrelated = |gpu: &Device| {
        let mut x = ones(gpu)?;
        look_up(&mut x, &ones(gpu)?)?;
        if let Some(gpu) = as_cuda(gpu) {
            let (stream, mut pinned) = (gpu.new_stream()?, gpu.pinned_zeros(LEN)?);
            stream.download(&x, &mut pinned).and(stream.synchronize())?;
            assert_eq!(pinned.view()?.get(0), Some(1));
        }
        assert_eq!(fuse!(sum | x | x)?, LEN as u32);
        Groups::new(&x, 2)?;
        Grid::new(&gpu.upload(&[Vec3::ONE])?, 1.0)?;
        x.to_vec().map(drop)
    };
    on_every_driver(|gpu| {
        let bad = spoiled(gpu)?;
        let other = || (unrelated(gpu), gpu.synchronize(), bad.check());
        assert_eq!(scope(|s| s.spawn(other).join().unwrap()), (Ok(()), Ok(()), Err(FAILURE)));
        unrelated(gpu)?;
        assert_eq!([gpu.synchronize(), gpu.synchronize()], [Err(FAILURE), Ok(())]);
        assert_eq!(bad.check(), Err(FAILURE));
        Ok(())
    });
}

#[test]
fn threads_that_fail_at_once_each_get_their_own_error() {
    on_every_device(|device| {
        let list = device.upload(&[0_u32; 2])?;
        let work = |thread: u32| {
            for step in 0..60 {
                let index = if step % 3 == 0 { 0 } else { 2 + 100 * thread + step };
                let mut at = device.upload(&[0, index]).unwrap();
                let wait =
                    |at: &Numbers| if step % 2 == 0 { at.check() } else { device.synchronize() };
                let expected = (index > 0).then(|| out_of_range("list", 1, index as usize, 2));
                assert_eq!(look_up(&mut at, &list).and_then(|()| wait(&at)).err(), expected);
            }
            device.synchronize().unwrap();
        };
        scope(|s| (0..4).for_each(|thread| drop(s.spawn(move || work(thread)))));
        Ok(())
    });
}

#[test]
fn each_of_two_failures_stays_with_its_batch() {
    on_every_driver(|gpu| {
        let source = gpu.upload(&[1.0_f32; 2])?;
        let (a, b) = (source.take(&gpu.upload(&[5])?)?, source.take(&gpu.upload(&[0, 6])?)?);
        let mut sum = gpu.upload(&[0.0_f32])?;
        fuse!(|mut sum, table b, table a| sum = b[0] + a[7])?;
        let [first, second] = [out_of_range("source", 0, 5, 2), out_of_range("source", 1, 6, 2)];
        assert_eq!([sum.check(), a.check()], [Err(first); 2]);
        assert_eq!([gpu.synchronize(), b.check()], [Err(second); 2]);
        Ok(())
    });
}

#[test]
fn a_failure_outlasts_many_launches_without_a_wait() {
    on_every_driver(|gpu| {
        let (list, mut good) = (gpu.upload(&[0_u32])?, gpu.upload(&[0_u32])?);
        let (mut bad, mut both, mut late) =
            (gpu.upload(&[4])?, gpu.upload(&[0])?, gpu.upload(&[9])?);
        look_up(&mut bad, &list)?;
        for step in 0..10_000 {
            look_up(&mut good, &list)?;
            fuse!(|mut both, good, bad| both = good + bad)?;
            if step == 4095 {
                look_up(&mut late, &list)?;
            }
        }
        assert_eq!(good.to_vec()?, [0]);
        assert_eq!(both.check(), Err(out_of_range("list", 0, 4, 1)));
        assert_eq!(late.check(), Err(out_of_range("list", 0, 9, 1)));
        Ok(())
    });
}

#[test]
fn two_devices_of_one_gpu_share_their_failures() -> Outcome {
    let (Some(a), Some(b)) = (real_gpu(), real_gpu()) else { return Ok(()) };
    let (bad, mut copy) = (spoiled(&a)?, ones(&b)?);
    copy.view_mut().copy_from(bad.view())?;
    assert_eq!(
        [b.synchronize(), copy.check(), a.synchronize()],
        [Err(FAILURE), Err(FAILURE), Ok(())]
    );
    Ok(())
}

#[test]
fn a_call_that_spoils_a_borrowed_slice_says_so_itself() -> Outcome {
    let Some(gpu) = real_gpu() else { return Ok(()) };
    let mut slice = gpu.stream()?.alloc_zeros::<u32>(LEN)?;
    let mut view = gpu.borrow_mut::<u32, Aos>(&mut slice, LEN)?;
    assert_eq!(view.copy_from(spoiled(&gpu)?.view()), Err(FAILURE));
    view.copy_from(ones(&gpu)?.view()).and(gpu.synchronize())
}
