//! `#[derive(Element)]`.
//!
//! It writes the type's twin, and lists the fields. All else is in alinea.

mod enums;
mod structs;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Generics, LitInt, Path, Result, Type, parse_quote};

use crate::formula::tokens::mentions;
use crate::twin::shape::{Shape, representation};
use crate::twin::{Form, Twin, derived, with_back_end};

/// Batches start on this many bytes.
const MOST_ALIGNMENT: usize = 128;

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    check(input)?;
    let (shape, library) = (Shape::of(input)?, library(input)?);
    let (hidden, number) = (quote!(#library::batch::__derive), quote!(#library::number));
    let types: Vec<&Type> = shape.slots().iter().map(|slot| &slot.field.ty).collect();
    let generics = bounded(input, &types, &hidden);
    let (parameters, _, bounds) = generics.split_for_impl();
    let twin = Twin {
        input,
        shape: &shape,
        library: quote!(#library),
        generics: with_back_end(&generics, &quote!(#number::Backend)),
        form: &|ty| Form {
            ty: quote!(<#ty as #library::Element>::In<__B>),
            blank: quote!(<<#ty as #library::Element>::In<__B> as #library::batch::InLanes<__B>>::ZERO),
        },
        derives_equality: derived::is_among(&input.attrs) || derived::is_beside_this_derive(),
    };
    let (plain, in_lanes, declaration, common) =
        (twin.plain_type(), twin.ty(), twin.declaration(), twin.common());
    let parts = |ty: &Type| quote!(<#hidden::Parts<#ty> as #hidden::Makeup<#ty>>);
    let blend = twin.as_value(|ty, field| {
        let parts = parts(ty);
        quote!(#parts::variables::<__B>(#field, __visitor))
    });
    let broadcast = twin
        .broadcast(|ty, field| quote!(<#ty as #library::Element>::in_every_lane::<__B>(#field)));
    let broadcast = quote!(<__B: #number::Backend>(&self) -> #in_lanes { #broadcast });
    let (scalar, storage) = match &shape {
        Shape::Struct(slots) => {
            let items = structs::items(slots, &in_lanes, &library);
            let storage = quote! {
                #[automatically_derived]
                unsafe impl #parameters #hidden::Struct for #plain #bounds { #items #[inline(always)] fn broadcast #broadcast }
            };
            (quote!(#hidden::PerField), storage)
        }
        Shape::Enum(variants) => {
            let (outside, items) = enums::items(input, variants, &in_lanes, &library)?;
            let storage = quote! {
                #outside
                #[automatically_derived]
                #[allow(non_snake_case)]
                impl #hidden::Variants for #plain #bounds { #items #[inline(always)] fn in_lanes #broadcast }
                #[automatically_derived]
                unsafe impl #hidden::Enum for #plain #bounds {}
            };
            (quote!(#hidden::PerField<#hidden::Choice>), storage)
        }
    };
    let assertions = assertions(input, &types, &hidden);
    let lanes = twin.implement(
        quote!(#library::batch::InLanes<__B> for),
        quote!(),
        quote! {
            type Scalar = #scalar;
            type Plain = #plain;

            const ZERO: Self = <Self as #number::Blend>::BLANK;

            fn component(&mut self, _: usize) -> &mut #number::Lanes<#scalar, __B>
            where
                for<'__any> #scalar: #number::Primitive,
            {
                ::core::unreachable!("the bound never holds")
            }
        },
    );

    Ok(quote! {
        #declaration

        const _: () = {
            #assertions #common #blend #lanes #storage

            #[automatically_derived]
            impl #parameters #library::Element for #plain #bounds {
                type Scalar = #scalar;
                type In<__B: #number::Backend> = #in_lanes;

                const ROWS: usize = <Self as #hidden::Struct>::CENSUS.count();
            }
        };
    })
}

/// Says why this can be no element, whatever its fields are.
fn check(input: &DeriveInput) -> Result<()> {
    let refuse = |span: Span, message: &str| Err(Error::new(span, message));
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let message = "an element cannot borrow: store an index into a table, or write `#[formula]` in place of the derive";
        return refuse(lifetime.span(), message);
    }
    for hint in representation(input)? {
        if hint.path().is_ident("packed") {
            return refuse(
                hint.span(),
                "an element cannot be `packed`: a GPU reads only aligned numbers",
            );
        } else if hint.path().is_ident("align")
            && hint.require_list()?.parse_args::<LitInt>()?.base10_parse::<usize>()?
                > MOST_ALIGNMENT
        {
            return refuse(
                hint.span(),
                &format!("an element can be aligned to at most {MOST_ALIGNMENT} bytes"),
            );
        }
    }
    Ok(())
}

/// Returns the path of the crate alinea.
fn library(input: &DeriveInput) -> Result<Path> {
    let mut library = parse_quote!(::alinea);
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("element")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("`element` takes only `crate = path`"));
            }
            library = meta.value()?.parse()?;
            Ok(())
        })?;
    }
    Ok(library)
}

/// Adds what every item needs of the struct and its fields. Under `for<..>` a false bound is no
/// error, so a wrong field is reported once, by [`assertions`], and not by each item.
fn bounded(input: &DeriveInput, types: &[&Type], hidden: &TokenStream) -> Generics {
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let mut generics = input.generics.clone();
    let bounds = &mut generics.make_where_clause().predicates;
    bounds.push(parse_quote! {
        for<'__any> #name #arguments: #hidden::Copied + ::core::marker::Send + ::core::marker::Sync + 'static
    });
    for ty in types {
        bounds.push(parse_quote!(for<'__any> #ty: #hidden::FieldType));
    }
    generics
}

/// Checks what depends on no parameter. The rest is checked where the struct is used.
fn assertions(input: &DeriveInput, types: &[&Type], hidden: &TokenStream) -> TokenStream {
    let name = &input.ident;
    let parameters: Vec<_> = (input.generics.type_params().map(|parameter| &parameter.ident))
        .chain(input.generics.const_params().map(|parameter| &parameter.ident))
        .collect();
    let fixed = types.iter().filter(|ty| !mentions(ty, |word| parameters.contains(&word)));
    let members = fixed.map(|ty| quote_spanned!(ty.span()=> #hidden::assert_field::<#ty>();));
    let copied = parameters.is_empty().then(|| quote!(#hidden::assert_copied::<#name>();));
    quote!(#(#members)* #copied)
}
