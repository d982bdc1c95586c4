//! Functions of each element. In one register they must give what a single number does.

use alinea::number::{Number, Signed};
use alinea::{Aligned, Float, Layout, Packed, Real, Vector, vec3};
use bytemuck::Pod;
use fastrand::Rng;

use support::{bits, uniform};

/// Returns a vector of mostly edge values, with one in its padding too.
fn draw<T: Float, V: Pod>(random: &mut Rng) -> V {
    let edges = [T::ZERO, T::ONE, T::from_f64(2.5), T::MIN_POSITIVE, T::MAX, T::INFINITY, T::NAN];
    let mut vector = V::zeroed();
    for slot in bytemuck::cast_slice_mut::<V, T>(std::slice::from_mut(&mut vector)) {
        let edge = edges.get(random.usize(..10)).copied();
        *slot = edge.unwrap_or_else(|| uniform(random, 0.0, 9.0))
            * if random.bool() { T::ONE } else { T::NEG_ONE };
    }
    vector
}

fn check<T: Float, const N: usize, L: Layout<T, N>>()
where
    Vector<T, N, L>: Pod,
{
    let random = &mut Rng::with_seed(N as u64);
    for _ in 0..2000 {
        let [a, b, c]: [Vector<T, N, L>; 3] = [(); 3].map(|()| draw::<T, _>(random));
        let context = format!("{a}, {b}, {c}");
        macro_rules! agree {
            ($(|$x:pat_param, $y:pat_param, $z:pat_param| $whole:expr => $each:expr;)+) => {$({
                let each = |i: usize| { let ($x, $y, $z) = (a[i], b[i], c[i]); bits($each) };
                let whole = [$whole];
                let expected = (0..4).map(|i| if i < N { each(i) } else { 0 });
                let slots = bytemuck::cast_slice::<_, T>(&whole);
                assert!(slots.iter().zip(expected).all(|(x, y)| bits(*x) == y), "{} of {context}", stringify!($whole));
            })+};
        }
        let lesser = |x: T, y: T| if x < y { x } else { y };
        let greater = |x: T, y: T| if x > y { x } else { y };
        let least = |x: T, y: T| if y.is_nan() { x } else { lesser(x, y) };
        let greatest = |x: T, y: T| if y.is_nan() { x } else { greater(x, y) };
        agree! {
            |x, y, _| a.min(b) => least(x, y);
            |x, y, _| a.max(b) => greatest(x, y);
            |x, y, z| a.clamp(b, c) => least(greatest(x, y), z);
            |x, y, _| a.min_fast(b) => lesser(x, y);
            |x, y, _| a.max_fast(b) => greater(x, y);
            |x, y, z| a.clamp_fast(b, c) => lesser(greater(x, y), z);
            |x, _, _| a.abs() => Signed::abs(x);
            |x, _, _| a.signum() => Signed::signum(x);
            |x, _, _| a.floor() => Real::floor(x);
            |x, _, _| a.round() => Real::round(x);
            |x, _, _| a.sqrt() => Real::sqrt(x);
            |x, _, _| a.exp() => Real::exp(x);
            |x, _, _| a.sin() => Real::sin(x);
            |x, y, _| a.powf(b) => Real::powf(x, y);
            |x, y, _| a.copysign(b) => Real::copysign(x, y);
            |x, y, z| Vector::select(a.cmplt(b), c, a) => if x < y { z } else { x };
            |x, y, z| Vector::select(a.cmpge(b), c, a) => if x >= y { z } else { x };
            |x, y, z| Vector::select(a.cmpne(b), c, a) => if x != y { z } else { x };
        }
        // Which of two zeros wins depends on the order, so these compare as numbers.
        let same = |x: T, y: T| x == y || x.is_nan() && y.is_nan();
        let all = a.to_array().into_iter();
        assert!(same(a.min_element(), all.clone().fold(T::NAN, Number::min_num)), "{context}");
        assert!(same(a.max_element(), all.fold(T::NAN, Number::max_num)), "{context}");
        if !a.is_nan() {
            let [fast, guarded] =
                [[a.min_element_fast(), a.max_element_fast()], [a.min_element(), a.max_element()]];
            assert_eq!(fast.map(bits), guarded.map(bits), "{context}");
        }
    }
}

#[test]
fn each_element_gets_what_it_would_alone() {
    check::<f32, 2, Aligned>();
    check::<f32, 3, Packed>();
    check::<f32, 3, Aligned>();
    check::<f32, 4, Packed>();
    check::<f64, 3, Aligned>();
    check::<f64, 4, Packed>();
}

#[test]
fn lerp_is_exact_at_its_ends() {
    let (a, b) = (vec3(1e8, 0.1, f32::MAX), vec3(0.3, -7.0, f32::MIN));
    assert_eq!((a.lerp(b, 0.0), a.lerp(b, 1.0), a.lerp(b, 0.5).z), (a, b, 0.0));
}
