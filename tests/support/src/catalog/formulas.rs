//! One run through every core formula, for comparing bits between layouts, lanes and builds.

use std::any::Any;

use alinea::camera::ClipSpace;
use alinea::number::Mask;
use alinea::{Affine, Float, Layout, Matrix, Quaternion, Real, SmallLayout, Vector};
use fastrand::Rng;

/// How many numbers a run reads.
pub const INPUTS: usize = 48;

/// Returns the numbers of one run. Neighbouring seeds give ordinary, singular, tiny, huge, badly
/// scaled and non-finite cases.
pub fn inputs<T: Float>(seed: u64) -> [T; INPUTS] {
    let mut random = Rng::with_seed(seed);
    let (lowest, highest) = (-T::MAX_EXPONENT - T::FRACTION_BITS as i32, T::MAX_EXPONENT);
    let shared = random.i32(lowest..highest);
    let special =
        [T::ZERO, -T::ZERO, T::NAN, T::INFINITY, T::NEG_INFINITY, T::MAX, T::MIN_POSITIVE];
    std::array::from_fn(|_| {
        let ordinary = T::from_f64(random.f64() * 4.0 - 2.0);
        let scaled = |power: i32| ordinary.ldexp(alinea::number::Number::from_i64(power.into()));
        match seed % 7 {
            0 => T::from_i64(random.i64(-1..=1)),
            1 => scaled(shared),
            2 => scaled(random.i32(lowest..highest)),
            3 if random.u8(..8) == 0 => special[random.usize(..special.len())],
            _ => ordinary,
        }
    })
}

