//! What a body can do, and how a call can fail.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use alinea::batch::{Aos, Batch, BitMask, Blocked, Element, Error, Soa, Strided, View};
use alinea::number::{Backend, Lanes, Mask, repeat_while};
use alinea::*;
use fastrand::Rng;

use crate::{LENGTHS, assert_same, on_every_instruction_set, random_elements};

#[test]
fn takes_many_operands_of_every_kind_and_writes_several() {
    struct World {
        positions: Batch<Vec3, Blocked>,
        masses: Box<[f32]>,
    }
    let mut world = World {
        positions: (0..21).map(|i| Vec3::X * i as f32).collect(),
        masses: [2.0; 21].into(),
    };
    let mut speeds = vec![AlignedVec3::Y; 21];
    let mut energy = [0.0_f64; 21];
    let energy_slice: &mut [f64] = &mut energy;
    let mut fast = BitMask::zeros(21);
    let forces: &Batch<Vec3> = &Batch::from_slice(&[Vec3::Z * 4.0; 42]);
    let (dt, wind, enabled) = (0.5, Vec3::X, true);
    fuse!(|mut p = world.positions, mut speeds, mut energy_slice, mut fast, mass = world.masses,
           force = forces.view().step_by(2).unwrap(), dt, wind, enabled, index i,| {
        speeds += enabled.select(force / mass * dt + wind, Vector::ZERO);
        p += 2.0 * speeds * dt + Vector::Y;
        energy_slice = (0.5 * mass * speeds.length_squared()).cast::<f64>() + i.cast::<f64>();
        fast = p.x.cmpgt(20.0);
    })
    .unwrap();
    assert_eq!(speeds, [AlignedVec3::ONE; 21]);
    assert!(world.positions.iter().eq((0..21).map(|i| vec3(i as f32 + 1.0, 2.0, 1.0))));
    assert!(energy.into_iter().eq((3..24).map(f64::from)));
    assert_eq!(fast.iter_ones().collect::<Vec<_>>(), [20]);
}

#[test]
fn thirty_six_operands_fit_the_default_recursion_limit() {
    macro_rules! beside {
        ($($name:ident)+) => {{
            let (mut out, $($name),+) = ([0_u8; 3], $(stringify!($name).len() as u8),+);
            fuse!(|$($name,)+ mut out| out = $($name +)+ 0).map(|()| out)
        }};
    }
    let sums =
        beside!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag ah ai);
    assert_eq!(sums, Ok([44; 3]));
}

