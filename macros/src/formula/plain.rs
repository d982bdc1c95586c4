//! The plain form of a formula: the user's own code, but with alinea's `sin` and its kin.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::names::is_redirected;
use super::tokens::{group, is_punct, rewrite};

pub fn redirected(code: impl ToTokens) -> TokenStream {
    rewrite(code.into_token_stream(), &|tokens| {
        let mut output = TokenStream::new();
        for (at, token) in tokens.iter().enumerate() {
            let span = Span::call_site().located_at(token.span());
            let follows_dot = at > 0 && is_punct(&tokens[at - 1], '.');
            let follows_range = at > 1 && is_joint_dot(&tokens[at - 2]);
            match &tokens[at..] {
                [TokenTree::Ident(name), rest @ ..]
                    if follows_dot
                        && !follows_range
                        && is_redirected(name)
                        && group(rest.first(), Delimiter::Parenthesis).is_some() =>
                {
                    output.extend(quote_spanned!(span=> wrapped().resolved().#name));
                }
                [TokenTree::Ident(float), colon, _, TokenTree::Ident(name), ..]
                    if (float == "f32" || float == "f64")
                        && is_punct(colon, ':')
                        && is_redirected(name) =>
                {
                    output.extend(quote_spanned!(span=> __f::Functions::<#float>));
                }
                _ => token.to_tokens(&mut output),
            }
        }
        output
    })
}

fn is_joint_dot(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.' && dot.spacing() == proc_macro2::Spacing::Joint)
}
