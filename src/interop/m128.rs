//! `From` between SSE's register and the values that are one.

use core::arch::x86_64::__m128;

use bytemuck::must_cast;

use crate::forward::convert;
use crate::layout::Layout;
use crate::{Quaternion, Vector};

convert!([L: Layout<f32, 4>] |vector: Vector<f32, 4, L>| -> __m128 { must_cast(vector.to_array()) });
convert!([L: Layout<f32, 4>] |register: __m128| -> Vector<f32, 4, L> { Self::from_array(must_cast(register)) });
convert!([L: Layout<f32, 4>] |q: Quaternion<f32, L>| -> __m128 { must_cast(q.to_array()) });
convert!([L: Layout<f32, 4>] |register: __m128| -> Quaternion<f32, L> { Self::from_array(must_cast(register)) });
convert!([] |mask: Vector<bool, 4>| -> __m128 { must_cast(<[u32; 4]>::from(mask)) });
convert!([] |mask: Vector<bool, 3>| -> __m128 { mask.extend(false).into() });

#[cfg(feature = "aligned")]
convert!([] |vector: crate::AlignedVec3| -> __m128 { vector.extend(0.0).into() });
#[cfg(feature = "aligned")]
convert!([] |register: __m128| -> crate::AlignedVec3 { crate::AlignedVec4::from(register).truncate() });
