//! Each operation on each number type, on every pair of edge values.

use alinea::batch::{BitMask, Soa};
use alinea::device::Device;
use alinea::number::{Float, Int, Integer, Number, Primitive, Real, Signed};
use alinea::{Vector, fuse};

use crate::{Outcome, on_every_driver};
use support::elements::{assert_same, edge_pairs};

/// Checks that an expression in `a` and `b` gives on the GPU what it gives in the CPU's lanes.
macro_rules! check {
    ($gpu:ident, $P:ty => $Out:ty, |$a:ident, $b:ident| $value:expr) => {{
        let ($a, $b) = edge_pairs::<$P>();
        let mut expected = vec![<$Out>::default(); $a.len()];
        fuse!(|mut expected, $a, $b| expected = $value)?;
        let (mut out, $a, $b) =
            ($gpu.zeros::<$Out, Soa>($a.len())?, $gpu.upload(&$a)?, $gpu.upload(&$b)?);
        fuse!(|mut out, $a, $b| out = $value)?;
        assert_same(&out.to_vec()?, &expected);
    }};
}

fn comparisons_and_casts<P: Primitive>(gpu: &Device) -> Outcome {
    let (a, b) = edge_pairs::<P>();
    let expect =
        |test: fn(&P, &P) -> bool| a.iter().zip(&b).map(|(a, b)| test(a, b)).collect::<BitMask>();
    let expected = [P::eq, P::ne, P::lt, P::le].map(expect);
    let expected_casts: Vec<_> = a.iter().map(|&a| casts(a)).collect();

    let [mut eq, mut ne, mut lt, mut le] = [(); 4].map(|()| gpu.zero_mask(a.len()).unwrap());
    let (mut out, a, b) = (gpu.zeros::<_, Soa>(a.len())?, gpu.upload(&a)?, gpu.upload(&b)?);
    fuse!(|mut eq, mut ne, mut lt, mut le, mut out, a, b| {
        (eq, ne, lt, le) = (a.cmpeq(b), a.cmpne(b), a.cmplt(b), a.cmple(b));
        out = casts(a);
    })?;
    assert_eq!([eq, ne, lt, le].map(|mask| mask.download().unwrap()), expected);
    assert_same(&out.to_vec()?, &expected_casts);
    Ok(())
}

/// Returns the bits of `a` cast to each type, with one pattern for every NaN.
fn casts<T: Number>(a: T) -> Vector<alinea::number::Cast<T, u64>, 10> {
    use alinea::number::Mask;
    type Real<T, F> = <<T as alinea::number::Blend>::Mask as Mask>::Real<F>;
    let not_nan = a.cmpeq(a).select(a, T::ONE);
    macro_rules! through {
        ($($P:ty)+) => { [
            $(a.cast::<$P>().cast_into(),)+
            not_nan.cast_into::<Real<T, f32>>().to_bits().cast_into(),
            not_nan.cast_into::<Real<T, f64>>().to_bits().cast_into(),
        ] };
    }
    through!(i8 u8 i16 u16 i32 u32 i64 u64).into()
}

#[inline(always)]
fn float_operations<T: Real>(a: T, b: T) -> Vector<T, 12> {
    let negative_zero = -T::ZERO;
    let idle = [a * T::NEG_ONE + b, a + T::ZERO, (a + negative_zero) / T::ONE - -b];
    let [x, y, z] = idle;
    [
        a + b,
        a - b,
        a * b,
        a / b,
        (-a).sqrt(),
        a.abs(),
        a.mul_add(b, a),
        a.min(b),
        a.floor(),
        x,
        y,
        z,
    ]
    .into()
}

fn floats<F: Float>(gpu: &Device) -> Outcome {
    let (a, b) = edge_pairs::<F>();
    let expected: Vec<_> = a.iter().zip(&b).map(|(&a, &b)| float_operations(a, b)).collect();
    let (mut out, a, b) = (gpu.zeros::<_, Soa>(a.len())?, gpu.upload(&a)?, gpu.upload(&b)?);
    fuse!(|mut out, a, b| out = float_operations(a, b))?;
    assert_same(&out.to_vec()?, &expected);
    comparisons_and_casts::<F>(gpu)
}

#[test]
fn floats_give_the_scalar_bits() {
    on_every_driver(|gpu| floats::<f32>(gpu).and(floats::<f64>(gpu)));
}

#[inline(always)]
fn integer_operations<T: Integer>(a: T, b: T) -> Vector<T, 15> {
    let [ones, zeros, reversed] = [a.bit_count(), a.leading_zero_count(), a.reversed_bits()];
    // Dividing shows bits that an operation wrongly left above a narrow type.
    let half = |x: T| x / T::from_i64(2);
    let [sum, difference, product, left] = [a + b, a - b, a * b, a << b].map(half);
    let [not, reversed, quotient] = [!a, reversed, a / b].map(half);
    [
        sum,
        difference,
        product,
        left,
        not,
        reversed,
        quotient,
        a / b,
        a % b,
        a >> b,
        a & b,
        a | b,
        a ^ b,
        ones,
        zeros,
    ]
    .into()
}

/// Rust's own operators panic where lanes wrap, so the CPU's lanes are the reference here.
fn integers<I: Int>(gpu: &Device) -> Outcome {
    check!(gpu, I => Vector<I, 15>, |a, b| integer_operations(a, b));
    comparisons_and_casts::<I>(gpu)
}

fn signed<I: Int + Signed>(gpu: &Device) -> Outcome {
    check!(gpu, I => Vector<I, 2>, |a, b| [(-a) >> I::ONE, b.abs() >> I::ONE].into());
    integers::<I>(gpu)
}

#[test]
fn signed_integers_wrap_as_lanes_do() {
    on_every_driver(|gpu| {
        signed::<i8>(gpu).and(signed::<i16>(gpu)).and(signed::<i32>(gpu)).and(signed::<i64>(gpu))
    });
}

#[test]
fn unsigned_integers_wrap_as_lanes_do() {
    on_every_driver(|gpu| {
        integers::<u8>(gpu).and(integers::<u16>(gpu))?;
        integers::<u32>(gpu).and(integers::<u64>(gpu))
    });
}
