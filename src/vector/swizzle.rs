//! Swizzles such as `v.zyx()`, as in shaders.

use super::{Vector, for_each_index};
use crate::layout::Layout;
use crate::number::Scalar;

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the elements at `indices`, in that order. Panics if one is not below `N`.
    ///
    /// Every name of two to four of the letters `xyzw` is a method too, and so is `with_` before two
    /// or three different ones. The longer names are left off this page.
    ///
    /// ```
    /// # use alinea::*;
    /// let v = ivec3(1, 2, 3);
    /// assert_eq!(v.swizzle([2, 1, 0, 0]), v.zyxx());
    /// assert_eq!(v.with_xz(ivec2(8, 9)), ivec3(8, 2, 9));
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn swizzle<const M: usize>(self, indices: [usize; M]) -> Vector<T, M, L>
    where
        L: Layout<T, M>,
    {
        let mut picked = const { [T::ZERO; M] };
        for_each_index!(i < M => picked[i] = self.elements[indices[i]]);
        Vector::from_array(picked)
    }

    #[inline(always)]
    const fn replaced<const M: usize>(mut self, indices: [usize; M], values: [T; M]) -> Self {
        for_each_index!(i < M => self.elements[indices[i]] = values[i]);
        Self::from_array(self.elements)
    }
}

/// A vector's size, as a type.
#[derive(Clone, Copy, Debug)]
pub struct Size<const N: usize>;

/// The sizes of vector that have the field `NAME`.
///
/// ```
/// use alinea::vector::{Has, Size};
/// use alinea::{Vec2, Vector, vec3};
///
/// fn ground<const N: usize>(v: Vector<f32, N>) -> Vec2
/// where
///     Size<N>: Has<'z'>,
/// {
///     v.xz()
/// }
///
/// assert_eq!(ground(vec3(1.0, 2.0, 3.0)), Vec2::new(1.0, 3.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "this vector has no element {NAME}",
    note = "named elements exist in vectors of 2, 3 and 4; `swizzle` takes indices in any size"
)]
pub trait Has<const NAME: char> {}

impl Has<'y'> for Size<2> {}
impl Has<'y'> for Size<3> {}
impl Has<'y'> for Size<4> {}
impl Has<'z'> for Size<3> {}
impl Has<'z'> for Size<4> {}
impl Has<'w'> for Size<4> {}

const fn indices_of<const M: usize>(name: &str) -> [usize; M] {
    let mut indices = [0; M];
    let mut i = 0;
    while i < M {
        indices[i] = match name.as_bytes()[i] {
            b'w' => 3,
            letter => (letter - b'x') as usize,
        };
        i += 1;
    }
    indices
}

