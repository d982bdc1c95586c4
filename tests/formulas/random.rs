//! `Rng` in formulas: each element draws what its plain form does, and no more.

use alinea::batch::{Aos, Blocked, Soa};
use alinea::random::Rng;
use alinea::{Element, Vec3, Vec4, formula, fuse, vec4};

use crate::{Input, on_every_device};

agree! { singles doubles bits ranges in_arms lent in_a_struct }

#[formula]
fn singles(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut rng = Rng::new(n as u64, k as u64);
    let flat = rng.on_circle() + rng.in_disc() * rng.normal() * 0.01;
    let point = rng.rotation() * (rng.on_sphere() * rng.uniform() + rng.in_ball());
    (point + rng.normal_vec3()).extend(flat.element_sum())
}

#[formula]
fn doubles(Input { k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut rng = Rng::new(7, k as u64);
    let flat = rng.on_circle_f64() + rng.in_disc_f64() * rng.normal_f64();
    let point = rng.rotation_f64() * (rng.on_sphere_f64() * rng.uniform_f64() + rng.in_ball_f64());
    // The last digits show in what is left over.
    ((point + rng.normal_vec3_f64()).extend(flat.element_sum()) * 1e10).fract().as_vec4()
}

#[formula]
fn bits(Input { n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut rng = Rng::new(u64::MAX, 0);
    rng.position = n as u64;
    rng.next_block().as_vec4() + rng.next_u32() as f32 + (rng.next_u64() >> 20 & 0xFFFF_FFFF) as f32
}

#[formula]
fn ranges(Input { v, k, n }: Input, rows: &[Vec4]) -> Vec4 {
    let mut rng = Rng::new(3, n as u64);
    let wide = rng.range(i64::MIN..=n as i64) % 1000 + rng.range(-100..=100_i8) as i64;
    let float = rng.range(v.x..=v.x + v.y.abs()) + rng.range(-1.0..1.0_f64) as f32;
    let below = if k > 0 { rng.range(0..k) } else { 7 };
    rows[rng.range(0..rows.len())] + vec4(wide as f32, float, below as f32, rng.range(1..=6) as f32)
}

#[formula]
fn in_arms(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut rng, mut total) = (Rng::new(1, k as u64), 0.0);
    let first = if v.x > 0.0 { rng.uniform() } else { 0.5 };
    let is_lucky = v.y > 0.0 && rng.uniform() < 0.5;
    while rng.uniform() < 0.7 {
        match rng.range(0..3) {
            0 => continue,
            1 => total += rng.normal(),
            _ => _ = rng.next_u32(),
        }
    }
    let last = (v.z > 0.0).then_some(v.w).map_or(2.0, |w| w * rng.uniform());
    vec4(first + last, total, f32::from(is_lucky), rng.position as f32)
}

#[formula]
fn scatter(normal: Vec3, rng: &mut Rng) -> Vec3 {
    for _ in 0..3 {
        let direction = rng.on_sphere();
        if direction.dot(normal) > 0.0 {
            return direction * rng.uniform();
        }
    }
    normal
}

#[formula]
fn lent(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let (mut rng, mut normal) = (Rng::new(2, n as u64), v.truncate());
    for _ in 0..k % 3 {
        normal = scatter(normal, &mut rng);
    }
    normal.extend(rng.uniform())
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Walker {
    place: Vec3,
    rng: Rng,
}

#[formula]
impl Walker {
    fn step(&mut self) {
        if self.rng.uniform() < 0.5 {
            self.place += scatter(Vec3::Y, &mut self.rng);
        }
    }
}

#[formula]
fn in_a_struct(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let mut walker = Walker { place: v.truncate(), rng: Rng::new(4, k as u64) };
    for _ in 0..k % 4 {
        walker.step();
    }
    walker.place.extend(walker.rng.uniform())
}

#[test]
fn stored_generators_go_on_where_they_stopped() {
    let start: Vec<_> =
        (0..75).map(|i| Walker { place: Vec3::ZERO, rng: Rng::new(9, i) }).collect();
    let mut expected = start.clone();
    expected.iter_mut().for_each(|walker| (0..3).for_each(|_| walker.step()));
    on_every_device(|device| {
        let mut walkers = device.upload(&start[..])?;
        for _ in 0..3 {
            fuse!(|mut walkers| walkers.step())?;
        }
        assert_eq!(walkers.to_vec()?, expected);

        let (mut rng, seed) = (device.zeros::<Rng, Soa>(75)?, 9_u64);
        let mut out = device.zeros::<f32, Blocked>(75)?;
        fuse!(|mut rng, seed, index i| rng = Rng::new(seed, i as u64))?;
        fuse!(|mut rng, mut out| if rng.stream % 2 == 0 {
            out = rng.normal()
        })?;
        for (i, (rng, out)) in rng.to_vec()?.into_iter().zip(out.to_vec()?).enumerate() {
            let mut plain = Rng::new(seed, i as u64);
            assert_eq!(out, if i % 2 == 0 { plain.normal() } else { 0.0 });
            assert_eq!(rng, plain);
        }
        Ok(())
    });
}

#[test]
fn an_empty_range_fails_the_call() {
    on_every_device(|device| {
        let mut out = device.zeros::<u32, Aos>(40)?;
        let done = fuse!(|mut out, index i| {
            let mut rng = Rng::new(1, i as u64);
            out = rng.range(0..i.abs_diff(33))
        });
        let error = done.and_then(|()| out.to_vec()).unwrap_err().to_string();
        assert!(error.contains("empty range"), "{error}");
        Ok(())
    });
}
