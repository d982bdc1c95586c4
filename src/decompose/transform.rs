//! Scale, rotation and translation from a transform.

use crate::layout::SmallLayout;
use crate::matrix::build_matrix;
use crate::number::cycle::Cycle;
use crate::number::elementary::precision::{SignBit, by_width};
use crate::number::exponent::midrange_limit;
use crate::number::{Float, FloatFormat, Mask, Real};
use crate::vector::build_vector;
use crate::{Affine, Matrix, Quaternion, Vector};

/// Scale, rotation and translation.
type Parts<T, L> = (Vector<T, 3, L>, Quaternion<T, L>, Vector<T, 3, L>);

/// The share of a column's length that counts as rounding and not as shear: ε to the power 2/3.
#[inline(always)]
fn tolerance<T: Real>() -> T {
    by_width(2.4e-5, 3.7e-11)
}

/// Returns the rotation whose first two axes follow `axes`; the first exactly if `trust_first`.
#[cfg_attr(optimized, inline(always))]
fn frame<T: Real, L: SmallLayout<T>>(
    [a, b, _]: [Vector<T, 3, L>; 3],
    trust_first: T::Mask,
) -> [Vector<T, 3, L>; 3] {
    let (trusted, other) = trust_first.select((a, b), (b, a));
    let squared = other.orthonormalize(trusted);
    let (a, b) = trust_first.select((trusted, squared), (squared, trusted));
    [a, b, a.cross(b)]
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Takes apart a matrix whose columns may be tiny, huge, zero or not at right angles.
    #[cfg_attr(optimized, inline(always))]
    fn nearest_scale_and_rotation(self) -> (Vector<T, 3, L>, Quaternion<T, L>) {
        let lengths: Vector<T, 3, L> = build_vector!(|c| self[c].length());
        let units: Matrix<T, 3, 3, L> = build_matrix!(|c| self[c].normalize());
        let mirror = units.determinant_fast().cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
        let signs = Vector::<T, 3, L>::new(mirror, T::ONE, T::ONE);
        let axes: Matrix<T, 3, 3, L> = build_matrix!(|c| {
            lengths[c].cmpeq(T::ZERO).select(Vector::AXES[c], units[c] * signs[c])
        });
        // The shortest column says least about its direction, so it goes last and is rebuilt.
        let [x, y, z] = lengths.to_array();
        let x_last = x.cmplt(z) & x.cmple(y);
        let cycle = Cycle { once: x_last, twice: y.cmplt(z) };
        let [first, second, _] = cycle.apply([x, y, z]);
        let cycled = frame(cycle.apply(*axes.columns()), first.cmpge(second));
        let rotation = Quaternion::from_mat3(&Matrix::from_columns(cycle.undo(cycled)));
        (lengths * signs, self.is_finite().select(rotation, Quaternion::NAN))
    }
}

