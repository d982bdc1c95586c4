//! Checks that this machine's GPU, through wgpu, gives the CPU's bits, and prints what differs.
//!
//! `cargo run --release --features wgpu --example conformance -- [--may-flush] [PART OF A ROW'S NAME]`
//!
//! `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` choose the GPU. All NaNs count as the same. With `--may-flush`, a result
//! may differ if it or its input has a number from which a product or a quotient could be subnormal.

use std::fmt::Debug;
use std::process::ExitCode;

use alinea::batch::{Order, Soa};
use alinea::device::{Device, Error, Subnormals};
use alinea::geometry::Ray;
use alinea::number::{Kind, Primitive};
use alinea::spatial::{Grid, Mesh};
use alinea::{Mat3, Mat4, Matrix, Vec3, Vector, formula, fuse, uvec3, vec3};
use fastrand::Rng;

/// It fills no whole workgroup or tile.
const SAMPLES: usize = 3001;

/// An input or a result.
trait Numbers: Debug {
    /// Returns the bits of each number, and whether it is tiny or huge.
    fn numbers(&self) -> Vec<(u64, bool)>;
}

macro_rules! numbers {
    ($($P:ty)+) => {$(
        impl Numbers for $P {
            fn numbers(&self) -> Vec<(u64, bool)> {
                if <$P>::KIND != Kind::Float {
                    return vec![(self.convert(), false)];
                }
                let x: f64 = self.convert();
                let least = if size_of::<$P>() == 4 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
                let is_extreme = x != 0.0 && x.is_finite() && x.abs().min(1.0 / x.abs()) < least.cbrt();
                vec![(if x.is_nan() { u64::MAX } else { x.to_bits() }, is_extreme)]
            }
        }
    )+};
}
numbers!(f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 usize);

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn numbers(&self) -> Vec<(u64, bool)> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl<const N: usize> Numbers for Vector<f32, N> {
    fn numbers(&self) -> Vec<(u64, bool)> {
        self.to_array().numbers()
    }
}

impl<const N: usize> Numbers for Matrix<f32, N, N> {
    fn numbers(&self) -> Vec<(u64, bool)> {
        self.to_cols_array_2d().numbers()
    }
}

struct Report {
    gpu: Device,
    may_flush: bool,
    filter: String,
    rows: usize,
    failures: usize,
}

impl Report {
    /// Runs `work` on both devices. For each input it gives one result for each of the `operations`.
    fn row<I: Numbers, R: Numbers, const N: usize>(
        &mut self,
        name: &str,
        inputs: &[I],
        operations: [&str; N],
        work: impl Fn(&Device) -> Result<Vec<[R; N]>, Error>,
    ) {
        if !name.contains(&self.filter) {
            return;
        }
        self.rows += 1;
        let (cpu, gpu) = match work(&Device::cpu()).and_then(|cpu| Ok((cpu, work(&self.gpu)?))) {
            Ok(results) => results,
            Err(error) => {
                self.failures += 1;
                return println!("{name:24} FAILED: {error}");
            }
        };
        let bits = |result: &R| result.numbers().into_iter().map(|(bits, _)| bits);
        let (mut wrong, mut flushed, mut details) = (0, 0, String::new());
        for (column, operation) in operations.iter().enumerate() {
            let differs = |&i: &usize| bits(&cpu[i][column]).ne(bits(&gpu[i][column]));
            let may_differ = |&i: &usize| {
                let numbers = [inputs[i].numbers(), cpu[i][column].numbers()].concat();
                self.may_flush && numbers.iter().any(|&(_, is_extreme)| is_extreme)
            };
            let (allowed, others): (Vec<_>, Vec<_>) =
                (0..inputs.len()).filter(differs).partition(may_differ);
            (wrong, flushed) = (wrong + others.len(), flushed + allowed.len());
            // One example of what may differ is enough for a row.
            if let Some(&i) = others.first().or(allowed.first().filter(|_| details.is_empty())) {
                let (input, cpu, gpu) = (&inputs[i], &cpu[i][column], &gpu[i][column]);
                let verdict = if others.is_empty() {
                    "may differ".into()
                } else {
                    format!("{} DIFFER", others.len())
                };
                details += &format!(
                    "\n    {operation}: {verdict}, first for {input:?}\n        CPU {cpu:?}\n        GPU {gpu:?}"
                );
            }
        }
        let all = inputs.len() * N;
        match (wrong, flushed) {
            (0, 0) => println!("{name:24} same"),
            (0, _) => println!(
                "{name:24} {flushed} of {all} differ near subnormals, as they may{details}"
            ),
            _ => println!("{name:24} {wrong} of {all} DIFFER{details}"),
        }
        self.failures += usize::from(wrong > 0);
    }
}

