//! Taking a value's bytes as another type: its named fields or a [`Quad`], or whatever another crate
//! likes, given the marker traits that say a value is nothing but its scalars' bytes.
#![allow(unsafe_code)]

use super::{Vector, for_each_index};
use crate::layout::Layout;
use crate::number::quad::{Lanes4, Quad, is_caller_optimized};
use crate::number::{Number, Scalar};
use crate::records::*;
use crate::{Affine, AlignTo, Alignable, DualQuaternion, Matrix, Quaternion};

/// Lets `$Type` be used as `$Fields`, a `repr(C)` struct that names its leading parts in order.
macro_rules! deref_to_fields {
    ([$($generics:tt)*] $Type:ty => $Fields:ty) => {
        #[allow(unsafe_code)]
        impl<$($generics)*> core::ops::Deref for $Type {
            type Target = $Fields;

            #[inline(always)]
            fn deref(&self) -> &$Fields {
                const { assert!($crate::vector::cast::fits::<Self, $Fields>()) };
                // SAFETY: both are `repr(C)`, and the target repeats the leading parts of `Self`.
                unsafe { &*(self as *const Self).cast() }
            }
        }

        #[allow(unsafe_code)]
        impl<$($generics)*> core::ops::DerefMut for $Type {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut $Fields {
                const { assert!($crate::vector::cast::fits::<Self, $Fields>()) };
                // SAFETY: as in `deref`; the target has no padding that a write could leave unset.
                unsafe { &mut *(self as *mut Self).cast() }
            }
        }
    };
}
pub(crate) use deref_to_fields;

pub(crate) const fn fits<Whole, Fields>() -> bool {
    size_of::<Fields>() <= size_of::<Whole>() && align_of::<Fields>() <= align_of::<Whole>()
}

/// Reading the whole value at once keeps it in one register; element by element, it may not.
#[repr(C)]
union Whole<V: Copy, Q: Copy> {
    vector: V,
    quad: Q,
}

