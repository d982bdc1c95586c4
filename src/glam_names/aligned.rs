//! glam's names that end in `a`, which take or give an aligned value whatever the layout of `Self`.

use crate::layout::{Aligned, Layout, SmallLayout, Stored};
use crate::number::{Float, Primitive};
use crate::{Affine, Matrix, Quaternion, Vector};

type Vec3A<T> = Vector<T, 3, Aligned>;
type Mat3A<T> = Matrix<T, 3, 3, Aligned>;

macro_rules! with_aligned_values {
    ($($Type:ty { $($name:ident $plain:ident $arguments:tt -> $Output:ty $body:block)+ })+) => {$(
        impl<T: Float + Stored, L: SmallLayout<T>> $Type {$(
            #[doc = concat!("[`", stringify!($plain), "`](Self::", stringify!($plain), ") with aligned values.")]
            #[inline(always)]
            #[must_use]
            pub fn $name $arguments -> $Output $body
        )+}
    )+};
}
with_aligned_values! {
    Matrix<T, 2, 2, L> {
        from_mat3a from_mat3(matrix: Mat3A<T>) -> Self { Self::from_mat3(matrix.to_layout::<L>()) }
        from_mat3a_minor from_mat3_minor(matrix: Mat3A<T>, column: usize, row: usize) -> Self {
            Self::from_mat3_minor(matrix.to_layout(), column, row)
        }
    }
    Matrix<T, 3, 3, L> {
        mul_vec3a mul_vec3(&self, vector: Vec3A<T>) -> Vec3A<T> { self.to_layout::<Aligned>() * vector }
        transpose_mul_vec3a transpose_mul_vec3(&self, vector: Vec3A<T>) -> Vec3A<T> { vector * self.to_layout::<Aligned>() }
        mul_transpose_vec3a transpose_mul_vec3(&self, vector: Vec3A<T>) -> Vec3A<T> { self.transpose_mul_vec3a(vector) }
    }
    Affine<T, 3, L> {
        transform_point3a transform_point3(&self, point: Vec3A<T>) -> Vec3A<T> {
            self.to_layout::<Aligned>().transform_point(point)
        }
        transform_vector3a transform_vector3(&self, vector: Vec3A<T>) -> Vec3A<T> {
            self.to_layout::<Aligned>().transform_vector(vector)
        }
        as_affine3a as_affine3(self) -> Affine<f32, 3, Aligned> { self.to_layout::<Aligned>().cast::<f32>() }
    }
    Matrix<T, 4, 4, L> {
        from_mat3a from_mat3(matrix: Mat3A<T>) -> Self { Self::from_mat3(matrix.to_layout::<L>()) }
        project_point3a project_point3(&self, point: Vec3A<T>) -> Vec3A<T> {
            self.to_layout::<Aligned>().project_point3(point)
        }
        transform_point3a transform_point3(&self, point: Vec3A<T>) -> Vec3A<T> {
            self.to_layout::<Aligned>().transform_point3(point)
        }
        transform_vector3a transform_vector3(&self, vector: Vec3A<T>) -> Vec3A<T> {
            self.to_layout::<Aligned>().transform_vector3(vector)
        }
    }
    Quaternion<T, L> {
        from_mat3a from_mat3(matrix: &Mat3A<T>) -> Self { Self::from_mat3(&matrix.to_layout()) }
        from_affine3a from_affine3(transform: &Affine<T, 3, Aligned>) -> Self {
            Self::from_affine3(&transform.to_layout())
        }
        mul_vec3a mul_vec3(self, vector: Vec3A<T>) -> Vec3A<T> { self.to_layout::<Aligned>() * vector }
    }
    Affine<T, 2, L> {
        from_mat3a from_mat3(matrix: Mat3A<T>) -> Self { Self::from_mat3(matrix.to_layout::<L>()) }
    }
}

impl<T: Primitive + Stored, L: Layout<T, 3>> Vector<T, 3, L> {
    /// The same as `self.to_layout::<Packed>()`.
    #[inline(always)]
    #[must_use]
    pub fn to_vec3(self) -> Vector<T, 3> {
        self.to_layout()
    }

    /// Drops `w`, from a vector of any layout.
    #[inline(always)]
    #[must_use]
    pub fn from_vec4<M: Layout<T, 4>>(vector: Vector<T, 4, M>) -> Self {
        Self::from_slice(vector.as_array())
    }

    /// The same as `self.to_layout::<Aligned>()`.
    #[inline(always)]
    #[must_use]
    pub fn to_vec3a(self) -> Vec3A<T> {
        self.to_layout()
    }

    /// Converts to `f32` as `as` does, in the aligned layout.
    #[inline(always)]
    #[must_use]
    pub fn as_vec3a(self) -> Vec3A<f32> {
        self.to_vec3a().cast::<f32>()
    }
}
