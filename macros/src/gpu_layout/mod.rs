//! `#[derive(GpuLayout)]`.
//!
//! It only lists the fields: sizes and offsets come from the compiler, and verdicts from alinea.

mod attributes;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Member, Result, Type, parse_quote};

use attributes::{Marks, Options, Repr};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Struct(data) = &input.data else {
        let message = "only a struct has a `GpuLayout`; store an enum as a `u32`";
        return Err(Error::new(name.span(), message));
    };
    let options = attributes::options(input)?;
    let library = &options.library;
    let fields: Vec<(Member, &Field)> =
        data.fields.members().zip(&data.fields).filter(|(_, field)| !is_phantom(field)).collect();

    let description = match (attributes::repr(input)?, fields.as_slice()) {
        (Repr::Transparent, [(_, field)]) => description_of(field, &options),
        _ => describe_struct(input, &fields, &options)?,
    };
    let assertions = assertions(input, &options)?;

    let mut generics = input.generics.clone();
    if !generics.params.is_empty() {
        for (_, Field { ty, .. }) in &fields {
            let bound = parse_quote!(#ty: #library::layout::GpuLayout);
            generics.make_where_clause().predicates.push(bound);
        }
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #library::layout::GpuLayout for #name #arguments #bounds {
            const LAYOUT: &'static #library::layout::Description = #description;
        }
        #assertions
    })
}

/// A `PhantomData` has no size and has no counterpart on a GPU.
fn is_phantom(field: &Field) -> bool {
    let Type::Path(ty) = &field.ty else { return false };
    ty.path.segments.last().is_some_and(|segment| segment.ident == "PhantomData")
}

fn description_of(Field { ty, .. }: &Field, Options { library, .. }: &Options) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as #library::layout::GpuLayout>::LAYOUT)
}

fn describe_struct(
    input: &DeriveInput,
    fields: &[(Member, &Field)],
    options: &Options,
) -> Result<TokenStream> {
    let library = &options.library;
    let mut described = Vec::new();
    for (member, field) in fields {
        let name = match member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let description = description_of(field, options);
        let Marks { padding, normalized } = attributes::marks(field)?;
        described.push(quote! {
            #library::layout::Field {
                name: #name,
                offset: ::core::mem::offset_of!(Self, #member),
                description: #description,
                padding: #padding,
                normalized: #normalized,
            }
        });
    }
    let name = input.ident.unraw().to_string();
    Ok(quote! {
        &#library::layout::Description {
            size: ::core::mem::size_of::<Self>(),
            align: ::core::mem::align_of::<Self>(),
            kind: #library::layout::Kind::Struct { name: #name, fields: &[#(#described),*] },
        }
    })
}

fn assertions(input: &DeriveInput, Options { library, rules }: &Options) -> Result<TokenStream> {
    let name = &input.ident;
    // Rust evaluates a generic constant only where it is used, so the promise could go unchecked.
    if let (Some(first), false) = (rules.first(), input.generics.params.is_empty()) {
        let message = format!(
            "the layout of `{name}` depends on its parameters; assert each use of it instead: \
             `const _: () = <{name}<..>>::LAYOUT.assert(Rules::{first});`"
        );
        return Err(Error::new(first.span(), message));
    }
    let assertion = |rules: &syn::Ident| {
        quote_spanned! {rules.span()=>
            const _: () = <#name as #library::layout::GpuLayout>::LAYOUT
                .assert(#library::layout::Rules::#rules);
        }
    };
    Ok(rules.iter().map(assertion).collect())
}
