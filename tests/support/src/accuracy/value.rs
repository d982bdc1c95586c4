//! Arguments and results as lists of exact numbers.

use alinea::{Affine, DualQuaternion, Float, Matrix, Quaternion, Vector};
use alinea_exact::{Exact, Exacts, Square};

/// Numbers in groups. An error or a perturbation is measured against the largest of its group.
pub type Groups = Vec<Vec<Exact>>;

pub trait Flatten {
    fn groups(&self) -> Groups;
}

/// An argument, and its type in the reference.
pub trait Argument: Flatten + Copy + std::fmt::Debug {
    type Exact;

    fn read(numbers: &mut dyn Iterator<Item = Exact>) -> Self::Exact;

    fn exact(&self) -> Self::Exact {
        Self::read(&mut self.groups().into_iter().flatten())
    }
}

/// The two floats.
pub trait Width: Float + Into<Exact> + Argument<Exact = Exact> {}

macro_rules! scalars {
    ($($T:ty),+) => {$(
        impl Width for $T {}

        impl Flatten for $T {
            fn groups(&self) -> Groups {
                vec![vec![(*self).into()]]
            }
        }

        impl Argument for $T {
            type Exact = Exact;

            fn read(numbers: &mut dyn Iterator<Item = Exact>) -> Exact {
                numbers.next().unwrap()
            }
        }
    )+};
}
scalars!(f32, f64);

macro_rules! flatten {
    ($([$($generics:tt)*] $Type:ty, |$value:ident| $groups:expr;)+) => {$(
        impl<$($generics)*> Flatten for $Type {
            fn groups(&self) -> Groups {
                let $value = self;
                $groups
            }
        }
    )+};
}
flatten! {
    [] Exact, |x| vec![vec![*x]];
    [const N: usize] Exacts<N>, |v| vec![v.0.to_vec()];
    [const N: usize] Square<N>, |m| m.0.groups();
    [V: Flatten, const K: usize] [V; K], |values| values.iter().flat_map(V::groups).collect();
    [T: Width, const N: usize] Vector<T, N>, |v| vec![v.to_array().map(T::into).to_vec()];
    [T: Width] Quaternion<T>, |q| q.to_vec4().groups();
    [T: Width] DualQuaternion<T>, |q| [q.real, q.dual].groups();
    [T: Width, const N: usize] Matrix<T, N, N>, |m| m.columns().groups();
    [T: Width, const N: usize] Affine<T, N>, |a| (a.matrix, a.translation).groups();
}

macro_rules! arguments {
    ($([$($generics:tt)*] $Type:ty => $Exact:ty, |$numbers:ident| $read:expr;)+) => {$(
        impl<$($generics)*> Argument for $Type {
            type Exact = $Exact;

            fn read($numbers: &mut dyn Iterator<Item = Exact>) -> $Exact {
                $read
            }
        }
    )+};
}
arguments! {
    [V: Argument, const K: usize] [V; K] => [V::Exact; K], |n| std::array::from_fn(|_| V::read(n));
    [T: Width, const N: usize] Vector<T, N> => Exacts<N>, |n| Exacts(<[T; N]>::read(n));
    [T: Width] Quaternion<T> => Exacts<4>, |n| Vector::<T, 4>::read(n);
    [T: Width] DualQuaternion<T> => [Exacts<4>; 2], |n| <[Quaternion<T>; 2]>::read(n);
    [T: Width, const N: usize] Matrix<T, N, N> => Square<N>, |n| Square(<[Vector<T, N>; N]>::read(n));
    [T: Width, const N: usize] Affine<T, N> => (Square<N>, Exacts<N>),
        |n| <(Matrix<T, N, N>, Vector<T, N>)>::read(n);
}

macro_rules! tuples {
    ($(($($V:ident $index:tt),+))+) => {$(
        flatten!([$($V: Flatten),+] ($($V,)+), |tuple| [$(tuple.$index.groups()),+].concat(););
        arguments!([$($V: Argument),+] ($($V,)+) => ($($V::Exact,)+), |n| ($($V::read(n),)+););
    )+};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
