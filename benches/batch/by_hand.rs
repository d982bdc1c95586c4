//! The jobs in intrinsics, over columns, at the instruction set that `fuse!` uses.
//!
//! Like `fuse!` they use no fused multiply-add. They have no guards and check no index, so the
//! guarded jobs have no entry here.

use crate::data::{Entry, Work};

#[cfg(not(target_arch = "x86_64"))]
pub fn entry(_: Work, _: usize) -> Option<Entry> {
    None
}

#[cfg(target_arch = "x86_64")]
pub fn entry(work: Work, len: usize) -> Option<Entry> {
    use alinea::batch::{InstructionSet, instruction_set};
    match instruction_set() {
        InstructionSet::Avx512 => avx512::entry(work, len),
        InstructionSet::Avx2 => avx2::entry(work, len),
        _ => None,
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256 as Register, _mm256_add_ps as add, _mm256_div_ps as div, _mm256_mul_ps as mul,
        _mm256_set1_ps as splat, _mm256_sqrt_ps as sqrt, _mm256_sub_ps as sub, *,
    };

    /// Reads float `component` of the 12 that each of the next joints has in `table`.
    #[target_feature(enable = "avx2")]
    unsafe fn gather(table: *const f32, joints: *const u16, component: usize) -> Register {
        // SAFETY: the caller passes a register's worth of joints that are in the table.
        unsafe {
            let joints = _mm256_cvtepu16_epi32(_mm_loadu_si128(joints.cast()));
            _mm256_i32gather_ps::<4>(
                table.add(component),
                _mm256_mullo_epi32(joints, _mm256_set1_epi32(12)),
            )
        }
    }

    super::kernels!("avx2");
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::{
        __m512 as Register, _mm512_add_ps as add, _mm512_div_ps as div, _mm512_mul_ps as mul,
        _mm512_set1_ps as splat, _mm512_sqrt_ps as sqrt, _mm512_sub_ps as sub, *,
    };

    /// As for AVX2.
    #[target_feature(enable = "avx512f")]
    unsafe fn gather(table: *const f32, joints: *const u16, component: usize) -> Register {
        // SAFETY: the caller passes a register's worth of joints that are in the table.
        unsafe {
            let joints = _mm512_cvtepu16_epi32(_mm256_loadu_si256(joints.cast()));
            _mm512_i32gather_ps::<4>(
                _mm512_mullo_epi32(joints, _mm512_set1_epi32(12)),
                table.add(component),
            )
        }
    }

    super::kernels!("avx512f");
}