#[cfg(all(feature = "simd", optimized, not(target_arch = "nvptx64")))]
impl Lanes4<f32> for crate::number::quad::register::Register {
    #[inline(always)]
    fn from_array(lanes: [f32; 4]) -> Self {
        // SAFETY: both are four `f32`.
        unsafe { core::mem::transmute(lanes) }
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 4] {
        // SAFETY: as above.
        unsafe { core::mem::transmute(self) }
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    const FOUR_STORED: bool = N <= 4 && size_of::<Self>() == 4 * size_of::<T>();

    /// Whether the stored value is exactly one hardware register.
    pub(crate) const FILLS_REGISTER: bool = Self::FOUR_STORED && T::Quad::IS_REGISTER;

    /// Returns the elements in the low lanes. In a register, the other lanes hold anything;
    /// otherwise zero, which cannot overflow.
    #[inline(always)]
    pub(crate) fn as_quad<Q: Quad<T>>(&self) -> Q {
        if const { Self::FOUR_STORED && Q::IS_REGISTER } {
            // SAFETY: both are four initialized values of `T`, since padding is a real field.
            unsafe { Whole { vector: *self }.quad }
        } else {
            let mut lanes = const { [T::ZERO; 4] };
            for_each_index!(i < N => lanes[i] = self.elements[i]);
            Q::from_array(lanes)
        }
    }

    /// The register, with z again in place of the padding. The compiler cannot see that an
    /// intrinsic's last lane is not needed, and would keep the slower instructions that cleared it.
    #[inline(always)]
    pub(super) fn as_whole_quad(&self) -> T::Quad {
        let quad: T::Quad = self.as_quad();
        if const { N == 3 } { quad.shuffle::<0, 1, 2, 2>() } else { quad }
    }

    /// Takes the low lanes, and writes zero in the padding.
    #[inline(always)]
    pub(crate) fn from_quad<Q: Quad<T>>(quad: Q) -> Self {
        if const { Self::FOUR_STORED && Q::IS_REGISTER } {
            let quad = if const { N == 3 } { quad.zero_last() } else { quad };
            // SAFETY: both are four initialized values of `T`.
            unsafe { Whole { quad }.vector }
        } else {
            let (lanes, mut vector) = (quad.to_array(), Self::ZERO);
            for_each_index!(i < N => vector.elements[i] = lanes[i]);
            vector
        }
    }

    /// Returns one element. Taking it from the register spares a load for each of the others.
    #[inline(always)]
    pub(crate) fn lane(&self, index: usize) -> T {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            self.as_quad::<T::Quad>().to_array()[index]
        } else {
            self.elements[index]
        }
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns `self`, by way of a register if it is aligned as one. A value that was put together from
    /// elements is then stored at once: to load several stores as one register stalls the CPU.
    #[inline(always)]
    pub(crate) const fn joined(self) -> Self {
        #[cfg(all(target_arch = "x86_64", optimized))]
        if const { T::HAS_REGISTER && size_of::<Self>() == 16 && align_of::<Self>() == 16 } {
            // SAFETY: both are four initialized `f32`, since padding is a real field.
            return unsafe {
                let quad: core::arch::x86_64::__m128 = Whole { vector: self }.quad;
                Whole { quad }.vector
            };
        }
        self
    }

    /// [`to_layout`](Self::to_layout). Padding that both layouts have is copied, so that a register stays whole.
    #[inline(always)]
    pub(super) const fn laid_out<M: Layout<T, N>>(self) -> Vector<T, N, M> {
        if const { N == 3 && L::IS_ALIGNED && M::IS_ALIGNED } {
            // SAFETY: only one layout is aligned, so both are the same type.
            unsafe { Whole { vector: self }.quad }
        } else {
            Vector::from_array(self.elements)
        }
    }

    /// [`select`](Self::select) for a value that is one register, and else `None`.
    #[inline(always)]
    pub(super) fn select_in_register(
        mask: Vector<T::Mask, N>,
        if_true: Self,
        if_false: Self,
    ) -> Option<Self> {
        if const { !(T::HAS_REGISTER && N <= 4 && size_of::<Self>() == 4 * size_of::<T>()) } {
            return None;
        }
        let mut flags = [T::Mask::ZERO; 4];
        for_each_index!(i < N => flags[i] = mask.elements[i]);
        // SAFETY: a vector and its array are both four initialized values of `T`.
        unsafe {
            let if_false = Whole { vector: if_false }.quad;
            let quad = T::select_four(flags, Whole { vector: if_true }.quad, if_false, N == 3);
            Some(Whole { quad }.vector)
        }
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the vector with its padding as an element. Steps on that have no padding to clear.
    #[inline(always)]
    pub(crate) fn padded(&self) -> Vector<T, 4> {
        Vector::from_quad(self.as_quad::<T::Quad>())
    }
}

impl<T: Number, L: Layout<T, 4>> Vector<T, 4, L> {
    /// Returns the first `N` elements, by way of the register.
    #[inline(always)]
    pub(crate) fn unpadded<const N: usize, M: Layout<T, N>>(&self) -> Vector<T, N, M> {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            return Vector::from_quad(self.as_quad::<T::Quad>());
        }
        let mut vector = Vector::ZERO;
        for_each_index!(i < N => vector.elements[i] = self.elements[i]);
        vector
    }
}

macro_rules! mark_record {
    ($Record:ident [$($N:ident)?] $($field:ident)+; $Marker:path) => {
        // SAFETY: a record is `repr(C)` and holds only `T` and packed values of it, so has no gap.
        unsafe impl<T: Scalar + $Marker $(, const $N: usize)?> $Marker for $Record<T $(, $N)?> {}
    };
}

/// Gives every type the marker `$Marker` wherever its scalar has it.
macro_rules! as_its_scalars {
    ($Marker:path) => {
        // SAFETY: a vector is `repr(C)` and holds only values of `T`. Layouts are sealed, and
        // each makes its size a multiple of its alignment with a real field, never a gap.
        unsafe impl<T: Scalar + $Marker, const N: usize, L: Layout<T, N>> $Marker
            for Vector<T, N, L>
        {
        }

        // SAFETY: an array of vectors.
        unsafe impl<T: Scalar + $Marker, const C: usize, const R: usize, L: Layout<T, R>> $Marker
            for Matrix<T, C, R, L>
        {
        }

        // SAFETY: one vector.
        unsafe impl<T: Scalar + $Marker, L: Layout<T, 4>> $Marker for Quaternion<T, L> {}

        // SAFETY: two quaternions of one type, one after the other.
        unsafe impl<T: Scalar + $Marker, L: Layout<T, 4>> $Marker for DualQuaternion<T, L> {}

        for_each_record!(mark_record, $Marker);

        // SAFETY: vectors of one type, one after the other.
        unsafe impl<T: Scalar + $Marker, const N: usize, L: Layout<T, N>> $Marker
            for Affine<T, N, L>
        {
        }

        // SAFETY: the value, then an array of bytes that fills the struct up to its alignment.
        unsafe impl<V: Alignable<BYTES> + $Marker, const BYTES: usize> $Marker
            for AlignTo<V, BYTES>
        {
        }
    };
}

as_its_scalars!(bytemuck::Zeroable);
as_its_scalars!(bytemuck::Pod);
#[cfg(feature = "cust")]
as_its_scalars!(cust_core::DeviceCopy);
#[cfg(feature = "cuda")]
as_its_scalars!(cudarc::driver::DeviceRepr);
#[cfg(feature = "cuda")]
as_its_scalars!(cudarc::driver::ValidAsZeroBits);

#[cfg(feature = "rkyv")]
macro_rules! mark_for_rkyv {
    ([$($generics:tt)*] $Type:ty) => {
        // SAFETY: its layout is the same on every little-endian target, and it has no interior mutability.
        #[cfg(target_endian = "little")]
        unsafe impl<$($generics)*> rkyv::Portable for $Type where Self: bytemuck::Pod {}

        // SAFETY: a `Pod` has no unset bytes.
        unsafe impl<$($generics)*> rkyv::traits::NoUndef for $Type where Self: bytemuck::Pod {}

        // SAFETY: any bytes make a `Pod`.
        unsafe impl<Context: rkyv::rancor::Fallible + ?Sized, $($generics)*> rkyv::bytecheck::CheckBytes<Context> for $Type
        where
            Self: bytemuck::Pod,
        {
            #[inline]
            unsafe fn check_bytes(_: *const Self, _: &mut Context) -> Result<(), Context::Error> {
                Ok(())
            }
        }
    };
}
#[cfg(feature = "rkyv")]
for_each_value!(mark_for_rkyv);

/// zerocopy's other traits are derived. Its derive of this one refuses a generic struct with aligned fields.
#[cfg(feature = "zerocopy")]
macro_rules! mark_for_zerocopy {
    ([$($generics:tt)*] $Type:ty) => {
        // SAFETY: a `Pod` has no unset bytes.
        unsafe impl<$($generics)*> zerocopy::IntoBytes for $Type where Self: bytemuck::Pod {
            fn only_derive_is_allowed_to_implement_this_trait() {}
        }
    };
}
#[cfg(feature = "zerocopy")]
for_each_value!(mark_for_zerocopy);
