//! `#[formula]` on an `impl` block: a type's own methods, or one of its operators.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Error, FnArg, GenericArgument, ImplItem, ImplItemFn, ItemImpl, Path, PathArguments,
    Receiver, ReceiverKind, Result, Type, parse_quote,
};

use super::function::Lowered;
use super::generics::{Parameters, Unbounded, parameter_types};
use super::hiding::found;
use super::hints::prefixed;
use super::item::{Formula, quiet};
use super::tokens::{is_punct, last, mentions, replace_word, rewrite};
use super::types::Chooser;
use crate::twin::twin_name;

const OPERATORS: [(&str, char); 10] = [
    ("Add", '+'),
    ("Sub", '-'),
    ("Mul", '*'),
    ("Div", '/'),
    ("Rem", '%'),
    ("BitAnd", '&'),
    ("BitOr", '|'),
    ("BitXor", '^'),
    ("Neg", '-'),
    ("Not", '!'),
];

fn conditions(attributes: &[Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    quote!(#(#conditions)*)
}

/// Returns a type as it may stand in an expression too.
fn with_turbofish(ty: &Type) -> TokenStream {
    let mut ty = ty.clone();
    if let Type::Path(path) = &mut ty
        && let Some(PathArguments::AngleBracketed(list)) =
            path.path.segments.last_mut().map(|last| &mut last.arguments)
    {
        list.colon2_token = Some(Default::default());
    }
    ty.into_token_stream()
}

/// Writes the plain types for `Self` and `Self::Output`, which would mean the twin's.
fn without_self(block: &ItemImpl) -> Result<ItemImpl> {
    let output = block.items.iter().find_map(|item| match item {
        ImplItem::Type(output) if output.ident == "Output" => Some(with_turbofish(&output.ty)),
        _ => None,
    });
    let code = rewrite(block.to_token_stream(), &|mut tokens| {
        let mut edited = TokenStream::new();
        while let [first, rest @ ..] = tokens {
            tokens = match (&output, first, rest) {
                (
                    Some(output),
                    TokenTree::Ident(this),
                    [colon, _, TokenTree::Ident(name), rest @ ..],
                ) if this == "Self" && is_punct(colon, ':') && name == "Output" => {
                    output.to_tokens(&mut edited);
                    rest
                }
                _ => {
                    first.to_tokens(&mut edited);
                    rest
                }
            };
        }
        edited
    });
    let this = match with_turbofish(&block.self_ty) {
        path if matches!(*block.self_ty, Type::Path(_)) => path,
        other => Group::new(Delimiter::None, other).into_token_stream(),
    };
    syn::parse2(replace_word(code, "Self", &this))
}

/// Returns the twin of a type by its name, as the head of an `impl` needs it.
fn twin_type(ty: &Type) -> Result<TokenStream> {
    let mut path = match ty {
        Type::Group(inner) => return twin_type(&inner.elem),
        Type::Path(path) => path.path.clone(),
        _ => {
            let message =
                "`#[formula]` needs the `impl` of a type with `#[derive(Element)]` or `#[formula]`";
            return Err(Error::new_spanned(ty, message));
        }
    };
    let segment = path.segments.last_mut().expect("a path has a segment");
    segment.ident = twin_name(&segment.ident);
    let arguments = match std::mem::take(&mut segment.arguments) {
        PathArguments::AngleBracketed(list) => list.args.into_iter().collect(),
        _ => Vec::new(),
    };
    let (lifetimes, others): (Vec<_>, Vec<_>) = arguments
        .into_iter()
        .partition(|argument| matches!(argument, GenericArgument::Lifetime(_)));
    let lifetimes = (!lifetimes.is_empty()).then(|| quote!('__r, '__e,));
    Ok(quote!(#path<#lifetimes __B, #(#others),*>))
}

fn methods(block: &ItemImpl) -> impl Iterator<Item = &ImplItemFn> {
    block
        .items
        .iter()
        .filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None })
}

/// The parts of the `impl` that holds one method on lanes.
struct OnLanes {
    lifetimes: TokenStream,
    head: TokenStream,
    items: TokenStream,
    enums: Vec<Chooser>,
}

impl Formula {
    pub(super) fn expand_impl(&self, written: &ItemImpl) -> Result<TokenStream> {
        let (block, hidden) = (without_self(written)?, self.hidden());
        let outer = Parameters::of(&block.generics, &self.library)?;
        let Parameters { declared, bounds, .. } = &outer;
        let mut code = self.plain_impl(written).into_token_stream();
        // A twin's default is the plain one in every lane.
        let is_default = block.trait_.as_ref().is_some_and(|(name, _)| last(name) == "Default");
        for method in methods(&block).filter(|_| !is_default) {
            let OnLanes { lifetimes, head, items, enums } = match &block.trait_ {
                Some((name, _)) => self.lower_operator(method, name, &block.self_ty, &outer)?,
                None => self.lower_method(method, &block.self_ty, &outer)?,
            };
            let generics = quote!(#lifetimes __B: #hidden::FormulaBackend, #(#declared),*);
            code.extend([conditions(&block.attrs), conditions(&method.attrs)]);
            let mut on_lanes = quote!(impl<#generics> #head where #(#bounds,)* { #items });
            if let (Some(this), None) = (method.sig.receiver(), &block.trait_) {
                let [has, items] = found(&method.sig.ident, this, &hidden);
                on_lanes
                    .extend(quote!(impl<#generics> #has for #head where #(#bounds,)* { #items }));
            }
            code.extend(self.in_a_scope(&enums, &on_lanes));
        }
        Ok(code)
    }

    fn plain_impl(&self, written: &ItemImpl) -> ItemImpl {
        let mut plain = ItemImpl { items: Vec::new(), ..written.clone() };
        for item in &written.items {
            let ImplItem::Fn(method @ ImplItemFn { attrs, vis, sig, block, .. }) = item else {
                plain.items.push(item.clone());
                continue;
            };
            let (body, adapter) = (self.plain_body(sig, block), self.adapter(method));
            // It may well be called only on lanes.
            plain.items.push(ImplItem::Verbatim(
                quote!(#(#attrs)* #[allow(dead_code)] #vis #sig #body #adapter),
            ));
        }
        plain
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

    fn lower_method(&self, method: &ImplItemFn, ty: &Type, outer: &Parameters) -> Result<OnLanes> {
        let (ImplItemFn { vis, sig, block, .. }, head) = (method, twin_type(ty)?);
        let (lowered, hidden, name) =
            (self.lower(sig, block, Some(outer))?, self.hidden(), &sig.ident);
        let Lowered { receiver, names, types, output, .. } = &lowered;
        // The twin of a type that borrows has these lifetimes itself.
        let [in_head, lifetimes] = match mentions(&head, |word| word == "__e") {
            true => [quote!('__r, '__e: '__r,), quote!()],
            false => [quote!(), quote!('__r, '__e: '__r,)],
        };
        let runner = format_ident!("__run_{name}");
        let run = lowered
            .run(&runner, sig.receiver().map(|this| this.self_token).map(|this| quote!(#this,)));
        let (generics, bounds) = (lowered.generics(lifetimes.clone()), lowered.bounds());
        let entry = |name| {
            quote! {
                #[inline(always)]
                #vis fn #name<#generics>(#receiver #(#names: #types),*)
                    -> #hidden::Calling<impl ::core::ops::FnOnce(#hidden::Caller<'_, __B>) -> #output> #bounds
                {
                    #hidden::Calling::new(#[inline(always)] move |__caller: #hidden::Caller<'_, __B>| #run)
                }
            }
        };
        let (entry, overriding) =
            (entry(name.clone()), self.hints.overridden.has(name).then(|| entry(prefixed(name))));
        let runner = lowered.runner(&runner, lifetimes, &hidden);
        Ok(OnLanes {
            lifetimes: in_head,
            head,
            items: quote!(#entry #overriding #runner),
            enums: lowered.enums,
        })
    }

    fn lower_operator(
        &self,
        method: &ImplItemFn,
        name: &Path,
        ty: &Type,
        outer: &Parameters,
    ) -> Result<OnLanes> {
        let (hidden, full_name) = (self.hidden(), last(name).to_string());
        let known =
            OPERATORS.iter().find(|(known, _)| *known == full_name.trim_end_matches("Assign"));
        let Some(&(_, sign)) = known else {
            let message = "of traits, only operators such as `Add` can be formulas: derive `PartialEq` and `PartialOrd`, \
                           and write other methods in an `impl` of the type itself";
            return Err(Error::new_spanned(name, message));
        };
        let ImplItemFn { mut sig, block: body, .. } = without_receiver(method, ty)?;
        let Lowered { names, types, output, on, body, enums, .. } =
            self.lower(&sig, &body, Some(outer))?;
        Unbounded.visit_signature_mut(&mut sig);
        let plain = parameter_types(&sig);
        let nothing = (names.len() == 1).then(|| quote!((),));
        let head = quote!(#hidden::Operator<#sign, #(#plain,)* #nothing> for #hidden::Operands<#(#types,)* #nothing __B>);
        let items = quote! {
            type Output = #output;

            #[inline(always)]
            fn operate(self) -> #output {
                let #hidden::Operands(#(#names,)* #nothing #on) = self;
                #body
            }
        };
        // An `impl` cannot declare a lifetime that only projections use.
        let [head, items] = [head, items].map(|code| {
            ["__r", "__e"].iter().fold(code, |code, name| replace_word(code, name, &quote!(static)))
        });
        Ok(OnLanes { lifetimes: quote!(), head, items, enums })
    }
}

/// Makes `self` an ordinary parameter.
fn without_receiver(method: &ImplItemFn, ty: &Type) -> Result<ImplItemFn> {
    let (mut method, this) = (method.clone(), format_ident!("this_operand"));
    if let Some(first) = method.sig.inputs.first_mut()
        && let FnArg::Receiver(Receiver { kind, mutability, .. }) = first
    {
        *first = match kind {
            ReceiverKind::Reference(..) => parse_quote!(#this: &mut #ty),
            _ => parse_quote!(#mutability #this: #ty),
        };
    }
    syn::parse2(rewrite(method.to_token_stream(), &|tokens| {
        let renamed = |(at, token): (usize, &TokenTree)| match (token, &tokens[at + 1..]) {
            (_, [first, second, ..]) if is_punct(first, ':') && is_punct(second, ':') => {
                token.clone()
            }
            (TokenTree::Ident(word), _) if word == "self" => this.clone().into(),
            _ => token.clone(),
        };
        tokens.iter().enumerate().map(renamed).collect()
    }))
}
