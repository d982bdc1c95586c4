//! `#[formula]` on a function or an `impl` block: the plain item, and its twin on lanes.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Block, Error, Expr, FnArg, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Path, ReceiverKind,
    Result, ReturnType, Signature, Type, parse_quote,
};

use super::constant::Spread;
use super::names::is_reserved;
use super::plain::redirected;
use super::scope::Role;
use super::tokens::{any_tail, is_punct, rewrite};
use super::types::role_of;
use super::{Dialect, Lowering, imports};

pub fn expand(options: TokenStream, item: Item) -> TokenStream {
    let expanded = library(options).and_then(|library| match &item {
        Item::Fn(function) => expand_function(function, &library),
        Item::Impl(block) => expand_impl(block, &library),
        _ => {
            Err(Error::new(Span::call_site(), "`#[formula]` goes on a function or an `impl` block"))
        }
    });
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

fn plain_body(block: &Block, library: &TokenStream) -> TokenStream {
    let statements = &block.stmts;
    let statements = redirected(quote!(#(#statements)*));
    let mut body = TokenStream::new();
    block.brace_token.surround(&mut body, |body| {
        body.extend(quote! {
            #[allow(unused_imports)]
            use #library::__private::formula::{self as __f, plain::*};
            #statements
        });
    });
    body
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

fn lower(signature: &Signature, block: &Block, library: &TokenStream) -> Result<Lowered> {
    check(signature)?;
    let hidden = quote!(#library::__private::formula);
    let mut lowering = Lowering::new(Dialect::Formula);
    lowering.own_name = Some(signature.ident.clone()).filter(|_| signature.receiver().is_none());
    let (mut receiver, mut names, mut types, mut bindings) =
        (None, Vec::new(), Vec::new(), TokenStream::new());
    let mut tables = Vec::new();
    for input in &signature.inputs {
        match input {
            FnArg::Receiver(this) => {
                let (borrow, role) = match &this.kind {
                    ReceiverKind::Value => (this.mutability.to_token_stream(), Role::Value),
                    ReceiverKind::Reference(_, _, None) => (quote!(&), Role::Value),
                    ReceiverKind::Reference(..) => (quote!(&mut), Role::Reference),
                    _ => {
                        return Err(Error::new_spanned(
                            this,
                            "write `self`, `&self` or `&mut self`",
                        ));
                    }
                };
                let name = this.self_token;
                lowering.declare(&name.into(), this.mutability.is_some()).role = role;
                receiver = Some(quote!(#borrow #name,));
            }
            FnArg::Typed(parameter) => {
                let (name, mark) = (lowering.fresh("argument"), lowering.mark());
                let (pattern, role) =
                    (lowering.bind(&parameter.pat, Spread::Varying), role_of(&parameter.ty));
                lowering.declared_since(mark).iter_mut().for_each(|variable| variable.role = role);
                bindings.extend(quote!(let #pattern = #name;));
                types.push(lowering.parameter_type(&parameter.ty, &hidden, &mut tables));
                names.push(name);
            }
        }
    }
    let output = match &signature.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => lowering.lower_type(ty, &hidden),
    };
    lowering.error.take().map_or(Ok(()), Err)?;
    let body = lowering.function_body(&Expr::Block(parse_quote!(#block)), Some(&output));
    let (on, imports) = (lowering.on.clone(), imports(library));
    let body = quote!({
        #imports
        #on.inside(#[inline(always)] move || -> #output { let mut #on = #on; #bindings #body })
    });
    // With its signature intact, the function's callers report nothing more.
    let body = lowering.finish(body).unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!({ #error })
    });
    Ok(Lowered { receiver, names, types, tables, output, on, body })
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

fn expand_function(
    ItemFn { attrs, vis, sig, block, .. }: &ItemFn,
    library: &TokenStream,
) -> Result<TokenStream> {
    if let Some(receiver) = sig.receiver() {
        return Err(Error::new_spanned(
            receiver,
            "put `#[formula]` on the `impl` block, not on its method",
        ));
    }
    let Lowered { names, types, tables, output, on, body, .. } = lower(sig, block, library)?;
    let table_names = tables.iter().map(|table| &table.ident);
    let (name, quiet, plain) = (&sig.ident, quiet(), plain_body(block, library));
    let hidden = quote!(#library::__private::formula);
    Ok(quote! {
        #(#attrs)* #vis #sig #plain

        #quiet #[allow(non_camel_case_types)]
        #vis struct #name {}

        #quiet
        impl #name {
            #[inline(always)]
            #vis fn lowered<__B: #hidden::Flow, __A, __F, #(#tables),*>(
                #on: #hidden::On<__B>,
                _: &__A,
                _: __F,
            ) -> #hidden::Twin<impl ::core::ops::FnOnce(#(#types),*) -> #output + use<__B, __A, __F, #(#table_names),*>> {
                #hidden::Twin(#[inline(always)] move |#(#names: #types),*| Self::run(#on, #(#names),*))
            }

            #[inline(always)]
            fn run<__B: #hidden::Flow, #(#tables),*>(#on: #hidden::On<__B>, #(#names: #types),*) -> #output #body

            #[inline(always)]
            #vis fn constant<__B: #hidden::Flow, __V: #hidden::Argument>(_: #hidden::On<__B>, value: __V) -> __V::In<__B> {
                value.passed()
            }
        }
    })
}

fn expand_impl(block: &ItemImpl, library: &TokenStream) -> Result<TokenStream> {
    if let Some((name, _)) = &block.trait_ {
        let message =
            "a trait's methods cannot be formulas: write them in an `impl` of the type itself";
        return Err(Error::new_spanned(name, message));
    }
    let (Type::Path(plain_type), true) = (&*block.self_ty, block.generics.params.is_empty()) else {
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
            (method, plain_body(&method.block, library));
        // It may well be called only on lanes.
        plain_items.extend(quote!(#(#attrs)* #[allow(dead_code)] #vis #sig #plain));
        lowered_items.extend(lower_method(method, &plain_type.path, library)?);
    }
    let mut twin = plain_type.path.clone();
    let segment = twin.segments.last_mut().expect("a path has a segment");
    segment.ident = format_ident!("{}InLanes", segment.ident, span = segment.ident.span());
    let (attrs, quiet) = (&block.attrs, quiet());
    Ok(quote! {
        #(#attrs)* impl #plain_type { #plain_items }

        #quiet
        impl<__B: #library::__private::formula::Flow> #twin<__B> { #lowered_items }
    })
}

fn lower_method(
    method: &ImplItemFn,
    plain_type: &Path,
    library: &TokenStream,
) -> Result<TokenStream> {
    let name = &method.sig.ident;
    if is_reserved(name) {
        return Err(Error::new_spanned(
            name,
            format!("`{name}` has a fixed meaning in formulas: choose another name"),
        ));
    }
    let without_self = rewrite(method.to_token_stream(), &|tokens| {
        let replace = |token: &TokenTree| match token {
            TokenTree::Ident(word) if word == "Self" => plain_type.to_token_stream(),
            other => other.to_token_stream(),
        };
        tokens.iter().map(replace).collect()
    });
    let ImplItemFn { attrs, vis, sig, block, .. } = syn::parse2(without_self)?;
    let Lowered { receiver, names, types, tables, output, on, body } =
        lower(&sig, &block, library)?;
    let conditions: Vec<_> =
        attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
    let (run, this) =
        (format_ident!("__run_{name}"), sig.receiver().map(|this| this.self_token).into_iter());
    let hidden = quote!(#library::__private::formula);
    Ok(quote! {
        #(#conditions)* #[inline(always)]
        #vis fn #name<#(#tables),*>(#receiver #(#names: #types),*)
            -> #hidden::Pending<impl ::core::ops::FnOnce(#hidden::On<__B>) -> #output>
        {
            #hidden::Pending::new(#[inline(always)] move |#on: #hidden::On<__B>| Self::#run(#(#this,)* #on, #(#names),*))
        }

        #(#conditions)* #[inline(always)]
        fn #run<#(#tables),*>(#receiver #on: #hidden::On<__B>, #(#names: #types),*) -> #output #body
    })
}
