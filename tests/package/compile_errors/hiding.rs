//! A trait's method that Rust finds before the one that lanes would call.
#![allow(dead_code, unused_mut, unstable_name_collisions)]

use alinea::{Element, Mat3, Matrix, Quat, Vec2, Vec3, formula, fuse, random};

#[derive(Clone, Copy, Element)]
struct Ball {
    radius: f32,
}

#[formula]
impl Ball {
    fn area(&self) -> f32 { self.radius }
}

mod a_value_before_a_reference {
    use super::*;
    trait Mine: Sized { fn determinant(self) -> f32 { 42.0 } }
    impl Mine for Mat3 {}

    #[formula]
    fn calls(m: Mat3) -> f32 { m.determinant() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_reference_before_its_value {
    use super::*;
    trait Mine: Sized { fn length(&self) -> f32 { 42.0 } }
    impl Mine for Vec3 {}

    #[formula]
    fn calls(v: &Vec3) -> f32 { v.length() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_mutable_reference {
    use super::*;
    trait Mine: Sized { fn length(&mut self) -> f32 { 42.0 } }
    impl Mine for Quat {}

    #[formula]
    fn calls(q: &mut Quat) -> f32 { q.length() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod two_references {
    use super::*;
    trait Mine: Sized { fn length(&self) -> f32 { 42.0 } }
    impl Mine for Vec3 {}

    #[formula]
    fn calls(rows: &[Vec3]) -> f32 { rows.iter().filter(|v| v.length() > 1.0).count() as f32 } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_row {
    use super::*;
    trait Mine: Sized { fn length(&self) -> f32 { 42.0 } }
    impl Mine for Vec3 {}

    #[formula]
    fn calls(rows: &[Vec3]) -> f32 { rows.first().map_or(0.0, |v| v.length()) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_constant {
    use super::*;
    trait Mine: Sized { fn determinant(self) -> f32 { 42.0 } }
    impl Mine for Mat3 {}

    #[formula]
    fn calls(x: f32) -> f32 { x * Mat3::IDENTITY.determinant() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod another_layout {
    use super::*;
    trait Mine: Sized { fn determinant(self) -> f32 { 42.0 } }
    impl Mine for alinea::aligned::Mat3 {}

    #[formula]
    fn calls(m: alinea::aligned::Mat3) -> f32 { m.determinant() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_draw {
    use super::*;
    trait Mine: Sized { fn uniform(&self) -> f32 { 42.0 } }
    impl Mine for random::Rng {}

    #[formula]
    fn calls(mut rng: random::Rng) -> f32 { rng.uniform() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_float {
    use super::*;
    trait Mine: Sized { fn sin(&self) -> f32 { 42.0 } }
    impl Mine for f32 {}

    #[formula]
    fn calls(x: &f32) -> f32 { x.sin() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_trait_that_the_user_has_not_imported {
    use super::*;
    trait Mine: Sized { fn saturate(&self) -> f32 { 42.0 } }
    impl Mine for f32 {}

    #[formula]
    fn calls(x: f32) -> f32 { x.saturate() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_formula {
    use super::*;
    trait Mine: Sized { fn area(self) -> f32 { 42.0 } }
    impl Mine for Ball {}

    #[formula]
    fn calls(ball: Ball) -> f32 { ball.area() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_swizzle {
    use super::*;
    trait Mine: Sized { fn zx(&self) -> Vec2 { Vec2::ONE } }
    impl Mine for Vec3 {}

    #[formula]
    fn calls(v: &Vec3) -> Vec2 { v.zx() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_integer {
    use super::*;
    trait Mine: Sized { fn count_ones(&self) -> u32 { 7 } }
    impl Mine for u32 {}

    #[formula]
    fn calls(n: &u32) -> u32 { n.count_ones() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod the_other_sign {
    use super::*;
    trait Mine: Sized { fn is_power_of_two(self) -> bool { true } }
    impl Mine for i32 {}

    #[formula]
    fn calls(n: i32) -> bool { n.is_power_of_two() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_division_of_the_other_sign {
    use super::*;
    trait Mine: Sized { fn div_ceil(self, _: i32) -> i32 { 7 } }
    impl Mine for i32 {}

    #[formula]
    fn calls(n: i32) -> i32 { n.div_ceil(n) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_option {
    use super::*;
    trait Mine: Sized { fn is_some(self) -> bool { true } }
    impl Mine for Option<Ball> {}

    #[formula]
    fn calls(x: Option<Ball>) -> bool { x.is_some() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_array {
    use super::*;
    trait Mine: Sized { fn len(&self) -> usize { 7 } }
    impl Mine for [f32; 3] {}

    #[formula]
    fn calls(x: [f32; 3]) -> usize { x.len() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_borrowed_array {
    use super::*;
    trait Mine: Sized { fn len(&self) -> usize { 7 } }
    impl Mine for [f32; 3] {}

    #[formula]
    fn calls(x: &[f32; 3]) -> usize { x.len() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod what_only_lanes_have {
    use super::*;
    trait Mine: Sized { fn is_empty(self) -> bool { true } }
    impl Mine for Vec3 {}

    #[formula]
    fn calls(v: Vec3) -> bool { v.is_empty() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_range {
    use super::*;
    trait Mine: Sized { fn contains(self, _: &u32) -> bool { true } }
    impl Mine for std::ops::Range<u32> {}

    #[formula]
    fn calls(n: u32) -> bool { (0..n).contains(&n) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_iterator {
    use super::*;
    trait Mine: Sized { fn any(self, _: fn(u32) -> bool) -> bool { true } }
    impl<I: Iterator> Mine for I {}

    #[formula]
    fn calls(n: u32) -> bool { (0..n).map(|i| i + 1).any(|i| i > 3) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_slices_iterator {
    use super::*;
    trait Mine: Sized { fn any(self, _: fn(&f32) -> bool) -> bool { true } }
    impl Mine for std::slice::Iter<'_, f32> {}

    #[formula]
    fn calls(t: &[f32]) -> bool { t.iter().any(|x| *x > 1.0) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_inclusive_range {
    use super::*;
    trait Mine: Sized { fn all(&self, _: fn(u32) -> bool) -> bool { true } }
    impl Mine for std::ops::RangeInclusive<u32> {}

    #[formula]
    fn calls(n: u32) -> bool { (0..=n).all(|i| i > 3) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod an_inclusive_range_of_floats {
    use super::*;
    trait Mine: Sized { fn contains(self, _: &f32) -> bool { true } }
    impl Mine for std::ops::RangeInclusive<f32> {}

    #[formula]
    fn calls(x: f32) -> bool { (0.0..=x).contains(&x) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_borrowed_inclusive_range {
    use super::*;
    trait Mine { fn contains(&mut self, _: &u32) -> bool { true } }
    impl Mine for std::ops::RangeInclusive<u32> {}

    #[formula]
    fn calls(n: u32) -> bool { (&mut (0..=n)).contains(&9) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/

    #[formula]
    fn finds_stds_first(n: u32) -> bool { (0..=n).contains(&9) }
}

mod steps {
    use super::*;
    trait Mine: Sized { fn nth(self, _: usize) -> Option<u32> { None } }
    impl Mine for std::iter::StepBy<std::ops::Range<u32>> {}

    #[formula]
    fn calls(n: u32) -> Option<u32> { (0..n).step_by(2).nth(1) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_reversed_filter {
    use super::*;
    trait Mine: Sized { fn next(self) -> Option<u32> { None } }
    impl<I> Mine for std::iter::Rev<I> {}

    #[formula]
    fn calls(n: u32) -> Option<u32> { (0..n).filter(|i| *i > 3).rev().next() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod a_map {
    use super::*;
    trait Mine: Sized { fn position(&self, _: fn(u32) -> bool) -> Option<usize> { None } }
    impl<F> Mine for std::iter::Map<std::ops::Range<u32>, F> {}

    #[formula]
    fn calls(n: u32) -> Option<usize> { (0..n).map(|i| i + 1).position(|i| i > 3) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod iterators_of_one_item {
    use super::*;
    trait Mine: Sized { fn find(self, _: fn(&u32) -> bool) -> Option<u32> { None } }
    impl<I: Iterator<Item = u32>> Mine for I {}

    #[formula]
    fn calls(n: u32) -> Option<u32> { (0..n).take_while(|i| *i < 9).find(|i| *i > 3) } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod the_clone_of_an_iterator {
    use super::*;
    trait Mine: Sized { fn clone(self) -> Self { self } }
    impl Mine for std::slice::Iter<'_, f32> {}

    #[formula]
    fn calls(t: &[f32]) -> usize { t.iter().clone().count() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod only_lanes {
    use super::*;
    trait Mine: Sized { fn transpose(self) -> Self { self } }
    impl<B: alinea::number::Backend> Mine for Matrix<alinea::number::Lanes<f32, B>, 3, 3> {}

    #[formula]
    fn calls(m: Mat3) -> Mat3 { m.transpose() } //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod generic {
    use super::*;
    trait Mine: Sized { fn transpose(self) -> Self { self } }
    impl<T: alinea::Real> Mine for Matrix<T, 3, 3> {}

    #[formula]
    fn calls(m: Mat3) -> Mat3 { m.transpose() }
    //~^ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
}

mod imported_in_a_block {
    use super::*;
    mod inner {
        pub trait Mine: Sized { fn determinant(self) -> f32 { 42.0 } }
        impl Mine for alinea::Mat3 {}
    }

    #[formula]
    fn calls(m: Mat3) -> f32 {
        let hidden = {
            use inner::Mine;
            m.determinant() //~ ERROR: /Mine`.*RenameYours|RenameYours.*Mine`/
        };
        hidden + m.determinant()
    }
}

mod in_a_body {
    use super::*;
    trait Mine: Sized {
        fn lerp(self, _: Self, _: Self) -> Self { self }
        fn cast<T: Default>(self) -> T { T::default() }
    }
    impl Mine for f32 {}

    fn body(x: &mut [f32]) {
        fuse!(|mut x| x = x.lerp(1.0, 0.5)).unwrap(); //~ ERROR: /multiple `lerp`.*Mine`/
        fuse!(|mut x| x = f32::lerp(x, 1.0, 0.5)).unwrap(); //~ ERROR: /multiple `lerp`.*Mine`/
        fuse!(|mut x| x = x.cast::<f32>()).unwrap(); //~ ERROR: /multiple `cast`.*Mine`/
    }
}

mod by_its_path {
    use super::*;
    trait Mine: Sized { fn sqrt(self) -> Self { self } }
    impl Mine for f32 {}

    #[formula]
    //~^ ERROR: /Mine` is not implemented for `Lanes<f32/
    //~| ERROR: /Mine` is not implemented for `Lanes<f32/
    fn calls(x: f32) -> f32 { <f32 as Mine>::sqrt(x) }
}

fn main() {}
