//! Macro calls. Those that would panic make the call of `fuse!` fail.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Macro, Pat, Token, parse_quote};

use super::names::last;
use super::{Dialect, Lowering};

pub fn panics(call: &Macro) -> bool {
    ["panic", "unreachable", "todo", "unimplemented"].iter().any(|name| last(&call.path) == name)
}

/// Returns the text of a format string, or `otherwise`.
fn message(format: Option<&Expr>, otherwise: impl ToTokens) -> String {
    match format {
        Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. })) => text.value(),
        _ => otherwise.into_token_stream().to_string(),
    }
}

fn parse_matches(input: ParseStream) -> syn::Result<Expr> {
    let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse::<Expr>())
        .transpose()?
        .into_iter();
    input.parse::<Option<Token![,]>>()?;
    Ok(parse_quote!(match #value { #pattern #(if #guard)* => true, _ => false }))
}

impl Lowering {
    /// Makes the call fail if an executing lane is among `broken`.
    pub(super) fn fail(&self, broken: &TokenStream, message: &str) -> TokenStream {
        let on = &self.on;
        quote!({ let __broken = #broken; #on.fail(__broken, const { &__f::Error::panicking(&__f::Template { text: #message, write: ::core::option::Option::None }) }); })
    }

    /// Whether code here runs in every lane, as a body with explicit masks does.
    fn is_unmasked(&self) -> bool {
        self.dialect == Dialect::Fuse && self.depth == 0 && self.exits.is_empty()
    }

    pub(super) fn macro_call(&mut self, call: &Macro) -> TokenStream {
        if last(&call.path) == "matches" {
            return match call.parse_body_with(parse_matches) {
                Ok(rewritten) => self.value(&rewritten),
                Err(error) => self.refuse(call, &error.to_string()),
            };
        }
        match self.check(call) {
            Some(check) => {
                let on = &self.on;
                let value = panics(call).then(|| quote!(#on.blank()));
                quote!(({ #check #value }))
            }
            None => self.unknown_macro(call),
        }
    }

    pub(super) fn macro_statement(&mut self, call: &Macro) -> TokenStream {
        self.check(call).unwrap_or_else(|| {
            let call = self.macro_call(call);
            quote!(#call;)
        })
    }

    /// Lowers `panic!`, `assert!` and their kin.
    fn check(&mut self, call: &Macro) -> Option<TokenStream> {
        let arguments =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let (name, arguments) =
            (last(&call.path).to_string(), arguments.iter().collect::<Vec<_>>());
        let (holds, format): (Expr, _) = match (name.trim_start_matches("debug_"), &arguments[..]) {
            ("assert", [holds, rest @ ..]) => ((*holds).clone(), rest),
            ("assert_eq", [left, right, rest @ ..]) => (parse_quote!((#left) == (#right)), rest),
            ("assert_ne", [left, right, rest @ ..]) => (parse_quote!((#left) != (#right)), rest),
            (_, rest) if panics(call) => (parse_quote!(false), rest),
            _ => return None,
        };
        if self.is_unmasked() && self.is_constant(&holds) {
            return None;
        }
        let holds = self.condition(&holds);
        let check = self.fail(&quote!(!#holds), &message(format.first().copied(), call));
        Some(if name.starts_with("debug_") {
            quote!(if cfg!(debug_assertions) #check)
        } else {
            check
        })
    }

    fn unknown_macro(&mut self, call: &Macro) -> TokenStream {
        if self.is_unmasked() {
            return call.to_token_stream();
        }
        let message = "a formula cannot see into this macro: write its code out, or make it a formula. \
                       To print, call the formula on plain values and print its result";
        self.refuse(call, message)
    }
}
