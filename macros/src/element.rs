//! `#[derive(Element)]`.
//!
//! It writes the same struct over lanes, and lists the fields. All else is in alinea.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Data, DeriveInput, Error, Fields, Generics, LitInt, Meta, Path, Result, Token, Type,
    parse_quote,
};

/// Batches start on this many bytes.
const MOST_ALIGNMENT: usize = 128;

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let (fields, library) = (fields_of(input)?, library(input)?);
    let (name, in_lanes) = (&input.ident, format_ident!("{}InLanes", input.ident));
    let (hidden, number) = (quote!(#library::batch::__derive), quote!(#library::number));
    let members: Vec<_> = fields.members().collect();
    let types: Vec<&Type> = fields.iter().map(|field| &field.ty).collect();
    let as_fields: Vec<_> = types.iter().map(|ty| quote!(<#ty as #hidden::FieldType>)).collect();
    let starts: Vec<_> = (members.iter().zip(&as_fields))
        .map(|(member, ty)| quote!(__at.next_field(::core::mem::offset_of!(Self, #member), #ty::CENSUS)))
        .collect();

    let generics = bounded(input, &types, &hidden);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let mut lanes_generics = generics.clone();
    lanes_generics.params.insert(0, parse_quote!(__B: #number::Backend));
    let (lanes_parameters, lanes_arguments, _) = lanes_generics.split_for_impl();
    let declaration = declare_in_lanes(input, fields, &generics, &hidden, &number);
    let (vis, formula) = (&input.vis, quote!(#library::__private::formula));
    let assertions = assertions(input, &types, &hidden);

    Ok(quote! {
        #declaration

        #[doc(hidden)]
        #[allow(unused_imports)]
        #vis use #formula::in_lanes as #name;

        const _: () = {
            #assertions

            #[automatically_derived]
            impl #parameters #library::Element for #name #arguments #bounds {
                type Scalar = #hidden::PerField;
                type In<__B: #number::Backend> = #in_lanes #lanes_arguments;

                const ROWS: usize = <Self as #hidden::Struct>::CENSUS.count();
            }

            #[automatically_derived]
            unsafe impl #parameters #hidden::Struct for #name #arguments #bounds {
                const CENSUS: #hidden::Census = #hidden::Census::of_fields(&[#(#as_fields::CENSUS),*]);

                #[inline(always)]
                fn components(
                    mut __at: #hidden::Position,
                    __visit: &mut impl ::core::ops::FnMut(#hidden::Component),
                ) {
                    #(#as_fields::components(#starts, __visit);)*
                }

                #[inline(always)]
                fn leaves<__B: #number::Backend>(
                    __lanes: &mut #in_lanes #lanes_arguments,
                    __loaded: ::core::option::Option<&#in_lanes #lanes_arguments>,
                    mut __at: #hidden::Position,
                    __visitor: &mut impl #hidden::LeafVisitor<__B>,
                ) {
                    #(
                        let __field = __loaded.map(|__all| &__all.#members);
                        #as_fields::leaves::<__B>(&mut __lanes.#members, __field, #starts, __visitor);
                    )*
                }

                #[inline(always)]
                fn broadcast<__B: #number::Backend>(&self) -> #in_lanes #lanes_arguments {
                    #in_lanes { #(#members: <#types as #hidden::Lift>::lifted::<__B>(&self.#members)),* }
                }
            }

            #[automatically_derived]
            impl #lanes_parameters ::core::clone::Clone for #in_lanes #lanes_arguments #bounds {
                #[inline(always)]
                fn clone(&self) -> Self {
                    *self
                }
            }

            #[automatically_derived]
            impl #lanes_parameters ::core::marker::Copy for #in_lanes #lanes_arguments #bounds {}

            #[automatically_derived]
            impl #lanes_parameters #number::Blend for #in_lanes #lanes_arguments #bounds {
                type Mask = #number::LaneMask<__B>;

                const BLANK: Self = <Self as #library::batch::InLanes<__B>>::ZERO;

                #[inline(always)]
                fn visit(&mut self, __visitor: &mut impl #hidden::Visitor<#number::LaneMask<__B>>) {
                    #hidden::visit_numbers::<#name #arguments, __B>(self, __visitor);
                }

                #[inline(always)]
                fn blend(__mask: Self::Mask, __if_true: Self, __if_false: Self) -> Self {
                    Self {
                        #(#members: #number::Blend::blend(__mask, __if_true.#members, __if_false.#members)),*
                    }
                }
            }

            #[automatically_derived]
            impl #lanes_parameters ::core::default::Default for #in_lanes #lanes_arguments #bounds,
                for<'__any> #name #arguments: ::core::default::Default,
            {
                #[inline(always)]
                fn default() -> Self {
                    #hidden::Struct::broadcast(&<#name #arguments as ::core::default::Default>::default())
                }
            }

            #[automatically_derived]
            impl #lanes_parameters #library::batch::InLanes<__B> for #in_lanes #lanes_arguments #bounds {
                type Scalar = #hidden::PerField;
                type Plain = #name #arguments;

                const ZERO: Self = Self {
                    #(#members: <#as_fields::Zero<__B> as #hidden::Zero<<#types as #hidden::Lift>::In<__B>>>::ZERO),*
                };

                fn component(&mut self, _: usize) -> &mut #number::Lanes<#hidden::PerField, __B>
                where
                    for<'__any> #hidden::PerField: #number::Primitive,
                {
                    ::core::unreachable!("the bound never holds")
                }
            }
        };
    })
}

/// Returns the fields, or says why this can be no element whatever their types.
fn fields_of(input: &DeriveInput) -> Result<&Fields> {
    let refuse = |span: Span, message: &str| Err(Error::new(span, message));
    let fields = match &input.data {
        Data::Struct(data) if data.fields.is_empty() => {
            return refuse(input.ident.span(), "an element needs at least one field");
        }
        Data::Struct(data) => &data.fields,
        Data::Enum(_) | Data::Union(_) => {
            let message = "only a struct can be an element; store an enum as an integer";
            return refuse(input.ident.span(), message);
        }
    };
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let message = "an element cannot borrow; store an index into a table instead";
        return refuse(lifetime.span(), message);
    }
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        for hint in attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)? {
            if hint.path().is_ident("packed") {
                let message = "an element cannot be `packed`: a GPU reads only aligned numbers";
                return refuse(hint.span(), message);
            } else if hint.path().is_ident("align")
                && hint.require_list()?.parse_args::<LitInt>()?.base10_parse::<usize>()?
                    > MOST_ALIGNMENT
            {
                let message =
                    format!("an element can be aligned to at most {MOST_ALIGNMENT} bytes");
                return refuse(hint.span(), &message);
            }
        }
    }
    Ok(fields)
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
    let fixed = types.iter().filter(|ty| !mentions(quote!(#ty), &parameters));
    let members = fixed.map(|ty| quote_spanned!(ty.span()=> #hidden::assert_field::<#ty>();));
    let copied = parameters.is_empty().then(|| quote!(#hidden::assert_copied::<#name>();));
    quote!(#(#members)* #copied)
}

fn mentions(tokens: TokenStream, names: &[&syn::Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), names),
        proc_macro2::TokenTree::Ident(word) => names.contains(&&word),
        _ => false,
    })
}

fn declare_in_lanes(
    DeriveInput { vis, ident, .. }: &DeriveInput,
    fields: &Fields,
    generics: &Generics,
    hidden: &TokenStream,
    number: &TokenStream,
) -> TokenStream {
    // This name is all of ours that the compiler shows when it finds no such method on the struct over lanes.
    let (back_end, mut generics) =
        (format_ident!("MethodsNeedTheFormulaAttribute"), generics.clone());
    generics.params.insert(0, parse_quote!(#back_end: #number::Backend));
    let (in_lanes, bounds) = (format_ident!("{ident}InLanes"), &generics.where_clause);
    let declared = fields.iter().map(|syn::Field { vis, ident, colon_token, ty, .. }| {
        quote!(#vis #ident #colon_token <#ty as #hidden::Lift>::In<#back_end>)
    });
    let rest = match fields {
        Fields::Named(_) => quote!(#bounds { #(#declared),* }),
        _ => quote!((#(#declared),*) #bounds;),
    };
    quote! {
        #[doc(hidden)]
        #[allow(private_bounds, non_camel_case_types, non_snake_case)]
        #vis struct #in_lanes #generics #rest
    }
}
