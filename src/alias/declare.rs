//! How one line of the table of names becomes aliases, constructors and assertions.

/// Pins the size, alignment and column stride of `$C` columns of `$R`, in every build.
macro_rules! assert_layout {
    ($Alias:ident, $T:ty, $C:expr, $R:literal, Packed) => {
        assert_layout!($Alias, Vector<$T, $R>, $C, $R * size_of::<$T>(), align_of::<$T>());
    };
    ($Alias:ident, $T:ty, $C:expr, $R:literal, Aligned) => {
        assert_layout!(
            $Alias,
            Vector<$T, $R, Aligned>,
            $C,
            usize::next_power_of_two($R) * size_of::<$T>(),
            usize::next_power_of_two($R) * size_of::<$T>()
        );
    };
    ($Alias:ident, $Column:ty, $C:expr, $stride:expr, $alignment:expr) => {
        static_assertions::const_assert_eq!(size_of::<$Alias>(), $C * $stride);
        static_assertions::const_assert_eq!(align_of::<$Alias>(), $alignment);
        static_assertions::const_assert_eq!(size_of::<$Column>(), $stride);
    };
}

/// Declares a `const fn` that forwards 2, 3 or 4 arguments to `$Alias::$from`.
macro_rules! constructor {
    ($name:ident $Alias:ident $from:ident 2 $Part:ty) => {
        constructor!($name $Alias $from [x y] $Part);
    };
    ($name:ident $Alias:ident $from:ident 3 $Part:ty) => {
        constructor!($name $Alias $from [x y z] $Part);
    };
    ($name:ident $Alias:ident $from:ident 4 $Part:ty) => {
        constructor!($name $Alias $from [x y z w] $Part);
    };
    ($name:ident $Alias:ident $from:ident [$($part:ident)+] $Part:ty) => {
        #[doc = concat!("Short for `", stringify!($Alias), "::", stringify!($from), "`.")]
        #[inline(always)]
        #[must_use]
        pub const fn $name($($part: $Part),+) -> $Alias {
            $Alias::$from($($part),+)
        }
    };
}

/// The opening of an everyday type's page. Any other has the rule for its size.
macro_rules! opening {
    (Vec2 $rule:expr) => {
        include_str!("pages/vec2.md")
    };
    (Vec3 $rule:expr) => {
        include_str!("pages/vec3.md")
    };
    (Vec4 $rule:expr) => {
        include_str!("pages/vec4.md")
    };
    (DVec3 $rule:expr) => {
        include_str!("pages/dvec3.md")
    };
    (IVec2 $rule:expr) => {
        include_str!("pages/ivec2.md")
    };
    (IVec3 $rule:expr) => {
        include_str!("pages/ivec3.md")
    };
    (UVec2 $rule:expr) => {
        include_str!("pages/uvec2.md")
    };
    (AlignedVec3 $rule:expr) => {
        include_str!("pages/aligned_vec3.md")
    };
    (AlignedVec4 $rule:expr) => {
        include_str!("pages/aligned_vec4.md")
    };
    (Mat2 $rule:expr) => {
        include_str!("pages/mat2.md")
    };
    (Mat3 $rule:expr) => {
        include_str!("pages/mat3.md")
    };
    (Mat4 $rule:expr) => {
        include_str!("pages/mat4.md")
    };
    (AlignedMat4 $rule:expr) => {
        include_str!("pages/aligned_mat4.md")
    };
    (Quat $rule:expr) => {
        include_str!("pages/quat.md")
    };
    (Affine2 $rule:expr) => {
        include_str!("pages/affine2.md")
    };
    (Affine3 $rule:expr) => {
        include_str!("pages/affine3.md")
    };
    ($Other:ident $rule:expr) => {
        $rule
    };
}

/// Says how a layout stores a vector.
macro_rules! storage {
    (Packed $T:ident $N:tt) => { concat!("the size and alignment of `[", stringify!($T), "; ", $N, "]`.\n") };
    (Aligned $T:ident 3) => { storage!(Aligned $T 4) };
    (Aligned $T:ident $N:tt) => { concat!("the size of `[", stringify!($T), "; ", $N, "]`, and is aligned to that.\n") };
}