/// A row of one kernel, which maps each input to some results of one type.
macro_rules! map {
    ($report:ident, $name:expr, $inputs:expr, |$input:pat_param| -> $R:ty { $($result:expr),+ $(,)? }) => {
        $report.row($name, &$inputs, [$(stringify!($result)),+], |device| {
            let inputs = device.upload(&$inputs)?;
            let mut results = device.zeros::<[$R; [$(stringify!($result)),+].len()], Soa>(inputs.len())?;
            fuse!(|mut results, inputs| {
                let $input = inputs;
                results = [$($result),+];
            })?;
            results.to_vec()
        })
    };
}

/// Returns every pair of the `edges`, each with a third, and then random triples.
fn triples<T: Copy>(edges: &[T], mut random: impl FnMut() -> T) -> Vec<[T; 3]> {
    let n = edges.len();
    let mut all: Vec<_> =
        (0..n * n).map(|i| [i / n, i % n, (i / n + 3 * i) % n].map(|at| edges[at])).collect();
    all.resize_with(SAMPLES, || [random(), random(), random()]);
    all
}

macro_rules! integers {
    ($report:ident, $rng:ident: $($T:ident)+) => {$(
        let edges = [0, 1, 2, 3, 7, !0, !1, $T::MIN, $T::MIN + 1, $T::MAX, $T::MAX / 2, $T::MAX / 2 + 1];
        let inputs = triples(&edges, || $rng.$T(..) >> $rng.u32(..$T::BITS));
        map!($report, concat!(stringify!($T), " arithmetic"), inputs, |[a, b, c]| -> $T {
            a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.saturating_add(b), a.saturating_mul(b),
            a.checked_div(b).unwrap_or(c), a.checked_rem(b).unwrap_or(c), a.min(b), (a & b) ^ !c,
            a.wrapping_shl(b as u32), a.wrapping_shr(b as u32), a.count_ones() as $T, a.leading_zeros() as $T,
        });
    )+};
}

macro_rules! floats {
    ($report:ident, $rng:ident: $($T:ident $Bits:ident),+) => {$(
        let name = |part| format!("{} {part}", stringify!($T));
        let (least, tiny) = ($T::from_bits(1), $T::MIN_POSITIVE);
        let edges = [
            0.0, least, tiny - least, tiny, tiny.sqrt(), $T::EPSILON, 0.5, 1.0, 1.0 + $T::EPSILON, 2.5, 3.0,
            std::$T::consts::PI, 2147483648.0, 0.5 / $T::EPSILON + 0.5, $T::MAX, $T::INFINITY, $T::NAN,
        ];
        let inputs = triples(&[edges, edges.map(|x| -x)].concat(), || match $rng.u8(..4) {
            0 => $T::from_bits($rng.$Bits(..)),
            size => ($rng.$T() * 2.0 - 1.0) * [1.0, 10.0, 1e4][usize::from(size) - 1],
        });
        map!($report, &name("arithmetic"), inputs, |[a, b, c]| -> $T {
            a + b, a - b, a * b, a / b, a.sqrt(), a.mul_add(b, c), a % b,
            // A compiler would like to fuse, cancel or regroup these.
            a * b + c, (a + b) - b, (a + b) + c, a * c + b * c, a / 3.0, a * 0.0,
            a.min(b), a.max(b), a.copysign(b), a.floor(), a.round(), a.round_ties_even(), a.trunc(),
            if a < b { a } else { c }, if a == b { a } else { c }, a as f32 as $T,
        });
        map!($report, &name("to integers"), inputs, |[a, _, _]| -> i64 {
            a as i8 as i64, a as u16 as i64, a as i32 as i64, a as u32 as i64, a as i64, a as u64 as i64,
        });
        let integers: Vec<_> = (0..SAMPLES).map(|_| $rng.i64(..) >> $rng.u32(..64)).collect();
        map!($report, &name("from integers"), integers, |a| -> $T {
            a as i8 as $T, a as u16 as $T, a as i32 as $T, a as u32 as $T, a as $T, a as u64 as $T,
        });
        map!($report, &name("trigonometry"), inputs, |[a, b, _]| -> $T { a.sin(), a.tan(), a.acos(), a.atan2(b) });
        map!($report, &name("powers"), inputs, |[a, b, _]| -> $T { a.exp(), a.ln(), a.powf(b), a.tanh(), a.cbrt(), a.hypot(b) });
    )+};
}

/// Half are ordinary. The others are tiny, huge, graded, nearly singular, singular or zero.
fn matrices<const N: usize>(rng: &mut Rng) -> Vec<Matrix<f32, N, N>> {
    let matrix = |i: usize| {
        let mut columns = [[0.0; N]; N].map(|column| column.map(|_| rng.f32() * 2.0 - 1.0));
        match i % 12 {
            0 => columns = columns.map(|column| column.map(|x| x * 1e-30)),
            1 => columns = columns.map(|column| column.map(|x| x * 1e30)),
            2 => columns[0] = columns[0].map(|x| x * 1e-15),
            3 => columns[0] = columns[1].map(|x| x + rng.f32() * 1e-5),
            4 => columns[0] = columns[1],
            5 => columns = [[0.0; N]; N],
            _ => {}
        }
        Matrix::from_cols_array_2d(&columns)
    };
    (0..SAMPLES / 10).map(matrix).collect()
}