#[test]
fn unequal_lengths_name_the_operands_and_write_nothing() {
    let (mut out, a, short, scale) = (vec![1.0_f32; 5], [2.0_f32; 5], [3.0_f32; 4], 2.0_f32);
    let error = fuse!(|scale, mut out, a, short| out = a * short * scale).unwrap_err();
    assert_eq!(error.to_string(), "`out` has 5 elements, but `short` has 4");
    assert_eq!(out, [1.0; 5]);
    assert_eq!(fuse!(sum |table a, index i| a.gather(i, 0.0)), Err(Error::NoLength));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_index_that_would_wrap_is_refused() {
    let len = (1 << 32) + 1;
    let many = View::<u8, _>::from_bytes(&[7], 0, 0, len).unwrap();
    assert_eq!(
        fuse!(max |many, index i| i + many.cast::<u32>()),
        Err(Error::TooManyToIndex { len })
    );
}

#[test]
fn gathers_from_every_storage_and_names_what_is_out_of_range() {
    let mut random = Rng::with_seed(3);
    on_every_instruction_set(|| {
        for len in LENGTHS {
            let joints: Vec<Mat4> = random_elements(&mut random, len % 40);
            let (columns, blocks) =
                (Batch::<_, Soa>::from_slice(&joints), Batch::<_, Blocked>::from_slice(&joints));
            let blocks = blocks.view();
            let wild = [-1, i64::MIN, i64::MAX, 1 << 32, joints.len() as i64];
            let picks: Vec<i64> = (0..len)
                .map(|_| {
                    if random.u8(..12) == 0 {
                        wild[random.usize(..5)]
                    } else {
                        random.i64(0..=joints.len() as i64)
                    }
                })
                .collect();
            let expected: Vec<Mat4> = (picks.iter())
                .map(|&pick| {
                    usize::try_from(pick)
                        .ok()
                        .and_then(|i| joints.get(i).copied())
                        .unwrap_or(Mat4::IDENTITY)
                })
                .collect();
            let [mut a, mut b, mut c] = [(); 3].map(|()| vec![Mat4::NAN; len]);
            fuse!(|mut a, mut b, mut c, picks, table joints, table columns, table blocks| {
                a = joints.gather(picks, Matrix::IDENTITY);
                b = columns.gather(picks, Matrix::IDENTITY);
                c = blocks.gather(picks, Matrix::IDENTITY);
            })
            .unwrap();
            [a, b, c].iter().for_each(|found| assert_same(found, &expected));
        }
    });
}

#[test]
fn a_narrow_index_reaches_what_it_can_of_a_long_table() {
    let table: Vec<f32> = (0..300).map(|i| i as f32).collect();
    let (picks, mut out) = ([127_i8, -1, 0, -128, 44], [0.0; 5]);
    fuse!(|mut out, picks, table table| out = table.gather(picks, -5.0)).unwrap();
    assert_eq!(out, [127.0, -5.0, 0.0, -5.0, 44.0]);
}

#[test]
fn reads_neighbours_by_index() {
    on_every_instruction_set(|| {
        let squares: Batch<f32, Aos> = (0..29).map(|i| (i * i) as f32).collect();
        let mut steps = vec![0.0; 29];
        fuse!(|mut steps, squares, table all = squares, index i| steps = squares - all.gather(i - 1, 1.0)).unwrap();
        assert!(steps.into_iter().eq((0..29).map(|i| (2 * i - 1) as f32)));
    });
}

#[inline(always)]
fn halvings<T: Real>(x: T) -> T {
    x.cmplt(T::ZERO).branch(
        #[inline(always)]
        || -x.abs().sqrt(),
        #[inline(always)]
        || {
            repeat_while(
                5,
                (x, T::ZERO),
                |(x, _)| x.cmpgt(T::ONE),
                |(x, n)| (x * T::from_f64(0.5), n + T::ONE),
            )
            .1
        },
    )
}

#[test]
fn calls_a_generic_function_that_branches_and_loops() {
    let mut random = Rng::with_seed(4);
    on_every_instruction_set(|| {
        for shift in [-200.0, 0.0, 200.0] {
            let mut x: Vec<f64> = random_elements(&mut random, 61);
            let expected: Vec<f64> = x.iter().map(|&x| halvings(x + shift)).collect();
            fuse!(|mut x, shift| x = halvings(x + shift)).unwrap();
            assert_same(&x, &expected);
        }
    });
}

#[test]
fn spare_lanes_take_no_branch_of_their_own() {
    let x = [1.0_f32; 5];
    let total = fuse!(sum | x | x.cmpeq(1.0).branch(|| x, || panic!("a lane held something else")));
    assert_eq!(total, Ok(5.0));
}

#[test]
fn a_panic_leaves_each_element_old_or_new() {
    static ROUNDS: AtomicUsize = AtomicUsize::new(0);
    fn checked<T>(value: T) -> T {
        assert!(ROUNDS.fetch_add(1, Ordering::Relaxed) < 2, "the third round fails");
        value
    }
    let mut v = Batch::<Vec3>::from_slice(&[Vec3::ONE; 100]);
    let outcome = catch_unwind(AssertUnwindSafe(|| fuse!(|mut v| v = checked(v) * 2.0)));
    assert!(outcome.is_err());
    let doubled = v.iter().take_while(|&v| v == Vec3::splat(2.0)).count();
    assert!((8..=32).contains(&doubled) && v.iter().skip(doubled).all(|v| v == Vec3::ONE));
}

#[test]
#[cfg(feature = "rayon")]
fn threads_write_what_one_thread_does() {
    let points: Vec<Vec3> = random_elements(&mut Rng::with_seed(5), 50_003);
    let (mut out, mut high) = (vec![Vec3::ZERO; points.len()], BitMask::zeros(points.len()));
    fuse!(par |mut out, mut high, points, index i| {
        out = points * i.cast::<f32>();
        high = points.y.cmpgt(0.0);
    })
    .unwrap();
    assert!(out.into_iter().eq(points.iter().enumerate().map(|(i, p)| p * i as f32)));
    assert_eq!(high, points.iter().map(|p| p.y > 0.0).collect());
}

/// One number and much padding. On Intel, which valgrind poses as, the order of a sweep changes
/// from 32 MiB on, and a view of these gets there cheaply.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Ballast([u64; 1024]);

impl Element for Ballast {
    type Scalar = u64;
    type In<B: Backend> = Lanes<u64, B>;
    const ROWS: usize = 1;
}

fn ballast(len: usize) -> View<'static, Ballast, Strided> {
    assert!(len * size_of::<Ballast>() > 32 << 20);
    View::from_bytes(&[0; size_of::<Ballast>()], 0, 0, len).unwrap()
}

