//! Noise in 2D against its definition, with an exact lattice. In 3D and 4D the width's own rounding
//! chooses some gradients, so those are held to what any choice obeys.

use alinea::glm;

use super::*;

in_both_widths! {
    flat_noise_follows_its_definition 1000,
    noise_is_bounded_at_any_size 1000,
    noise_repeats_far_away 500,
}

/// Returns the remainder of a whole number, from 0 up.
fn modulo(x: Exact, period: f64) -> Exact {
    // The remainder of two floats is exact, and `x` is the sum of a few.
    let (mut left, mut rest) = (x, Exact::ZERO);
    while !left.is_zero() {
        (left, rest) = (left - left.to_f64(), rest + left.to_f64() % period);
    }
    rest - (rest / period).floor() * period
}

/// Returns the height at `offset` of the slope that the cell's coordinates hash to, in this order.
fn slope(cell: [Exact; 2], offset: Exacts<2>) -> Exact {
    let stir = |hash: i64, coordinate: Exact| {
        let x = hash + modulo(coordinate, 289.0).to_f64() as i64;
        (34 * x + 1) * x % 289
    };
    let along = Exact::from((cell.into_iter().fold(0, stir) % 41) as f64) * 2.0 / 41.0 - 1.0;
    let gradient = Exacts([along - (along + 0.5).floor(), along.abs() - 0.5]);
    gradient.dot(offset) * (-gradient.dot(gradient) * 0.85373472095314 + 1.79284291400159)
}

fn perlin(point: Exacts<2>, wrap: impl Fn(Exact) -> Exact) -> Exact {
    let cell = Exacts(point.0.map(Exact::floor));
    let share = |corner: [f64; 2]| {
        let corner = Exacts(corner.map(Exact::from));
        let offset = point - cell - corner;
        let [x, y] = offset.abs().0.map(|t| -(t * t * t * (t * (t * 6.0 - 15.0) + 10.0)) + 1.0);
        slope((cell + corner).0.map(&wrap), offset) * x * y
    };
    [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(share).into_iter().sum::<Exact>() * 2.3
}

fn simplex(point: Exacts<2>) -> Exact {
    let root = Exact::from(3.0).sqrt();
    let sheared = |v: Exacts<2>, by: Exact| v + Exacts([(v[0] + v[1]) * by; 2]);
    let cell = Exacts(sheared(point, (root - 1.0) / 2.0).0.map(Exact::floor));
    let share = |corner: [f64; 2]| {
        let corner = cell + Exacts(corner.map(Exact::from));
        let offset = point - sheared(corner, (root - 3.0) / 6.0);
        let weight = (-offset.dot(offset) + 0.5).max(Exact::ZERO);
        slope([corner[1], corner[0]], offset) * weight * weight * weight * weight
    };
    [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(share).into_iter().sum::<Exact>() * 130.0
}

fn flat_noise_follows_its_definition<T: Float>(random: &mut Rng) {
    let point: Vector<T, 2> = vector(random);
    assert_within(glm::perlin(point), perlin(exacts(point), |cell| cell), 64.0.into(), point);
    let period = number::<T>(random).abs().ceil().max(T::ONE).min(T::from_f64(1e60));
    let answer = perlin(exacts(point), |cell| modulo(cell, wide(period)));
    assert_within(glm::perlin_periodic(point, period), answer, 64.0.into(), (point, period));
    // The slope is below 8, and skewing rounds at the size of the point. Past 1e20 that is all.
    let size = exacts(point).largest();
    if size < 1e20.into() {
        assert_within(glm::simplex(point), simplex(exacts(point)), size * 32.0 + 64.0, point);
    }
}

fn noise_is_bounded_at_any_size<T: Float>(random: &mut Rng) {
    let (v, period): (Vector<T, 4>, T) =
        (vector(random), number::<T>(random).abs().ceil().max(T::ONE));
    let simplex = [glm::simplex(v.xy()), glm::simplex(v.xyz()), glm::simplex(v)];
    let perlin = [
        glm::perlin(v.xyz()),
        glm::perlin(v),
        glm::perlin_periodic(v.xyz(), period),
        glm::perlin_periodic(v, period),
    ];
    let overshoots = size_of::<T>() == 8 && v.xyz().abs().max_element() < T::ONE / T::epsilon();
    let limits = [1.0, if overshoots { 4.5 } else { 1.1 }, 1.1];
    assert!(
        simplex.iter().zip(limits).all(|(x, limit)| wide(*x).abs() <= limit),
        "{v:?}: {simplex:?}"
    );
    assert!(perlin.iter().all(|x| wide(*x).abs() < 1.5), "{v:?}: {perlin:?}");
    assert_eq!([glm::perlin(v.xyz().floor()), glm::perlin(v.floor())], [T::ZERO; 2], "{v:?}");
}

fn noise_repeats_far_away<T: Float>(random: &mut Rng) {
    let (mut near, axis) = (ordinary::<T, 4>(random) * T::from_f64(9.0), random.usize(..3));
    let mut far = near;
    far[axis] = (T::ONE / T::epsilon()).max(number::<T>(random).abs()) * near.w.signum();
    // The remainder of two floats is exact.
    near[axis] = T::from_f64(wide(far[axis]) % (3.0 * 289.0));
    assert_eq!(
        glm::simplex(far.xyz()),
        glm::clamp(glm::simplex(near.xyz()), -T::ONE, T::ONE),
        "{far:?}"
    );
    assert_eq!(glm::perlin(far.xyz()), glm::perlin(near.xyz()), "{far:?}");
    assert_eq!(glm::perlin(far), glm::perlin(near), "{far:?}");
}
