//! `#[formula]`, on whatever it stands, and a function's two forms: the plain one, and that on lanes.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Block, Error, Item, ItemFn, Path, Result, Signature, bracketed};

use super::declared;
use super::function::Lowered;
use super::hints::Hints;
use super::plain::redirected;
use super::types::{Chooser, with_choosers};

/// Has the library call [`expand`], with its hints.
pub fn forward(options: TokenStream, item: &TokenStream) -> TokenStream {
    match library(options) {
        Ok(library) => quote!(#library::__lower! { lower_item [#library] #item }),
        Err(error) => [item.clone(), error.into_compile_error()].into_iter().collect(),
    }
}

/// `hints [library] item`.
pub struct Formula {
    pub(super) hints: Hints,
    pub(super) library: TokenStream,
    item: Item,
}

impl Parse for Formula {
    fn parse(input: ParseStream) -> Result<Self> {
        let (hints, library);
        (hints, _) = (input.parse()?, bracketed!(library in input));
        Ok(Self { hints, library: library.parse()?, item: input.parse()? })
    }
}

pub fn expand(formula @ Formula { item, .. }: &Formula) -> TokenStream {
    let expanded = match item {
        Item::Fn(function) => formula.expand_function(function),
        Item::Impl(block) => formula.expand_impl(block),
        Item::Struct(plain) => declared::expand(&plain.clone().into(), &formula.library),
        Item::Enum(plain) => declared::expand(&plain.clone().into(), &formula.library),
        _ => Err(Error::new_spanned(
            item,
            "`#[formula]` goes on a function, an `impl` block, a struct or an enum",
        )),
    };
    expanded.unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#item #error)
    })
}

/// Returns the path of the crate alinea.
fn library(options: TokenStream) -> Result<TokenStream> {
    let mut library = quote!(::alinea);
    let parser = syn::meta::parser(|option| {
        if !option.path.is_ident("crate") {
            return Err(option.error("`formula` takes only `crate = path`"));
        }
        library = option.value()?.parse::<Path>()?.into_token_stream();
        Ok(())
    });
    syn::parse::Parser::parse2(parser, options)?;
    Ok(library)
}

/// The user's own code has been linted in its plain form.
pub fn quiet() -> TokenStream {
    quote!(#[doc(hidden)] #[allow(warnings, unused, clippy::all, clippy::pedantic, clippy::nursery)])
}

impl Formula {
    /// Returns the path of alinea's `formula` module.
    pub(super) fn hidden(&self) -> TokenStream {
        let library = &self.library;
        quote!(#library::__private::formula)
    }

    pub(super) fn plain_body(&self, signature: &Signature, block: &Block) -> TokenStream {
        let (library, statements) =
            (&self.library, redirected(signature, block, &self.hints).stmts);
        let mut body = TokenStream::new();
        block.brace_token.surround(&mut body, |body| {
            body.extend(quote! {
                #[allow(unused_imports)]
                use #library::__private::formula::{self as __f, plain::*};
                #(#statements)*
            });
        });
        body
    }

    fn expand_function(
        &self,
        ItemFn { attrs, vis, sig, block, .. }: &ItemFn,
    ) -> Result<TokenStream> {
        if let Some(receiver) = sig.receiver() {
            let message = "put `#[formula]` on the `impl` block, not on its method";
            return Err(Error::new_spanned(receiver, message));
        }
        let (lowered, hidden, runner) =
            (self.lower(sig, block, None)?, self.hidden(), format_ident!("run"));
        let Lowered { names, types, output, parameters, inferred, plain_bound, .. } = &lowered;
        let (name, quiet, plain) = (&sig.ident, quiet(), self.plain_body(sig, block));
        let (back_end, bounds) = (quote!(__B: #hidden::FormulaBackend,), lowered.bounds());
        let generics = lowered.generics(quote!('__r, '__e: '__r, '__c, #back_end __F, __Site,));
        let others = parameters.names().chain(inferred.iter().map(|parameter| &parameter.ident));
        let captured = quote!('__r, '__e, '__c, __B, __F, __Site, #(#others,)*);
        let (run, plain_bound) = (lowered.run(&runner, None), plain_bound.iter());
        let bounds = quote!(#bounds #(__F: #plain_bound,)*);
        let runner = lowered.runner(&runner, quote!('__r, '__e: '__r, #back_end __Site,), &hidden);
        let functions = quote! {
            impl #name {
                #[inline(always)]
                #vis fn lowered<#generics __A, __N: #hidden::Unused>(__caller: #hidden::Caller<'__c, __B>, _: &__A, _: __F, _: __N, _: __Site)
                    -> #hidden::LoweredFn<impl ::core::ops::FnOnce(#(#types),*) -> #hidden::Finished<#output> + use<#captured __A, __N>> #bounds
                {
                    let __once = #hidden::Once;
                    #hidden::LoweredFn(#[inline(always)] move |#(#names: #types),*| {
                        let _spent = __once;
                        #hidden::Finished(#run)
                    })
                }

                #[inline(always)]
                #vis fn passed<#generics>(__caller: #hidden::Caller<'__c, __B>, _: __F, _: __Site)
                    -> impl ::core::ops::Fn(#(#types),*) -> #output + ::core::marker::Copy + use<#captured> #bounds
                {
                    #[inline(always)] move |#(#names: #types),*| {
                        let __caller = __caller.at_this_call();
                        __caller.on.inside(#[inline(always)] move || #run)
                    }
                }

                #runner
            }
        };
        let functions = self.in_a_scope(&lowered.enums, &functions);
        Ok(
            quote!(#(#attrs)* #vis #sig #plain #quiet #[allow(non_camel_case_types)] #vis struct #name {} #functions),
        )
    }

    /// Wraps an `impl` on lanes, which needs the twins of some enums.
    pub(super) fn in_a_scope(&self, enums: &[Chooser], code: &TokenStream) -> TokenStream {
        let (quiet, code) = (quiet(), with_choosers(enums, &self.hidden(), code));
        quote!(#quiet #[allow(non_local_definitions)] const _: () = #code;)
    }
}
