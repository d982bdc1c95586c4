//! A value is its own archived form, as in glam, so it can be used where it lies.

use bytemuck::Pod;
use rkyv::rancor::Fallible;
use rkyv::{Archive, Deserialize, Place, Serialize};

use crate::records::*;

macro_rules! as_itself {
    ([$($generics:tt)*] $Type:ty) => {
        impl<$($generics)*> Archive for $Type
        where
            Self: Pod,
        {
            type Archived = Self;
            type Resolver = ();

            #[inline]
            fn resolve(&self, (): (), out: Place<Self>) {
                out.write(*self);
            }
        }

        impl<S: Fallible + ?Sized, $($generics)*> Serialize<S> for $Type
        where
            Self: Pod,
        {
            #[inline]
            fn serialize(&self, _: &mut S) -> Result<(), S::Error> {
                Ok(())
            }
        }

        impl<D: Fallible + ?Sized, $($generics)*> Deserialize<Self, D> for $Type
        where
            Self: Pod,
        {
            #[inline]
            fn deserialize(&self, _: &mut D) -> Result<Self, D::Error> {
                Ok(*self)
            }
        }
    };
}
for_each_value!(as_itself);