#[cfg(target_arch = "x86_64")]
macro_rules! kernels {
    ($features:literal) => {
        use alinea::batch::{Batch, Numeric};
        use alinea::{Affine3, Mat4, Vec3};

        use crate::data::{self, DT, Entry, JOINTS, Work};

        const WIDTH: usize = size_of::<Register>() / 4;

        /// Replaces the `N` columns of `out` by a function of them and of those of `input`.
        #[inline(always)]
        fn sweep<E: Numeric<Scalar = f32>, const N: usize>(
            out: &mut Batch<E>,
            input: &Batch<E>,
            step: impl Fn(usize, [Register; N], [Register; N]) -> [Register; N],
        ) {
            assert!(
                out.len() == input.len()
                    && out.len().is_multiple_of(WIDTH)
                    && N == E::COLUMNS * E::ROWS
            );
            assert!(out.strides() == input.strides());
            let (len, pitch) = (out.len(), out.strides().row);
            let (to, from) = (out.as_bytes_mut().as_mut_ptr(), input.as_bytes().as_ptr());
            for first in (0..len).step_by(WIDTH) {
                // SAFETY: the assertions keep every access within the aligned columns.
                unsafe {
                    let (mut old, mut given) = ([splat(0.0); N], [splat(0.0); N]);
                    for c in 0..N {
                        old[c] = *to.add(c * pitch + 4 * first).cast();
                        given[c] = *from.add(c * pitch + 4 * first).cast();
                    }
                    let new = step(first, old, given);
                    for c in 0..N {
                        *to.add(c * pitch + 4 * first).cast() = new[c];
                    }
                }
            }
        }

        #[target_feature(enable = $features)]
        fn transform<const TRANSLATE: bool>(out: &mut Batch<Vec3>, points: &Batch<Vec3>, m: &Mat4) {
            let m = m.to_cols_array().map(|element| splat(element));
            sweep(out, points, |_, _, [x, y, z]| {
                let row = |r: usize| {
                    let linear = add(add(mul(m[r], x), mul(m[4 + r], y)), mul(m[8 + r], z));
                    if TRANSLATE { add(linear, m[12 + r]) } else { linear }
                };
                [row(0), row(1), row(2)]
            });
        }

        #[target_feature(enable = $features)]
        fn normalize(out: &mut Batch<Vec3>, points: &Batch<Vec3>, _: &()) {
            sweep(out, points, |_, _, [x, y, z]| {
                let scale = div(splat(1.0), sqrt(add(add(mul(x, x), mul(y, y)), mul(z, z))));
                [mul(x, scale), mul(y, scale), mul(z, scale)]
            });
        }

        #[target_feature(enable = $features)]
        fn rotate(out: &mut Batch<Vec3>, points: &Batch<Vec3>, q: &[f32; 4]) {
            let [x, y, z, w] = q.map(|part| splat(part));
            let cross = |a: [Register; 3], b: [Register; 3]| {
                let part = |i: usize, j: usize| sub(mul(a[i], b[j]), mul(a[j], b[i]));
                [part(1, 2), part(2, 0), part(0, 1)]
            };
            sweep(out, points, |_, _, v| {
                let twist = cross([add(x, x), add(y, y), add(z, z)], v);
                let turn = cross([x, y, z], twist);
                let part = |i: usize| add(add(v[i], mul(twist[i], w)), turn[i]);
                [part(0), part(1), part(2)]
            });
        }

        #[target_feature(enable = $features)]
        fn step(positions: &mut Batch<Vec3>, velocities: &Batch<Vec3>, dt: &f32) {
            let dt = splat(*dt);
            sweep(positions, velocities, |_, [x, y, z], [u, v, w]| {
                [add(x, mul(u, dt)), add(y, mul(v, dt)), add(z, mul(w, dt))]
            });
        }

        /// Laplace's expansion by the 2x2 minors of the first two columns and of the last two.
        #[target_feature(enable = $features)]
        fn invert(out: &mut Batch<Mat4>, matrices: &Batch<Mat4>, _: &()) {
            sweep::<_, 16>(out, matrices, |_, _, m| {
                let minor = |c: usize, i: usize, j: usize| {
                    sub(mul(m[c + i], m[c + 4 + j]), mul(m[c + j], m[c + 4 + i]))
                };
                // A closure this large would stay a call.
                macro_rules! cofactor {
                    ($c:literal, $pair:literal, $rows:expr) => {{
                        let [i, j, k] = $rows;
                        let term = |row: usize, minor| mul(m[$c + row], minor);
                        let two = sub(term(i, minor($pair, j, k)), term(j, minor($pair, i, k)));
                        add(two, term(k, minor($pair, i, j)))
                    }};
                }
                macro_rules! without_row {
                    ($rows:expr) => {
                        [
                            cofactor!(4, 8, $rows),
                            cofactor!(0, 8, $rows),
                            cofactor!(12, 0, $rows),
                            cofactor!(8, 0, $rows),
                        ]
                    };
                }
                let [a, b, c, d] = [
                    without_row!([1, 2, 3]),
                    without_row!([0, 2, 3]),
                    without_row!([0, 1, 3]),
                    without_row!([0, 1, 2]),
                ];
                let determinant = add(
                    sub(mul(m[0], a[0]), mul(m[1], b[0])),
                    sub(mul(m[2], c[0]), mul(m[3], d[0])),
                );
                let plus = div(splat(1.0), determinant);
                let minus = sub(splat(0.0), plus);
                [
                    mul(a[0], plus),
                    mul(a[1], minus),
                    mul(a[2], plus),
                    mul(a[3], minus),
                    mul(b[0], minus),
                    mul(b[1], plus),
                    mul(b[2], minus),
                    mul(b[3], plus),
                    mul(c[0], plus),
                    mul(c[1], minus),
                    mul(c[2], plus),
                    mul(c[3], minus),
                    mul(d[0], minus),
                    mul(d[1], plus),
                    mul(d[2], minus),
                    mul(d[3], plus),
                ]
            });
        }

        type Rig = (Vec<Affine3>, Batch<alinea::U16Vec4>, Batch<alinea::Vec4>);

        #[target_feature(enable = $features)]
        fn skin(out: &mut Batch<Vec3>, points: &Batch<Vec3>, (poses, joints, weights): &Rig) {
            let joints = [0, 1, 2, 3].map(|k| joints.component(k).as_ptr());
            let weights = [0, 1, 2, 3].map(|k| weights.component(k).as_ptr());
            // SAFETY: the rig has an entry for each point, and its joints are in the table.
            sweep(out, points, |first, _, [x, y, z]| unsafe {
                let mut sum = [splat(0.0); 3];
                for k in 0..4 {
                    let m = |c: usize| gather(poses.as_ptr().cast(), joints[k].add(first), c);
                    for r in 0..3 {
                        let moved = add(
                            add(mul(m(r), x), mul(m(3 + r), y)),
                            add(mul(m(6 + r), z), m(9 + r)),
                        );
                        sum[r] = add(sum[r], mul(moved, *weights[k].add(first).cast()));
                    }
                }
                sum
            });
        }

        fn timed<E: Numeric, U: 'static>(
            [out, input]: [&[E]; 2],
            uniform: U,
            kernel: unsafe fn(&mut Batch<E>, &Batch<E>, &U),
        ) -> Option<Entry> {
            Some(Entry::new(
                "intrinsics",
                (Batch::from_slice(out), Batch::from_slice(input), uniform),
                // SAFETY: `fuse!` has found this instruction set.
                move |(out, input, uniform)| unsafe { kernel(out, input, uniform) },
                |state| bytemuck::pod_collect_to_vec(&[state.0.get(0).unwrap()]),
            ))
        }

        pub fn entry(work: Work, len: usize) -> Option<Entry> {
            let (points, matrices) = (&data::points(len)[..], &data::transforms(len)[..]);
            match work {
                Work::TransformPoint => timed([points; 2], matrices[0], transform::<true>),
                Work::Mat3TimesVec3 => timed([points; 2], matrices[0], transform::<false>),
                Work::NormalizeFast => timed([points; 2], (), normalize),
                Work::Rotate => timed([points; 2], data::rotation().to_array(), rotate),
                Work::ParticleStep => timed([points, &data::velocities(len)], DT, step),
                Work::InverseFast => timed([matrices; 2], (), invert),
                Work::Skinning => {
                    let poses =
                        matrices[..JOINTS].iter().copied().map(Affine3::from_mat4).collect();
                    let rig = (
                        poses,
                        Batch::from_slice(&data::joints(len, JOINTS)),
                        Batch::from_slice(&data::weights(len)),
                    );
                    timed([points; 2], rig, skin)
                }
                Work::Normalize | Work::Inverse => None,
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
use kernels;
