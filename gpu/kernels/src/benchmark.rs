//! The twins of the alignment benchmark's CUDA kernels. A copy of this crate can drop this file.

use core::ops::AddAssign;

use alinea::{AlignTo, AlignedMat4, AlignedVec3, AlignedVec4, Layout, Mat4, Vec3, Vec4, Vector};

use crate::thread_index;

/// How many terms the accumulating kernels add. Each reads the next element, up to the last.
const TERMS: usize = 16;

/// Declares one kernel for each list of argument types, with `$body` as the work of thread `$i`.
macro_rules! kernels {
    (
        |$a:ident, $b:ident, $out:ident, $count:ident, $i:ident| $body:block
        $($name:ident($A:ty, $B:ty) -> $Out:ty;)+
    ) => {$(
        /// # Safety
        ///
        /// Each pointer is to `count` values, and any indices among them are below `count`.
        #[unsafe(no_mangle)]
        #[allow(clippy::useless_conversion, reason = "`AlignTo` needs it")]
        pub unsafe extern "ptx-kernel" fn $name($a: $A, $b: $B, $out: *mut $Out, $count: usize) {
            let $i = thread_index();
            if $i < $count {
                // SAFETY: every index is below `count`, and each thread writes its own element.
                unsafe { $body }
            }
        }
    )+};
}

/// Takes a value out of an `AlignTo`, if it is in one: the reference coerces to the type wanted.
fn plain<V: Copy>(value: &V) -> V {
    *value
}

/// Copies a vector by its elements. LLVM splits a plain copy into moves of 8 bytes at most.
fn rebuild<L: Layout<f32, 3>>(v: &Vector<f32, 3, L>) -> Vector<f32, 3, L> {
    Vector::from_array([v.x, v.y, v.z])
}

/// Leaves the padding lane unwritten, as assigning to a padded C++ struct does.
fn write_xyz(out: &mut AlignedVec3, value: AlignedVec3) {
    *out.as_mut_array() = value.to_array();
}

/// Adds the terms from `i` on, and stores each partial sum.
fn accumulate<V: AddAssign + Copy + Default>(
    (i, count): (usize, usize),
    term: impl Fn(usize) -> V,
    store: impl Fn(V),
) {
    let mut sum = V::default();
    for k in 0..TERMS {
        // The twin of `#pragma unroll 1`. It also keeps LLVM from skipping a fourth lane that is
        // already zero in memory, which would turn written padding into unwritten.
        // SAFETY: this is a hint to the assembler, not an instruction.
        unsafe { core::arch::asm!(r#".pragma "nounroll";"#) };
        sum += term((i + k).min(count - 1));
        store(sum);
    }
}

fn cross_of_four(a: AlignedVec4, b: AlignedVec4) -> AlignedVec4 {
    a.xyz().cross(b.xyz()).extend(0.0)
}

type Vec3On8 = AlignTo<Vec3, 8>;
type Vec4On8 = AlignTo<Vec4, 8>;
type Mat4On8 = AlignTo<Mat4, 8>;

kernels! {
    |m, v, out, count, i| { *out.add(i) = (m * *v.add(i)).into() }
    rust_transform_packed(Mat4, *const Vec4) -> Vec4;
    rust_transform_on8(Mat4On8, *const Vec4On8) -> Vec4On8;
    rust_transform_on16(AlignedMat4, *const AlignedVec4) -> AlignedVec4;
}

kernels! {
    |m, v, out, count, i| {
        accumulate((i, count), |k| m * *v.add(k), |sum| *out.add(i) = sum.into());
    }
    rust_transform_sum_packed(Mat4, *const Vec4) -> Vec4;
    rust_transform_sum_on8(Mat4On8, *const Vec4On8) -> Vec4On8;
    rust_transform_sum_on16(AlignedMat4, *const AlignedVec4) -> AlignedVec4;
}

kernels! {
    |a, b, out, count, i| { *out.add(i) = (*a.add(i) * *b.add(i)).into() }
    rust_transform_each_packed(*const Mat4, *const Vec4) -> Vec4;
    rust_transform_each_on8(*const Mat4On8, *const Vec4On8) -> Vec4On8;
    rust_transform_each_on16(*const AlignedMat4, *const AlignedVec4) -> AlignedVec4;
    rust_product_packed(*const Mat4, *const Mat4) -> Mat4;
    rust_product_on8(*const Mat4On8, *const Mat4On8) -> Mat4On8;
    rust_product_on16(*const AlignedMat4, *const AlignedMat4) -> AlignedMat4;
}

kernels! {
    |a, b, out, count, i| { *out.add(i) = (*a.add(i)).dot(plain(&*b.add(i))) }
    rust_dot_packed(*const Vec4, *const Vec4) -> f32;
    rust_dot_on8(*const Vec4On8, *const Vec4On8) -> f32;
    rust_dot_on16(*const AlignedVec4, *const AlignedVec4) -> f32;
}

kernels! {
    |a, b, out, count, i| { *out.add(i) = (*a.add(i)).cross(plain(&*b.add(i))).into() }
    rust_cross_packed(*const Vec3, *const Vec3) -> Vec3;
    rust_cross_on8(*const Vec3On8, *const Vec3On8) -> Vec3On8;
    rust_cross_on16(*const AlignedVec3, *const AlignedVec3) -> AlignedVec3;
}

kernels! {
    |a, b, out, count, i| { write_xyz(&mut *out.add(i), (*a.add(i)).cross(*b.add(i))) }
    rust_cross_unwritten(*const AlignedVec3, *const AlignedVec3) -> AlignedVec3;
}

kernels! {
    |a, b, out, count, i| { *out.add(i) = cross_of_four(*a.add(i), *b.add(i)) }
    rust_cross_four(*const AlignedVec4, *const AlignedVec4) -> AlignedVec4;
}

kernels! {
    |a, b, out, count, i| {
        let a = *a.add(i);
        accumulate((i, count), |k| a.cross(*b.add(k)), |sum| *out.add(i) = sum);
    }
    rust_cross_sum_on16(*const AlignedVec3, *const AlignedVec3) -> AlignedVec3;
}

kernels! {
    |a, b, out, count, i| {
        let a = *a.add(i);
        accumulate((i, count), |k| a.cross(*b.add(k)), |sum| write_xyz(&mut *out.add(i), sum));
    }
    rust_cross_sum_unwritten(*const AlignedVec3, *const AlignedVec3) -> AlignedVec3;
}

kernels! {
    |a, b, out, count, i| {
        let a = *a.add(i);
        accumulate((i, count), |k| cross_of_four(a, *b.add(k)), |sum| *out.add(i) = sum);
    }
    rust_cross_sum_four(*const AlignedVec4, *const AlignedVec4) -> AlignedVec4;
}

kernels! {
    |v, indices, out, count, i| {
        let chosen = *v.add(*indices.add(i) as usize);
        *out.add(i) = rebuild(&chosen).into();
    }
    rust_gather_packed(*const Vec3, *const u32) -> Vec3;
    rust_gather_on8(*const Vec3On8, *const u32) -> Vec3On8;
    rust_gather_on16(*const AlignedVec3, *const u32) -> AlignedVec3;
}
