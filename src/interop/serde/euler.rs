//! An order of Euler angles is an enum with glam's names and indices.

use core::fmt::{self, Formatter};

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, Unexpected, VariantAccess,
    Visitor,
};
use serde_core::ser::{Serialize, Serializer};

use crate::EulerRot;

/// In the order of [`EulerRot::ALL`].
const NAMES: [&str; 24] = [
    "ZYX", "ZXY", "YXZ", "YZX", "XYZ", "XZY", "ZYZ", "ZXZ", "YXY", "YZY", "XYX", "XZX", "ZYXEx",
    "ZXYEx", "YXZEx", "YZXEx", "XYZEx", "XZYEx", "ZYZEx", "ZXZEx", "YXYEx", "YZYEx", "XYXEx",
    "XZXEx",
];

impl Serialize for EulerRot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("EulerRot", *self as u32, NAMES[*self as usize])
    }
}

impl<'de> Deserialize<'de> for EulerRot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("EulerRot", &NAMES, Order)
    }
}

/// Reads the enum, and the name or index inside it.
struct Order;

impl<'de> DeserializeSeed<'de> for Order {
    type Value = EulerRot;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<EulerRot, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<'de> Visitor<'de> for Order {
    type Value = EulerRot;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("one of the 24 orders of Euler angles")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<EulerRot, A::Error> {
        let (order, content) = data.variant_seed(self)?;
        content.unit_variant().map(|()| order)
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<EulerRot, E> {
        let order = usize::try_from(index).ok().and_then(|index| EulerRot::ALL.get(index));
        order.copied().ok_or_else(|| E::invalid_value(Unexpected::Unsigned(index), &self))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<EulerRot, E> {
        let index = NAMES.iter().position(|known| *known == name);
        index.map(|index| EulerRot::ALL[index]).ok_or_else(|| E::unknown_variant(name, &NAMES))
    }
}
