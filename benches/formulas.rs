//! Formulas beside the same logic written by hand: with masks, and for gravity in intrinsics.

mod support;

use std::hint::black_box;

use alinea::batch::{Batch, instruction_set};
use alinea::number::{Mask, Number, repeat_while};
use alinea::{Real, Vec2, Vec3, Vec4, Vector, formula, fuse, vec2};
use alinea_gravity::gravity;
use support::{Bench, Contestant, Table, figure};

const COUNT: usize = 1024;

#[formula]
fn bounce(p: Vec3, mut v: Vec3) -> Vec3 {
    v.y -= 0.1;
    if p.y < 0.0 && v.y < 0.0 {
        v.y *= -0.5;
    }
    p + v * 0.01
}

#[inline(always)]
fn masked_bounce<T: Real>(p: Vector<T, 3>, mut v: Vector<T, 3>) -> Vector<T, 3> {
    v.y -= T::from_f64(0.1);
    v.y = (p.y.cmplt(T::ZERO) & v.y.cmplt(T::ZERO)).select(v.y * T::from_f64(-0.5), v.y);
    p + v * T::from_f64(0.01)
}

#[formula]
fn shade(p: Vec3) -> f32 {
    if p.x > 1.9 {
        return p.y.exp();
    }
    if p.z < 0.0 { p.y.sin() } else { p.length() }
}

#[inline(always)]
fn masked_shade<T: Real>(p: Vector<T, 3>) -> T {
    p.x.cmpgt(T::from_f64(1.9)).branch(
        #[inline(always)]
        || p.y.exp(),
        #[inline(always)]
        || {
            p.z.cmplt(T::ZERO).branch(
                #[inline(always)]
                || p.y.sin(),
                #[inline(always)]
                || p.length(),
            )
        },
    )
}

#[formula]
fn escape(c: Vec2) -> f32 {
    let (mut z, mut n) = (Vec2::ZERO, 0.0);
    while n < 64.0 && z.length_squared() <= 4.0 {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        n += 1.0;
    }
    n
}

#[inline(always)]
fn masked_escape<T: Real>(c: Vector<T, 2>) -> T {
    let (_, n) = repeat_while(
        64,
        (Vector::<T, 2>::ZERO, T::ZERO),
        #[inline(always)]
        |(z, _)| z.length_squared().cmple(T::from_f64(4.0)),
        #[inline(always)]
        |(z, n)| {
            let squared = [z.x * z.x - z.y * z.y, T::from_f64(2.0) * z.x * z.y];
            (Vector::from_array(squared) + c, n + T::ONE)
        },
    );
    n
}

#[formula]
fn neighbours(p: Vec3, start: u32, points: &[Vec3]) -> f32 {
    let mut sum = 0.0;
    for j in start..start + 8 + start % 5 {
        let r2 = p.distance_squared(points[j as usize]);
        if r2 < 4.0 {
            sum += 4.0 - r2;
        }
    }
    sum
}

/// The same operations on the columns of `Soa`, at the instruction set that `fuse!` uses.
#[cfg(target_arch = "x86_64")]
fn gravity_in_intrinsics(p: &Batch<Vec3>, bodies: &[Vec4], out: &mut [[f32; COUNT]; 3]) -> bool {
    use std::arch::x86_64::*;

    use alinea::batch::InstructionSet;

    macro_rules! with {
        ($features:literal $width:literal $load:ident $store:ident $splat:ident $add:ident $sub:ident $mul:ident $div:ident $sqrt:ident) => {{
            #[target_feature(enable = $features)]
            fn run(p: [&[f32]; 3], bodies: &[Vec4], out: &mut [[f32; COUNT]; 3]) {
                for at in (0..COUNT).step_by($width) {
                    // SAFETY: the slice has a register's worth.
                    let [x, y, z] =
                        p.map(|column| unsafe { $load(column[at..at + $width].as_ptr()) });
                    let mut sum = [$splat(0.0); 3];
                    for body in bodies {
                        let d = [
                            $sub($splat(body.x), x),
                            $sub($splat(body.y), y),
                            $sub($splat(body.z), z),
                        ];
                        let squares =
                            $add($add($mul(d[0], d[0]), $mul(d[1], d[1])), $mul(d[2], d[2]));
                        let r2 = $add(squares, $splat(1e-4));
                        let pull = $div($splat(body.w), $mul(r2, $sqrt(r2)));
                        sum = [0, 1, 2].map(|i| $add(sum[i], $mul(d[i], pull)));
                    }
                    for (column, sum) in out.iter_mut().zip(sum) {
                        // SAFETY: as above.
                        unsafe { $store(column[at..at + $width].as_mut_ptr(), sum) };
                    }
                }
            }
            // SAFETY: `fuse!` has found these features.
            unsafe { run([0, 1, 2].map(|c| p.component(c)), bodies, out) }
        }};
    }
    match instruction_set() {
        InstructionSet::Avx512 => {
            with!("avx512f" 16 _mm512_loadu_ps _mm512_storeu_ps _mm512_set1_ps _mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_div_ps _mm512_sqrt_ps)
        }
        InstructionSet::Avx2 => {
            with!("avx2" 8 _mm256_loadu_ps _mm256_storeu_ps _mm256_set1_ps _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_sqrt_ps)
        }
        _ => return false,
    }
    true
}

