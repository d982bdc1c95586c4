//! The rows of the benchmark.

use alinea::batch::Storage;
use alinea::cuda::{DeviceBatch, Error, HEADER};
use alinea::{Mat4, Matrix, Quat, Vec3, Vec4, Vector, fuse};
use anyhow::Result;

use super::formula::Formula;
use super::measure::{Bench, Row, measure};

/// A formula, with its counterpart in CUDA C++.
pub struct Operation {
    /// The row's heading.
    pub title: &'static str,
    cuda_type: &'static str,
    measure: fn(&Bench<'_>, &'static str, &str) -> Result<Row>,
}

impl Operation {
    /// Returns the source of the naive and the tuned kernels.
    pub fn cuda_source(&self) -> String {
        let operations = include_str!("../../cuda/fused_operations.cuh");
        let choice = format!("using Operation = {};\n", self.cuda_type);
        [HEADER, operations, &choice, include_str!("../../cuda/fused.cu")].concat()
    }

    pub(super) fn measure(&self, bench: &Bench<'_>) -> Result<Row> {
        (self.measure)(bench, self.title, &self.cuda_source())
    }
}

macro_rules! operation {
    ($title:expr, $cuda_type:expr, |$a:ident: $A:ty $(= $prepared:expr)?, $b:ident: $B:ty| -> $Out:ty { $value:expr }) => {{
        struct This;

        impl Formula for This {
            type A = $A;
            type B = $B;
            type Out = $Out;

            fn prepare($a: $A) -> $A {
                [$($prepared,)? $a][0]
            }

            fn plain($a: $A, $b: $B) -> $Out {
                $value
            }

            fn fused<S: Storage>(
                out: &mut DeviceBatch<$Out, S>,
                $a: &DeviceBatch<$A, S>,
                $b: &DeviceBatch<$B, S>,
            ) -> Result<(), Error> {
                fuse!(|mut out, $a, $b| out = $value)
            }
        }

        Operation { title: $title, cuda_type: $cuda_type, measure: measure::<This> }
    }};
}

macro_rules! operations {
    ($($N:literal)+) => {&[
        $(operation!(
            concat!("f64 dot ", $N), concat!("Dot<double, ", $N, ">"),
            |a: Vector<f64, $N>, b: Vector<f64, $N>| -> f64 { a.dot(b) }
        ),)+
        $(operation!(
            concat!("f64 distance ", $N), concat!("Distance<double, ", $N, ">"),
            |a: Vector<f64, $N>, b: Vector<f64, $N>| -> f64 { a.distance(b) }
        ),)+
        $(operation!(
            concat!("f64 ", $N, "x", $N, " * vector"), concat!("Product<double, ", $N, ", 1>"),
            |a: Matrix<f64, $N, $N>, b: Vector<f64, $N>| -> Vector<f64, $N> { a * b }
        ),)+
        operation!("f32 mat4 * vec4", "Product<float, 4, 1>", |a: Mat4, b: Vec4| -> Vec4 { a * b }),
        operation!("f32 mat4 * mat4", "Product<float, 4, 4>", |a: Mat4, b: Mat4| -> Mat4 { a * b }),
        operation!("f32 cross", "Cross", |a: Vec3, b: Vec3| -> Vec3 { a.cross(b) }),
        operation!("f32 quat * vec3", "Rotate", |a: Quat = a.normalize(), b: Vec3| -> Vec3 { a * b }),
    ]};
}

/// Every row, in the table's order.
pub const OPERATIONS: &[Operation] = operations!(3 6 9);
