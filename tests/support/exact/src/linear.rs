//! Vectors and matrices, by the textbook formulas.

use std::array::from_fn;
use std::ops::{Add, Div, Index, Mul, Neg, Sub};

use crate::Exact;

/// A vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exacts<const N: usize>(pub [Exact; N]);

/// A square matrix, column by column.
#[derive(Clone, Copy, Debug)]
pub struct Square<const N: usize>(pub [Exacts<N>; N]);

impl<const N: usize> Exacts<N> {
    pub const ZERO: Self = Self([Exact::ZERO; N]);

    pub fn dot(self, other: Self) -> Exact {
        (0..N).map(|i| self[i] * other[i]).sum()
    }

    pub fn length(self) -> Exact {
        self.dot(self).sqrt()
    }

    /// Returns the direction; undefined for zero.
    pub fn unit(self) -> Self {
        self / self.length()
    }

    pub fn abs(self) -> Self {
        Self(self.0.map(Exact::abs))
    }

    /// Returns the largest magnitude.
    pub fn largest(self) -> Exact {
        self.abs().0.into_iter().fold(Exact::ZERO, Exact::max)
    }
}

impl Exacts<3> {
    pub fn cross(self, other: Self) -> Self {
        let term = |i: usize, j: usize| self[i % 3] * other[j % 3];
        Self(from_fn(|i| term(i + 1, i + 2) - term(i + 2, i + 1)))
    }
}

impl<const N: usize> Index<usize> for Exacts<N> {
    type Output = Exact;

    fn index(&self, index: usize) -> &Exact {
        &self.0[index]
    }
}

impl<const N: usize> Add for Exacts<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(from_fn(|i| self[i] + other[i]))
    }
}

impl<const N: usize> Neg for Exacts<N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

impl<const N: usize> Sub for Exacts<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|i| self[i] - other[i]))
    }
}

impl<const N: usize, F: Into<Exact>> Mul<F> for Exacts<N> {
    type Output = Self;

    fn mul(self, factor: F) -> Self {
        let factor = factor.into();
        Self(self.0.map(|element| element * factor))
    }
}

impl<const N: usize, F: Into<Exact>> Div<F> for Exacts<N> {
    type Output = Self;

    fn div(self, divisor: F) -> Self {
        let divisor = divisor.into();
        Self(self.0.map(|element| element / divisor))
    }
}

impl<const N: usize> Square<N> {
    pub fn from_fn(element: impl Fn(usize, usize) -> Exact) -> Self {
        Self(from_fn(|c| Exacts(from_fn(|r| element(c, r)))))
    }

    pub fn identity() -> Self {
        Self::from_fn(|c, r| if c == r { Exact::ONE } else { Exact::ZERO })
    }

    pub fn transpose(self) -> Self {
        Self::from_fn(|c, r| self.0[r][c])
    }

    pub fn abs(self) -> Self {
        Self(self.0.map(Exacts::abs))
    }

    /// Returns the largest magnitude.
    pub fn largest(self) -> Exact {
        Exacts(self.0.map(Exacts::largest)).largest()
    }

    /// Returns the inverse and the determinant; undefined and zero if a pivot vanishes.
    pub fn inverse_and_determinant(self) -> (Self, Exact) {
        let (Self(mut columns), Self(mut inverse)) = (self, Self::identity());
        let mut determinant = Exact::ONE;
        for k in 0..N {
            let larger = |a: usize, b: usize| columns[b][k].abs() > columns[a][k].abs();
            let best = (k..N).fold(k, |best, c| if larger(best, c) { c } else { best });
            columns.swap(k, best);
            inverse.swap(k, best);
            let pivot = columns[k][k];
            if pivot.is_zero() {
                return (Self::from_fn(|_, _| Exact::UNDEFINED), pivot);
            }
            determinant = determinant * if best == k { pivot } else { -pivot };
            let reciprocal = Exact::ONE / pivot;
            (columns[k], inverse[k]) = (columns[k] * reciprocal, inverse[k] * reciprocal);
            for c in (0..N).filter(|&c| c != k) {
                let factor = columns[c][k];
                columns[c] = columns[c] - columns[k] * factor;
                inverse[c] = inverse[c] - inverse[k] * factor;
            }
        }
        (Self(inverse), determinant)
    }
}

impl<const N: usize> Sub for Square<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|c| self.0[c] - other.0[c]))
    }
}

impl<const N: usize> Mul<Exacts<N>> for Square<N> {
    type Output = Exacts<N>;

    fn mul(self, vector: Exacts<N>) -> Exacts<N> {
        (0..N).fold(Exacts::ZERO, |sum, c| sum + self.0[c] * vector[c])
    }
}

impl<const N: usize> Mul for Square<N> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(other.0.map(|column| self * column))
    }
}
