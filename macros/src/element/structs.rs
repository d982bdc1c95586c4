//! Where the fields of a struct lie.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Path;

use crate::twin::shape::Slot;

/// Returns the items of `Struct` that list the fields.
pub fn items(slots: &[Slot], in_lanes: &TokenStream, library: &Path) -> TokenStream {
    let hidden = quote!(#library::batch::__derive);
    let members: Vec<_> = slots.iter().map(|slot| &slot.plain).collect();
    let types = slots.iter().map(|slot| &slot.field.ty);
    let parts: Vec<_> =
        types.map(|ty| quote!(<#hidden::Parts<#ty> as #hidden::Makeup<#ty>>)).collect();
    let starts: Vec<_> = (members.iter().zip(&parts))
        .map(|(member, parts)| quote!(__at.next_field(::core::mem::offset_of!(Self, #member), #parts::CENSUS)))
        .collect();
    quote! {
        const CENSUS: #hidden::Census = #hidden::Census::of_fields(&[#(#parts::CENSUS),*]);

        #[inline(always)]
        fn components(mut __at: #hidden::Position, __visit: &mut impl ::core::ops::FnMut(#hidden::Component)) {
            #(#parts::components(#starts, __visit);)*
        }

        #[inline(always)]
        fn leaves<__B: #library::number::Backend>(
            __lanes: &mut #in_lanes,
            __loaded: ::core::option::Option<&#in_lanes>,
            mut __at: #hidden::Position,
            __visitor: &mut impl #hidden::LeafVisitor<__B>,
        ) {
            #(
                let __field = __loaded.map(|__all| &__all.#members);
                #parts::leaves::<__B>(&mut __lanes.#members, __field, #starts, __visitor);
            )*
        }

        #[inline(always)]
        fn settle(__offset: usize, __settler: &mut impl #hidden::Settler) {
            #(#parts::settle(__offset + ::core::mem::offset_of!(Self, #members), __settler);)*
        }
    }
}
