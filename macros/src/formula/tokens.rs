//! Looking ahead in code that has not been lowered yet.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Ident};

/// Tests whether `test` holds for the tokens from any place to the end of its group.
pub fn any_tail(code: impl ToTokens, test: &impl Fn(&[TokenTree]) -> bool) -> bool {
    let tokens: Vec<_> = code.into_token_stream().into_iter().collect();
    (0..tokens.len()).any(|start| {
        test(&tokens[start..])
            || matches!(&tokens[start], TokenTree::Group(group) if any_tail(group.stream(), test))
    })
}

pub fn mentions(code: impl ToTokens, is_wanted: impl Fn(&Ident) -> bool) -> bool {
    any_tail(code, &|tail| matches!(&tail[0], TokenTree::Ident(word) if is_wanted(word)))
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub fn may_return(code: impl ToTokens) -> bool {
    mentions(&code, |word| word == "return") || any_tail(code, &|tail| is_punct(&tail[0], '?'))
}

pub fn may_exit(code: impl ToTokens) -> bool {
    may_return(&code) || mentions(code, |word| word == "break" || word == "continue")
}

/// Tests whether what follows every use of `name` passes `test`.
pub fn all_uses(code: impl ToTokens, name: &Ident, test: impl Fn(&[TokenTree]) -> bool) -> bool {
    !any_tail(code, &|tail| {
        matches!(&tail[0], TokenTree::Ident(word) if word == name) && !test(&tail[1..])
    })
}

/// Rebuilds the code, with each group's tokens passed through `edit`.
pub fn rewrite(code: TokenStream, edit: &impl Fn(&[TokenTree]) -> TokenStream) -> TokenStream {
    let within = |token| match token {
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), rewrite(old.stream(), edit));
            new.set_span(old.span());
            new.into()
        }
        other => other,
    };
    edit(&code.into_iter().map(within).collect::<Vec<_>>())
}

/// Looks through parentheses.
pub fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}