impl<T: Real, L: SmallLayout<T>> Affine<T, 3, L> {
    /// Returns the parts from which
    /// [`from_scale_rotation_translation`](Self::from_scale_rotation_translation) rebuilds `self`.
    ///
    /// Scales may be tiny, huge or zero, and a mirror makes that of x negative. Shear is dropped:
    /// the rotation then follows the longest columns. An element of the matrix that is not finite
    /// gives a NaN rotation.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn to_scale_rotation_translation(&self) -> Parts<T, L> {
        // Each element of these vectors belongs to one column, so one root and one division serve all three.
        let [x, y, z] = *self.matrix.rows().columns();
        let squares = x * x + y * y + z * z;
        // Unoptimized, `determinant_fast` would find all three cross products.
        let mirror = T::ONE.with_sign_bit(self.matrix[0].dot(self.matrix[1].cross(self.matrix[2])));
        let scale = squares.sqrt() * Vector::<T, 3, L>::new(mirror, T::ONE, T::ONE);
        let inverse = scale.recip();
        let [x, y, z] = [x * inverse, y * inverse, z * inverse];
        let cosines = x * x.yzx() + y * y.yzx() + z * z.yzx();
        let limit = midrange_limit::<T>();
        let is_square = cosines.abs().cmple(T::epsilon() * T::from_f64(4.0));
        let in_range = squares.cmplt(limit * limit) & squares.cmpgt((limit * limit).recip());
        let rotation = Quaternion::from_axes(&Matrix::from_columns([x, y, z]).transpose());
        let matrix = self.matrix;
        let (scale, rotation) = (is_square.all() & in_range.all()).keep_or(
            (scale, rotation),
            #[inline(always)]
            move || matrix.nearest_scale_and_rotation(),
        );
        (scale, rotation, self.translation)
    }

    /// Returns [`to_scale_rotation_translation`](Self::to_scale_rotation_translation), and whether
    /// the parts rebuild `self`: they do not if it has shear or is not finite.
    ///
    /// Shear of up to 2.4e-5 of a column's length (`f64`: 3.7e-11) counts as rounding.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_to_scale_rotation_translation(&self) -> (Parts<T, L>, T::Mask) {
        let (scale, rotation, translation) = self.to_scale_rotation_translation();
        let rebuilt = Self::from_scale_rotation_translation(scale, rotation, translation).matrix;
        let subnormal_steps =
            T::splat(T::Element::MIN_POSITIVE) * (T::epsilon() * T::from_f64(8.0));
        let allowed = scale.abs() * tolerance::<T>() + subnormal_steps;
        let fits: Vector<T::Mask, 3> =
            build_vector!(|c| rebuilt[c].abs_diff_eq(self.matrix[c], allowed[c]));
        ((scale, rotation, translation), fits.all() & scale.is_finite() & translation.is_finite())
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 4, 4, L> {
    /// Returns [`Affine::to_scale_rotation_translation`], ignoring the last row.
    ///
    /// ```
    /// # use alinea::*;
    /// let model = Mat4::from_translation(Vec3::X) * Mat4::from_scale(Vec3::splat(2.0));
    /// assert_eq!(model.to_scale_rotation_translation(), (Vec3::splat(2.0), Quat::IDENTITY, Vec3::X));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("decompose"))]
    pub fn to_scale_rotation_translation(&self) -> Parts<T, L> {
        Affine::<T, 3, L>::from_mat4(*self).to_scale_rotation_translation()
    }

    /// Returns [`Affine::checked_to_scale_rotation_translation`], whose mask is also clear unless
    /// the last row is `(0, 0, 0, 1)`, with the 1 to within rounding.
    #[inline(always)]
    #[must_use]
    pub fn checked_to_scale_rotation_translation(&self) -> (Parts<T, L>, T::Mask) {
        let (parts, fits) =
            Affine::<T, 3, L>::from_mat4(*self).checked_to_scale_rotation_translation();
        let allowed = Vector::<T, 4, L>::W * tolerance::<T>();
        (parts, fits & (self.row(3) - Vector::<T, 4, L>::W).abs().cmple(allowed).all())
    }
}

macro_rules! try_parts {
    ($($Type:ty),+) => {$(
        impl<T: Float, L: SmallLayout<T>> $Type {
            /// Returns the scale, the rotation and the translation, or `None` if they cannot
            /// rebuild `self`: it has shear or perspective, or is not finite.
            #[inline]
            #[must_use]
            pub fn try_to_scale_rotation_translation(&self) -> Option<Parts<T, L>> {
                let (parts, fits) = self.checked_to_scale_rotation_translation();
                fits.then_some(parts)
            }
        }
    )+};
}
try_parts!(Affine<T, 3, L>, Matrix<T, 4, 4, L>);

impl<T: Real, L: SmallLayout<T>> Affine<T, 2, L> {
    /// Returns the parts from which
    /// [`from_scale_angle_translation`](Self::from_scale_angle_translation) rebuilds `self`.
    ///
    /// Scales may be tiny, huge or zero, and a mirror makes that of x negative. Shear is dropped:
    /// the angle, from -π to π, then follows the longer column.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn to_scale_angle_translation(&self) -> (Vector<T, 2, L>, T, Vector<T, 2, L>) {
        let [x, y] = *self.matrix.columns();
        let (x_length, y_length) = (x.length(), y.length());
        let mirror = x.leveled().perp_dot(y.leveled()).cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
        let angle = x_length.cmpgt(y_length).select(x * mirror, -y.perp()).to_angle();
        (Vector::from_array([x_length * mirror, y_length]), angle, self.translation)
    }
}
