//! A formula's generic parameters: numbers, constants and closures.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Error, FnArg, GenericArgument, GenericParam, Generics, Ident, ParenthesizedGenericArguments,
    Path, PathArguments, Result, Signature, Token, Type, TypeParamBound, TypeReference,
    WherePredicate, parse_quote,
};

use super::tokens::last;

/// A parameter `name: kind(inputs) -> output`.
#[derive(Clone)]
pub struct ClosureType {
    pub name: Ident,
    pub kind: Ident,
    pub signature: ParenthesizedGenericArguments,
}

#[derive(Clone, Default)]
pub struct Parameters {
    /// The numbers and the constants, as the form on lanes declares them.
    pub declared: Vec<GenericParam>,
    pub bounds: Vec<WherePredicate>,
    pub numbers: Vec<Ident>,
    pub closures: Vec<ClosureType>,
}

fn traits<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a Path> {
    bounds.into_iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => Some(&bound.path),
        _ => None,
    })
}

fn closure_type(name: &Ident, path: &Path) -> Option<ClosureType> {
    let segment = path.segments.last()?;
    let PathArguments::Parenthesized(signature) = &segment.arguments else { return None };
    Some(ClosureType {
        name: name.clone(),
        kind: segment.ident.clone(),
        signature: signature.clone(),
    })
}

/// Returns the trait of the plain numbers that meet a bound.
fn plain_numbers(bound: &Path) -> Option<TokenStream> {
    match last(bound).to_string().as_str() {
        "Float" | "Real" => Some(quote!(Float)),
        "Int" | "Integer" => Some(quote!(Int)),
        "Primitive" | "Number" | "Signed" => Some(quote!(Primitive)),
        _ => None,
    }
}

const NEITHER: &str = "a formula's type parameter is a number or a closure: bound it by `Float`, `Int`, \
                       `Primitive` or `Fn(..)`, or write a concrete type";

impl Parameters {
    pub fn of(generics: &Generics, library: &TokenStream) -> Result<Self> {
        let mut all = Self::default();
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let predicates =
            predicates.filter(|predicate| matches!(predicate, WherePredicate::Type(_)));
        let is_about = |predicate: &WherePredicate, name: &Ident| matches!(predicate, WherePredicate::Type(bound) if *name == bound.bounded_ty.to_token_stream().to_string());
        for parameter in &generics.params {
            let GenericParam::Type(syn::TypeParam { ident: name, bounds, .. }) = parameter else {
                all.declared
                    .extend(matches!(parameter, GenericParam::Const(_)).then(|| parameter.clone()));
                continue;
            };
            let later = predicates.clone().flat_map(|predicate| match predicate {
                WherePredicate::Type(bound) if is_about(predicate, name) => Some(&bound.bounds),
                _ => None,
            });
            let paths: Vec<_> = traits(bounds.iter().chain(later.flatten())).collect();
            if let Some(closure) = paths.iter().find_map(|path| closure_type(name, path)) {
                all.closures.push(closure);
                continue;
            }
            let kinds: Vec<_> = paths.iter().copied().filter_map(plain_numbers).collect();
            if kinds.is_empty() {
                return Err(Error::new_spanned(parameter, NEITHER));
            }
            all.declared.push(parameter.clone());
            all.bounds.push(parse_quote!(#name: #(#library::number::#kinds)+*));
            all.numbers.push(name.clone());
        }
        let is_kept = |predicate: &&WherePredicate| {
            !all.closures.iter().any(|closure| is_about(predicate, &closure.name))
        };
        let kept: Vec<_> = predicates.filter(is_kept).cloned().collect();
        all.bounds.extend(kept);
        Ok(all)
    }

    /// Returns the names of what is `declared`.
    pub fn names(&self) -> impl Iterator<Item = &Ident> {
        self.declared.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(number) => Some(&number.ident),
            GenericParam::Const(constant) => Some(&constant.ident),
            GenericParam::Lifetime(_) => None,
        })
    }

    pub fn is_generic(&self) -> bool {
        !self.declared.is_empty() || !self.closures.is_empty()
    }

    pub fn is_closure(&self, ty: &Type) -> bool {
        match ty {
            Type::Reference(borrow) => self.is_closure(&borrow.elem),
            Type::Group(inner) => self.is_closure(&inner.elem),
            Type::Paren(inner) => self.is_closure(&inner.elem),
            Type::Path(path) => {
                self.closures.iter().any(|closure| path.path.is_ident(&closure.name))
            }
            _ => false,
        }
    }

    /// Returns a bound that only the plain function meets, with these parameters. Its closures become pointers.
    pub fn plain_function(&self, signature: &Signature) -> TokenStream {
        let (types, output) = (parameter_types(signature), &signature.output);
        let bound = quote!(::core::ops::FnOnce(#(#types),*) #output);
        self.closures.iter().fold(bound, |bound, ClosureType { name, signature, .. }| {
            super::tokens::replace_word(bound, &name.to_string(), &quote!((fn #signature)))
        })
    }
}

pub fn parameter_types(signature: &Signature) -> impl Iterator<Item = &Type> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(&*parameter.ty),
        FnArg::Receiver(_) => None,
    })
}

/// Gives each `impl Trait` among a function's parameters a name.
pub fn name_anonymous_types(signature: &mut Signature) {
    struct Named(Vec<(Ident, Punctuated<TypeParamBound, Token![+]>)>);

    impl VisitMut for Named {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            let Type::ImplTrait(anonymous) = ty else { return visit_mut::visit_type_mut(self, ty) };
            let name = format_ident!("__Impl{}", self.0.len(), span = anonymous.impl_token.span);
            self.0.push((name.clone(), anonymous.bounds.clone()));
            *ty = parse_quote!(#name);
        }
    }

    let mut named = Named(Vec::new());
    signature.inputs.iter_mut().for_each(|input| named.visit_fn_arg_mut(input));
    for (name, bounds) in named.0 {
        signature.generics.params.push(parse_quote!(#name: #bounds));
    }
}

/// Makes each lifetime `'static`. On lanes, plain types only name their twins, which have lifetimes of their own.
pub struct Unbounded;

impl VisitMut for Unbounded {
    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        match argument {
            GenericArgument::Lifetime(lifetime) => *lifetime = parse_quote!('static),
            other => visit_mut::visit_generic_argument_mut(self, other),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
        reference.lifetime = reference.lifetime.as_ref().map(|_| parse_quote!('static));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    /// An item within a body has lifetimes of its own.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
