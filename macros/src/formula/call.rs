//! Calls of functions: of formulas, which need the mask, and of generic code, which knows of none.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprPath, GenericArgument, Ident, Member, Path, PathArguments, Type};

use super::argument::{Argument, Call, Callee};
use super::hints::prefixed;
use super::scope::Role;
use super::tokens::{bare, is_capitalized, is_standard, last};
use super::types::owner;
use super::{Dialect, Lowering};

/// Returns the imports under which `__callee` is the type that has a function's lowered form, or the fallback.
pub fn twin_of(function: &ExprPath) -> TokenStream {
    let mut path = function.path.clone();
    path.segments.iter_mut().for_each(|part| part.arguments = syn::PathArguments::None);
    quote_spanned!(function.span()=> use #path as __callee; use __f::fallback::*;)
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, whole: &ExprCall, is_dropped: bool) -> TokenStream {
        let path = match bare(&whole.func) {
            Expr::Path(path) if self.variable(&whole.func).is_none() => Some(path),
            _ => None,
        };
        let name = path.map(|path| last(&path.path));
        if let Some(path) = path.filter(|path| is_capitalized(last(&path.path))) {
            return self.construction(path, whole);
        } else if path
            .zip(self.own_name.as_ref())
            .is_some_and(|(path, own)| path.path.is_ident(own))
        {
            return self.refuse(
                path,
                "a formula cannot call itself: write a loop, with a local array as its stack",
            );
        }
        let has_constants_only = path.is_some() && self.widest(&whole.args).is_surely_known();
        let callee = match (has_constants_only, is_dropped) {
            (true, true) => Callee::ForEffect,
            (true, false) => Callee::OfConstants,
            (false, _) => Callee::Function,
        };
        let inputs: Vec<_> = whole.args.iter().collect();
        let mut call = self.start_call(&Expr::Call(whole.clone()), name, callee, &inputs);
        let closure = path.is_none().then(|| self.value(&whole.func));
        let is_associated = path.is_some_and(|path| owner(path).is_some());
        let mut lower = |argument: &&Expr| match self.variable(argument) {
            // The function may put it into a struct.
            Some(facts) if is_associated && facts.role == Role::Table => {
                Argument { code: self.field_value(argument), is_inferred: true }
            }
            _ => self.argument(argument, &mut call),
        };
        let arguments: Vec<_> = inputs.iter().map(&mut lower).collect();
        let codes = arguments.iter().map(|argument| &argument.code);
        let code = match path {
            None => quote!(#closure(#(#codes),*)),
            Some(path) if !is_associated => self.function_call(path, &arguments, &call),
            Some(path) => {
                let (callee, masking) =
                    (self.associated(path, has_constants_only), self.masking_witness(&mut call));
                self.test_path(path, arguments.len());
                let on = &self.on;
                quote_spanned!(whole.span()=> #on.called(#callee, #masking)(#(#codes),*))
            }
        };
        self.finish_call(call, &code, whole.span())
    }

    /// Returns a function of a type, such as `Vec3::new`.
    fn associated(&mut self, path: &ExprPath, has_constants_only: bool) -> TokenStream {
        let (Some(owner), Some(item)) = (owner(path), path.path.segments.last()) else {
            return path.to_token_stream();
        };
        let mut item = item.clone();
        if self.hints.overridden.has(&item.ident) && self.is_surely_plain(&owner) {
            item.ident = prefixed(&item.ident);
        }
        match &path.qself {
            Some(qualified) if qualified.as_token.is_some() => {
                let ty = self.lower_type(&qualified.ty, &quote!(__f));
                let mut named = path.path.clone();
                named.segments = named.segments.into_iter().take(qualified.position).collect();
                // Lanes have the methods of these in other traits.
                if ["Ord", "PartialOrd", "Default"].iter().any(|name| is_standard(&named, name)) {
                    return quote!(<#ty>::#item);
                }
                let (named, item) = (self.lower_trait(named), path.path.segments.last());
                quote!(<#ty as #named>::#item)
            }
            _ => self.named(&owner, quote!(::#item), has_constants_only),
        }
    }

    fn lower_trait(&mut self, mut named: Path) -> Path {
        for part in &mut named.segments {
            let PathArguments::AngleBracketed(list) = &mut part.arguments else { continue };
            for argument in &mut list.args {
                if let GenericArgument::Type(ty) = argument {
                    *ty = Type::Verbatim(self.lower_type(ty, &quote!(__f)));
                }
            }
        }
        named
    }

    /// Lowers `Some(x)` and a tuple struct.
    fn construction(&mut self, path: &ExprPath, call: &ExprCall) -> TokenStream {
        if is_standard(&path.path, "Some") {
            let values = self.values(&call.args);
            self.check_no_type_is_named(&path.path);
            let on = &self.on;
            return quote_spanned!(path.span()=> #on.some(#(#values),*));
        }
        let members = (0..).map(|i: usize| Member::from(i));
        let values: Vec<_> = call.args.iter().map(|value| self.field_value(value)).collect();
        let literal = self.with_fields(&path.path, members.zip(values), None);
        quote!((#literal))
    }

    /// Calls a function's lowered form if it has one, and else the function itself.
    fn function_call(
        &mut self,
        path: &ExprPath,
        arguments: &[Argument],
        call: &Call,
    ) -> TokenStream {
        let (held, namesake, on) =
            (self.fresh("arguments"), self.namesake(last(&path.path)), self.on_for(call));
        // The types of these show whether a function takes lanes, before a mismatch is reported.
        let early = arguments.iter().map(
            |Argument { code, is_inferred }| {
                if *is_inferred { quote!(()) } else { quote!((#code,)) }
            },
        );
        let passed = (0..).map(|i: usize| Member::from(i)).zip(arguments).map(|(i, argument)| {
            if argument.is_inferred { argument.code.clone() } else { quote!((#held.#i).0) }
        });
        let (twin, closures) = (twin_of(path), &self.closures);
        let site = if self.dialect == Dialect::Fuse { quote!(__site) } else { quote!(()) };
        // Called through a trait, a generic function would not be inlined.
        quote_spanned!(path.span()=> (match (#(#early,)*) { #held =>
            ({ #twin __callee::lowered })(#on.caller(#closures), &#held, #path, #namesake, #site).callee()(#(#passed),*)
        }))
    }

    /// Returns the variable that holds the library's function of this name, if it has one with a lowered form.
    fn namesake(&mut self, name: &Ident) -> Ident {
        // A generic function has other parameters at each call, so each call looks it up.
        let (variable, mut name) = (self.fresh("namesake"), name.clone());
        name.set_span(variable.span());
        self.namesakes.push((name, variable.clone()));
        variable
    }

    pub(super) fn declare_namesakes(&self) -> Option<TokenStream> {
        let (names, variables): (Vec<_>, Vec<_>) = self.namesakes.iter().cloned().unzip();
        let mut distinct = names.clone();
        distinct.sort();
        distinct.dedup();
        // The names of an inner block hide those of the outer one.
        (!names.is_empty()).then(|| {
            quote! {
                let (#(#variables,)*) = {
                    #(use __f::fallback::__namesake as #distinct;)*
                    { use __f::functions::*; (#((#names, #names {}),)*) }
                };
            }
        })
    }
}
