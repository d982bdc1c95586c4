//! Every operator in every spelling, and sums and products over iterators.
#![allow(clippy::op_ref, reason = "references are what is tested")]

use alinea::*;

/// Checks `a op b` with values, with references and, if one is named, with assignment.
macro_rules! spellings {
    ($($a:expr, [$operator:tt $($assign:tt)?], $b:expr => $expected:expr;)+) => {$({
        let (a, b) = ($a, $b);
        let results = [a $operator b, &a $operator b, a $operator &b, &a $operator &b];
        assert_eq!(results, [$expected; 4], "{a:?} {} {b:?}", stringify!($operator));
        spellings!(@assign a b [$($assign)?] results[0]);
    })+};
    (@assign $a:ident $b:ident [] $expected:expr) => {};
    (@assign $a:ident $b:ident [$assign:tt] $expected:expr) => {
        let (mut by_value, mut by_reference) = ($a, $a);
        by_value $assign $b;
        by_reference $assign &$b;
        assert_eq!([by_value, by_reference], [$expected; 2]);
    };
}

macro_rules! vector_arithmetic {
    ($($T:ty: $($V:ty),+;)+) => {$($({
        let v = |elements: [i8; 4]| <$V>::from_slice(&elements.map(|x| x as $T));
        let (a, b, two, large) = (v([8, 12, 20, 24]), v([2, 4, 5, 3]), 2 as $T, 120 as $T);
        spellings! {
            a, [+ +=], b => v([10, 16, 25, 27]);
            a, [- -=], b => v([6, 8, 15, 21]);
            a, [* *=], b => v([16, 48, 100, 72]);
            a, [/ /=], b => v([4, 3, 4, 8]);
            a, [% %=], v([3, 5, 7, 13]) => v([2, 2, 6, 11]);
            a, [+ +=], two => v([10, 14, 22, 26]);
            a, [- -=], two => v([6, 10, 18, 22]);
            a, [* *=], two => v([16, 24, 40, 48]);
            a, [/ /=], two => v([4, 6, 10, 12]);
            b, [% %=], two => v([0, 0, 1, 1]);
            two, [+], a => v([10, 14, 22, 26]);
            large, [-], a => v([112, 108, 100, 96]);
            two, [*], a => v([16, 24, 40, 48]);
            large, [/], a => v([15, 10, 6, 5]);
            7 as $T, [%], b => v([1, 3, 2, 1]);
        }
    })+)+};
}

#[test]
fn float_vectors() {
    vector_arithmetic! {
        f32: Vec2, Vec4, AlignedVec3, AlignedVec4;
        f64: DVec3, AlignedDVec3;
    }
    let v = vec3(1.0, -2.0, 0.0);
    assert_eq!([-v, -&v], [vec3(-1.0, 2.0, 0.0); 2]);
    assert!((-v).z.is_sign_negative());
    assert_eq!(vec2(-7.0, 7.0) % vec2(4.0, -4.0), vec2(-3.0, 3.0));
    assert_eq!(2.0 * v + 1.0, vec3(3.0, -3.0, 1.0));
}

#[test]
fn integer_vectors() {
    // An aligned 3-vector must not divide by the zero in its padding.
    vector_arithmetic! {
        i8: AlignedI8Vec3;
        i32: IVec2, AlignedIVec3;
        u16: U16Vec4;
        usize: USizeVec3;
    }
    let (a, b) = (uvec2(0b1100, 0b1010), uvec2(0b0110, 0b0011));
    spellings! {
        a, [& &=], b => uvec2(0b0100, 0b0010);
        a, [| |=], b => uvec2(0b1110, 0b1011);
        a, [^ ^=], 0b0110_u32 => uvec2(0b1010, 0b1100);
        a, [<< <<=], b => uvec2(768, 80);
        ivec2(-8, 8), [>> >>=], 2 => ivec2(-2, 2);
        ivec2(-7, 7), [/ /=], 2 => ivec2(-3, 3);
    }
    assert_eq!([!u8vec2(0, 15), !&u8vec2(0, 15)], [u8vec2(255, 240); 2]);
    let (a, b) = (aligned_ivec3(1, -2, 3), aligned_ivec3(4, 5, -6));
    assert_eq!((a.dot(b), a.length_squared(), a.distance_squared(b)), (-24, 14, 139));
    assert_eq!(a.cross(b).to_array(), [-3, 18, 13]);
    assert_eq!(
        [a.min(b), a.max(0), a.abs()].map(|v| v.to_array()),
        [[1, -2, -6], [1, 0, 3], [1, 2, 3]]
    );
    assert_eq!(ivec3(-5, 0, 9).signum(), ivec3(-1, 0, 1));
    assert_eq!(ivec3(-5, 0, 9).clamp(-1, 2), ivec3(-1, 0, 2));
}

#[test]
#[should_panic(expected = "divide by zero")]
fn integer_division_by_zero_panics() {
    let _ = ivec2(1, 2) / ivec2(1, 0);
}

