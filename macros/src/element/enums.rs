//! Where the tag of an enum lies, and the fields of its variants.
//!
//! With `#[repr(u32)]` or its like, Rust lays out each variant as a `repr(C)` struct that starts with the tag.
//! An enum without fields is all tag, whatever its `repr`, and the compiler confirms that here.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Index, Path, Result};

use crate::twin::shape::{Variant, representation, tag_type};

/// Returns what must stand before the `impl` of `Variants`, and its items.
pub fn items(
    input: &DeriveInput,
    variants: &[Variant],
    in_lanes: &TokenStream,
    library: &Path,
) -> Result<(TokenStream, TokenStream)> {
    let (name, hints, hidden) =
        (&input.ident, representation(input)?, quote!(#library::batch::__derive));
    let is_all_tag = matches!(&input.data, Data::Enum(all) if all.variants.iter().all(|one| matches!(one.fields, Fields::Unit)));
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(
            &input.generics,
            "an enum that is an element cannot be generic",
        ));
    }
    let discriminants: Vec<_> = variants.iter().map(|variant| &variant.discriminant).collect();
    let narrow = quote!(#library::__private::formula::narrow_discriminant);
    let integer = |bytes, is_signed| quote!(<#hidden::Width<{ #bytes }, { #is_signed }> as #hidden::IntegerOf>::Integer);
    let (size, alignment) =
        (quote!(::core::mem::size_of::<#name>()), quote!(::core::mem::align_of::<#name>()));
    let (tag, proofs) = match tag_type(&hints)
        .filter(|_| !hints.iter().any(|hint| hint.path().is_ident("C")))
    {
        Some(tag) => (quote!(#tag), quote!()),
        None if is_all_tag && variants.len() > 1 => {
            let (tag, names) = (
                integer(size.clone(), quote!(#((#discriminants) < 0)||*)),
                variants.iter().map(|one| one.name),
            );
            let proofs = quote!(#(::core::assert!(unsafe { ::core::mem::transmute::<#name, #tag>(#name::#names) } as i128 == #discriminants);)*);
            (tag, proofs)
        }
        None => {
            let message = "to be stored, this enum needs `#[repr(u32)]` or its like, without `C`. \
                           If only formulas hold it, write `#[formula]` in place of the derive";
            return Err(Error::new(name.span(), message));
        }
    };
    let (mut layouts, mut fields, mut in_twin) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    for (number, Variant { discriminant, slots, .. }) in variants.iter().enumerate() {
        let (layout, types) =
            (format_ident!("__Variant{number}"), slots.iter().map(|slot| &slot.field.ty));
        layouts.extend(quote!(#[repr(C)] #[allow(dead_code)] struct #layout(#tag, #(#types),*);));
        for (position, slot) in (1..).map(Index::from).zip(slots) {
            let (ty, member) = (&slot.field.ty, &slot.in_twin);
            let place = quote!(const { #narrow(#discriminant) }, ::core::mem::offset_of!(#layout, #position));
            fields.extend(quote!(__visitor.field::<#ty>(#place);));
            in_twin.extend(quote!(__visitor.field::<#ty>(#place, &mut __lanes.#member);));
        }
    }
    let word_size = quote!((if #alignment < 4 { #alignment } else { 4 }));
    let word = integer(word_size.clone(), quote!(false));
    let outside = quote! {
        #layouts
        #proofs
        ::core::assert!(
            #hidden::has_zero(&[#(#narrow(#discriminants)),*]),
            "an enum that is an element needs a variant whose discriminant is 0, which `zeros` gives"
        );
    };
    let has_fields = variants.iter().any(|variant| !variant.slots.is_empty());
    let items = quote! {
        type Tag = #tag;
        type Words = #library::Vector<#word, { #size / #word_size }>;

        const DISCRIMINANTS: &[i32] = &[#(#narrow(#discriminants)),*];
        const HAS_UNUSED_BYTES: bool = #has_fields || #size > ::core::mem::size_of::<#tag>();

        #[inline(always)]
        fn fields(__visitor: &mut impl #hidden::FieldsVisitor) { #fields }

        #[inline(always)]
        fn tag<__B: #library::number::Backend>(__lanes: &mut #in_lanes) -> &mut #library::number::Lanes<i32, __B> {
            &mut __lanes.__tag
        }

        #[inline(always)]
        fn fields_in_lanes<__B: #library::number::Backend>(__lanes: &mut #in_lanes, __visitor: &mut impl #hidden::VariantVisitor<__B>) {
            #in_twin
        }
    };
    Ok((outside, items))
}