#[formula]
fn singular_parts(m: Mat3) -> [Vec3; 3] {
    let (u, values, v) = m.svd();
    [values, u * Vec3::ONE, v * Vec3::ONE]
}

fn geometry(report: &mut Report, rng: &mut Rng) {
    let (small, large) = (matrices::<3>(rng), matrices::<4>(rng));
    map!(report, "vectors", small, |m| -> Vec3 {
        m.col(0).normalize(), m.col(0).cross(m.col(1)), m * m.col(2), Vec3::splat(m.col(0).length()),
    });
    map!(report, "Mat4::inverse", large, |m| -> Mat4 { m.inverse() });
    map!(report, "Mat3::svd", small, |m| -> [Vec3; 3] { singular_parts(m) });
}

fn collections(report: &mut Report, rng: &mut Rng) {
    let mut point = || vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    let points: Vec<_> = (0..SAMPLES).map(|_| point()).collect();
    let xs: Vec<_> = points.iter().map(|p| p.x).collect();
    let places: Vec<usize> = (0..SAMPLES).collect();

    let lengths = [0, 1, 63, 1025, SAMPLES];
    report.row("reductions", &lengths, ["sum", "max"], |device| {
        let reduce = |&len| {
            let points = device.upload(&points[..len])?;
            Ok([fuse!(sum | points | points)?, fuse!(max | points | points)?])
        };
        lengths.iter().map(reduce).collect()
    });
    report.row("prefix sums", &places, ["sum before"], |device| {
        Ok(column(device.upload(&xs)?.prefix_sums()?.to_vec()?))
    });
    report.row("scatter", &places[..100], ["add", "min", "set"], |device| {
        let (points, zeros) = (device.upload(&points)?, || device.zeros::<f32, Soa>(100));
        let (mut sums, mut least, mut last) = (zeros()?, zeros()?, zeros()?);
        fuse!(|points, add sums, min least, set last| {
            let node = (points.x.abs() * 99.0) as usize;
            sums[node] += points.y;
            least[node] = least[node].min(points.y);
            last[node] = points.z;
        })?;
        let (sums, least, last) = (sums.to_vec()?, least.to_vec()?, last.to_vec()?);
        Ok((0..100).map(|node| [sums[node], least[node], last[node]]).collect())
    });
    report.row("sort", &places, ["index at this place"], |device| {
        Ok(column(Order::ascending(&device.upload(&xs)?)?.indices().to_vec()?))
    });
    report.row("grid", &points, ["sum of the neighbours"], |device| {
        let mut points = device.upload(&points)?;
        let grid = Grid::new(&points, 0.2)?;
        fuse!(|mut points, table grid| points = grid.near(points).map(|(_, q)| q).sum::<Vec3>())?;
        Ok(column(points.to_vec()?))
    });
    let triangles: Vec<_> = (0..100).map(|i| uvec3(0, 1, 2) + 3 * i).collect();
    report.row("mesh", &points, ["t of a ray to the centre"], |device| {
        let (points, mut t) = (device.upload(&points)?, device.zeros::<f32, Soa>(SAMPLES)?);
        let mesh = Mesh::new(&points, &device.upload(&triangles)?)?;
        fuse!(|mut t, points, table mesh| t = mesh.cast(Ray::new(points * 2.0, -points), 9.0).map_or(-1.0, |hit| hit.t))?;
        Ok(column(t.to_vec()?))
    });
}

fn column<R>(results: Vec<R>) -> Vec<[R; 1]> {
    results.into_iter().map(|result| [result]).collect()
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (mut may_flush, mut filter) = (false, String::new());
    for word in std::env::args_os().skip(1) {
        match &*word.to_string_lossy() {
            "--may-flush" => may_flush = true,
            word if filter.is_empty() && !word.starts_with('-') => filter = word.into(),
            _ => return Err("usage: conformance [--may-flush] [PART OF A ROW'S NAME]".into()),
        }
    }
    let subnormals = if may_flush { Subnormals::MayFlush } else { Subnormals::Keep };
    let gpu = Device::wgpu(subnormals)?;
    println!("{}, with Subnormals::{subnormals:?}", gpu.name()?);

    let (mut report, mut rng) =
        (Report { gpu, may_flush, filter, rows: 0, failures: 0 }, Rng::with_seed(1));
    integers!(report, rng: i8 u8 i16 u16 i32 u32 i64 u64);
    floats!(report, rng: f32 u32, f64 u64);
    geometry(&mut report, &mut rng);
    collections(&mut report, &mut rng);
    match report {
        Report { rows: 0, filter, .. } => {
            return Err(format!("no row has `{filter}` in its name").into());
        }
        Report { rows, failures: 0, .. } => println!("{rows} rows passed"),
        Report { rows, failures, .. } => {
            return Err(format!("{failures} of {rows} rows failed").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("conformance: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
