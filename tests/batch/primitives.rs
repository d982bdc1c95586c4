//! Each operation of each instruction set, on edge values, against Rust's own.

use alinea::batch::BitMask;
use alinea::fuse;
use alinea::number::{Float, Int, Primitive, Real, Signed};

use crate::{assert_same, on_every_instruction_set};
use support::elements::edge_pairs;

/// Checks that an expression in `a` and `b` gives in lanes what a second one gives on one value.
macro_rules! check {
    ($P:ty => $Out:ty, |$a:ident, $b:ident| $in_lanes:expr, $plain:expr) => {{
        let ($a, $b) = edge_pairs::<$P>();
        let expected: Vec<$Out> = $a.iter().zip(&$b).map(|(&$a, &$b)| $plain).collect();
        let mut out = vec![<$Out>::default(); expected.len()];
        on_every_instruction_set(|| {
            fuse!(|mut out, $a, $b| out = $in_lanes).unwrap();
            assert_same(&out, &expected);
        });
    }};
}

fn check_comparisons<P: Primitive>() {
    let (a, b) = edge_pairs::<P>();
    let expect =
        |test: fn(&P, &P) -> bool| a.iter().zip(&b).map(|(a, b)| test(a, b)).collect::<BitMask>();
    let [mut eq, mut ne, mut lt, mut le] = [(); 4].map(|()| BitMask::zeros(a.len()));
    let [mut lower, mut least, mut greatest] = [(); 3].map(|()| a.clone());
    on_every_instruction_set(|| {
        fuse!(|mut eq, mut ne, mut lt, mut le, mut lower, mut least, mut greatest, a, b| {
            (eq, ne, lt, le) = (a.cmpeq(b), a.cmpne(b), a.cmplt(b), a.cmple(b));
            lower = lt.select(a, b);
            (least, greatest) = (a.min_fast(b), a.max_fast(b));
        })
        .unwrap();
        assert_eq!([&eq, &ne, &lt, &le], [P::eq, P::ne, P::lt, P::le].map(expect).each_ref());
        let expected: Vec<P> = a.iter().zip(&b).map(|(&a, &b)| if a < b { a } else { b }).collect();
        assert_same(&lower, &expected);
        assert_same(&least, &expected);
        let expected: Vec<P> = a.iter().zip(&b).map(|(&a, &b)| if a > b { a } else { b }).collect();
        assert_same(&greatest, &expected);
    });
}

fn check_floats<F: Float>() {
    check_comparisons::<F>();
    check!(F => alinea::Vector<F, 9>, |a, b| float_operations(a, b), float_operations(a, b));
}

#[inline(always)]
fn float_operations<T: Real>(a: T, b: T) -> alinea::Vector<T, 9> {
    [a + b, a - b, a * b, a / b, (-a).sqrt(), a.abs(), a.mul_add(b, a), a.min(b), a.signum()].into()
}

fn check_integers<I: Int>() {
    check_comparisons::<I>();
    let width = I::from_i64(8 * size_of::<I>() as i64 - 1);
    check!(I => alinea::Vector<I, 11>, |a, b|
        [a + b, a - b, a * b, a & b, a | b, a ^ b, !a, a << b, a >> b, a.bit_count(), a.leading_zero_count()].into(),
        [
            a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a & b, a | b, a ^ b, !a,
            a << (b & width), a >> (b & width), a.bit_count(), a.leading_zero_count(),
        ].into()
    );
}

#[test]
fn floats() {
    check_floats::<f32>();
    check_floats::<f64>();
}

#[test]
fn integers() {
    check_integers::<i8>();
    check_integers::<u16>();
    check_integers::<i32>();
    check_integers::<u32>();
    check_integers::<i64>();
    check_integers::<u64>();
}

#[test]
fn integer_lanes_never_panic_in_generic_code() {
    fn risky<T: alinea::number::Integer + Signed>(a: T, b: T) -> alinea::Vector<T, 4> {
        [a / b, a % b, -a, Signed::abs(a)].into()
    }
    check!(i32 => alinea::IVec4, |a, b| risky(a, b), {
        let (quotient, rest) = if b == 0 { (0, a) } else { (a.wrapping_div(b), a.wrapping_rem(b)) };
        [quotient, rest, a.wrapping_neg(), a.wrapping_abs()].into()
    });
}

#[test]
fn casts_are_those_of_as() {
    macro_rules! casts {
        ($($From:ty => $To:ty),+) => {$(check!($From => $To, |a, _b| a.cast::<$To>(), a as $To);)+};
    }
    casts!(
        f32 => i32, f32 => u32, f32 => u8, f32 => i16, f32 => f64, f64 => f32, f64 => i64,
        u32 => f32, u64 => f32, i8 => u32, i64 => u16, u8 => i32, i16 => u32, u16 => i32,
        u32 => u8, i32 => i8, u32 => i16, i32 => u16
    );
}
