//! A value is a tuple of its scalars, column after column and without padding, as in glam.

use core::fmt::{self, Formatter};
use core::slice;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use serde_core::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_core::ser::{Serialize, SerializeTuple, Serializer};

use crate::layout::Layout;
use crate::number::Scalar;
use crate::records::*;
use crate::{Affine, AlignTo, Alignable, DualQuaternion, Matrix, Quaternion, Vector};

/// Writes the scalars of some columns as one tuple.
fn write<T: Serialize, S: Serializer>(parts: &[&[T]], serializer: S) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(parts.iter().map(|part| part.len()).sum())?;
    parts.iter().copied().flatten().try_for_each(|scalar| tuple.serialize_element(scalar))?;
    tuple.end()
}

/// Reads one tuple into `parts`, which it must fill exactly.
fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    parts: &mut [&mut [T]],
    deserializer: D,
) -> Result<(), D::Error> {
    let len = parts.iter().map(|part| part.len()).sum();
    deserializer.deserialize_tuple(len, Fill { parts, len })
}

struct Fill<'a, 'b, T> {
    parts: &'a mut [&'b mut [T]],
    len: usize,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fill<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a sequence of {} {}", self.len, core::any::type_name::<T>())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let mut found = 0;
        for slot in self.parts.iter_mut().flat_map(|part| part.iter_mut()) {
            let Some(scalar) = sequence.next_element()? else { break };
            *slot = scalar;
            found += 1;
        }
        // Left to itself, a format would call the surplus "trailing characters", or ignore it.
        while found >= self.len && sequence.next_element::<IgnoredAny>()?.is_some() {
            found += 1;
        }
        if found == self.len { Ok(()) } else { Err(de::Error::invalid_length(found, &self)) }
    }
}

/// Implements both traits for types that convert to and from some arrays of scalars.
macro_rules! as_scalars {
    ($([$($size:ident)*] $Type:ty, $R:tt rows:
        |$value:ident| $($part:ident: $Part:ty = $get:expr),+ => $build:expr;
    )+) => {$(
        impl<T: Scalar + Serialize, $(const $size: usize,)* L: Layout<T, $R>> Serialize for $Type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = *self;
                $(let $part: $Part = $get;)+
                write(&[$($part.as_flattened()),+], serializer)
            }
        }

        impl<'de, T: Scalar + Deserialize<'de>, $(const $size: usize,)* L: Layout<T, $R>>
            Deserialize<'de> for $Type
        {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $(let mut $part: $Part = [[T::ZERO; _]; _];)+
                read(&mut [$($part.as_flattened_mut()),+], deserializer)?;
                Ok($build)
            }
        }
    )+};
}
as_scalars! {
    [N] Vector<T, N, L>, N rows:
        |v| elements: [[T; N]; 1] = [v.to_array()] => Self::from_array(elements[0]);
    [] Quaternion<T, L>, 4 rows:
        |q| xyzw: [[T; 4]; 1] = [q.to_array()] => Self::from_array(xyzw[0]);
    [C R] Matrix<T, C, R, L>, R rows:
        |m| columns: [[T; R]; C] = m.to_cols_array_2d() => Self::from_cols_array_2d(&columns);
    [N] Affine<T, N, L>, N rows:
        |a| columns: [[T; N]; N] = a.matrix.to_cols_array_2d(),
            translation: [[T; N]; 1] = [a.translation.to_array()]
        => Self {
            matrix: Matrix::from_cols_array_2d(&columns),
            translation: Vector::from_array(translation[0]),
        };
}

/// Implements both traits for a type whose bytes are its scalars, with no padding lane.
macro_rules! as_its_bytes {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        as_its_bytes!([$(const $N: usize)?] $Record<T $(, $N)?>);
    };
    ([$($generics:tt)*] $Type:ty) => {
        impl<T: Scalar + Pod + Serialize, $($generics)*> Serialize for $Type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                write::<T, S>(&[cast_slice(slice::from_ref(self))], serializer)
            }
        }

        impl<'de, T: Scalar + Pod + Deserialize<'de>, $($generics)*> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let mut value = [Self::zeroed()];
                read::<T, D>(&mut [cast_slice_mut(&mut value)], deserializer)?;
                Ok(value[0])
            }
        }
    };
}
for_each_record!(as_its_bytes);
as_its_bytes!([L: Layout<T, 4>] DualQuaternion<T, L>);

impl<V: Alignable<BYTES> + Serialize, const BYTES: usize> Serialize for AlignTo<V, BYTES> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        V::serialize(self, serializer)
    }
}

impl<'de, V: Alignable<BYTES> + Deserialize<'de>, const BYTES: usize> Deserialize<'de>
    for AlignTo<V, BYTES>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        V::deserialize(deserializer).map(Self::new)
    }
}
