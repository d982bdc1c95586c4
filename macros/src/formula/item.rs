//! `#[formula]` on a function or an `impl` block: the plain item, and its lowered form on lanes.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Block, Error, Expr, FnArg, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Path,
    ReceiverKind, Result, ReturnType, Signature, Type, bracketed, parse_quote,
};

use super::borrow::Borrow;
use super::hints::{Hints, prefixed};
use super::plain::redirected;
use super::region::Output;
use super::scope::Facts;
use super::tokens::{any_tail, is_punct, refuse_conditions, rewrite};
use super::types::facts_of_type;
use super::{Dialect, Lowering};

/// Has the library call [`expand`], with its hints.
pub fn forward(options: TokenStream, item: &TokenStream) -> TokenStream {
    match library(options) {
        Ok(library) => quote!(#library::__lower! { lower_item [#library] #item }),
        Err(error) => [item.clone(), error.into_compile_error()].into_iter().collect(),
    }
}

/// `hints [library] item`.
pub struct Formula {
    hints: Hints,
    library: TokenStream,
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
        _ => Err(Error::new_spanned(item, "`#[formula]` goes on a function or an `impl` block")),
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
fn quiet() -> TokenStream {
    quote!(#[doc(hidden)] #[allow(warnings, unused, clippy::all, clippy::pedantic, clippy::nursery)])
}

/// A function on lanes, but for how it gets the mask.
///
/// The body stays out of the function that returns `impl`: the compiler checks that one early, and
/// would report a mistake in it before the same in the plain form.
struct Lowered {
    receiver: Option<TokenStream>,
    names: Vec<syn::Ident>,
    types: Vec<TokenStream>,
    /// The type of each table.
    tables: Vec<syn::TypeParam>,
    output: TokenStream,
    /// The mask's variable, which `body` uses.
    on: syn::Ident,
    body: TokenStream,
}

impl Lowering<'_> {
    /// Returns a function's signature on lanes, with the code that its body holds.
    fn function(
        &mut self,
        signature: &Signature,
        block: &Block,
        hidden: &TokenStream,
    ) -> Result<Lowered> {
        self.own_name = Some(signature.ident.clone()).filter(|_| signature.receiver().is_none());
        let (mut receiver, mut names, mut types, mut tables) =
            (None, Vec::new(), Vec::new(), Vec::new());
        let mut bindings = TokenStream::new();
        for input in &signature.inputs {
            match input {
                FnArg::Receiver(this) => {
                    let (reference, borrow) = match &this.kind {
                        ReceiverKind::Value => (this.mutability.to_token_stream(), Borrow::None),
                        ReceiverKind::Reference(_, _, None) => (quote!(&), Borrow::None),
                        ReceiverKind::Reference(..) => (quote!(&mut), Borrow::Direct),
                        _ => {
                            return Err(Error::new_spanned(
                                this,
                                "write `self`, `&self` or `&mut self`",
                            ));
                        }
                    };
                    let name = this.self_token;
                    self.declare(
                        &name.into(),
                        Facts { borrow, is_mutable: this.mutability.is_some(), ..Facts::default() },
                    );
                    receiver = Some(quote!(#reference #name,));
                }
                FnArg::Typed(parameter) => {
                    let (name, pattern) = (
                        self.fresh("argument"),
                        self.bind(&parameter.pat, &facts_of_type(&parameter.ty)),
                    );
                    bindings.extend(quote!(let #pattern = #name;));
                    types.push(self.parameter_type(&parameter.ty, hidden, &mut tables));
                    names.push(name);
                }
            }
        }
        let output = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) => self.lower_type(ty, hidden),
        };
        self.error.take().map_or(Ok(()), Err)?;
        let kind = if matches!(signature.output, ReturnType::Default) {
            Output::Unit
        } else {
            Output::Typed(&output)
        };
        let body = self.function_body(&Expr::Block(parse_quote!(#block)), kind);
        Ok(Lowered {
            receiver,
            names,
            types,
            tables,
            output,
            on: self.fresh("on"),
            body: quote!(#bindings #body),
        })
    }
}

fn check(signature: &Signature) -> Result<()> {
    let refuse = |at: &dyn ToTokens, message: &str| Err(Error::new_spanned(at, message));
    if signature.generics.params.len() > signature.generics.lifetimes().count() {
        let message =
            "a formula has concrete types. Code that is generic over `T: Real` needs no attribute";
        return refuse(&signature.generics, message);
    }
    if signature.asyncness.is_some()
        || signature.abi.is_some()
        || !matches!(signature.safety, syn::Safety::Default)
    {
        return refuse(
            &signature.ident,
            "a formula is a plain `fn`: not `async`, `unsafe` or `extern`",
        );
    }
    if any_tail(&signature.output, &|tail| is_punct(&tail[0], '&')) {
        return refuse(
            &signature.output,
            "a formula cannot return a reference: return a copy, or an index",
        );
    }
    Ok(())
}

fn conditions(attributes: &[Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    quote!(#(#conditions)*)
}

impl Formula {
    fn plain_body(&self, signature: &Signature, block: &Block) -> TokenStream {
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

    fn lower(&self, signature: &Signature, block: &Block) -> Result<Lowered> {
        check(signature)?;
        let library = &self.library;
        let hidden = quote!(#library::__private::formula);
        let (lowered, lowering) = Lowering::run(Dialect::Formula, &self.hints, |lowering| {
            lowering.function(signature, block, &hidden)
        });
        let lowered = lowered?;
        let Lowered { on, output, body, .. } = &lowered;
        // With its signature intact, the function's callers report nothing more.
        let body = refuse_conditions(quote!(#signature #block))
            .and_then(|()| lowering.finish(library, on, body));
        let body = body.map_or_else(
            Error::into_compile_error,
            |body| quote!(#on.inside(#[inline(always)] move || -> #output #body)),
        );
        Ok(Lowered { body: quote!({ #body }), ..lowered })
    }

    fn expand_function(
        &self,
        ItemFn { attrs, vis, sig, block, .. }: &ItemFn,
    ) -> Result<TokenStream> {
        let library = &self.library;
        if let Some(receiver) = sig.receiver() {
            return Err(Error::new_spanned(
                receiver,
                "put `#[formula]` on the `impl` block, not on its method",
            ));
        }
        let Lowered { names, types, tables, output, on, body, .. } = self.lower(sig, block)?;
        let table_names = tables.iter().map(|table| &table.ident);
        let (name, quiet, plain) = (&sig.ident, quiet(), self.plain_body(sig, block));
        let hidden = quote!(#library::__private::formula);
        Ok(quote! {
            #(#attrs)* #vis #sig #plain

            #quiet #[allow(non_camel_case_types)]
            #vis struct #name {}

            #quiet
            impl #name {
                #[inline(always)]
                #vis fn lowered<__B: #hidden::FormulaBackend, __A, __F, __N: #hidden::Unused, #(#tables),*>(
                    #on: #hidden::On<__B>,
                    _: &__A,
                    _: __F,
                    _: __N,
                ) -> #hidden::LoweredFn<impl ::core::ops::FnOnce(#(#types),*) -> #hidden::Finished<#output> + use<__B, __A, __F, __N, #(#table_names),*>> {
                    #hidden::LoweredFn(#[inline(always)] move |#(#names: #types),*| #hidden::Finished(Self::run(#on, #(#names),*)))
                }

                #[inline(always)]
                fn run<__B: #hidden::FormulaBackend, #(#tables),*>(#on: #hidden::On<__B>, #(#names: #types),*) -> #output #body
            }
        })
    }

    fn expand_impl(&self, block: &ItemImpl) -> Result<TokenStream> {
        let library = &self.library;
        if let Some((name, _)) = &block.trait_ {
            let message =
                "a trait's methods cannot be formulas: write them in an `impl` of the type itself";
            return Err(Error::new_spanned(name, message));
        }
        let (Type::Path(plain_type), true) = (&*block.self_ty, block.generics.params.is_empty())
        else {
            let message =
                "`#[formula]` needs the `impl` of one concrete struct with `#[derive(Element)]`";
            return Err(Error::new_spanned(&block.self_ty, message));
        };
        let (mut plain_items, mut lowered_items) = (TokenStream::new(), TokenStream::new());
        for item in &block.items {
            let ImplItem::Fn(method) = item else {
                item.to_tokens(&mut plain_items);
                continue;
            };
            let (ImplItemFn { attrs, vis, sig, .. }, plain) =
                (method, self.plain_body(&method.sig, &method.block));
            // It may well be called only on lanes.
            plain_items.extend(quote!(#(#attrs)* #[allow(dead_code)] #vis #sig #plain));
            plain_items.extend(self.adapter(method));
            lowered_items.extend(self.lower_method(method, &plain_type.path)?);
        }
        let mut in_lanes = plain_type.path.clone();
        let segment = in_lanes.segments.last_mut().expect("a path has a segment");
        segment.ident = format_ident!("{}InLanes", segment.ident, span = segment.ident.span());
        let (attrs, quiet) = (&block.attrs, quiet());
        Ok(quote! {
            #(#attrs)* impl #plain_type { #plain_items }

            #quiet
            impl<__B: #library::__private::formula::FormulaBackend> #in_lanes<__B> { #lowered_items }
        })
    }

    /// Returns what a plain form calls before a method that has the name of a float's.
    fn adapter(&self, ImplItemFn { attrs, vis, sig, .. }: &ImplItemFn) -> Option<TokenStream> {
        let this = sig.receiver().filter(|_| self.hints.float_methods.has(&sig.ident))?;
        let reference = match &this.kind {
            ReceiverKind::Reference(_, _, mutability) => quote!(&#mutability),
            _ => quote!(),
        };
        let (name, conditions, quiet) = (prefixed(&sig.ident), conditions(attrs), quiet());
        Some(
            quote!(#conditions #quiet #[inline(always)] #vis fn #name(#reference self) -> #reference Self { self }),
        )
    }

    fn lower_method(&self, method: &ImplItemFn, plain_type: &Path) -> Result<TokenStream> {
        let (name, library) = (&method.sig.ident, &self.library);
        let without_self = rewrite(method.to_token_stream(), &|tokens| {
            let replace = |token: &TokenTree| match token {
                TokenTree::Ident(word) if word == "Self" => plain_type.to_token_stream(),
                other => other.to_token_stream(),
            };
            tokens.iter().map(replace).collect()
        });
        let ImplItemFn { attrs, vis, sig, block, .. } = syn::parse2(without_self)?;
        let Lowered { receiver, names, types, tables, output, on, body } =
            self.lower(&sig, &block)?;
        let (run, conditions) = (format_ident!("__run_{name}"), conditions(&attrs));
        let (this, hidden) = (
            sig.receiver().map(|this| this.self_token).map(|this| quote!(#this,)),
            quote!(#library::__private::formula),
        );
        let entry = |name| {
            quote! {
                #conditions #[inline(always)]
                #vis fn #name<#(#tables),*>(#receiver #(#names: #types),*)
                    -> #hidden::Pending<impl ::core::ops::FnOnce(#hidden::On<__B>) -> #output>
                {
                    #hidden::Pending::new(#[inline(always)] move |#on: #hidden::On<__B>| Self::#run(#this #on, #(#names),*))
                }
            }
        };
        let (entry, overriding) =
            (entry(name.clone()), self.hints.overridden.has(name).then(|| entry(prefixed(name))));
        Ok(quote! {
            #entry
            #overriding

            #conditions #[inline(always)]
            fn #run<#(#tables),*>(#receiver #on: #hidden::On<__B>, #(#names: #types),*) -> #output #body
        })
    }
}
