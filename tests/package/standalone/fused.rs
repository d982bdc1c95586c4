//! Digests of `fuse!`: each way of moving lanes, a rare branch, a mask, a gather, the reductions,
//! and long formulas inlined into each instruction set's loop.

use std::hash::{DefaultHasher, Hasher};

use alinea::batch::{Batch, BitMask, Blocked, EncodedView, Encoding, InstructionSet, cap_instruction_set, instruction_set};
use alinea::{DVec2, Float, Mat4, Matrix, Quaternion, Real, UVec4, Vec2, Vec3, Vec4, Vector, fuse, vec2};
use fastrand::Rng;

use crate::output::print_digest;
use support::{bits, uniform};

/// More than one tile of a reduction, and no multiple of any width.
const LEN: usize = 9001;

fn digest<T: Float, const N: usize>(vectors: impl IntoIterator<Item = Vector<T, N>>) -> u64 {
    let mut digest = DefaultHasher::new();
    vectors.into_iter().flat_map(|v| v.to_array()).for_each(|x| digest.write_u64(bits(x)));
    digest.finish()
}

fn ordinary<T: Float, const N: usize>(random: &mut Rng) -> Vec<Vector<T, N>> {
    (0..LEN).map(|_| Vector::from_fn(|_| uniform(random, -2.0, 2.0))).collect()
}

#[inline(always)]
fn angles<T: Real>(x: Vector<T, 4>) -> Vector<T, 4> {
    let (sin, cos) = x.x.sin_cos();
    Vector::from_array([sin, cos, x.y.atan2(x.z), x.w.acos()])
}

#[inline(always)]
fn powers<T: Real>(x: Vector<T, 4>) -> Vector<T, 4> {
    Vector::from_array([x.x.exp(), x.y.abs().ln(), x.z.abs().powf(x.w), x.x % x.y])
}

#[inline(always)]
fn inverse<T: Real, const N: usize, const ALL: usize>(x: Vector<T, ALL>) -> Vector<T, N> {
    let inverse = Matrix::<T, N, N>::from_cols_slice(x.as_array()).inverse();
    inverse * Vector::from_slice(x.as_array())
}

#[inline(always)]
fn slerp<T: Real>(x: Vector<T, 9>) -> Vector<T, 4> {
    let from = Quaternion::<T>::from_slice(x.as_array()).normalize();
    from.slerp(Quaternion::from_slice(&x.as_array()[4..]).normalize(), x[8]).to_vec4()
}

/// Returns ordinary numbers, with a few that send their neighbours down the rare paths too.
fn mostly_ordinary<T: Float, const N: usize>() -> Vec<Vector<T, N>> {
    let mut all = ordinary::<T, N>(&mut Rng::with_seed(2));
    let scales = [T::ZERO, T::MIN_POSITIVE, T::from_f64(1e7), T::MAX.sqrt(), T::INFINITY, T::NAN];
    all.iter_mut().step_by(37).zip(scales.iter().cycle()).for_each(|(v, scale)| *v *= *scale);
    all.iter_mut().step_by(101).for_each(|v| *v = v.round());
    all
}

/// Returns the digest of a formula in `fuse!`, which must be that of the plain loop.
macro_rules! formula {
    ($formula:ident: $T:ty, $N:literal -> $M:literal) => {{
        let name = concat!(stringify!($formula), " of ", stringify!($T));
        let arguments = mostly_ordinary::<$T, $N>();
        let (x, mut out) =
            (Batch::<_>::from_slice(&arguments), Batch::<Vector<$T, $M>>::zeros(LEN));
        fuse!(|mut out, x| out = $formula(x)).unwrap();
        let plain = digest::<$T, $M>(arguments.into_iter().map($formula));
        assert_eq!(digest(&out), plain, "{name}");
        (name, plain)
    }};
}