#[test]
fn comparisons_and_masks() {
    let (a, b) = (vec4(1.0, 2.0, 3.0, f32::NAN), 2.0);
    let masks = [a.cmpeq(b), a.cmpne(b), a.cmplt(b), a.cmple(b), a.cmpgt(b), a.cmpge(b)];
    let expected =
        [[0, 1, 0, 0], [1, 0, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0]];
    assert_eq!(masks.map(|mask| U8Vec4::from(mask).to_array()), expected);

    let (p, q) = (bvec4(true, true, false, false), bvec4(true, false, true, false));
    spellings! {
        p, [& &=], q => bvec4(true, false, false, false);
        p, [| |=], q => bvec4(true, true, true, false);
        p, [^ ^=], q => bvec4(false, true, true, false);
    }
    assert_eq!(!p, bvec4(false, false, true, true));
    assert_eq!(
        [p.any(), p.all(), BVec3::FALSE.any(), AlignedBVec3::TRUE.all()],
        [true, false, false, true]
    );
    assert_eq!(IVec4::select(q, IVec4::ONE, ivec4(5, 6, 7, 8)), ivec4(1, 6, 1, 8));
    assert_eq!((a.min_element(), a.max_element(), a.min(0.0)), (1.0, 3.0, Vec4::ZERO));
    assert!(a.is_nan() && !a.is_finite() && a.xyz().is_finite() && a != a);
}

#[test]
fn matrices() {
    let m = |elements: [i8; 4]| Mat2::from_cols_array(&elements.map(f32::from));
    let (a, b) = (m([1, 2, 3, 4]), m([5, 6, 7, 8]));
    spellings! {
        a, [+ +=], b => m([6, 8, 10, 12]);
        a, [- -=], b => m([-4, -4, -4, -4]);
        a, [* *=], b => m([23, 34, 31, 46]);
        a, [* *=], 2.0_f32 => m([2, 4, 6, 8]);
        a, [/ /=], 0.5_f32 => m([2, 4, 6, 8]);
        2.0_f32, [*], a => m([2, 4, 6, 8]);
        a, [*], vec2(1.0, 10.0) => vec2(31.0, 42.0);
        vec2(1.0, 10.0), [* *=], a => vec2(21.0, 43.0);
        a.cast::<i32>(), [* *=], b.cast::<i32>() => imat2(ivec2(23, 34), ivec2(31, 46));
    }
    assert_eq!([-a, -&a], [m([-1, -2, -3, -4]); 2]);
}

fn product_matches_its_definition<const C: usize, const R: usize, const K: usize>() {
    let mut random = fastrand::Rng::with_seed(11);
    let a = Matrix::<f64, C, R>::from_fn(|_, _| random.i8(..).into());
    let b = Matrix::<f64, K, C>::from_fn(|_, _| random.i8(..).into());
    let expected = Matrix::from_fn(|k, r| (0..C).map(|c| a[c][r] * b[k][c]).sum());
    assert_eq!(a * b, expected);
    assert_eq!((a * b[0], a.row(0) * b), (expected[0], expected.row(0)));
    assert_eq!(b.transpose() * a.transpose(), expected.transpose());
}

#[test]
fn matrices_of_any_shape() {
    product_matches_its_definition::<1, 5, 2>();
    product_matches_its_definition::<2, 3, 4>();
    product_matches_its_definition::<3, 4, 2>();
    product_matches_its_definition::<7, 2, 1>();
    product_matches_its_definition::<6, 6, 6>();
    product_matches_its_definition::<9, 9, 9>();
}

#[test]
fn quaternions_and_affines() {
    let (p, q) = (dquat(1.0, 2.0, 3.0, 4.0), dquat(5.0, 6.0, 7.0, 8.0));
    let (grow, shift) = (Affine2::from_scale(vec2(2.0, 3.0)), Affine2::from_translation(Vec2::ONE));
    let both = Affine2::from_cols_array(&[2.0, 0.0, 0.0, 3.0, 2.0, 3.0]);
    spellings! {
        p, [+ +=], q => dquat(6.0, 8.0, 10.0, 12.0);
        q, [- -=], p => dquat(4.0, 4.0, 4.0, 4.0);
        p, [* *=], q => dquat(24.0, 48.0, 48.0, -6.0);
        p, [* *=], 2.0_f64 => p + p;
        p, [/ /=], 0.5_f64 => p + p;
        2.0_f64, [*], p => p + p;
        dquat(1.0, 0.0, 0.0, 0.0), [*], DVec3::ONE => dvec3(1.0, -1.0, -1.0);
        grow, [* *=], shift => both;
        grow, [*], Mat3::from(shift) => Mat3::from(both);
        Mat3::from(grow), [* *=], shift => Mat3::from(both);
    }
    assert_eq!([-p, -&p], [DQuat::ZERO - p; 2]);
    assert_eq!([grow, shift].iter().product::<Affine2>(), both);
    assert_eq!(([p, q].iter().sum(), [p, q].into_iter().product()), (p + q, p * q));
}

#[test]
fn sums_and_products_over_iterators() {
    let vectors = [ivec2(1, 2), ivec2(3, 4), ivec2(5, 6)];
    assert_eq!([vectors.iter().sum::<IVec2>(), vectors.into_iter().sum()], [ivec2(9, 12); 2]);
    assert_eq!(vectors.iter().product::<IVec2>(), ivec2(15, 48));
    assert_eq!(
        (vectors[..0].iter().sum(), vectors[..0].iter().product()),
        (IVec2::ZERO, IVec2::ONE)
    );
    let [a, b] = [imat2(vectors[0], vectors[1]), imat2(vectors[2], vectors[0])];
    assert_eq!(([a, b].iter().sum(), [a, b].iter().product()), (a + b, a * b));
}