#[test]
fn work_beyond_the_cache_visits_each_element_once_and_delivers_every_output() {
    let len = 4111;
    let wide = ballast(len);
    on_every_instruction_set(|| {
        let (mut visits, mut slice) = (vec![0_u32; len], vec![UVec3::MAX; len + 2]);
        let (mut columns, mut blocks) =
            (Batch::<UVec3, Soa>::zeros(len), Batch::<UVec3, Blocked>::zeros(len));
        let mut shifted = Batch::<UVec3, Blocked>::zeros(len + 1);
        fuse!(|mut visits, mut inner = slice[1..=len], mut columns, mut blocks,
               mut late = shifted.slice_mut(1..).unwrap(), wide, index i| {
            visits += i + wide.cast::<u32>();
            let value = Vector3::new(i, i + 1, i + 2);
            inner = value;
            columns = value;
            blocks = value;
            late = value;
        })
        .unwrap();
        let expected: Vec<UVec3> = (0..len as u32).map(|i| uvec3(i, i + 1, i + 2)).collect();
        assert!(visits.into_iter().eq(0..len as u32));
        assert_eq!(slice, [&[UVec3::MAX], &expected[..], &[UVec3::MAX]].concat());
        assert_eq!(shifted.to_vec(), [&[UVec3::ZERO], &expected[..]].concat());
        assert!(columns.to_vec() == expected && blocks.to_vec() == expected);
    });
}

#[test]
fn work_beyond_the_cache_keeps_a_batch_that_shares_a_name_with_a_macros_operand() {
    macro_rules! number {
        ($target:ident, $wide:ident, beside $other:ident) => {
            fuse!(|mut out = $target, mut $other, $wide, index i| out = i + $wide.cast::<u32>())
        };
    }
    let len = 4111;
    let wide = ballast(len);
    let (mut numbers, mut out) = (vec![0_u32; len], vec![7_u32; len]);
    number!(numbers, wide, beside out).unwrap();
    assert!(numbers.into_iter().eq(0..len as u32));
    assert!(out.iter().all(|&untouched| untouched == 7));
}

#[test]
fn work_beyond_the_cache_keeps_what_a_body_assigns_only_at_times() {
    static ROUNDS: AtomicUsize = AtomicUsize::new(0);
    fn assign_at_first<T>(target: &mut T, value: T) {
        if ROUNDS.fetch_add(1, Ordering::Relaxed) < 3 {
            *target = value;
        }
    }
    let (mut out, wide) = (vec![7_u64; 4111], ballast(4111));
    fuse!(|mut out, wide| assign_at_first(&mut out, wide + 1)).unwrap();
    let assigned = out.iter().filter(|&&value| value == 1).count();
    assert!((12..=48).contains(&assigned) && out.iter().all(|&value| value == 1 || value == 7));
}