macro_rules! swizzles {
    (up to $last:literal; $(#[$shown:meta] $M:literal: $($name:ident)+;)+) => {
        impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {$($(
            /// Returns the elements that the name spells.
            #[$shown]
            #[inline(always)]
            #[must_use]
            pub const fn $name(self) -> Vector<T, $M, L>
            where
                Size<N>: Has<$last>,
                L: Layout<T, $M>,
            {
                self.swizzle::<$M>(const { indices_of(stringify!($name)) })
            }
        )+)+}
    };
}
swizzles! {
    up to 'y';
    #[doc = ""] 2:
    xx xy yx yy;
    #[doc(hidden)] 3:
    xxx xxy xyx xyy yxx yxy yyx yyy;
    #[doc(hidden)] 4:
    xxxx xxxy xxyx xxyy xyxx xyxy xyyx xyyy yxxx yxxy yxyx yxyy yyxx yyxy yyyx yyyy;
}
swizzles! {
    up to 'z';
    #[doc = ""] 2:
    xz yz zx zy zz;
    #[doc = ""] 3:
    xyz;
    #[doc(hidden)] 3:
    xxz xzx xzy xzz yxz yyz yzx yzy yzz zxx zxy zxz zyx zyy zyz zzx zzy zzz;
    #[doc(hidden)] 4:
    xxxz xxyz xxzx xxzy xxzz xyxz xyyz xyzx xyzy xyzz xzxx xzxy xzxz xzyx xzyy xzyz xzzx xzzy xzzz
    yxxz yxyz yxzx yxzy yxzz yyxz yyyz yyzx yyzy yyzz yzxx yzxy yzxz yzyx yzyy yzyz yzzx yzzy yzzz
    zxxx zxxy zxxz zxyx zxyy zxyz zxzx zxzy zxzz zyxx zyxy zyxz zyyx zyyy zyyz zyzx zyzy zyzz zzxx
    zzxy zzxz zzyx zzyy zzyz zzzx zzzy zzzz;
}
swizzles! {
    up to 'w';
    #[doc = ""] 2:
    xw yw zw wx wy wz ww;
    #[doc(hidden)] 3:
    xxw xyw xzw xwx xwy xwz xww yxw yyw yzw ywx ywy ywz yww zxw zyw zzw zwx zwy zwz zww wxx wxy wxz
    wxw wyx wyy wyz wyw wzx wzy wzz wzw wwx wwy wwz www;
    #[doc(hidden)] 4:
    xxxw xxyw xxzw xxwx xxwy xxwz xxww xyxw xyyw xyzw xywx xywy xywz xyww xzxw xzyw xzzw xzwx xzwy
    xzwz xzww xwxx xwxy xwxz xwxw xwyx xwyy xwyz xwyw xwzx xwzy xwzz xwzw xwwx xwwy xwwz xwww yxxw
    yxyw yxzw yxwx yxwy yxwz yxww yyxw yyyw yyzw yywx yywy yywz yyww yzxw yzyw yzzw yzwx yzwy yzwz
    yzww ywxx ywxy ywxz ywxw ywyx ywyy ywyz ywyw ywzx ywzy ywzz ywzw ywwx ywwy ywwz ywww zxxw zxyw
    zxzw zxwx zxwy zxwz zxww zyxw zyyw zyzw zywx zywy zywz zyww zzxw zzyw zzzw zzwx zzwy zzwz zzww
    zwxx zwxy zwxz zwxw zwyx zwyy zwyz zwyw zwzx zwzy zwzz zwzw zwwx zwwy zwwz zwww wxxx wxxy wxxz
    wxxw wxyx wxyy wxyz wxyw wxzx wxzy wxzz wxzw wxwx wxwy wxwz wxww wyxx wyxy wyxz wyxw wyyx wyyy
    wyyz wyyw wyzx wyzy wyzz wyzw wywx wywy wywz wyww wzxx wzxy wzxz wzxw wzyx wzyy wzyz wzyw wzzx
    wzzy wzzz wzzw wzwx wzwy wzwz wzww wwxx wwxy wwxz wwxw wwyx wwyy wwyz wwyw wwzx wwzy wwzz wwzw
    wwwx wwwy wwwz wwww;
}

macro_rules! replacements {
    ($(up to $last:literal, #[$shown:meta] $M:literal: $($name:ident)+;)+) => {
        impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {$($(
            /// Returns `self` with the elements that the name spells replaced, in that order.
            #[$shown]
            #[inline(always)]
            #[must_use]
            pub const fn $name(self, values: Vector<T, $M, L>) -> Self
            where
                Size<N>: Has<$last>,
                L: Layout<T, $M>,
            {
                self.replaced(const { indices_of::<$M>(stringify!($name).split_at(5).1) }, values.elements)
            }
        )+)+}
    };
}
replacements! {
    up to 'y', #[doc = ""] 2:
    with_xy with_yx;
    up to 'z', #[doc = ""] 2:
    with_xz with_yz with_zx with_zy;
    up to 'w', #[doc = ""] 2:
    with_xw with_yw with_zw with_wx with_wy with_wz;
    up to 'z', #[doc(hidden)] 3:
    with_xyz with_xzy with_yxz with_yzx with_zxy with_zyx;
    up to 'w', #[doc(hidden)] 3:
    with_xyw with_xzw with_xwy with_xwz with_yxw with_yzw with_ywx with_ywz with_zxw with_zyw
    with_zwx with_zwy with_wxy with_wxz with_wyx with_wyz with_wzx with_wzy;
}