/// Integer lanes of each width, a pair's loads and stores, a weighted sum, and encoded bytes.
fn integers_and_tables(random: &mut Rng) -> Vec<Vec4> {
    let bytes: Vec<u8> = (0..8 * LEN).map(|_| random.u8(..)).collect();
    let joints = EncodedView::<UVec4>::new(&bytes, 1, 7, LEN, Encoding::U8).unwrap();
    let weights = EncodedView::<Vec4>::new(&bytes, 0, 8, LEN, Encoding::Snorm16).unwrap();
    let poses: Vec<Mat4> = bytemuck::pod_collect_to_vec(&ordinary::<f32, 4>(random)[..1024]);
    let (mut pairs, mut out): (Vec<Vec2>, _) = (ordinary(random), vec![Vec4::ZERO; LEN]);
    fuse!(|mut out, mut pairs, joints, weights, table poses| {
        let word = (joints.x << 24) | (joints.y * 40_503) >> (joints.z % 9);
        let long = ((word as i32 as i64) << 13) - (pairs.x * 3e9) as i32 as i64;
        let flags = (word > 1 << 31) as u32 + 2 * ((word as i32) <= -77) as u32 + 4 * (long < -5) as u32 + 8 * (long as u64 >= 1 << 43) as u32;
        pairs = vec2(flags as f32, if pairs.y < 0.0 { long as f64 } else { pairs.y as f64 } as f32);
        out = poses.weighted_sum(joints, weights) * weights;
    })
    .unwrap();
    out.extend(pairs.iter().map(|pair| pair.extend(0.0).extend(0.0)));
    out
}

fn digests() -> Vec<(&'static str, u64)> {
    let mut random = Rng::with_seed(1);
    let (mut triples, mut fours): (Vec<Vec3>, Vec<Vec4>) =
        (ordinary(&mut random), ordinary(&mut random));
    let pairs: Vec<DVec2> = ordinary(&mut random);
    let mut blocks = Batch::<Vec3, Blocked>::from_slice(&triples);
    let scales = [0.0, 1e-42, 1e-25, 1e30, f32::INFINITY, f32::NAN];
    triples.iter_mut().step_by(37).zip(scales.iter().cycle()).for_each(|(v, scale)| *v *= *scale);

    let signalling = f32::from_bits(f32::INFINITY.to_bits() + 1);
    let mut bounded = [signalling, -0.0, 0.0, 2.0, f32::NAN].map(Vec3::splat).repeat(7);
    fuse!(|mut v = bounded| v = Vector::from_array([v.x.clamp(0.0, 1.0), v.y.min(0.0), v.z.max(1.0)]))
        .unwrap();

    let sum = fuse!(sum | fours | fours * fours.w).unwrap();
    let wide_sum = fuse!(sum | pairs | pairs / pairs.y).unwrap();
    let lowest = fuse!(min | triples | triples.abs() + triples.z.abs()).unwrap();

    let mut columns = Batch::<Vec3>::zeros(LEN - 5);
    let (mut straddling, mut short) = (blocks.slice_mut(5..).unwrap(), BitMask::zeros(LEN - 5));
    fuse!(|mut v = triples[5..], mut columns, mut straddling, mut short| {
        short = v.length_squared().cmplt(2.0);
        (v, columns, straddling) = (v.cross(straddling), v.normalize(), v.min(straddling));
    })
    .unwrap();
    fuse!(|mut fours, table triples| {
        let gathered = triples.gather((fours.x * 5000.0).cast::<i32>(), Vector::Y);
        fours = gathered.mul_add(fours.y, fours.z).extend(fours.w.floor());
    })
    .unwrap();
    vec![
        ("sum", digest([sum])),
        ("sum of f64", digest([wide_sum])),
        ("min", digest([lowest])),
        ("in place", digest(triples.into_iter().chain(&columns).chain(&blocks))),
        ("mask", digest(&columns.filter(&short).unwrap())),
        ("bounds", digest(bounded)),
        ("gather", digest(fours)),
        ("integers and tables", digest(integers_and_tables(&mut random))),
        formula!(angles: f32, 4 -> 4),
        formula!(angles: f64, 4 -> 4),
        formula!(powers: f32, 4 -> 4),
        formula!(powers: f64, 4 -> 4),
        formula!(inverse: f32, 16 -> 4),
        formula!(inverse: f64, 9 -> 3),
        formula!(slerp: f32, 9 -> 4),
    ]
}

/// Prints the digests, which must be the same on each instruction set that the CPU has.
pub fn print_digests() {
    let has_lanes = cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"));
    assert_eq!(instruction_set() != InstructionSet::Plain, has_lanes);
    let expected = digests();
    for set in [InstructionSet::Avx2, InstructionSet::Sse2] {
        cap_instruction_set(set);
        assert_eq!(digests(), expected, "on {set}");
    }
    for (name, digest) in expected {
        print_digest(digest, &format!("fuse! {name}"));
    }
}
