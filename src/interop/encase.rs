//! encase's `ShaderType`. encase inserts WGSL's padding itself, so both layouts give the same bytes.

use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Affine, AlignTo, Alignable, Matrix, Quaternion, Vector};

/// Gives a type the bytes of `$Parts`. encase's own macro for matrices needs a `&[[f32; R]; C]`,
/// which an aligned matrix with three rows cannot lend.
macro_rules! stored_as {
    ($([$($R:ident)?] $Type:ty, $rows:tt rows: $Parts:ty, |$value:ident| $to:expr, |$parts:ident| $from:expr;)+) => {$(
        impl<$(const $R: usize,)? L: Layout<f32, $rows>> ShaderType for $Type
        where
            $Parts: ShaderSize,
        {
            type ExtraMetadata = ();
            // Unlike an array, a matrix needs no stride of 16 in a uniform.
            const METADATA: Metadata<()> = Metadata::from_alignment_and_size(
                <$Parts>::METADATA.alignment().get(),
                <$Parts>::SHADER_SIZE.get(),
            );
        }

        impl<$(const $R: usize,)? L: Layout<f32, $rows>> ShaderSize for $Type where $Parts: ShaderSize {}

        impl<$(const $R: usize,)? L: Layout<f32, $rows>> WriteInto for $Type
        where
            $Parts: WriteInto,
        {
            fn write_into<B: BufferMut>(&self, writer: &mut Writer<B>) {
                let $value = *self;
                <$Parts>::write_into(&$to, writer);
            }
        }

        impl<$(const $R: usize,)? L: Layout<f32, $rows>> CreateFrom for $Type
        where
            $Parts: CreateFrom,
        {
            fn create_from<B: BufferRef>(reader: &mut Reader<B>) -> Self {
                let $parts = <$Parts>::create_from(reader);
                $from
            }
        }

        impl<$(const $R: usize,)? L: Layout<f32, $rows>> ReadFrom for $Type
        where
            $Parts: CreateFrom,
        {
            fn read_from<B: BufferRef>(&mut self, reader: &mut Reader<B>) {
                *self = Self::create_from(reader);
            }
        }
    )+};
}

macro_rules! store_with {
    ($encase:ident) => {
        const _: () = {
            use ::$encase as version;
            use version::internal::{BufferMut, BufferRef, CreateFrom, ReadFrom, Reader, WriteInto, Writer};
            use version::private::Metadata;
            use version::{ShaderSize, ShaderType};

            version::impl_vector!(2, Vector<T, 2, L>; (T: Scalar, L: Layout<T, 2>); using AsRef AsMut From);
            version::impl_vector!(3, Vector<T, 3, L>; (T: Scalar, L: Layout<T, 3>); using AsRef AsMut From);
            version::impl_vector!(4, Vector<T, 4, L>; (T: Scalar, L: Layout<T, 4>); using AsRef AsMut From);

            version::impl_wrapper!(
                AlignTo<T, BYTES>; (T: Alignable<BYTES>, const BYTES: usize); using Ref{} Mut{} From{new}
            );

            stored_as! {
                [] Quaternion<f32, L>, 4 rows: Vector<f32, 4, L>, |q| q.to_vec4(), |v| Self::from_vec4(v);
                [R] Matrix<f32, 2, R, L>, R rows: [Vector<f32, R, L>; 2], |m| *m.columns(), |c| Self::from_columns(c);
                [R] Matrix<f32, 3, R, L>, R rows: [Vector<f32, R, L>; 3], |m| *m.columns(), |c| Self::from_columns(c);
                [R] Matrix<f32, 4, R, L>, R rows: [Vector<f32, R, L>; 4], |m| *m.columns(), |c| Self::from_columns(c);
                [] Affine<f32, 2, L>, 2 rows: Matrix<f32, 3, 2, L>,
                    |a| a.to_columns(), |m| Self::from_cols_array(&m.to_cols_array());
                [] Affine<f32, 3, L>, 3 rows: Matrix<f32, 4, 3, L>,
                    |a| a.to_columns(), |m| Self::from_cols_array(&m.to_cols_array());
            }
        };
    };
}
#[cfg(feature = "encase")]
store_with!(encase);
#[cfg(feature = "encase-012")]
store_with!(encase_012);
