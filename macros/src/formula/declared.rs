//! `#[formula]` on a struct or an enum, which formulas then hold but batches do not.
//!
//! One that borrows may hold tables and grids, and so cannot depend on a condition. Any other is a value.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{DeriveInput, Error, Result, Type, parse_quote};

use super::generics::Unbounded;
use super::tokens::{any_tail, is_punct, mentions, refuse_conditions};
use super::types::rows;
use crate::twin::shape::Shape;
use crate::twin::{Form, Twin, derived, with_back_end};

fn borrows(ty: &Type) -> bool {
    any_tail(ty, &|tail| is_punct(&tail[0], '\''))
}

pub fn expand(input: &DeriveInput, library: &TokenStream) -> Result<TokenStream> {
    refuse_conditions(input)?;
    let (shape, hidden) = (Shape::of(input)?, quote!(#library::__private::formula));
    let types: Vec<&Type> = shape.slots().iter().map(|slot| &slot.field.ty).collect();
    let is_holder = input.generics.lifetimes().next().is_some();
    for &ty in &types {
        check(ty, is_holder, matches!(shape, Shape::Enum(_)))?;
    }
    let back_end =
        if is_holder { quote!(#hidden::FormulaBackend) } else { quote!(#library::number::Backend) };
    let mut generics = input.generics.clone();
    // Under `for<..>` a false bound is no error, so a wrong field is reported once, by `checks`.
    let values: Vec<_> =
        types.iter().map(|&ty| rows(ty).unwrap_or(ty)).filter(|ty| !borrows(ty)).collect();
    let bounds = &mut generics.make_where_clause().predicates;
    bounds.extend(
        values
            .iter()
            .map(|ty| -> syn::WherePredicate { parse_quote!(for<'__any> #ty: #hidden::Lift) }),
    );
    let mut twin_generics = generics.clone();
    if is_holder {
        let others = generics.params.iter().skip(generics.lifetimes().count());
        twin_generics.params = parse_quote!('__r, '__e: '__r, #(#others),*);
    }
    let twin = Twin {
        input,
        shape: &shape,
        library: library.clone(),
        generics: with_back_end(&twin_generics, &back_end),
        form: &|ty| form(ty, library),
        derives_equality: derived::is_among(&input.attrs),
    };
    let (declaration, common, plain, ty) =
        (twin.declaration(), twin.common(), twin.plain_type(), twin.ty());
    let (parameters, _, bounds) = generics.split_for_impl();
    let own = if is_holder {
        // Its methods are formulas, which keep to the mask, so there is nothing to restore.
        let masked = quote!(_: #hidden::On<__B>, _: #hidden::Witness<#hidden::Masked>);
        let restores = twin.implement(
            quote!(),
            quote!(),
            quote! {
                #[inline(always)] pub fn __kept(&self, #masked) {}
                #[inline(always)] pub fn __restore(&mut self, #masked, (): ()) {}
            },
        );
        quote!(#restores impl #parameters #hidden::Lend for #plain #bounds { type In<'__r, '__e: '__r, __B: #back_end> = #ty; })
    } else {
        let blend =
            twin.as_value(|_, field| quote!(#library::number::Blend::visit(#field, __visitor)));
        let lifted =
            twin.broadcast(|ty, field| quote!(<#ty as #hidden::Lift>::lifted::<__B>(#field)));
        quote! {
            #blend
            impl #parameters #hidden::Lift for #plain #bounds {
                type In<__B: #back_end> = #ty;

                #[inline(always)]
                #[allow(non_snake_case, clippy::all)]
                fn lifted<__B: #back_end>(&self) -> #ty { #lifted }
            }
        }
    };
    let is_fixed = input.generics.params.len() == input.generics.lifetimes().count();
    let checks = values.iter().filter(|_| is_fixed);
    let checks = checks.map(|ty| quote_spanned!(ty.span()=> #hidden::assert_lifted::<#ty>();));
    let name = &input.ident;
    let has_no_drop = is_fixed.then(|| {
        quote!(::core::assert!(!::core::mem::needs_drop::<#name>(), "a formula cannot hold a type with `Drop`");)
    });
    Ok(quote!(#input #declaration const _: () = { #(#checks)* #has_no_drop #common #own };))
}

fn check(ty: &Type, is_holder: bool, is_in_enum: bool) -> Result<()> {
    let message = if mentions(ty, |word| word == "mut") {
        "a formula cannot see a `&mut` in a field: hold the value itself, or pass the `&mut` as a parameter"
    } else if borrows(ty) && !is_holder {
        "give this type a lifetime parameter, and use that here"
    } else if borrows(ty) && is_in_enum && rows(ty).is_none() {
        "an enum can borrow only tables: hold this in a struct beside it"
    } else if borrows(ty)
        && matches!(ty, Type::Path(path) if super::tokens::is_standard(&path.path, "Option"))
    {
        "an `Option` cannot borrow in a formula: hold an empty table, or an index"
    } else {
        return Ok(());
    };
    Err(Error::new_spanned(ty, message))
}

fn form(ty: &Type, library: &TokenStream) -> Form {
    let hidden = quote!(#library::__private::formula);
    let blank = match rows(ty) {
        Some(_) => quote!(&#hidden::NoRows(::core::marker::PhantomData)),
        None => quote!(#library::number::Blend::BLANK),
    };
    let mut ty = ty.clone();
    Unbounded.visit_type_mut(&mut ty);
    Form { ty: held(&ty, &hidden), blank }
}

fn held(ty: &Type, hidden: &TokenStream) -> TokenStream {
    match ty {
        _ if !borrows(ty) => quote!(<#ty as #hidden::Lift>::In<__B>),
        Type::Group(inner) => held(&inner.elem, hidden),
        Type::Reference(syn::TypeReference { elem, .. }) => match rows(ty) {
            Some(row) => quote!(&'__r dyn #hidden::Rows<'__e, #hidden::In<#row, __B>, __B>),
            None => quote!(&'__r #hidden::Lent<'__r, '__e, #elem, __B>),
        },
        Type::Tuple(tuple) => {
            let parts = tuple.elems.iter().map(|part| held(part, hidden));
            quote!((#(#parts,)*))
        }
        _ => quote!(#hidden::Lent<'__r, '__e, #ty, __B>),
    }
}
