//! From a plain type's name to that of its form on lanes.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, Path, Type, parse_quote};

use super::names::{is_alias, is_capitalized, is_generic, is_lanes, is_primitive, last};
use super::scope::Role;
use super::tokens::mentions;
use super::{Dialect, Lowering};

/// Returns the type of which a path names an item: `Vec3` for `Vec3::new`.
pub fn owner(ExprPath { qself, path, .. }: &ExprPath) -> Option<Path> {
    if let Some(qualified) = qself {
        let ty = &qualified.ty;
        return Some(parse_quote!(__f::Same::<#ty>));
    }
    let mut owner = path.clone();
    owner.segments = path.segments.iter().take(path.segments.len() - 1).cloned().collect();
    let name = &owner.segments.last()?.ident;
    (is_capitalized(name) || is_primitive(name)).then_some(owner)
}

/// Whether a type's name leaves its number to inference, or is over lanes already.
pub fn is_open(path: &Path) -> bool {
    let has_arguments = path.segments.last().is_some_and(|last| !last.arguments.is_none());
    is_generic(last(path)) && !has_arguments || is_inferred(path)
}

pub fn is_inferred(ty: impl ToTokens) -> bool {
    mentions(ty, |word| word == "_" || is_lanes(word))
}

/// Returns the type of a table's rows.
fn rows(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(inner) => rows(&inner.elem),
        Type::Reference(borrow) if borrow.mutability.is_none() => match &*borrow.elem {
            Type::Slice(slice) => Some(&slice.elem),
            Type::Array(array) => Some(&array.elem),
            _ => None,
        },
        _ => None,
    }
}

/// Returns the `E` of `&mut [E]`.
fn terms(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(inner) => terms(&inner.elem),
        Type::Reference(borrow) if borrow.mutability.is_some() => match &*borrow.elem {
            Type::Slice(slice) => Some(&slice.elem),
            _ => None,
        },
        _ => None,
    }
}

pub fn role_of(ty: &Type) -> Role {
    match ty {
        _ if terms(ty).is_some() => Role::Sums,
        _ if rows(ty).is_some() => Role::Table,
        Type::Reference(borrow) if borrow.mutability.is_some() => Role::Reference,
        Type::Reference(_) => Role::Lent,
        _ => Role::Value,
    }
}

impl Lowering {
    fn back_end(&self) -> TokenStream {
        if self.dialect == Dialect::Formula { quote!(__B) } else { quote!(_) }
    }

    /// `hidden` names alinea's `formula` module.
    pub(super) fn lower_type(&mut self, ty: &Type, hidden: &TokenStream) -> TokenStream {
        if let Some(term) = terms(ty) {
            let back_end = self.back_end();
            return quote_spanned!(ty.span()=> #hidden::Adder<#term, #back_end>);
        }
        match ty {
            _ if rows(ty).is_some() => quote!(_),
            Type::Paren(inner) => self.lower_type(&inner.elem, hidden),
            Type::Group(inner) => self.lower_type(&inner.elem, hidden),
            Type::Reference(borrow) => {
                let (mutability, inner) =
                    (borrow.mutability, self.lower_type(&borrow.elem, hidden));
                quote!(&#mutability #inner)
            }
            Type::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.lower_type(part, hidden));
                quote!((#(#parts,)*))
            }
            Type::Array(syn::TypeArray { elem, len, .. }) => {
                let item = self.lower_type(elem, hidden);
                quote!([#item; #len])
            }
            _ if is_inferred(ty) => ty.to_token_stream(),
            Type::Path(_) | Type::Macro(_) => {
                let back_end = self.back_end();
                quote_spanned!(ty.span()=> #hidden::In<#ty, #back_end>)
            }
            _ => self.refuse(ty, "a formula needs a concrete type here, such as `f32` or `Vec3`"),
        }
    }

    pub(super) fn parameter_type(
        &mut self,
        ty: &Type,
        hidden: &TokenStream,
        tables: &mut Vec<syn::TypeParam>,
    ) -> TokenStream {
        if let Type::Reference(borrow) = ty
            && let (None, lent @ Type::Path(_)) = (borrow.mutability, &*borrow.elem)
        {
            return quote_spanned!(ty.span()=> &#hidden::Lent<'_, #lent, __B>);
        }
        let Some(row) = rows(ty) else { return self.lower_type(ty, hidden) };
        let row = self.lower_type(row, hidden);
        let name = format_ident!("__Table{}", tables.len());
        tables.push(parse_quote!(#name: #hidden::Indexed<__B, Item = #row> + ::core::marker::Copy));
        quote!(#name)
    }

    /// Writes a type's name on lanes, followed by `rest`: its fields in braces, or `::item`.
    pub(super) fn named(&mut self, path: &Path, rest: TokenStream) -> TokenStream {
        if is_open(path) {
            return quote!(#path #rest);
        }
        let name = last(path);
        let is_importable =
            name != "Self" && path.segments.iter().all(|part| part.arguments.is_none());
        let is_parameter = name.to_string().len() == 1;
        let is_known =
            is_alias(name) || is_primitive(name) || is_parameter || self.find(name).is_some();
        if self.dialect == Dialect::Fuse && is_importable && !is_known {
            let chooser = format_ident!("__Type{}", self.doubtful_types.len());
            self.doubtful_types.push(path.clone());
            return quote!(#chooser!([#path] #rest));
        }
        let back_end = self.back_end();
        quote_spanned!(path.span()=> __f::In::<#path, #back_end> #rest)
    }

    /// A struct in a body may derive `Element`, or be generic and hold lanes as it stands. The derive
    /// gives it a macro of its own name, which then hides the one that leaves a name alone.
    pub(super) fn with_choosers(&self, body: TokenStream) -> TokenStream {
        let paths = &self.doubtful_types;
        let choosers: Vec<_> =
            (0..paths.len()).map(|number| format_ident!("__Type{number}")).collect();
        quote!({ #(use __f::as_written as #choosers;)* { #(use #paths as #choosers;)* #body } })
    }
}