/// What a run gave.
pub struct Results<T: Real, L: SmallLayout<T>> {
    /// Every number, with the expression that it came from.
    pub numbers: Vec<(&'static str, T)>,
    /// Every 3-vector and column of 3, whole with its padding.
    pub triples: Vec<(&'static str, Vector<T, 3, L>)>,
}

impl<T: Real, L: SmallLayout<T>> Results<T, L> {
    fn scalar(&mut self, name: &'static str, value: T) {
        self.numbers.push((name, value));
    }

    fn mask(&mut self, name: &'static str, mask: T::Mask) {
        self.scalar(name, mask.select(T::ONE, T::ZERO));
    }

    fn vector<const N: usize, M: Layout<T, N>>(&mut self, name: &'static str, v: Vector<T, N, M>) {
        self.numbers.extend(v.to_array().map(|element| (name, element)));
        self.triples.extend((&v as &dyn Any).downcast_ref().map(|triple| (name, *triple)));
    }

    fn matrix<const C: usize, const R: usize, M: Layout<T, R>>(
        &mut self,
        name: &'static str,
        matrix: Matrix<T, C, R, M>,
    ) {
        matrix.columns().iter().for_each(|column| self.vector(name, *column));
    }

    fn quaternion(&mut self, name: &'static str, quaternion: Quaternion<T, L>) {
        self.vector(name, quaternion.to_vec4());
    }

    fn affine<const N: usize, M: Layout<T, N>>(&mut self, name: &'static str, a: Affine<T, N, M>) {
        self.matrix(name, a.matrix);
        self.vector(name, a.translation);
    }
}

macro_rules! record {
    ($results:ident.$kind:ident: $($value:expr),+ $(,)?) => {
        $($results.$kind(stringify!($value), $value);)+
    };
}

/// Runs every formula on `numbers`. Each 3-vector operand passes through `prepare` first.
pub fn run<T: Real, L: SmallLayout<T>>(
    numbers: &[T; INPUTS],
    prepare: fn(Vector<T, 3, L>) -> Vector<T, 3, L>,
) -> Results<T, L> {
    let mut out = Results { numbers: Vec::new(), triples: Vec::new() };
    let triple = |index: usize| prepare(Vector::from_slice(&numbers[3 * index..]));
    let triples = |first: usize| Matrix::from_columns([0, 1, 2].map(|c| triple(first + c)));
    let (rest, last, s) = (&numbers[16..], &numbers[32..], numbers[INPUTS - 1]);
    let (m, n) = (triples(0), triples(3));

    scalars(&mut out, numbers[0], numbers[1], s);
    vectors::<T, 2, L, L>(&mut out, Vector::from_slice(numbers), Vector::from_slice(rest), s);
    vectors(&mut out, triple(0), triple(1), s);
    vectors::<T, 4, L, L>(&mut out, Vector::from_slice(numbers), Vector::from_slice(rest), s);
    let [a, b] = [numbers, rest].map(Matrix::<T, 2, 2, L>::from_cols_slice);
    squares(&mut out, a, b, s);
    affines(&mut out, a, b);
    squares(&mut out, m, n, s);
    affines(&mut out, m, n);
    let [a, b] = [numbers, rest].map(Matrix::<T, 4, 4, L>::from_cols_slice);
    squares(&mut out, a, b, s);
    squares(&mut out, Matrix::<T, 6, 6>::from_cols_slice(numbers), Matrix::IDENTITY * s, s);
    let [p, q] = [rest, last].map(Quaternion::from_slice);
    rotations(&mut out, p, q, triple(6), m, s);
    transforms(&mut out, a, m, q, n, s);
    out
}

fn scalars<T: Real, L: SmallLayout<T>>(out: &mut Results<T, L>, x: T, y: T, z: T) {
    record!(out.scalar: x.sqrt(), x.mul_add(y, z), x.min(y), x.max(y), x.clamp(y, z), x.signum());
    record!(out.scalar: x.floor(), x.ceil(), x.round(), x.round_ties_even(), x.trunc(), x % y);
    record!(out.scalar: x.sin(), x.cos(), x.acos(), x.atan2(y), x.exp(), x.ln(), x.powf(y));
}

fn vectors<T: Real, const N: usize, M: Layout<T, N>, L: SmallLayout<T>>(
    out: &mut Results<T, L>,
    a: Vector<T, N, M>,
    b: Vector<T, N, M>,
    s: T,
) {
    record!(out.vector: a + b, a - b, a * b, a / b, a + s, a - s, a * s, a / s, -a);
    record!(out.vector: a.min(b), a.max(b), a.clamp(-s, s), a.abs(), a.signum(), a.lerp(b, s));
    record!(out.vector: a.mul_add(b, s), Vector::select(a.cmplt(b), a, b));
    record!(out.vector: a.normalize(), a.normalize_fast(), a.normalize_or_zero());
    record!(out.scalar: a.dot(b), a.length(), a.length_fast(), a.length_squared(), a.distance(b));
    record!(out.scalar: a.element_sum(), a.element_product(), a.min_element(), a.max_element());
    record!(out.mask: a.checked_normalize().1, a.is_finite(), a.is_nan(), a.abs_diff_eq(b, s));
    record!(out.mask: a.cmpeq(b).any(), a.cmpne(b).all(), a.cmple(b).all(), a.cmpgt(b).any());
}

fn squares<T: Real, const N: usize, M: Layout<T, N>, L: SmallLayout<T>>(
    out: &mut Results<T, L>,
    a: Matrix<T, N, N, M>,
    b: Matrix<T, N, N, M>,
    s: T,
) {
    let (inverse, invertible) = a.checked_inverse();
    record!(out.matrix: a + b, a - b, a * b, a * s, a / s, -a, a.transpose());
    record!(out.matrix: inverse, a.inverse_fast(), a.mul_diagonal_scale(b[0]));
    record!(out.vector: a * b[0], b[0] * a, a.diagonal(), a.row(1));
    record!(out.scalar: a.determinant());
    record!(out.mask: invertible, a.is_finite(), a.is_nan());
}

fn affines<T: Real, const N: usize, M: Layout<T, N>, L: SmallLayout<T>>(
    out: &mut Results<T, L>,
    m: Matrix<T, N, N, M>,
    n: Matrix<T, N, N, M>,
) {
    let (a, b) = (Affine { matrix: m, translation: n[0] }, Affine { matrix: n, translation: m[1] });
    let (inverse, invertible) = a.checked_inverse();
    record!(out.affine: a * b, inverse, a.inverse_fast());
    record!(out.vector: a.transform_point(n[1]), a.transform_vector(n[1]));
    record!(out.mask: invertible);
}

fn rotations<T: Real, L: SmallLayout<T>>(
    out: &mut Results<T, L>,
    p: Quaternion<T, L>,
    q: Quaternion<T, L>,
    v: Vector<T, 3, L>,
    m: Matrix<T, 3, 3, L>,
    s: T,
) {
    record!(out.quaternion: p * q, p + q, p - q, p * s, -p, p.conjugate(), p.inverse());
    let (p, q) = (p.normalize(), q.normalize());
    record!(out.quaternion: p, p.slerp(q, s), p.slerp(p, s), p.lerp(q, s));
    record!(out.quaternion: Quaternion::from_axis_angle(v, s), Quaternion::from_mat3(&m));
    record!(out.vector: p * v, p.xyz(), v.cross(m[0]), v.zxy(), v.any_orthonormal_pair().0);
    record!(out.matrix: Matrix::<T, 3, 3, L>::from_quat(p));
    record!(out.matrix: Matrix::<T, 3, 3, L>::from_axis_angle(v, s));
}

fn transforms<T: Real, L: SmallLayout<T>>(
    out: &mut Results<T, L>,
    big: Matrix<T, 4, 4, L>,
    small: Matrix<T, 3, 3, L>,
    q: Quaternion<T, L>,
    vectors: Matrix<T, 3, 3, L>,
    s: T,
) {
    type Mat4<T, L> = Matrix<T, 4, 4, L>;
    let [u, v, w] = *vectors.columns();
    let wide = Matrix::from_columns([u, v, w, small[0]]);
    record!(out.vector: big.transform_point3(v), big.transform_vector3(v), big.project_point3(v));
    record!(out.vector: small.transform_point2(v.xy()), small.transform_vector2(v.xy()));
    record!(out.vector: wide * big[0], v * wide, v.extend(s), big[0].truncate());
    record!(out.matrix: wide * big, wide.transpose() * small, big.resize::<3, 3>());
    record!(out.matrix: Mat4::from_scale_rotation_translation(u, q, v), Mat4::look_at_rh(u, v, w));
    record!(out.matrix: Mat4::<T, L>::perspective(s, u.x, u.y, u.z, ClipSpace::VULKAN));
    record!(out.matrix: Mat4::<T, L>::orthographic(u.x, u.y, u.z, v.x, v.y, v.z, ClipSpace::OPENGL));
}
