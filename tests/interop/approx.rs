// approx looks at every element.

use alinea::*;

use super::version as approx;

#[test]
fn approx_compares_every_element() {
    fn check<V, const N: usize>(build: fn(&[f32]) -> V)
    where
        V: approx::RelativeEq<Epsilon = f32> + approx::UlpsEq + std::fmt::Debug,
    {
        let value = build(&[1000.0; N]);
        for index in 0..N {
            let [near, far] = [1000_f32.next_up(), 1001.0].map(|changed| {
                build(&std::array::from_fn::<_, N, _>(
                    |i| if i == index { changed } else { 1000.0 },
                ))
            });
            approx::assert_relative_eq!(value, near);
            approx::assert_ulps_eq!(value, near);
            approx::assert_abs_diff_eq!(value, far, epsilon = 1.5);
            approx::assert_abs_diff_ne!(value, near);
            approx::assert_relative_ne!(value, far);
            approx::assert_ulps_ne!(value, far);
        }
    }
    check::<_, 3>(AlignedVec3::from_slice);
    check::<_, 6>(Mat2x3::from_cols_slice);
    check::<_, 4>(Quat::from_slice);
    check::<_, 12>(Affine3::from_cols_slice);
}

