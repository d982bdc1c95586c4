//! `From` to and from mint's types, and `IntoMint`.

use crate::forward::convert;
use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Affine, Matrix, Quaternion, Vector};

/// Converts both ways through an array. `main` marks the type that `IntoMint` names.
macro_rules! through_arrays {
    (main $Ours:ty, $R:literal, $Mint:ident, $($ways:tt)+) => {
        impl<T: Scalar, L: Layout<T, $R>> mint::IntoMint for $Ours {
            type MintType = mint::$Mint<T>;
        }
        through_arrays!(also $Ours, $R, $Mint, $($ways)+);
    };
    (also $Ours:ty, $R:literal, $Mint:ident, |$ours:ident| $array:expr, |$theirs:ident| $back:expr) => {
        convert!([T: Scalar, L: Layout<T, $R>] |$ours: $Ours| -> mint::$Mint<T> { $array.into() });
        convert!([T: Scalar, L: Layout<T, $R>] |$theirs: mint::$Mint<T>| -> $Ours { $back });
    };
}

macro_rules! vectors {
    ($($role:ident $N:literal $Mint:ident),+) => {$(
        through_arrays!($role Vector<T, $N, L>, $N, $Mint,
            |v| v.to_array(), |v| Self::from_array(v.into()));
    )+};
}
vectors!(main 2 Vector2, main 3 Vector3, main 4 Vector4, also 2 Point2, also 3 Point3);

through_arrays!(main Quaternion<T, L>, 4, Quaternion,
    |q| q.to_array(), |q| Self::from_array(q.into()));

/// mint names a matrix by rows, then columns: its `ColumnMatrix2x3` is a `Mat3x2`.
macro_rules! matrices {
    ($($C:literal x $R:literal: $ByColumns:ident $ByRows:ident;)+) => {$(
        through_arrays!(main Matrix<T, $C, $R, L>, $R, $ByColumns,
            |m| m.to_cols_array_2d(), |m| Self::from_cols_array_2d(&m.into()));
        through_arrays!(also Matrix<T, $C, $R, L>, $R, $ByRows,
            |m| mint::$ByColumns::from(m), |m| mint::$ByColumns::from(m).into());
    )+};
}
matrices! {
    2 x 2: ColumnMatrix2 RowMatrix2;
    2 x 3: ColumnMatrix3x2 RowMatrix3x2;
    2 x 4: ColumnMatrix4x2 RowMatrix4x2;
    3 x 2: ColumnMatrix2x3 RowMatrix2x3;
    3 x 3: ColumnMatrix3 RowMatrix3;
    3 x 4: ColumnMatrix4x3 RowMatrix4x3;
    4 x 2: ColumnMatrix2x4 RowMatrix2x4;
    4 x 3: ColumnMatrix3x4 RowMatrix3x4;
    4 x 4: ColumnMatrix4 RowMatrix4;
}

macro_rules! affines {
    ($($N:literal $C:literal: $Mint:ident),+) => {$(
        through_arrays!(main Affine<T, $N, L>, $N, $Mint,
            |a| a.to_columns::<$C>().to_cols_array_2d(), |m| Self::from_cols_array_2d(&m.into()));
    )+};
}
affines!(2 3: ColumnMatrix2x3, 3 4: ColumnMatrix3x4);
