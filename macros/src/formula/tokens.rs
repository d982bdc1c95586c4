//! Questions about syntax that has not been lowered yet.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Expr, ExprLit, Ident, Lit, Path, UnOp};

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

/// Returns a path that means the same, but that messages show at `place`.
pub fn located_at(path: &TokenStream, place: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        token.set_span(token.span().located_at(place));
        token
    };
    path.clone().into_iter().map(moved).collect()
}

pub fn replace_word(code: TokenStream, word: &str, by: &TokenStream) -> TokenStream {
    rewrite(code, &|tokens| {
        let replace = |token: &TokenTree| match token {
            TokenTree::Ident(found) if found == word => by.clone(),
            other => other.to_token_stream(),
        };
        tokens.iter().map(replace).collect()
    })
}

/// Looks through parentheses.
pub fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

pub fn is_capitalized(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

pub fn last(path: &Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

/// Tests for the likes of `f32`, `usize` and `bool`.
pub fn is_primitive(name: &Ident) -> bool {
    let name = name.to_string();
    let width = name.strip_prefix(['f', 'i', 'u']);
    name == "bool" || width.is_some_and(|width| width == "size" || width.parse::<u8>().is_ok())
}

/// Tests for an item of the prelude, such as `Some` or `assert`, by that name or by its path in `std`.
pub fn is_standard(path: &Path, name: &str) -> bool {
    let root = &path.segments[0].ident;
    last(path) == name
        && (path.segments.len() == 1 || root == "std" || root == "core" || root == "Option")
}

/// Returns the value of an integer literal.
pub fn integer(expression: &Expr) -> Option<i128> {
    match bare(expression) {
        Expr::Lit(ExprLit { lit: Lit::Int(digits), .. }) if !digits.suffix().starts_with('f') => {
            digits.base10_parse().ok()
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Some(-integer(&unary.expr)?),
        _ => None,
    }
}

/// Returns a literal, looking through a minus sign.
pub fn literal(expression: &Expr) -> Option<&Lit> {
    match bare(expression) {
        Expr::Lit(literal) => Some(&literal.lit),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => literal(&unary.expr),
        _ => None,
    }
}

pub fn is_closure(expression: &Expr) -> bool {
    matches!(bare(expression), Expr::Closure(_))
}

/// Refuses `#[cfg]`, which the lowering would have to evaluate. On an item it needs no lowering.
pub fn refuse_conditions(code: impl ToTokens) -> syn::Result<()> {
    let tokens: Vec<_> = code.into_token_stream().into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(inner) = token else { continue };
        let name = inner.stream().into_iter().next().map(|name| name.to_string());
        let is_condition = at > 0
            && is_punct(&tokens[at - 1], '#')
            && matches!(name.as_deref(), Some("cfg" | "cfg_attr"));
        let starts_item = |input: syn::parse::ParseStream| {
            let is_item = matches!(input.parse(), Ok(syn::Stmt::Item(_)));
            input.parse::<TokenStream>().map(|_| is_item)
        };
        if is_condition
            && !starts_item.parse2(tokens[at + 1..].iter().cloned().collect()).unwrap_or(false)
        {
            return Err(syn::Error::new_spanned(
                token,
                "a formula cannot hold `#[cfg]`: write `if cfg!(..)`",
            ));
        }
        refuse_conditions(inner.stream())?;
    }
    Ok(())
}
