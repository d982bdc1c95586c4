//! The worst error of the main `f32` operations, beside glam's and nalgebra's.
//!
//! The table in `docs/accuracy.md` is what this prints with `--release` and `--nocapture`.

use fastrand::Rng;
use nalgebra as na;

use support::uniform;

const ROUNDS: usize = if cfg!(debug_assertions) { 8 } else { 100 };
const SAMPLES_A_ROUND: usize = if cfg!(debug_assertions) { 250 } else { 10_000 };

/// Arguments that `f32` holds exactly, except that unit values have length 1 only in `f64`.
struct Arguments<T> {
    vectors: [[T; 3]; 2],
    units: [[T; 3]; 2],
    rotations: [[T; 4]; 2],
    matrices: [[T; 16]; 2],
    /// The first matrix with 3 added to one element of each row and column.
    regular: [T; 16],
    small_regular: [T; 9],
    angles: [T; 3],
    t: T,
}

impl Arguments<f32> {
    fn new(random: &mut Rng) -> Self {
        fn numbers<const N: usize>(random: &mut Rng) -> [f32; N] {
            [(); N].map(|()| uniform(random, -1.0, 1.0))
        }
        let (matrices, mut rows) = ([(); 2].map(|()| numbers(random)), [0, 1, 2, 3]);
        random.shuffle(&mut rows);
        Self {
            vectors: [(); 2].map(|()| numbers(random)),
            units: [(); 2].map(|()| unit(numbers(random)).map(|x| x as f32)),
            rotations: [(); 2].map(|()| unit(numbers(random)).map(|x| x as f32)),
            regular: std::array::from_fn(|i| {
                matrices[0][i] + if rows[i / 4] == i % 4 { 3.0 } else { 0.0 }
            }),
            small_regular: std::array::from_fn(|i| {
                matrices[0][i] + if (i / 3 + rows[0]) % 3 == i % 3 { 3.0 } else { 0.0 }
            }),
            matrices,
            angles: numbers(random).map(|x| x * 3.0),
            t: random.f32(),
        }
    }

    fn widened(&self) -> Arguments<f64> {
        Arguments {
            vectors: self.vectors.map(|v| v.map(f64::from)),
            units: self.units.map(unit),
            rotations: self.rotations.map(unit),
            matrices: self.matrices.map(|m| m.map(f64::from)),
            regular: self.regular.map(f64::from),
            small_regular: self.small_regular.map(f64::from),
            angles: self.angles.map(f64::from),
            t: self.t.into(),
        }
    }
}

fn unit<const N: usize>(x: [f32; N]) -> [f64; N] {
    let length = x.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
    x.map(|x| f64::from(x) / length)
}

type Results = Vec<(&'static str, Vec<f64>)>;

macro_rules! results {
    ($($name:literal $numbers:expr;)+) => {
        vec![$(($name, $numbers.iter().copied().map(f64::from).collect())),+]
    };
}

/// The operations that glam and alinea spell alike.
macro_rules! in_glam_spelling {
    ($($function:ident $T:ty: $library:ident $Vec3:ident $Quat:ident $Mat3:ident $Mat4:ident;)+) => {$(
        fn $function(x: &Arguments<$T>) -> Results {
            use $library::{EulerRot, $Mat3 as Mat3, $Mat4 as Mat4, $Quat as Quat, $Vec3 as Vec3};
            let ([a, b], [u, v]) = (x.vectors.map(Vec3::from), x.units.map(Vec3::from));
            let ([p, q], [yaw, pitch, roll]) = (x.rotations.map(Quat::from_array), x.angles);
            let [m, n, regular] = [x.matrices[0], x.matrices[1], x.regular].map(|m| Mat4::from_cols_array(&m));
            let rounded_turn = glam::DMat3::from_quat(glam::DQuat::from_array(x.rotations[0].map(f64::from)).normalize());
            let turn = Mat3::from_cols_array(&rounded_turn.to_cols_array().map(|x| x as $T));
            results! {
                "`dot`" [a.dot(b)];
                "`cross`" a.cross(b).to_array();
                "`length`" [a.length()];
                "`normalize`" a.normalize().to_array();
                "`lerp`" a.lerp(b, x.t).to_array();
                "`project_onto`" a.project_onto(b).to_array();
                "`clamp_length_max`" a.clamp_length_max(x.t).to_array();
                "`rotate_axis`" a.rotate_axis(u, yaw).to_array();
                "`Vec3::angle_between`" [a.angle_between(b)];
                "`Vec3::slerp`" u.slerp(v, x.t).to_array();
                "`Mat4 * Vec4`" (m * n.x_axis).to_array();
                "`Mat4 * Mat4`" (m * n).to_cols_array();
                "`Mat4::determinant`" [regular.determinant()];
                "`Mat4::determinant`, cancelling" [m.determinant()];
                "`Mat3::inverse`" Mat3::from_cols_array(&x.small_regular).inverse().to_cols_array();
                "`Mat4::inverse`" regular.inverse().to_cols_array();
                "`Mat3::from_quat`" Mat3::from_quat(p).to_cols_array();
                "`Mat3::from_axis_angle`" Mat3::from_axis_angle(u, yaw).to_cols_array();
                "`Mat3::from_euler`" Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll).to_cols_array();
                "`Quat * Quat`" (p * q).to_array();
                "`Quat * Vec3`" (p * a).to_array();
                "`Quat::from_mat3`" Quat::from_mat3(&turn).to_array();
                "`Quat::from_axis_angle`" Quat::from_axis_angle(u, yaw).to_array();
                "`Quat::from_scaled_axis`" Quat::from_scaled_axis(a).to_array();
                "`Quat::to_scaled_axis`" (p * p.w.signum()).to_scaled_axis().to_array();
                "`Quat::from_euler`" Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll).to_array();
                "`Quat::from_rotation_arc`" Quat::from_rotation_arc(u, v).to_array();
                "`Quat::angle_between`" [p.angle_between(q)];
                "`Quat::slerp`" p.slerp(q, x.t).to_array();
            }
        }
    )+};
}
in_glam_spelling! {
    alinea_single f32: alinea Vec3 Quat Mat3 Mat4;
    glam_single f32: glam Vec3 Quat Mat3 Mat4;
}

