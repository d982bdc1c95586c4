//! The message of a failure: code that formats it later, from the numbers that the element records.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprLit, Ident, Lit, LitStr, parse_quote};

use super::Lowering;
use super::tokens::{bare, mentions};

/// Returns the `Error` of a message, as a constant expression.
pub fn failure(text: &str, write: Option<TokenStream>) -> TokenStream {
    let write = write.map_or(quote!(None), |write| quote!(Some(#write)));
    quote!(__f::Error::panicking(const { &__f::Template { text: #text, write: ::core::option::Option::#write } }))
}

/// Lowers a string literal, which may become a message.
pub fn text(literal: &LitStr) -> TokenStream {
    let failure = failure(&literal.value(), None);
    quote!((const { &__f::Text { text: #literal, failure: #failure } }))
}

/// A message, while it is put together.
#[derive(Default)]
pub struct Message {
    /// As it stands in the source.
    text: String,
    /// Each placeholder here has the number of its argument.
    format: String,
    arguments: Vec<TokenStream>,
    /// What the failing element evaluates and records.
    pub recorded: Vec<Expr>,
}

impl Message {
    pub fn push_text(&mut self, text: &str) {
        self.text += text;
        self.format += &text.replace('{', "{{").replace('}', "}}");
    }

    /// Appends a placeholder for the value that has this position in `recorded`.
    pub fn push_recorded(&mut self, position: usize, shown_as: &str, options: &str) {
        let position = position.min(u8::MAX.into()) as u8;
        self.push_argument(quote!(__details.argument(#position)), shown_as, options);
    }

    fn push_argument(&mut self, code: TokenStream, shown_as: &str, options: &str) {
        self.text += shown_as;
        self.format += &format!("{{{}:{options}}}", self.arguments.len());
        self.arguments.push(code);
    }

    pub fn failure(&self) -> TokenStream {
        let Self { text, format, arguments, .. } = self;
        let write =
            quote!(|__formatter, __details| ::core::write!(__formatter, #format #(, #arguments)*));
        failure(text, (!arguments.is_empty()).then_some(write))
    }
}

impl Lowering<'_> {
    /// Appends what `format!` would make of these arguments.
    pub(super) fn push_formatted(&self, message: &mut Message, arguments: &[&Expr]) {
        let [format, arguments @ ..] = arguments else { return };
        let Expr::Lit(ExprLit { lit: Lit::Str(literal), .. }) = bare(format) else {
            return message.push_text(&format.to_token_stream().to_string());
        };
        let mut arguments: Vec<(Option<String>, Expr)> = arguments
            .iter()
            .map(|&argument| match argument {
                Expr::Assign(named) => {
                    (Some(named.left.to_token_stream().to_string()), (*named.right).clone())
                }
                other => (None, other.clone()),
            })
            .collect();
        // Each is evaluated once, in order, however often it is shown.
        let record = |message: &mut Message, value: &Expr| {
            let is_fixed =
                self.is_constant(value) && !mentions(value, |word| self.find(word).is_some());
            (!is_fixed).then(|| {
                message.recorded.push(value.clone());
                message.recorded.len() - 1
            })
        };
        let mut positions: Vec<_> =
            arguments.iter().map(|(_, value)| record(message, value)).collect();
        let (text, mut unnamed) = (literal.value(), 0);
        let mut rest = text.as_str();
        while let Some(start) = rest.find(['{', '}']) {
            message.push_text(&rest[..start]);
            rest = &rest[start..];
            let end = rest.find('}').filter(|_| !rest.starts_with("{{") && !rest.starts_with('}'));
            let Some(end) = end else {
                message.push_text(&rest[..1]);
                rest = rest.get(2..).unwrap_or_default();
                continue;
            };
            let (name, options) = rest[1..end].split_once(':').unwrap_or((&rest[1..end], ""));
            unnamed += usize::from(options.contains(".*"));
            let named =
                arguments.iter().position(|(known, _)| known.as_deref() == Some(name.trim()));
            let number = match (name.trim().parse().ok().or(named), syn::parse_str::<Ident>(name)) {
                (Some(number), _) => number,
                (None, Ok(mut captured)) => {
                    captured.set_span(literal.span());
                    arguments.push((Some(captured.to_string()), parse_quote!(#captured)));
                    positions.push(record(message, &arguments[arguments.len() - 1].1));
                    arguments.len() - 1
                }
                (None, Err(_)) => {
                    unnamed += 1;
                    unnamed - 1
                }
            };
            // A width that is itself an argument is left out.
            let options = if options.contains(['$', '*']) { "" } else { options };
            match (positions.get(number), arguments.get(number)) {
                (Some(&Some(position)), _) => {
                    message.push_recorded(position, &rest[..=end], options)
                }
                (_, Some((_, constant))) => {
                    message.push_argument(constant.to_token_stream(), &rest[..=end], options)
                }
                _ => message.push_text(&rest[..=end]),
            }
            rest = &rest[end + 1..];
        }
        message.push_text(rest);
    }
}