fn check_weighted_gather<const C: usize>() {
    let mut random = Rng::with_seed(16);
    on_every_instruction_set(|| {
        for (len, highest) in LENGTHS.into_iter().zip([8, 9, 30].into_iter().cycle()) {
            let whole: Vec<Matrix<f32, C, 3>> = random_elements(&mut random, 9);
            let columns = Batch::<_, Soa>::from_slice(&whole);
            let weights: Vec<Vec3> = random_elements(&mut random, len);
            let picks: Vec<U8Vec3> =
                (0..len).map(|_| U8Vec3::from_fn(|_| random.u8(..=highest))).collect();
            let term = |i: usize, k| {
                *whole.get(usize::from(picks[i][k])).unwrap_or(&Matrix::IDENTITY) * weights[i][k]
            };
            let expected: Vec<Matrix<f32, C, 3>> =
                (0..len).map(|i| term(i, 0) + term(i, 1) + term(i, 2)).collect();
            let [mut a, mut b] = [(); 2].map(|()| vec![Matrix::<f32, C, 3>::NAN; len]);
            fuse!(|mut a, mut b, picks, weights, table whole, table columns| {
                a = whole.gather_weighted(picks, weights, Matrix::IDENTITY);
                b = columns.gather_weighted(picks, weights, Matrix::IDENTITY);
            })
            .unwrap();
            [a, b].iter().for_each(|found| assert_same(found, &expected));
        }
    });
}

#[test]
fn a_weighted_gather_has_the_bits_of_its_expression() {
    check_weighted_gather::<3>();
    check_weighted_gather::<4>();
}

#[test]
fn a_stray_index_gives_the_fallback_from_a_table_of_any_length() {
    let mut random = Rng::with_seed(17);
    for rows in (0..36).chain([300]) {
        let points: Vec<Vec3> = random_elements(&mut random, rows);
        let picks: Vec<i32> = (0..150).map(|_| random.i32(-2..rows as i32 + 35)).collect();
        let expected: Vec<Vec3> =
            picks.iter().map(|&pick| *points.get(pick as usize).unwrap_or(&Vec3::ONE)).collect();
        on_every_instruction_set(|| {
            let [mut narrow, mut wide] = [(); 2].map(|()| vec![Vec3::NAN; picks.len()]);
            fuse!(|mut narrow, mut wide, picks, table points| {
                narrow = points.gather(picks, Vec3::ONE);
                wide = points.gather(picks as i64, Vec3::ONE);
            })
            .unwrap();
            [narrow, wide].iter().for_each(|found| assert_same(found, &expected));
        });
    }
}

#[test]
fn a_weighted_gather_takes_each_lanes_own_fallback() {
    let mut random = Rng::with_seed(18);
    // Read as unsigned, a negative `i8` would be a row of the longest table.
    for rows in [0, 1, 2, 31, 32, 33, 300] {
        let table: Vec<Vec4> = random_elements(&mut random, rows);
        let spare: Vec<Vec4> = random_elements(&mut random, 150);
        let weights: Vec<Vec2> = random_elements(&mut random, 150);
        let picks: Vec<I8Vec2> = (0..150).map(|_| I8Vec2::from_fn(|_| random.i8(-9..45))).collect();
        let term =
            |i: usize, k| *table.get(picks[i][k] as usize).unwrap_or(&spare[i]) * weights[i][k];
        let expected: Vec<Vec4> = (0..150).map(|i| term(i, 0) + term(i, 1)).collect();
        on_every_instruction_set(|| {
            let [mut narrow, mut wide] = [(); 2].map(|()| vec![Vec4::NAN; 150]);
            fuse!(|mut narrow, mut wide, picks, weights, spare, table table| {
                narrow = table.gather_weighted(picks, weights, spare);
                wide = table.gather_weighted(picks.cast::<i64>(), weights, spare);
            })
            .unwrap();
            [narrow, wide].iter().for_each(|found| assert_same(found, &expected));
        });
    }
}

#[test]
fn an_empty_table_gives_the_fallback() {
    let (empty, picks) = (Vec::<f32>::new(), [UVec2::ZERO; 20]);
    let both = fuse!(sum |picks, table empty| empty.gather(picks.x, 1.0) + empty.gather_weighted(picks, Vector::ONE, 2.0));
    assert_eq!(both, Ok(100.0));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_table_beyond_4_gib_is_read_at_the_right_place() {
    let mut bytes = vec![0_u8; (1 << 32) + 1];
    bytes[1 << 32] = 7;
    let vast = View::<u8, _>::from_bytes(&bytes, 0, 1 << 31, 3).unwrap();
    let picks = [2_u8; 20];
    assert_eq!(fuse!(sum |picks, table vast| vast.gather(picks, 0)), Ok(140));
}