fn alinea_factors(x: &Arguments<f32>) -> Results {
    let [m, regular] = [x.matrices[0], x.regular].map(|m| alinea::Mat4::from_cols_array(&m));
    let small = alinea::Mat3::from_mat4(m);
    results! {
        "`Mat3::symmetric_eigen`, values" (small + small.transpose()).symmetric_eigen().0.to_array();
        "`Mat3::svd`, values" small.svd().1.to_array();
        "`Mat4::solve`" regular.solve(alinea::Vec4::from_slice(&x.matrices[1])).to_array();
    }
}

macro_rules! in_nalgebra_spelling {
    ($($function:ident $T:ty;)+) => {$(
        fn $function(x: &Arguments<$T>) -> Results {
            use na::{Rotation3, UnitQuaternion as Quat};
            let [a, b] = x.vectors.map(na::Vector3::from);
            let [u, v] = x.units.map(|unit| na::Unit::new_unchecked(na::Vector3::from(unit)));
            let [p, q] = x.rotations.map(|parts| Quat::new_unchecked(parts.into()));
            let [m, n, regular] = [x.matrices[0], x.matrices[1], x.regular].map(|m| na::Matrix4::from_column_slice(&m));
            let small = m.fixed_view::<3, 3>(0, 0).into_owned();
            let exact_turn = Quat::new_normalize(x.rotations[0].map(f64::from).into());
            let turn = exact_turn.to_rotation_matrix().cast::<$T>();
            let [yaw, pitch, roll] = x.angles;
            let mut eigenvalues = (small + small.transpose()).symmetric_eigenvalues();
            eigenvalues.as_mut_slice().sort_by(<$T>::total_cmp);
            results! {
                "`dot`" [a.dot(&b)];
                "`cross`" a.cross(&b);
                "`length`" [a.norm()];
                "`normalize`" a.normalize();
                "`lerp`" a.lerp(&b, x.t);
                "`project_onto`" (b * (a.dot(&b) / b.norm_squared()));
                "`clamp_length_max`" a.cap_magnitude(x.t);
                "`rotate_axis`" (Rotation3::from_axis_angle(&u, yaw) * a);
                "`Vec3::angle_between`" [a.angle(&b)];
                "`Vec3::slerp`" u.slerp(&v, x.t);
                "`Mat4 * Vec4`" (m * n.column(0));
                "`Mat4 * Mat4`" (m * n);
                "`Mat4::determinant`" [regular.determinant()];
                "`Mat4::determinant`, cancelling" [m.determinant()];
                "`Mat3::inverse`" na::Matrix3::from_column_slice(&x.small_regular).try_inverse().unwrap();
                "`Mat4::inverse`" regular.try_inverse().unwrap();
                "`Mat3::from_quat`" p.to_rotation_matrix().matrix();
                "`Mat3::from_axis_angle`" Rotation3::from_axis_angle(&u, yaw).matrix();
                "`Mat3::from_euler`" Rotation3::from_euler_angles(roll, pitch, yaw).matrix();
                "`Quat * Quat`" (p * q).coords;
                "`Quat * Vec3`" (p * a);
                "`Quat::from_mat3`" Quat::from_rotation_matrix(&turn).coords;
                "`Quat::from_axis_angle`" Quat::from_axis_angle(&u, yaw).coords;
                "`Quat::from_scaled_axis`" Quat::from_scaled_axis(a).coords;
                "`Quat::to_scaled_axis`" p.scaled_axis();
                "`Quat::from_euler`" Quat::from_euler_angles(roll, pitch, yaw).coords;
                "`Quat::from_rotation_arc`" Quat::rotation_between_axis(&u, &v).unwrap_or_default().coords;
                "`Quat::angle_between`" [p.angle_to(&q)];
                "`Quat::slerp`" p.slerp(&q, x.t).coords;
                "`Mat3::symmetric_eigen`, values" eigenvalues;
                "`Mat3::svd`, values" small.singular_values();
                "`Mat4::solve`" regular.lu().solve(&n.column(0)).unwrap();
            }
        }
    )+};
}
in_nalgebra_spelling! {
    nalgebra_single f32;
    nalgebra_double f64;
}

