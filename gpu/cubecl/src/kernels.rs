//! CubeCL's kernels. Each array is SoA: one column of `stride` entries for each component.

use cubecl::prelude::*;

/// Multiplies `size` x `size` matrices by `columns` columns. A thread takes `N` neighbouring elements.
#[cube(launch_unchecked)]
pub fn product<F: Float, N: Size>(
    a: &Array<Vector<F, N>>,
    b: &Array<Vector<F, N>>,
    out: &mut Array<Vector<F, N>>,
    #[comptime] stride: usize,
    #[comptime] size: usize,
    #[comptime] columns: usize,
) {
    if ABSOLUTE_POS < stride {
        let mut left = Array::<Vector<F, N>>::new(comptime!(size * size));
        let mut right = Array::<Vector<F, N>>::new(comptime!(size * columns));
        #[unroll]
        for component in 0..comptime!(size * columns) {
            right[component] = b[component * stride + ABSOLUTE_POS];
        }
        #[unroll]
        for component in 0..comptime!(size * size) {
            left[component] = a[component * stride + ABSOLUTE_POS];
        }
        #[unroll]
        for column in 0..columns {
            #[unroll]
            for row in 0..size {
                let mut sum = left[row] * right[column * size];
                #[unroll]
                for k in 1..size {
                    sum += left[k * size + row] * right[column * size + k];
                }
                out[(column * size + row) * stride + ABSOLUTE_POS] = sum;
            }
        }
    }
}

/// Fills `all` with repeats of `period`, which holds whole elements one after another.
#[cube(launch)]
pub fn repeat<F: Float>(period: &Array<F>, all: &mut Array<F>, #[comptime] components: usize) {
    let stride = all.len() / components;
    if ABSOLUTE_POS < stride {
        for component in 0..components {
            let source = (ABSOLUTE_POS * components + component) % period.len();
            all[component * stride + ABSOLUTE_POS] = period[source];
        }
    }
}