#[cfg(not(target_arch = "x86_64"))]
fn gravity_in_intrinsics(_: &Batch<Vec3>, _: &[Vec4], _: &mut [[f32; COUNT]; 3]) -> bool {
    false
}

type Way<'a, E> = &'a dyn Fn(&mut Batch<E>);

/// Checks that two ways fill a batch alike, and races them.
fn race<E: alinea::Element + PartialEq>(
    bench: &mut Bench,
    table: &mut Table,
    job: &str,
    ways: [Way<E>; 2],
) {
    let mut outs = [Batch::zeros(COUNT), Batch::zeros(COUNT)];
    ways.iter().zip(&mut outs).for_each(|(way, out)| way(out));
    assert!(outs[0].to_vec() == outs[1].to_vec(), "the two ways of {job} differ");
    let named = ["formula", "by hand"].into_iter().zip(ways).zip(&mut outs);
    let contestants =
        named.map(|((name, way), out)| Contestant::new(name, move || way(black_box(out))));
    add_row(table, job, &bench.race(job, COUNT, contestants.collect()));
}

fn add_row(table: &mut Table, job: &str, times: &support::Times) {
    let ratio = times.ratio(&["formula"], &["by hand"]);
    table.row(job, [times.of("formula"), times.of("by hand"), ratio].map(figure));
}

fn main() {
    let mut bench = Bench::from_args();
    let mut table = Table::new(["work", "formula, ns", "by hand, ns", "ratio"]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut scatter = || -> Vec<Vec3> {
        (0..COUNT).map(|_| Vec3::from_fn(|_| random.f32() * 4.0 - 2.0)).collect()
    };
    let (p, v, points): (Batch<Vec3>, Batch<Vec3>, _) =
        (scatter().into(), scatter().into(), scatter());

    race(
        &mut bench,
        &mut table,
        "a short `if`",
        [&|out| fuse!(|mut out, p, v| out = bounce(p, v)).unwrap(), &|out: &mut Batch<Vec3>| {
            fuse!(|mut out, p, v| out = masked_bounce(p, v)).unwrap()
        }],
    );
    race(
        &mut bench,
        &mut table,
        "long arms and `return`",
        [&|out| fuse!(|mut out, p| out = shade(p)).unwrap(), &|out: &mut Batch<f32>| {
            fuse!(|mut out, p| out = masked_shade(p)).unwrap()
        }],
    );
    race(
        &mut bench,
        &mut table,
        "`while`",
        [&|out| fuse!(|mut out, p| out = escape(p.truncate())).unwrap(), &|out: &mut Batch<
            f32,
        >| {
            fuse!(|mut out, p| out = masked_escape(p.truncate())).unwrap()
        }],
    );
    race(
        &mut bench,
        &mut table,
        "`for` with an index",
        [
            &|out| {
                fuse!(|mut out, p, table points, index i| out = neighbours(p, i / 2, points))
                    .unwrap()
            },
            &|out: &mut Batch<f32>| {
                fuse!(|mut out, p, table points, index i| {
                let end = i / 2 + 8 + i / 2 % 5;
                (_, out) = repeat_while(16, (i / 2, Number::from_f64(0.0)), |(j, _)| j.cmplt(end), |(j, sum)| {
                    let r2 = p.distance_squared(points.gather(j, Vector::ZERO));
                    (j + 1, r2.cmplt(4.0).select(4.0 - r2 + sum, sum))
                });
            })
            .unwrap()
            },
        ],
    );

    let bodies: Vec<Vec4> = points.iter().map(|point| point.extend(point.x.abs())).collect();
    let (mut pulls, mut columns) = (Batch::<Vec3>::zeros(COUNT), [[0.0; COUNT]; 3]);
    let step = |pulls: &mut Batch<Vec3>| {
        fuse!(|mut pulls, p, table bodies| pulls = gravity(p, bodies)).unwrap()
    };
    step(&mut pulls);
    let has_intrinsics = gravity_in_intrinsics(&p, &bodies, &mut columns);
    assert!(
        !has_intrinsics || (0..3).all(|c| pulls.component(c) == columns[c]),
        "the two ways of gravity differ"
    );
    let mut contestants = vec![Contestant::new("formula", || step(black_box(&mut pulls)))];
    if has_intrinsics {
        contestants.push(Contestant::new("by hand", || {
            _ = gravity_in_intrinsics(&p, &bodies, black_box(&mut columns))
        }));
    }
    add_row(&mut table, "gravity, a pair", &bench.race("gravity", COUNT * COUNT, contestants));
    table.print(
        "formulas",
        &format!(
            "On {}. Gravity is by hand in intrinsics, the rest with masks.",
            instruction_set()
        ),
    );
}
