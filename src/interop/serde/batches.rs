//! A batch is the sequence of its elements, as a `Vec` is, whatever its storage.

use core::fmt::{self, Formatter};
use core::iter;
use core::marker::PhantomData;

use serde_core::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde_core::ser::{Serialize, Serializer};

use crate::batch::{Arrangement, Batch, BitMask, Element, Storage, View};

impl<E: Element + Serialize, S: Arrangement> Serialize for View<'_, E, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<E: Element + Serialize, S: Storage> Serialize for Batch<E, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        self.view().serialize(serializer)
    }
}

impl Serialize for BitMask {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, E: Element + Deserialize<'de>, S: Storage> Deserialize<'de> for Batch<E, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Collect::<E, Self>(PhantomData))
    }
}

impl<'de> Deserialize<'de> for BitMask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Collect::<bool, Self>(PhantomData))
    }
}

struct Collect<E, C>(PhantomData<(E, C)>);

impl<'de, E: Deserialize<'de>, C: FromIterator<E>> Visitor<'de> for Collect<E, C> {
    type Value = C;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    /// Grows with the elements that arrive. The length that the input claims may be a lie.
    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<C, A::Error> {
        iter::from_fn(|| sequence.next_element().transpose()).collect()
    }
}