/// Returns the largest error, in ulp of the largest exact element, or of 0.5 if that is more.
fn error(name: &str, actual: &[f64], exact: &[f64]) -> f64 {
    let largest = exact.iter().fold(0.5, |largest: f64, x| largest.max(x.abs()));
    let ulp = largest.log2().floor().exp2() * f64::from(f32::EPSILON);
    let distance = |sign: f64| {
        let errors = actual.iter().zip(exact).map(|(a, b)| (a * sign - b).abs());
        errors.max_by(f64::total_cmp).unwrap()
    };
    let either_sign = name.starts_with("`Quat") && exact.len() == 4;
    (if either_sign { distance(1.0).min(distance(-1.0)) } else { distance(1.0) }) / ulp
}

/// The worst error in each round; none for an operation that the library lacks.
type Errors = Vec<f64>;

/// Returns the errors of each operation in alinea, glam and nalgebra.
fn measure() -> Vec<(&'static str, [Errors; 3])> {
    let mut random = Rng::with_seed(1);
    let mut table: Vec<(_, [Errors; 3])> = Vec::new();
    for sample in 0..ROUNDS * SAMPLES_A_ROUND {
        let (x, round) = (Arguments::new(&mut random), sample / SAMPLES_A_ROUND);
        let exact = nalgebra_double(&x.widened());
        if table.is_empty() {
            table.extend(exact.iter().map(|(name, _)| (*name, Default::default())));
        }
        let ours = [alinea_single(&x), alinea_factors(&x)].concat();
        for (library, results) in [ours, glam_single(&x), nalgebra_single(&x)].iter().enumerate() {
            for (row, (name, actual)) in results.iter().enumerate() {
                assert_eq!(*name, exact[row].0);
                let (error, errors) =
                    (error(name, actual, &exact[row].1), &mut table[row].1[library]);
                errors.resize(round + 1, 0.0);
                errors[round] =
                    if error.is_nan() { f64::INFINITY } else { errors[round].max(error) };
            }
        }
    }
    table
}

/// The single worst sample is largely luck; the mean of each round's worst is not.
fn typical_worst(errors: &Errors) -> Option<f64> {
    (!errors.is_empty()).then(|| errors.iter().sum::<f64>() / ROUNDS as f64)
}

#[test]
fn the_worst_error_is_within_an_ulp_of_the_better_peers() {
    let mut table = measure();
    println!("| operation | alinea | glam | nalgebra |\n| --- | --: | --: | --: |");
    for (name, errors) in &table {
        let cells = errors.each_ref().map(|errors| {
            let worst = errors.iter().copied().fold(0.0, f64::max);
            typical_worst(errors)
                .map_or(String::new(), |typical| format!("{typical:.1} ({worst:.1})"))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
    if !cfg!(debug_assertions) {
        let worst = |errors: &Errors| errors.iter().copied().reduce(f64::max);
        let misses = table.iter().filter(|(_, [ours, peers @ ..])| {
            peers.iter().filter_map(worst).any(|peer| worst(ours).unwrap() > peer + 1.0)
        });
        // The one miss that docs/accuracy.md reports.
        let names: Vec<&str> = misses.map(|(name, _)| *name).collect();
        assert_eq!(names, ["`Mat4::determinant`, cancelling"]);
    }
    table.retain(|(_, [ours, peers @ ..])| {
        peers.iter().filter_map(typical_worst).any(|peer| typical_worst(ours).unwrap() > peer + 1.0)
    });
    assert!(table.is_empty(), "{table:?}");
}
