//! Adjugates and determinants in closed form, up to 4x4.

use super::{Matrix, build_matrix};
use crate::layout::Layout;
use crate::number::Signed;
use crate::number::quad::{Quad, is_caller_optimized};
use crate::vector::{Vector, build_vector};

/// Returns a row with its lanes exchanged in each of the three ways that move every lane.
///
/// For each lane these list the other three columns in an even order, so a cofactor is a triple
/// product with no sign to mend.
#[inline(always)]
pub fn other_columns<T: Copy, Q: Quad<T>>(row: Q) -> [Q; 3] {
    [row.shuffle::<1, 0, 3, 2>(), row.shuffle::<2, 3, 0, 1>(), row.shuffle::<3, 2, 1, 0>()]
}

#[inline(always)]
fn minors<T: Copy, Q: Quad<T>>(a: [Q; 3], b: [Q; 3]) -> [Q; 3] {
    [
        a[1].mul(b[2]).sub(a[2].mul(b[1])),
        a[2].mul(b[0]).sub(a[0].mul(b[2])),
        a[0].mul(b[1]).sub(a[1].mul(b[0])),
    ]
}

#[inline(always)]
fn expand<T: Copy, Q: Quad<T>>(row: [Q; 3], minors: [Q; 3]) -> Q {
    row[0].mul(minors[0]).add(row[1].mul(minors[1])).add(row[2].mul(minors[2]))
}

/// Returns the rows of a 3x3 adjugate, and the determinant. Only three elements of each vector count.
#[inline(always)]
pub fn crossed_columns<T: Signed, const N: usize, L: Layout<T, N>>(
    columns: &[Vector<T, N, L>],
) -> ([Vector<T, N, L>; 3], T) {
    let [a, b, c] = [&columns[0], &columns[1], &columns[2]];
    let rows = [b.cross_xyz(c), c.cross_xyz(a), a.cross_xyz(b)];
    let terms = *a * rows[0];
    (rows, T::plus(T::plus(terms[0], terms[1]), terms[2]))
}

impl<T: Signed, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the adjugate times `scale(determinant)`, and the determinant, for `N <= 4`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn scaled_adjugate(&self, scale: impl Fn(T) -> T) -> (Self, T) {
        if const { N == 4 } {
            self.scaled_adjugate4(scale)
        } else if const { N == 3 } {
            let (cofactors, determinant) = self.cofactors3();
            ((cofactors * scale(determinant)).rows(), determinant)
        } else if const { N == 2 } {
            let [a, b, c, d] = [self[0][0], self[0][1], self[1][0], self[1][1]];
            let determinant = a * d - b * c;
            (Self::from_cols_slice(&[d, -b, -c, a]) * scale(determinant), determinant)
        } else {
            (Self::IDENTITY * scale(self[0][0]), self[0][0])
        }
    }

    /// [`transpose`](Self::transpose), in eight shuffles where that `const fn` moves single numbers.
    #[inline(always)]
    pub(crate) fn rows(&self) -> Self {
        if const { N != 4 && !(N == 3 && Vector::<T, N, L>::FILLS_REGISTER) } {
            return self.transpose();
        }
        let rows = T::Quad::transpose([
            self[0].as_quad(),
            self[1].as_quad(),
            self[2].as_quad(),
            self[N - 1].as_quad(),
        ]);
        build_matrix!(|r| Vector::from_quad(rows[r]))
    }

    /// Returns the transposed matrix of cofactors, for `N <= 4`.
    #[inline(always)]
    pub(super) fn adjugate_fast(&self) -> Self {
        self.scaled_adjugate(
            #[inline(always)]
            |_| T::ONE,
        )
        .0
    }

    /// Returns the matrix of cofactors and the determinant, for `N == 3`.
    #[inline(always)]
    pub(super) fn cofactors3(&self) -> (Self, T) {
        if const { Vector::<T, N, L>::FILLS_REGISTER } && is_caller_optimized::<T>() {
            let padded = [self[0].padded(), self[1].padded(), self[2].padded()];
            let (columns, determinant) = crossed_columns(&padded);
            return (build_matrix!(|c| columns[c].unpadded()), determinant);
        }
        let (columns, determinant) = crossed_columns(self.columns());
        (build_matrix!(|c| columns[c]), determinant)
    }

    #[inline(always)]
    fn scaled_adjugate4(&self, scale: impl Fn(T) -> T) -> (Self, T) {
        let rows = self.rows();
        let x = other_columns(rows[0].as_quad::<T::Quad>());
        let y = other_columns(rows[1].as_quad::<T::Quad>());
        let z = other_columns(rows[2].as_quad::<T::Quad>());
        let w = other_columns(rows[3].as_quad::<T::Quad>());
        let (upper, lower) = (minors(x, y), minors(z, w));
        // The cofactors of the second and fourth rows lack their minus sign until the end.
        let cofactors = [expand(y, lower), expand(x, lower), expand(w, upper), expand(z, upper)];
        let cofactors: Self = build_matrix!(|r| Vector::from_quad(cofactors[r]));
        // Along the last row, a translation takes no part in an affine matrix's determinant.
        let negated = rows[3].dot(cofactors[3]);
        let factor = scale(-negated);
        let factors: Vector<T, 4> = build_vector!(|r| if r % 2 == 0 { factor } else { -factor });
        (build_matrix!(|r| cofactors[r] * factors[r]), -negated)
    }
}
