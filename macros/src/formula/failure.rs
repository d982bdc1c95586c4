//! Macro calls. Those that would panic make the call of `fuse!` fail.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, Token, parse_quote};

use super::Lowering;
use super::message::{Message, failure};
use super::scope::Facts;
use super::tokens::{is_standard, last};

/// Returns the message of a macro that always panics, when it is given none.
fn panic_message(call: &Macro) -> Option<&'static str> {
    let messages = [
        ("panic", "explicit panic"),
        ("unreachable", "internal error: entered unreachable code"),
        ("todo", "not yet implemented"),
        ("unimplemented", "not implemented"),
    ];
    messages.into_iter().find(|(name, _)| is_standard(&call.path, name)).map(|(_, message)| message)
}

pub fn panics(call: &Macro) -> bool {
    panic_message(call).is_some()
}

/// The arguments of `matches!`.
pub struct Matches {
    pub value: Expr,
    pattern: Pat,
    pub guard: Option<Expr>,
}

impl Matches {
    pub fn parse(input: ParseStream) -> syn::Result<Self> {
        let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { value, pattern, guard })
    }

    pub fn into_arguments(self) -> TokenStream {
        let (value, pattern, guard) = (self.value, self.pattern, self.guard.into_iter());
        quote!(#value, #pattern #(if #guard)*)
    }

    fn into_match(self) -> Expr {
        let (value, pattern, guard) = (self.value, self.pattern, self.guard.into_iter());
        parse_quote!(match (#value) { #pattern #(if #guard)* => true, _ => false })
    }
}

impl Lowering<'_> {
    /// Fails the active lanes that are among `broken`.
    pub(super) fn fail(&self, broken: &TokenStream, text: &str) -> TokenStream {
        let (on, failure) = (&self.on, failure(text, None));
        quote!({ let __broken = #broken; #on.fail(__broken, const { &#failure }); })
    }

    pub(super) fn macro_call(&mut self, call: &Macro) -> TokenStream {
        if is_standard(&call.path, "matches") {
            return match call.parse_body_with(Matches::parse) {
                Ok(parts) => self.value(&parts.into_match()),
                Err(error) => self.refuse(call, &error.to_string()),
            };
        } else if is_standard(&call.path, "cfg") {
            return self.value(&parse_quote!(#call));
        }
        let (check, on) = (self.macro_statement(call), &self.on);
        let value = panics(call).then(|| quote!(#on.blank()));
        quote!(({ #check #value }))
    }

    pub(super) fn macro_statement(&mut self, call: &Macro) -> TokenStream {
        if is_standard(&call.path, "matches") {
            let value = self.macro_call(call);
            return quote!(#value;);
        }
        self.check(call).unwrap_or_else(|| {
            let message = "a formula cannot see into this macro: write its code out, or make it a formula. \
                           To print, call the formula on plain values and print its result";
            let refused = self.refuse(call, message);
            quote!(#refused;)
        })
    }

    /// Lowers `panic!`, `assert!` and their kin.
    fn check(&mut self, call: &Macro) -> Option<TokenStream> {
        let arguments =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let (name, arguments) =
            (last(&call.path).to_string(), arguments.iter().collect::<Vec<_>>());
        is_standard(&call.path, &name).then_some(())?;
        let (mark, mut message, mut start) = (self.mark(), Message::default(), quote!());
        let holds: Expr = match (name.trim_start_matches("debug_"), &arguments[..]) {
            ("assert", [holds]) => {
                message.push_text(&format!("assertion failed: {}", holds.to_token_stream()));
                (*holds).clone()
            }
            ("assert", [holds, format @ ..]) => {
                self.push_formatted(&mut message, format);
                (*holds).clone()
            }
            (kind @ ("assert_eq" | "assert_ne"), [left, right, format @ ..]) => {
                let (values, [left, right]) =
                    (self.values([*left, *right]), ["left", "right"].map(|side| self.fresh(side)));
                for side in [&left, &right] {
                    self.declare(side, Facts::default());
                    message.recorded.push(parse_quote!(#side));
                }
                start = quote!(let (#left, #right) = (#(#values),*););
                let operator = if kind == "assert_eq" { quote!(==) } else { quote!(!=) };
                message.push_text(&format!("assertion `left {operator} right` failed"));
                message.push_text(if format.is_empty() { "" } else { ": " });
                self.push_formatted(&mut message, format);
                for (position, label) in ["\n  left: ", "\n right: "].into_iter().enumerate() {
                    message.push_text(label);
                    message.push_recorded(position, "{:?}", "?");
                }
                parse_quote!(#left #operator #right)
            }
            (_, format) => {
                let standard = panic_message(call)?;
                if format.is_empty() || name != "panic" {
                    message.push_text(standard);
                    message.push_text(if format.is_empty() { "" } else { ": " });
                }
                self.push_formatted(&mut message, format);
                parse_quote!(false)
            }
        };
        let (holds, broken) = (self.condition(&holds), self.fresh("broken"));
        let report = |this: &mut Self| {
            let (values, failure, on) =
                (this.values(&message.recorded), message.failure(), &this.on);
            let (members, positions) = ((0..values.len()).map(syn::Member::from), 0..=u8::MAX);
            quote!(match (#(&#values,)*) { __values => #on.fail_with(#broken, const { &#failure }, #[inline(always)] |__report| {
                #(__f::Shown(__values.#members, __report, #on).show(#positions);)*
            }) };)
        };
        // Rust evaluates a message's arguments only on failure.
        let is_free = message.recorded.iter().all(|value| self.is_direct_place(value));
        let report = if is_free { report(self) } else { self.region(&quote!(#broken), report) };
        self.forget(mark);
        let check = quote!({ #start let #broken = !#holds; #report });
        Some(if name.starts_with("debug_") {
            quote!(if cfg!(debug_assertions) #check)
        } else {
            check
        })
    }
}
