//! The twin of a user's struct or enum: the same type on lanes.
//!
//! An enum's twin is a struct of each lane's discriminant and the fields of all variants.

mod comparison;
pub mod derived;
pub mod shape;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, GenericParam, Generics, Ident, Member, Type, parse_quote};

use crate::formula::tokens::replace_word;
use shape::{Shape, Slot, Variant, variant_maker, variant_test};

pub fn twin_name(plain: &Ident) -> Ident {
    format_ident!("{plain}InLanes", span = plain.span())
}

/// What one field is on the lanes of `__B`.
pub struct Form {
    pub ty: TokenStream,
    /// What it holds in a variant that a lane does not have.
    pub blank: TokenStream,
}

pub struct Twin<'a> {
    pub input: &'a DeriveInput,
    pub shape: &'a Shape<'a>,
    /// The path of the crate alinea.
    pub library: TokenStream,
    /// The twin's own, with `__B` and a `where` clause.
    pub generics: Generics,
    pub form: &'a dyn Fn(&Type) -> Form,
    pub derived: derived::Derived,
}

impl Twin<'_> {
    fn hidden(&self) -> TokenStream {
        let library = &self.library;
        quote!(#library::__private::formula)
    }

    pub fn ty(&self) -> TokenStream {
        let (name, (_, arguments, _)) =
            (twin_name(&self.input.ident), self.generics.split_for_impl());
        quote!(#name #arguments)
    }

    pub fn plain_type(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (&self.input.ident, self.input.generics.split_for_impl());
        quote!(#name #arguments)
    }

    /// Returns an `impl` for the twin. `head` is a trait with its `for`, or nothing.
    pub fn implement(
        &self,
        head: TokenStream,
        bounds: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let (parameters, _, own) = self.generics.split_for_impl();
        let (ty, own) = (self.ty(), own.into_iter().flat_map(|clause| &clause.predicates));
        quote! {
            #[doc(hidden)]
            #[allow(private_bounds, non_snake_case, dead_code, clippy::all, clippy::pedantic)]
            impl #parameters #head #ty where #(#own,)* #bounds { #items }
        }
    }

    /// Returns the twin whose fields `make` gives. That of an enum also has `tag`.
    pub fn literal(&self, tag: TokenStream, make: impl Fn(&Slot) -> TokenStream) -> TokenStream {
        let (name, slots) = (twin_name(&self.input.ident), self.shape.slots());
        let tag = matches!(self.shape, Shape::Enum(_)).then(|| quote!(__tag: #tag,));
        let (members, values) =
            (slots.iter().map(|slot| &slot.in_twin), slots.iter().map(|slot| make(slot)));
        quote!(#name { #tag #(#members: #values),* })
    }

    pub fn blank(&self) -> TokenStream {
        let library = &self.library;
        self.literal(quote!(#library::number::Scalar::ZERO), |slot| {
            (self.form)(&slot.field.ty).blank
        })
    }

    /// Returns the plain `self` in every lane. `lifted` does that to a reference to a field.
    pub fn broadcast(&self, lifted: impl Fn(&Type, TokenStream) -> TokenStream) -> TokenStream {
        let Shape::Enum(variants) = self.shape else {
            return self.literal(quote!(), |Slot { field, plain, .. }| {
                lifted(&field.ty, quote!(&self.#plain))
            });
        };
        let arms = variants.iter().map(|Variant { name, slots, .. }| {
            let (plain, members) =
                (slots.iter().map(|slot| &slot.plain), slots.iter().map(|slot| &slot.in_twin));
            let (names, maker) = (members.clone(), variant_maker(name));
            let values = slots.iter().map(|slot| lifted(&slot.field.ty, slot.in_twin.to_token_stream()));
            let (twin, ty) = (twin_name(&self.input.ident), self.ty());
            quote!(Self::#name { #(#plain: #names),* } => #twin { #(#members: #values,)* ..<#ty>::#maker() },)
        });
        quote!(match self { #(#arms)* })
    }

    pub fn declaration(&self) -> TokenStream {
        let (DeriveInput { vis, ident, .. }, library) = (self.input, &self.library);
        let (name, generics, hidden) = (twin_name(ident), &self.generics, self.hidden());
        let (bounds, slots) = (&generics.where_clause, self.shape.slots());
        let declared = slots.iter().map(|Slot { field, in_twin, .. }| {
            let ty = (self.form)(&field.ty).ty;
            let vis = if let Shape::Enum(_) = self.shape { vis } else { &field.vis };
            let name = matches!(in_twin, Member::Named(_)).then(|| quote!(#in_twin:));
            quote!(#vis #name #ty)
        });
        let rest = match (self.shape, slots.first().map(|slot| &slot.in_twin)) {
            (Shape::Enum(_), _) => {
                quote!(#bounds { #vis __tag: #library::number::Lanes<i32, __B>, #(#declared),* })
            }
            (_, Some(Member::Unnamed(_))) => quote!((#(#declared),*) #bounds;),
            _ => quote!(#bounds { #(#declared),* }),
        };
        // This name is all of ours that the compiler shows when it finds no such method on the twin.
        let declared =
            replace_word(quote!(#generics #rest), "__B", &quote!(MethodsNeedTheFormulaAttribute));
        quote! {
            #[doc(hidden)]
            #[allow(private_bounds, non_camel_case_types, non_snake_case, dead_code)]
            #vis struct #name #declared

            #[doc(hidden)]
            #[allow(unused_imports)]
            #vis use #hidden::in_lanes as #ident;
        }
    }

    /// Returns the way back to the plain type, in which a trait's method may hide a formula.
    fn unlift(&self) -> TokenStream {
        let (hidden, name, ty) = (self.hidden(), &self.input.ident, self.ty());
        let arguments = self.input.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(_) => quote!('static),
            GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
            GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
        });
        let mut generics = self.generics.clone();
        generics.params.push(parse_quote!(__Layout));
        let (parameters, _, bounds) = generics.split_for_impl();
        quote! {
            #[doc(hidden)]
            #[allow(private_bounds, non_snake_case)]
            impl #parameters #hidden::Unlift<__Layout> for #ty #bounds {
                type Plain = #name<#(#arguments),*>;
                type Depth = #hidden::Direct;
                type Base = <Self as #hidden::Unlift<__Layout>>::Plain;
                type Lanes = <Self as #hidden::Unlift<__Layout>>::Plain;
                type Methods = Self;
            }
        }
    }

    /// Returns the `impl`s that every twin has.
    pub fn common(&self) -> TokenStream {
        let hidden = self.hidden();
        let clone = quote!(
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        );
        [
            self.implement(quote!(::core::clone::Clone for), quote!(), clone),
            self.implement(quote!(::core::marker::Copy for), quote!(), quote!()),
            self.implement(quote!(#hidden::Twin for), quote!(), quote!()),
            self.unlift(),
            if self.derived.has("PartialEq") { self.equality() } else { quote!() },
            if self.derived.has("PartialOrd") { self.order() } else { quote!() },
            if let Shape::Enum(variants) = self.shape { self.variants(variants) } else { quote!() },
        ]
        .into_iter()
        .collect()
    }

    /// Returns the `impl`s of a twin that can differ between lanes. `visit` takes a `&mut` of a field.
    pub fn as_value(&self, visit: impl Fn(&Type, TokenStream) -> TokenStream) -> TokenStream {
        let (library, hidden, plain, blank) =
            (&self.library, self.hidden(), self.plain_type(), self.blank());
        let number = quote!(#library::number);
        let blend = |member: &dyn ToTokens| quote!(#number::Blend::blend(__mask, __if_true.#member, __if_false.#member));
        let blended = self.literal(blend(&quote!(__tag)), |slot| blend(&slot.in_twin));
        let tag = matches!(self.shape, Shape::Enum(_))
            .then(|| quote!(#number::Blend::visit(&mut self.__tag, __visitor);));
        let visits = self.shape.slots().into_iter();
        let visits =
            visits.map(|Slot { field, in_twin, .. }| visit(&field.ty, quote!(&mut self.#in_twin)));
        let blend = quote! {
            type Mask = #number::LaneMask<__B>;

            const BLANK: Self = #blank;

            #[inline(always)]
            fn visit(&mut self, __visitor: &mut impl #library::batch::__derive::Visitor<#number::LaneMask<__B>>) {
                #tag #(#visits;)*
            }

            #[inline(always)]
            fn blend(__mask: Self::Mask, __if_true: Self, __if_false: Self) -> Self { #blended }
        };
        let default = quote! {
            #[inline(always)]
            fn default() -> Self { #hidden::Lift::lifted(&<#plain as ::core::default::Default>::default()) }
        };
        let has_default = quote!(for<'__any> #plain: ::core::default::Default);
        let default = self.implement(quote!(::core::default::Default for), has_default, default);
        let blend = self.implement(quote!(#number::Blend for), quote!(), blend);
        quote!(#blend #default)
    }

    /// Says what is compared with a constant in a pattern.
    fn peel(&self, ty: TokenStream, part: TokenStream) -> TokenStream {
        let hidden = self.hidden();
        let items = quote!(type Value = #ty; #[inline(always)] fn peeled(&self) -> &#ty { #part });
        self.implement(quote!(#hidden::Peel for), quote!(), items)
    }

    fn variants(&self, variants: &[Variant]) -> TokenStream {
        let (library, hidden, vis, blank) =
            (&self.library, self.hidden(), &self.input.vis, self.blank());
        let (tag, mask) =
            (quote!(#library::number::Lanes<i32, __B>), quote!(#library::number::LaneMask<__B>));
        let functions = variants.iter().map(|Variant { name, discriminant, .. }| {
            let (maker, test) = (variant_maker(name), variant_test(name));
            let own = quote!(<#tag>::from(const { #hidden::narrow_discriminant(#discriminant) }));
            quote! {
                #[inline(always)]
                #vis fn #maker() -> Self { Self { __tag: #own, ..Self::__BLANK } }

                #[inline(always)]
                #vis fn #test(&self) -> #mask { #hidden::Compare::equal(&self.__tag, &#own) }
            }
        });
        let mut code = self.implement(
            quote!(),
            quote!(),
            quote!(const __BLANK: Self = #blank; #(#functions)*),
        );
        if !self.derived.has("PartialEq") {
            // Rust then allows no constant in a pattern but a variant without fields.
            code.extend(self.peel(tag.clone(), quote!(&self.__tag)));
        }
        if self.shape.slots().is_empty() {
            let cast = quote!(type Number = i32; #[inline(always)] fn number(self, _: #mask) -> #tag { self.__tag });
            code.extend(self.implement(
                quote!(#hidden::Numeric<__B> for),
                quote!(__B: #hidden::FormulaBackend),
                cast,
            ));
        }
        code
    }
}

/// Puts the back end after the lifetimes.
pub fn with_back_end(generics: &Generics, bound: &TokenStream) -> Generics {
    let mut generics = generics.clone();
    generics.params.insert(generics.lifetimes().count(), parse_quote!(__B: #bound));
    generics
}
