//! The plain form of a formula: the user's own code, but with alinea's `sin` and its kin.

use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Item, Macro, Signature, Stmt, Token, Type, parse_quote_spanned};

use super::hints::{Hints, prefixed};
use super::tokens::{any_tail, bare, last};
use super::types::owner;

struct Redirect<'h> {
    hints: &'h Hints,
    /// The function, in which to look for `mut` before a name.
    source: proc_macro2::TokenStream,
}

pub fn redirected(signature: &Signature, block: &Block, hints: &Hints) -> Block {
    let mut redirected = block.clone();
    Redirect { hints, source: quote::quote!(#signature #block) }.visit_block_mut(&mut redirected);
    redirected
}

impl Redirect<'_> {
    /// Whether a method may borrow this receiver mutably, which would be lost on a copy.
    fn may_be_borrowed(&self, receiver: &Expr) -> bool {
        let is_mutable = |name: &Ident| {
            let [keyword, name] = ["mut".to_owned(), name.to_string()];
            any_tail(&self.source, &|tail| {
                tail.len() > 1 && tail[0].to_string() == keyword && tail[1].to_string() == name
            })
        };
        match bare(receiver) {
            Expr::Path(path) => path.path.get_ident().is_some_and(is_mutable),
            other => matches!(other, Expr::Field(_) | Expr::Index(_) | Expr::Unary(_)),
        }
    }
}

impl VisitMut for Redirect<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Const(_) => return,
            Expr::Repeat(repeat) => return self.visit_expr_mut(&mut repeat.expr),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
        match expression {
            Expr::MethodCall(call) if self.hints.float_methods.has(&call.method) => {
                let (span, receiver) =
                    (Span::call_site().located_at(call.method.span()), &call.receiver);
                let mut adapter = prefixed(&call.method);
                adapter.set_span(span);
                *call.receiver = match self.may_be_borrowed(receiver) {
                    true => parse_quote_spanned!(span=> #receiver.#adapter()),
                    false => parse_quote_spanned!(span=> #receiver.__wrapped().resolved()),
                };
            }
            Expr::Path(path)
                if self.hints.float_methods.has(last(&path.path)) && owner(path).is_some() =>
            {
                let mut name = last(&path.path).clone();
                let span = Span::call_site().located_at(name.span());
                name.set_span(span);
                let ours = prefixed(&name);
                *expression = parse_quote_spanned!(span=> (__f::Choice(
                    __f::Choice(#path, <f32>::#name, __f::Exact::<f32>::#ours).chosen(),
                    <f64>::#name,
                    __f::Exact::<f64>::#ours,
                ).chosen()));
            }
            _ => {}
        }
    }

    /// A float's method whose result is dropped does nothing, so this is another type's.
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Expr(Expr::MethodCall(call), Some(_)) => self.visit_expr_method_call_mut(call),
            other => visit_mut::visit_stmt_mut(self, other),
        }
    }

    /// The lowering takes only macros whose arguments are expressions, and `matches!`.
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        } else if let Ok(mut parts) = call.parse_body_with(super::failure::Matches::parse) {
            self.visit_expr_mut(&mut parts.value);
            parts.guard.iter_mut().for_each(|guard| self.visit_expr_mut(guard));
            call.tokens = parts.into_arguments();
        }
    }

    // These hold no code that runs on lanes.

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}
}
