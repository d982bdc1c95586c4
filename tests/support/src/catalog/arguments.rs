//! Seeded extreme arguments. Indices are drawn as `u64`, so that 32-bit targets get the same ones.

use alinea::number::{Mask, Number};
use alinea::{DualQuaternion, Float, Matrix, Quaternion, Real, Vector};
use fastrand::Rng;

/// The cases that share their `count`, which is as many as there are lanes.
pub const GROUP: usize = 16;

/// The plain numbers that one set of [`Arguments`] is made of.
#[derive(Clone, Copy, Debug)]
pub struct Case<T, I = i64> {
    pub floats: [T; 25],
    pub integers: [I; 4],
    pub count: [u32; 2],
}

/// Returns a power of two, a neighbour of one, or the negative of either.
pub fn extreme_integer(random: &mut Rng) -> i64 {
    let bit = [0, 3, 5, 6, 7, 10, 31, 32, 63, random.u32(..64)][random.u64(..10) as usize];
    (1_i64 << bit).wrapping_add(random.i64(-1..=1)).wrapping_mul([1, -1][random.u64(..2) as usize])
}

/// Returns a number up to `usual`, or now and then an extreme one.
pub fn size(random: &mut Rng, usual: usize) -> usize {
    if random.u8(..4) == 0 { extreme_integer(random) as usize } else { random.usize(..=usual) }
}

impl<T: Float> Case<T> {
    /// Returns the case with this number. Its NaNs are quiet or signalling, with the sign bit clear.
    pub fn new(seed: usize) -> Self {
        let mut random = Rng::with_seed(seed as u64);
        let signalling = T::from_bits(T::INFINITY.to_bits() + T::Bits::ONE);
        let extremes = [
            T::ZERO,
            if random.bool() { T::NAN } else { signalling },
            T::INFINITY,
            T::MAX,
            T::ONE,
            T::MIN_POSITIVE,
            T::ZERO.next_up(),
            T::MIN_POSITIVE.next_down(),
            T::MAX.sqrt(),
            T::MIN_POSITIVE.sqrt(),
            T::ONE.next_down(),
            T::EPSILON.recip(),
            T::from_f64(2_f64.powi(31)),
            T::from_f64(2_f64.powi(63)),
        ];
        let powers = -T::MAX_EXPONENT - T::FRACTION_BITS as i32..T::MAX_EXPONENT;
        let (chosen, scale) = (extremes[seed / 8 % extremes.len()], random.i32(powers.clone()));
        let floats = std::array::from_fn(|_| {
            let ordinary = T::from_f64(random.f64() * 2.0);
            let magnitude = match seed % 8 {
                0 => chosen,
                1 if random.bool() => chosen,
                1 => T::ZERO,
                2 if random.u8(..6) == 0 => chosen,
                3 => extremes[random.u64(..extremes.len() as u64) as usize],
                4 => ordinary.ldexp(Number::from_i64(scale.into())),
                5 => ordinary.ldexp(Number::from_i64(random.i32(powers.clone()).into())),
                6 if random.u8(..6) == 0 => extremes[random.u64(..4) as usize],
                7 => ordinary.floor(),
                _ => ordinary,
            };
            if random.bool() || magnitude.is_nan() { magnitude } else { -magnitude }
        });
        let mut shared = Rng::with_seed((seed / GROUP) as u64);
        Self {
            floats,
            integers: std::array::from_fn(|_| extreme_integer(&mut random)),
            count: std::array::from_fn(|_| extreme_integer(&mut shared) as u32),
        }
    }
}

/// Returns the cases of one run. `ALINEA_STRESS_GROUPS` asks for a longer run.
pub fn cases<T: Float>() -> Vec<Case<T>> {
    let groups = std::env::var("ALINEA_STRESS_GROUPS").map_or(21, |text| text.parse().unwrap());
    (0..groups * GROUP).map(Case::new).collect()
}

/// The same numbers, read as values of each kind.
pub struct Arguments<T: Real> {
    pub x: T,
    pub y: T,
    pub z: T,
    pub a: Vector<T, 3>,
    pub b: Vector<T, 3>,
    pub c: Vector<T, 3>,
    pub d: Vector<T, 3>,
    pub e: Vector<T, 3>,
    pub p: Quaternion<T>,
    pub q: Quaternion<T>,
    pub motion: DualQuaternion<T>,
    pub other_motion: DualQuaternion<T>,
    pub m2: Matrix<T, 2, 2>,
    pub m3: Matrix<T, 3, 3>,
    pub m4: Matrix<T, 4, 4>,
    pub m5: Matrix<T, 5, 5>,
    pub i: Vector<T::Int, 2>,
    pub j: Vector<T::Int, 2>,
    pub word: <T::Mask as Mask>::Integer<u32>,
    pub count: [u32; 2],
}

impl<T: Real> Arguments<T> {
    pub fn new<I: Number<Mask = T::Mask>>(case: &Case<T, I>) -> Self {
        let Case { floats, integers, count } = case;
        let [a, b, c, d, e] = [0, 3, 6, 9, 12].map(|at| Vector::from_slice(&floats[at..]));
        let [p, q, r, s] = [0, 4, 8, 12].map(|at| Quaternion::from_slice(&floats[at..]));
        let [i, j] = [0, 2].map(|at| Vector::from_fn(|k| integers[at + k].cast_into()));
        let [.., x, y, z] = *floats;
        Self {
            x,
            y,
            z,
            a,
            b,
            c,
            d,
            e,
            p,
            q,
            motion: DualQuaternion { real: p, dual: r },
            other_motion: DualQuaternion { real: q, dual: s },
            m2: Matrix::from_cols_slice(floats),
            m3: Matrix::from_cols_slice(&floats[9..]),
            m4: Matrix::from_cols_slice(&floats[9..]),
            m5: Matrix::from_cols_slice(floats),
            i,
            j,
            word: integers[0].cast_into(),
            count: *count,
        }
    }
}
