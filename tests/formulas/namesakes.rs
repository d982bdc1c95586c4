//! Traits whose methods have the names of ours. `compile_errors/hiding.rs` has those that hide one.

use std::sync::atomic::{AtomicBool, Ordering};

use alinea::{Element, IVec3, Mat3, Quat, Vec3, Vec4, formula, fuse, vec4};

use crate::{Input, on_every_device};

agree!(found_first of_iterators through_every_reference of_our_traits by_paths);

#[derive(Clone, Copy, Element)]
struct Ball {
    radius: f32,
}

#[formula]
impl Ball {
    fn length(&self) -> f32 {
        2.0 * self.radius
    }
}

/// Rust finds each of these after ours, or for another type.
#[allow(dead_code)]
trait Later: Sized {
    fn length(&self) -> f32 {
        42.0
    }

    fn determinant(&mut self) -> f32 {
        42.0
    }

    fn is_negative(&self) -> bool {
        true
    }
}

impl Later for Vec3 {}
impl Later for Mat3 {}
impl Later for Ball {}
impl Later for i32 {}

#[allow(dead_code)]
trait OfIntegers {
    fn normalize(&self) {}
}

impl OfIntegers for IVec3 {}

trait Piped: Sized {
    fn piped<R>(self, through: impl FnOnce(Self) -> R) -> R {
        through(self)
    }
}

impl<T> Piped for T {}

#[formula]
fn found_first(Input { v, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (p, ball) = (v.truncate(), Ball { radius: v.w });
    let (borrowed, sign) = (&(p + 3.0), if n.is_negative() { -1.0 } else { 1.0 });
    let x = borrowed.normalize().x.piped(|x| x * sign);
    vec4(p.length(), Mat3::from_diagonal(p).determinant(), ball.length(), x)
}

/// Rust finds these after those of iterators, or on no iterator.
#[allow(dead_code)]
trait NoIterator: Sized {
    fn any(self, _: fn(u32) -> bool) -> bool {
        true
    }

    fn contains(&self, _: &f32) -> bool {
        true
    }
}

impl NoIterator for Ball {}

#[formula]
fn of_iterators(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let (rows, odd) = (table.iter(), (1..=k % 16).step_by(2));
    let has_long = rows.clone().any(|row| row.x > v.x) && odd.clone().all(|i| i < 9);
    let place = rows.rev().position(|row| row.y > v.y).unwrap_or(9);
    let next = odd.map(|i| i + 1).find(|i| *i > 4).unwrap_or(0);
    let is_within = (0.0..=1.0).contains(&v.z) || (0..k % 4).any(|i| i > 1);
    vec4(has_long as u32 as f32, place as f32, next as f32, is_within as u32 as f32)
}

/// No trait of `std`'s or of the lowering's may count as one that hides.
#[formula]
fn through_every_reference(Input { v, k, n }: Input, table: &[Vec4]) -> Vec4 {
    let (mut items, mut option, mut count) = ([k, 3, 5], k.checked_sub(9), k + 1);
    let (array, maybe, whole, signed) = (&mut items, &mut option, &mut count, &n);
    array.swap(0, 2);
    let taken =
        maybe.take().unwrap_or(whole.div_ceil(3) + whole.isqrt()) + signed.rem_euclid(5) as u32;
    let found = items.contains(&k) && (3..20).contains(&k) && (0..k).any(|i| i > 30);
    let (x, rotation) = (&v.x, &Quat::from_vec4(v));
    let rows = table.iter().filter(|row| row.clamp(-v.abs(), v.abs()).try_normalize().is_some());
    let inverse = rotation.try_inverse().map_or(0.0, |q| q.w) + x.clamp(0.0, 1.0);
    vec4(taken as f32, found as u32 as f32, rows.count() as f32, inverse)
}

/// Each of these is tested by a call of its own, whose arguments must fit.
#[formula]
fn of_our_traits(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    use alinea::number::{Integer, Mask, Number};

    let (x, y) = (v.x, v.y);
    let blends = x.lerp(y, 0.5)
        + x.lerp_monotonic(y, 0.5)
        + x.move_towards(y, 0.5)
        + x.remap(0.0, 1.0, y, 3.0);
    let edges = x.step(y) + x.smoothstep(0.0, 1.0) + x.saturate() + x.fract_gl() + x.modulo(3.0);
    let scaled =
        x.abs().max_num(1.0).rsqrt().ldexp(3.0_f32.exponent()).min_num(y).max_fast(x).min_fast(y);
    let bits = k.bit_count() + k.leading_zero_count() + k.reversed_bits().shr_by(28).shl_by(1);
    let is_less = x.cmplt(y) & x.cmple(y) & y.cmpgt(x) & y.cmpge(x) & x.cmpne(y) & !k.cmpeq(3);
    let whole: f32 = n.cast_into();
    vec4(blends, edges, scaled, is_less.select(bits.cast::<f32>(), is_less.branch(|| x, || whole)))
}

static IS_KEPT: AtomicBool = AtomicBool::new(true);

/// It is not in scope, so it hides nothing.
mod own {
    use alinea::{Matrix, Real};

    pub trait Own: Sized {
        fn transpose(self) -> Self;
        fn inverse(self) -> Self;
    }

    impl<T: Real> Own for Matrix<T, 3, 3> {
        fn transpose(self) -> Self {
            self + self
        }

        fn inverse(self) -> Self {
            if super::IS_KEPT.load(super::Ordering::Relaxed) { self } else { self + self }
        }
    }
}

#[formula]
fn by_paths(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let m = Mat3::from_cols(v.truncate(), Vec3::X, Vec3::Y);
    let (ours, own) = (Mat3::transpose(&m), <Mat3 as own::Own>::transpose(m));
    let sum = <f32 as std::ops::Add<f32>>::add(v.x, <u32 as Ord>::min(k, 7) as f32);
    (ours.x_axis + own.x_axis).extend(sum)
}

#[test]
fn a_namesake_that_is_called_by_its_path_sees_a_static_change() {
    on_every_device(|device| {
        let mut m = device.upload(&[Mat3::IDENTITY; 3])?;
        for is_kept in [true, false, true, false] {
            IS_KEPT.store(is_kept, Ordering::Relaxed);
            fuse!(|mut m| m = <Mat3 as own::Own>::inverse(m))?;
        }
        assert_eq!(m.to_vec()?, [Mat3::IDENTITY * 4.0; 3]);
        Ok(())
    });
}
