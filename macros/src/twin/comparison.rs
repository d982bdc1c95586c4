//! A twin's `==` and `<`, as `std` derives them.

use proc_macro2::TokenStream;
use quote::quote;

use super::Twin;
use super::shape::{Shape, Slot, variant_test};

impl Twin<'_> {
    pub(super) fn equality(&self) -> TokenStream {
        let (library, hidden) = (&self.library, self.hidden());
        let mask = quote!(#library::number::LaneMask<__B>);
        let all_equal = |slots: &[Slot]| {
            let members = slots.iter().map(|slot| &slot.in_twin);
            quote!((<#mask as #library::number::Mask>::TRUE #(& #hidden::Compare::equal(&self.#members, &other.#members))*))
        };
        let equal = match self.shape {
            Shape::Struct(slots) => all_equal(slots),
            Shape::Enum(variants) => {
                let with_data = variants.iter().filter(|variant| !variant.slots.is_empty());
                let (tests, equal): (Vec<_>, Vec<_>) = with_data
                    .map(|variant| (variant_test(variant.name), all_equal(&variant.slots)))
                    .unzip();
                // The other side is often a constant, for which these tests fold.
                quote!(#hidden::Compare::equal(&self.__tag, &other.__tag) #(& (!other.#tests() | #equal))*)
            }
        };
        let types = self.shape.slots().into_iter().map(|slot| (self.form)(&slot.field.ty).ty);
        let compare = self.implement(
            quote!(#hidden::Compare<__B> for),
            quote!(#(#types: #hidden::Compare<__B>),*),
            quote!(#[inline(always)] fn equal(&self, other: &Self) -> #mask { #equal }),
        );
        let peel = self.peel(quote!(Self), quote!(self));
        quote!(#compare #peel)
    }

    /// The first field that differs decides, and before the fields an enum's discriminant.
    pub(super) fn order(&self) -> TokenStream {
        let (library, hidden) = (&self.library, self.hidden());
        let mask = quote!(#library::number::LaneMask<__B>);
        let in_turn = |slots: &[Slot]| {
            slots.iter().rfold(quote!(if_equal), |rest, Slot { in_twin, .. }| {
                quote!(#hidden::Order::precedes(&self.#in_twin, &other.#in_twin, #rest))
            })
        };
        let precedes = match self.shape {
            Shape::Struct(slots) => in_turn(slots),
            Shape::Enum(variants) => {
                let (tests, within): (Vec<_>, Vec<_>) = variants
                    .iter()
                    .map(|variant| (variant_test(variant.name), in_turn(&variant.slots)))
                    .unzip();
                quote!(#hidden::Order::precedes(&self.__tag, &other.__tag, #((other.#tests() & #within))|*))
            }
        };
        let types = self.shape.slots().into_iter().map(|slot| (self.form)(&slot.field.ty).ty);
        self.implement(
            quote!(#hidden::Order<__B> for),
            quote!(#(#types: #hidden::Order<__B>),*),
            quote!(#[inline(always)] fn precedes(&self, other: &Self, if_equal: #mask) -> #mask { #precedes }),
        )
    }
}