/// Declares an alias. The reference prints a size as it is written here, so none may be a variable.
macro_rules! alias {
    ($docs:tt $Alias:ident = $Type:ident [$($done:tt)*] 2 $($rest:tt)*) => { alias!($docs $Alias = $Type [$($done)* 2,] $($rest)*); };
    ($docs:tt $Alias:ident = $Type:ident [$($done:tt)*] 3 $($rest:tt)*) => { alias!($docs $Alias = $Type [$($done)* 3,] $($rest)*); };
    ($docs:tt $Alias:ident = $Type:ident [$($done:tt)*] 4 $($rest:tt)*) => { alias!($docs $Alias = $Type [$($done)* 4,] $($rest)*); };
    ([$($doc:expr),+] $Alias:ident = $Type:ident [$($done:tt)*] $L:ident) => {
        $(#[doc = $doc] #[doc = ""])+
        pub type $Alias = $Type<$($done)* $L>;
    };
}

/// Declares every name of one layout.
macro_rules! names_in_layout {
    (
        $L:ident $word:literal
        [$($VT:ident $N:tt $Vec:ident $vec:ident)+]
        [$($MT:ident $C:tt $R:tt $Mat:ident $mat:ident)+]
        [$($QT:ident $Quat:ident $quat:ident)+]
        [$($AT:ident $D:tt $Affine:ident)+]
    ) => {
        $(
            alias!([
                concat!($word, " vector of ", $N, " `", stringify!($VT), "`."),
                opening!($Vec concat!("Make one with [`", stringify!($vec), "`] or `new`. Its fields are `x`, `y` and so on. It has ", storage!($L $VT $N))),
                include_str!("pages/vector.md")
            ] $Vec = Vector [$VT,] $N $L);
            constructor!($vec $Vec new $N $VT);
            assert_layout!($Vec, $VT, 1, $N, $L);
        )+
        $(
            alias!([
                concat!($word, " matrix of ", $C, " columns of ", $R, " `", stringify!($MT), "`."),
                opening!($Mat concat!("Make one with [`", stringify!($mat), "`] or `from_cols`. Each column has ", storage!($L $MT $R))),
                include_str!("pages/matrix.md")
            ] $Mat = Matrix [$MT,] $C $R $L);
            constructor!($mat $Mat from_cols $C Vector<$MT, $R, $L>);
            assert_layout!($Mat, $MT, $C, $R, $L);
        )+
        $(
            alias!([
                concat!($word, " quaternion of `", stringify!($QT), "`."),
                opening!($Quat concat!("It has ", storage!($L $QT 4))),
                include_str!("pages/quaternion.md")
            ] $Quat = Quaternion [$QT,] $L);
            constructor!($quat $Quat from_xyzw 4 $QT);
            assert_layout!($Quat, $QT, 1, 4, $L);
        )+
        $(
            alias!([
                concat!($word, " affine transform of `", stringify!($AT), "` in ", $D, " dimensions."),
                opening!($Affine concat!("Each column has ", storage!($L $AT $D))),
                include_str!("pages/affine.md")
            ] $Affine = Affine [$AT,] $D $L);
            assert_layout!($Affine, $AT, $D + 1, $D, $L);
        )+
    };
}

macro_rules! aliases {
    (
        vectors { $($VT:ident $N:tt: $Vec:ident $vec:ident, $AVec:ident $avec:ident;)+ }
        matrices { $($MT:ident $C:tt x $R:tt: $Mat:ident $mat:ident, $AMat:ident $amat:ident;)+ }
        quaternions { $($QT:ident: $Quat:ident $quat:ident, $AQuat:ident $aquat:ident;)+ }
        affines { $($AT:ident $D:tt: $Affine:ident, $AAffine:ident;)+ }
    ) => {
        names_in_layout!(
            Packed "A packed"
            [$($VT $N $Vec $vec)+] [$($MT $C $R $Mat $mat)+] [$($QT $Quat $quat)+]
            [$($AT $D $Affine)+]
        );

        #[cfg(feature = "aligned")]
        use crate::layout::Aligned;
        #[cfg(feature = "aligned")]
        names_in_layout!(
            Aligned "An aligned"
            [$($VT $N $AVec $avec)+] [$($MT $C $R $AMat $amat)+] [$($QT $AQuat $aquat)+]
            [$($AT $D $AAffine)+]
        );

        /// The aligned types under the short names: `use alinea::aligned::*` moves a module over.
        #[cfg(feature = "aligned")]
        pub mod aligned {
            pub use super::{
                $($AVec as $Vec, $avec as $vec,)+
                $($AMat as $Mat, $amat as $mat,)+
                $($AQuat as $Quat, $aquat as $quat,)+
                $($AAffine as $Affine,)+
            };
        }
    };
}

pub(super) use {alias, aliases, assert_layout, constructor, names_in_layout, opening, storage};
