//! The elementary functions, in lanes through `fuse!` and one value at a time, beside `std`.

mod support;

use std::hint::black_box;

use alinea::batch::instruction_set;
use alinea::{Float, Real, fuse};
use support::{Bench, Contestant, Table, Times, figure};

/// Few enough for three arrays of `f64` to fit the first-level cache.
const COUNT: usize = 1024;
/// How many times faster than `std` the lanes should be. A figure below it is bold.
const AIM: f64 = 4.0;

fn arguments<T: Float>(seed: u64, (low, high): (f64, f64)) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..COUNT).map(|_| T::from_f64(low + random.f64() * (high - low))).collect()
}

fn in_a_loop<'a, T: Float>(
    name: &str,
    xs: &'a [T],
    ys: &'a [T],
    function: impl Fn(T, T) -> T + 'a,
) -> Contestant<'a> {
    let mut out = vec![T::ZERO; COUNT];
    Contestant::new(name, move || {
        for ((out, &x), &y) in out.iter_mut().zip(black_box(xs)).zip(black_box(ys)) {
            *out = function(x, y);
        }
        black_box(&mut out);
    })
}

/// Races one function in one width. `x` runs over `$range`, and `y` from -8 to 8.
macro_rules! race {
    ($bench:ident, $T:ident, $name:ident($x:ident $(, $y:ident)?), $range:expr) => {{
        let (xs, ys) = (arguments::<$T>(1, $range), arguments::<$T>(2, (-8.0, 8.0)));
        let mut out: Vec<$T> = vec![0.0; COUNT];
        let lanes = Contestant::new("lanes", || {
            let $x = black_box(&xs[..]);
            $(let $y = black_box(&ys[..]);)?
            fuse!(|mut out, $x $(, $y)?| out = $x.$name($($y)?)).unwrap();
            black_box(&mut out);
        });
        let std = in_a_loop("std", &xs, &ys, |$x, _y| {
            $(let $y = _y;)?
            $T::$name($x $(, $y)?)
        });
        let single = in_a_loop("single", &xs, &ys, |$x, _y| {
            $(let $y = _y;)?
            Real::$name($x $(, $y)?)
        });
        $bench.race(concat!(stringify!($name), " ", stringify!($T)), COUNT, vec![std, single, lanes])
    }};
}

/// Returns the time of `std`, and how many times faster the other two are.
fn cells(times: &Times) -> [String; 3] {
    let speedup = |ours| times.ratio(&["std"], &[ours]);
    let lanes = speedup("lanes");
    let mark = if lanes.is_some_and(|lanes| lanes < AIM) { "**" } else { "" };
    [figure(times.of("std")), format!("{mark}{}{mark}", figure(lanes)), figure(speedup("single"))]
}

fn main() {
    let mut bench = Bench::from_args();
    let mut table = Table::new([
        "function",
        "f32 `std`, ns",
        "f32 lanes",
        "f32 single",
        "f64 `std`, ns",
        "f64 lanes",
        "f64 single",
    ]);
    macro_rules! rows {
        ($($name:ident $arguments:tt from $low:literal to $high:literal;)+) => {$(
            let times = [
                race!(bench, f32, $name $arguments, ($low, $high)),
                race!(bench, f64, $name $arguments, ($low, $high)),
            ];
            table.row(concat!("`", stringify!($name), "`"), times.iter().flat_map(cells));
        )+};
    }
    rows! {
        sin(x) from -10.0 to 10.0;
        cos(x) from -10.0 to 10.0;
        tan(x) from -10.0 to 10.0;
        asin(x) from -1.0 to 1.0;
        acos(x) from -1.0 to 1.0;
        atan(x) from -4.0 to 4.0;
        atan2(x, y) from -8.0 to 8.0;
        exp(x) from -20.0 to 20.0;
        exp2(x) from -20.0 to 20.0;
        exp_m1(x) from -4.0 to 4.0;
        ln(x) from 0.01 to 100.0;
        ln_1p(x) from -0.9 to 10.0;
        log2(x) from 0.01 to 100.0;
        log10(x) from 0.01 to 100.0;
        powf(x, y) from 0.01 to 100.0;
        cbrt(x) from -100.0 to 100.0;
        hypot(x, y) from -8.0 to 8.0;
        sinh(x) from -5.0 to 5.0;
        cosh(x) from -5.0 to 5.0;
        tanh(x) from -5.0 to 5.0;
        asinh(x) from -10.0 to 10.0;
        acosh(x) from 1.0 to 10.0;
        atanh(x) from -1.0 to 1.0;
    }
    table.print(
        "functions",
        &format!("Times as fast as `std`, with lanes on {}:", instruction_set()),
    );
}
