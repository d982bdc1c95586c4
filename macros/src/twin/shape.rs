//! The fields of a struct or an enum, as its twin has them.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Error, Field, Fields, Ident, Member, Meta, Result, Token};

/// Returns the twin's name for a field of a variant.
pub fn variant_field(variant: &Ident, member: &Member) -> Ident {
    let member = match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    };
    format_ident!("__{}__{member}", variant.unraw(), span = variant.span())
}

/// Returns the name of the twin's function that makes a variant, with blank fields.
pub fn variant_maker(variant: &Ident) -> Ident {
    format_ident!("__variant_{}", variant.unraw(), span = variant.span())
}

/// Returns the name of the twin's method that tests for a variant.
pub fn variant_test(variant: &Ident) -> Ident {
    format_ident!("__is_{}", variant.unraw(), span = variant.span())
}

pub struct Slot<'a> {
    pub field: &'a Field,
    pub plain: Member,
    pub in_twin: Member,
}

pub struct Variant<'a> {
    pub name: &'a Ident,
    /// A constant `i128`.
    pub discriminant: TokenStream,
    pub slots: Vec<Slot<'a>>,
}

pub enum Shape<'a> {
    Struct(Vec<Slot<'a>>),
    Enum(Vec<Variant<'a>>),
}

fn slots<'a>(fields: &'a Fields, variant: Option<&Ident>) -> Vec<Slot<'a>> {
    let slot = |(field, plain): (&'a Field, Member)| {
        let in_twin = variant.map_or(plain.clone(), |name| variant_field(name, &plain).into());
        Slot { field, plain, in_twin }
    };
    fields.iter().zip(fields.members()).map(slot).collect()
}

/// Returns what stands in the `repr` attributes.
pub fn representation(input: &DeriveInput) -> Result<Vec<Meta>> {
    let mut hints = Vec::new();
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        hints.extend(attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?);
    }
    Ok(hints)
}

/// Returns the `u8` of `#[repr(u8)]`.
pub fn tag_type(hints: &[Meta]) -> Option<&Ident> {
    let mut names = hints.iter().filter_map(|hint| hint.path().get_ident());
    names.find(|name| name.to_string().starts_with(['i', 'u']))
}

impl<'a> Shape<'a> {
    pub fn of(input: &'a DeriveInput) -> Result<Self> {
        let refuse = |message| Err(Error::new(input.ident.span(), message));
        let variants = match &input.data {
            Data::Struct(data) if data.fields.is_empty() => {
                return refuse("this struct needs at least one field");
            }
            Data::Struct(data) => return Ok(Self::Struct(slots(&data.fields, None))),
            Data::Enum(data) if !data.variants.is_empty() => &data.variants,
            Data::Enum(_) => return refuse("this enum needs at least one variant"),
            Data::Union(_) => return refuse("a union has no form on lanes: write an enum"),
        };
        let (hints, plain) = (representation(input)?, &input.ident);
        let tag = tag_type(&hints).map_or(quote!(isize), |tag| quote!(#tag));
        let can_be_cast = variants.iter().all(|variant| matches!(variant.fields, Fields::Unit));
        let (mut last_given, mut since) = (quote!(0), -1_i128);
        let variant = |syn::Variant { ident: name, fields, discriminant, .. }: &'a syn::Variant| {
            since += 1;
            if let Some((_, given)) = discriminant {
                (last_given, since) = (quote!(({ let given: #tag = #given; given as i128 })), 0);
            }
            let discriminant = if can_be_cast {
                quote!(#plain::#name as i128)
            } else {
                quote!(#last_given + #since)
            };
            Variant { name, discriminant, slots: slots(fields, Some(name)) }
        };
        Ok(Self::Enum(variants.iter().map(variant).collect()))
    }

    pub fn slots(&self) -> Vec<&Slot<'a>> {
        match self {
            Self::Struct(slots) => slots.iter().collect(),
            Self::Enum(variants) => variants.iter().flat_map(|variant| &variant.slots).collect(),
        }
    }
}
