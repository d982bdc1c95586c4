//! The two loops that every library's operations run in.

use std::hint::black_box;

/// Independent operations in one pass: few enough for three arrays of `Mat4` to fit the L1 cache.
pub const BATCH: usize = 128;
/// Steps in one chain: enough that the processor cannot overlap much of it with the next.
pub const CHAIN: usize = 1024;

#[derive(Clone, Copy)]
pub enum Mode {
    /// `out[i] = operation(a[i], b[i])`
    Throughput,
    /// `last = operation(last, b[i])`
    Chain,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Throughput => "throughput",
            Self::Chain => "chain",
        }
    }

    pub fn length(self) -> usize {
        match self {
            Self::Throughput => BATCH,
            Self::Chain => CHAIN,
        }
    }
}

/// The two arguments of one operation, as plain numbers.
pub type Arguments = (Vec<f32>, Vec<f32>);

/// A library's type, as plain numbers: matrices by columns, quaternions as x, y, z, w.
pub trait Value: Copy + 'static {
    const COUNT: usize;

    fn read(numbers: &[f32]) -> Self;
    fn numbers(&self) -> Vec<f32>;
}

macro_rules! values {
    ($($Type:ty: $count:literal, |$numbers:pat_param| $read:expr, |$value:pat_param| $write:expr;)+) => {$(
        impl $crate::job::Value for $Type {
            const COUNT: usize = $count;

            fn read($numbers: &[f32]) -> Self {
                $read
            }

            fn numbers(&self) -> Vec<f32> {
                let $value = self;
                $write.to_vec()
            }
        }
    )+};
}
pub(crate) use values;

values! {
    (): 0, |_| (), |_| [];
    f32: 1, |numbers| numbers[0], |value| [*value];
}

impl<A: Value, B: Value> Value for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn read(numbers: &[f32]) -> Self {
        (A::read(&numbers[..A::COUNT]), B::read(&numbers[A::COUNT..]))
    }

    fn numbers(&self) -> Vec<f32> {
        [self.0.numbers(), self.1.numbers()].concat()
    }
}

/// One loop with its data.
pub trait Job {
    fn run(&mut self);
    /// Runs the loop, and returns what it computed.
    fn results(&mut self) -> Vec<Vec<f32>>;
}

/// Every array starts a page, so that all libraries meet the same cache conflicts.
#[repr(align(4096))]
struct Page<T>(T);

pub type Loop<A, B, R, const N: usize, const OUT: usize> = fn(&[A; N], &[B; N], &mut [R; OUT]);

struct Prepared<A, B, R, const N: usize, const OUT: usize> {
    a: Page<[A; N]>,
    b: Page<[B; N]>,
    out: Page<[R; OUT]>,
    body: Loop<A, B, R, N, OUT>,
}

impl<A, B, R: Value, const N: usize, const OUT: usize> Job for Prepared<A, B, R, N, OUT> {
    fn run(&mut self) {
        black_box(self.body)(&self.a.0, &self.b.0, &mut self.out.0);
    }

    fn results(&mut self) -> Vec<Vec<f32>> {
        self.run();
        self.out.0.iter().map(R::numbers).collect()
    }
}

pub fn prepare<A: Value, B: Value, R: Value, const N: usize, const OUT: usize>(
    body: Loop<A, B, R, N, OUT>,
    inputs: &[Arguments],
) -> Box<dyn Job> {
    Box::new(Prepared {
        a: Page(std::array::from_fn(|i| A::read(&inputs[i].0))),
        b: Page(std::array::from_fn(|i| B::read(&inputs[i].1))),
        out: Page([R::read(&vec![0.0; R::COUNT]); OUT]),
        body,
    })
}

/// One library's way to do one operation.
pub struct Entry {
    pub operation: &'static str,
    pub prepare: fn(Mode, &[Arguments]) -> Box<dyn Job>,
}

/// Declares `ENTRIES` from lines of `name(a: A, b: B) -> R = expression;`.
///
/// In a chain, `a` is the last result, or what `, fed |last| expression` makes of that and a
/// fresh `a`. The expression is pasted into plain `while` loops, because in an unoptimized build
/// a closure or an iterator would cost as much as the operation, and hide the differences.
macro_rules! entries {
    ($($name:ident($a:ident: $A:ty, $b:tt: $B:ty) -> $R:ty = $result:expr
        $(, fed |$last:ident| $fed:expr)?;)+) => {
        pub const ENTRIES: &[$crate::job::Entry] = &[$(
            $crate::job::Entry { operation: stringify!($name), prepare: $name::prepare }
        ),+];

        $(#[allow(clippy::let_unit_value, reason = "`b` is `()` where there is one argument")]
        mod $name {
            use super::*;
            use $crate::job::{self, Arguments, BATCH, CHAIN, Job, Mode};

            fn throughput(a: &[$A; BATCH], b: &[$B; BATCH], out: &mut [$R; BATCH]) {
                let mut i = 0;
                while i < BATCH {
                    let $a = a[i];
                    let $b = b[i];
                    out[i] = $result;
                    i += 1;
                }
            }

            fn chain(a: &[$A; CHAIN], b: &[$B; CHAIN], out: &mut [$R; 1]) {
                let ($a, $b) = (a[0], b[0]);
                let (mut last, mut i) = ($result, 1);
                while i < CHAIN {
                    let $a = $crate::job::entries!(@next last, a[i], $a $(, $last, $fed)?);
                    let $b = b[i];
                    last = $result;
                    i += 1;
                }
                out[0] = last;
            }

            pub fn prepare(mode: Mode, inputs: &[Arguments]) -> Box<dyn Job> {
                match mode {
                    Mode::Throughput => job::prepare(throughput, inputs),
                    Mode::Chain => job::prepare(chain, inputs),
                }
            }
        })+
    };
    (@next $result:ident, $fresh:expr, $a:ident) => { $result };
    (@next $result:ident, $fresh:expr, $a:ident, $last:ident, $fed:expr) => {{
        let ($last, $a) = ($result, $fresh);
        $fed
    }};
}
pub(crate) use entries;
