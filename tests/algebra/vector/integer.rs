//! Integer vectors overflow as Rust's own integers do, at every width and in lanes.

use alinea::number::{Lanes, Number};
use alinea::{I8Vec2, U8Vec3, U64Vec2, Vector};

use support::accuracy::cases;

macro_rules! like_std {
    ($($test:ident $T:ident $Other:ident: $($mixed:ident)+;)+) => {$(
        #[test]
        fn $test() {
            let root: $T = 1 << ($T::BITS / 2);
            let near_ends = [$T::MIN, $T::MIN + 1, $T::MAX / 2 + 1, $T::MAX, root / 2, root - 1, root];
            let small = [0, 1, 2, 3, -1, -2, -3, -7, 7].map(|x: i8| x as $T);
            let edges: [$T; 16] = [&near_ends[..], &small].concat().try_into().unwrap();
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                let (v, w) = (Vector::<$T, 1>::splat(a), Vector::splat(b));
                like_std!(@each v a b: wrapping_add wrapping_sub wrapping_mul saturating_add
                    saturating_sub saturating_mul checked_add checked_sub checked_mul checked_div);
                if b != 0 {
                    like_std!(@each v a b: wrapping_div saturating_div);
                }
                if a.checked_div(b).is_some() {
                    like_std!(@each v a b: div_euclid rem_euclid);
                }
                let other = b as $Other;
                like_std!(@each v a other: $($mixed)+);
                let gap = a.abs_diff(b);
                assert_eq!((v.chebyshev_distance(w), v.manhattan_distance(w)), (gap, gap));
                let twice = Vector::<$T, 2>::from_array([a, b]).checked_manhattan_distance([b, a].into());
                assert_eq!(twice, gap.checked_mul(2));
            }
            for b in edges {
                let all = Vector::<_, 1>::splat(Lanes::from_array(edges));
                let products = all.saturating_mul(b).saturating_sub(Lanes::splat(b))[0];
                assert_eq!(products.to_array(), edges.map(|a| a.saturating_mul(b).saturating_sub(b)));
            }
        }
    )+};
    (@each $vector:ident $a:ident $b:ident: $($name:ident)+) => {$(
        assert_eq!($vector.$name($b).only(), $a.$name($b), "{}({}, {})", stringify!($name), $a, $b);
    )+};
}
like_std! {
    i8_is_like_std i8 u8: checked_add_unsigned saturating_add_unsigned checked_sub_unsigned saturating_sub_unsigned;
    i32_is_like_std i32 u32: wrapping_add_unsigned wrapping_sub_unsigned;
    i64_is_like_std i64 u64: checked_add_unsigned saturating_sub_unsigned;
    u8_is_like_std u8 i8: checked_add_signed saturating_add_signed wrapping_add_signed;
    u32_is_like_std u32 i32: saturating_add_signed;
    u64_is_like_std u64 i64: checked_add_signed;
}

/// Takes the element out of a vector of one.
trait Only {
    type Output;
    fn only(self) -> Self::Output;
}

impl<T: Number> Only for Vector<T, 1> {
    type Output = T;

    fn only(self) -> T {
        self[0]
    }
}

impl<T: Number> Only for Option<Vector<T, 1>> {
    type Output = Option<T>;

    fn only(self) -> Option<T> {
        self.map(Only::only)
    }
}

#[test]
fn integer_distances_need_no_sign() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..cases() {
        let [base, a, b] = [246, 10, 10].map(|end| U8Vec3::from_fn(|_| random.u8(..end)));
        let exact = (a.as_ivec3() - b.as_ivec3()).length_squared();
        assert_eq!(i32::from((base + a).distance_squared(base + b)), exact);
    }
    assert_eq!(U64Vec2::new(u64::MAX, 0).distance_squared(U64Vec2::new(u64::MAX - 3, 4)), 25);
    assert_eq!(I8Vec2::new(-128, 127).distance_squared(I8Vec2::new(-125, 123)), 25);
}
