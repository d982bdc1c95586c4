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
            #[doc = concat!($word, " vector of ", $N, " `", stringify!($VT), "`.")]
            pub type $Vec = Vector<$VT, $N, $L>;
            constructor!($vec $Vec new $N $VT);
            assert_layout!($Vec, $VT, 1, $N, $L);
        )+
        $(
            #[doc = concat!($word, " matrix of ", $C, " columns of ", $R, " `", stringify!($MT), "`.")]
            pub type $Mat = Matrix<$MT, $C, $R, $L>;
            constructor!($mat $Mat from_cols $C Vector<$MT, $R, $L>);
            assert_layout!($Mat, $MT, $C, $R, $L);
        )+
        $(
            #[doc = concat!($word, " quaternion of `", stringify!($QT), "`.")]
            pub type $Quat = Quaternion<$QT, $L>;
            constructor!($quat $Quat from_xyzw 4 $QT);
            assert_layout!($Quat, $QT, 1, 4, $L);
        )+
        $(
            #[doc = concat!($word, " affine transform of `", stringify!($AT), "` in ", $D, " dimensions.")]
            pub type $Affine = Affine<$AT, $D, $L>;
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

pub(super) use {aliases, assert_layout, constructor, names_in_layout};
