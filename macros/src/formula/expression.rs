//! Expressions, as values on lanes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprPath, ExprStruct, parse_quote};

use super::Lowering;
use super::names::last;
use super::scope::Role;
use super::tokens::{bare, may_exit};
use super::types::owner;

/// Returns the `+` of `+=`, and so on.
pub fn assigned_operator(operator: BinOp) -> Option<BinOp> {
    let text = operator.to_token_stream().to_string();
    let is_comparison =
        matches!(operator, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Le(_) | BinOp::Ge(_));
    text.strip_suffix('=').filter(|_| !is_comparison).and_then(|text| syn::parse_str(text).ok())
}

/// Applies an operator that evaluates both sides.
pub fn operate(left: &TokenStream, operator: BinOp, right: &TokenStream) -> TokenStream {
    let span = operator.span();
    match operator {
        BinOp::Eq(_) => quote_spanned!(span=> __f::Compare::equal(&#left, &#right)),
        BinOp::Ne(_) => quote_spanned!(span=> (!__f::Compare::equal(&#left, &#right))),
        BinOp::Lt(_) => quote_spanned!(span=> __f::Order::less(&#left, &#right)),
        BinOp::Le(_) => quote_spanned!(span=> __f::Order::at_most(&#left, &#right)),
        BinOp::Gt(_) => quote_spanned!(span=> __f::Order::greater(&#left, &#right)),
        BinOp::Ge(_) => quote_spanned!(span=> __f::Order::at_least(&#left, &#right)),
        BinOp::Shl(_) => quote_spanned!(span=> __f::Shift::shift::<true>(#left, #right)),
        BinOp::Shr(_) => quote_spanned!(span=> __f::Shift::shift::<false>(#left, #right)),
        _ => quote_spanned!(span=> (#left #operator #right)),
    }
}

impl Lowering {
    /// Returns code for the value on lanes, which needs no parentheses around it.
    pub(super) fn value(&mut self, expression: &Expr) -> TokenStream {
        if self.is_constant(expression) {
            return self.lifted(expression);
        }
        let (on, span) = (self.on.clone(), expression.span());
        match bare(expression) {
            Expr::Path(path) => self.path(path),
            Expr::Field(field) => {
                let (base, member) = (self.value(&field.base), &field.member);
                quote!(#base.#member)
            }
            Expr::Index(index) => self.item(index),
            Expr::Reference(borrow) if borrow.mutability.is_some() => self.borrow_mutably(&borrow.expr),
            Expr::Reference(borrow) => {
                let inner = self.value(&borrow.expr);
                quote_spanned!(span=> (&#inner))
            }
            Expr::Unary(unary) => {
                let (operator, inner) = (unary.op, self.value(&unary.expr));
                quote_spanned!(span=> (#operator #inner))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assignment) => self.assignment(&assignment.left, None, &assignment.right),
            Expr::Cast(cast) => {
                let (inner, ty) = (self.value(&cast.expr), &cast.ty);
                quote_spanned!(span=> __f::Numeric::cast_to::<#ty>(#inner, #on.mask))
            }
            Expr::Tuple(tuple) => {
                let parts = self.values(&tuple.elems);
                quote_spanned!(span=> (#(#parts,)*))
            }
            Expr::Array(array) => {
                let items = self.values(&array.elems);
                quote_spanned!(span=> [#(#items),*])
            }
            Expr::Repeat(repeat) => {
                let (item, len) = (self.value(&repeat.expr), &repeat.len);
                quote_spanned!(span=> [#item; #len])
            }
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Closure(closure) => {
                let closure = self.closure(closure, None);
                quote!(::core::convert::identity(#closure))
            }
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Try(attempt) => self.question_mark(attempt),
            Expr::Unsafe(block) if self.dialect == super::Dialect::Fuse => {
                let block = self.block_value(&block.block);
                quote_spanned!(span=> (unsafe #block))
            }
            Expr::Block(block) if block.label.is_none() && !may_exit(block) => {
                let block = self.block_value(&block.block);
                quote!((#block))
            }
            Expr::If(choice) if self.is_constant(&choice.cond) && !may_exit(choice) => {
                let (condition, first) = (self.plain(&choice.cond), self.block_value(&choice.then_branch));
                let second = choice.else_branch.as_ref().map(|(_, second)| self.value(second));
                quote!((if #condition #first else { #second }))
            }
            flowing @ (Expr::If(syn::ExprIf { else_branch: None, .. }) | Expr::While(_) | Expr::ForLoop(_)) => {
                let statements = self.flow(flowing, None);
                quote!(({ #statements }))
            }
            flowing @ (Expr::Block(_) | Expr::If(_) | Expr::Match(_) | Expr::Loop(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Return(_)) => {
                let mark = self.mark();
                let (result, declaration) = self.temporary("result");
                let statements = self.flow(flowing, Some(&result));
                self.forget(mark);
                quote!(({ #declaration #statements #result }))
            }
            Expr::Range(_) => self.refuse(
                expression,
                "a formula takes a range that is not constant only in `for`, an index or `contains`",
            ),
            _ => self.refuse(
                expression,
                "a formula cannot hold this: do it outside, and pass the result as an argument",
            ),
        }
    }

    pub(super) fn values<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Expr>,
    ) -> Vec<TokenStream> {
        all.into_iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn path(&mut self, path: &ExprPath) -> TokenStream {
        if path.path.is_ident("None") {
            return quote_spanned!(path.span()=> __f::Maybe::NONE);
        }
        if let Some(id) = path.path.get_ident().and_then(|name| self.find(name))
            && matches!(self.variables[id].role, Role::Assigner { .. })
            && self.variables[id].loop_depth + self.variables[id].depth
                < self.loop_depth + self.depth
        {
            let message = "this closure assigns a variable, so it cannot run in a branch or a loop: \
                           make it a formula with a `&mut` parameter";
            return self.refuse(path, message);
        }
        match (owner(path), path.path.segments.last()) {
            (Some(owner), Some(item))
                if path.qself.as_ref().is_none_or(|ty| ty.as_token.is_none()) =>
            {
                self.named(&owner, quote!(::#item))
            }
            _ => path.to_token_stream(),
        }
    }

    fn binary(&mut self, ExprBinary { left, op, right, .. }: &ExprBinary) -> TokenStream {
        self.cost += if matches!(op, BinOp::Div(_) | BinOp::Rem(_)) { 4 } else { 1 };
        match op {
            BinOp::And(_) | BinOp::Or(_) => {
                self.short_circuit(left, matches!(op, BinOp::And(_)), right)
            }
            _ if assigned_operator(*op).is_some() => self.assignment(left, Some(*op), right),
            _ => operate(&self.value(left), *op, &self.value(right)),
        }
    }

    fn struct_literal(
        &mut self,
        ExprStruct { path, fields, rest, .. }: &ExprStruct,
    ) -> TokenStream {
        let members = fields.iter().map(|field| &field.member);
        let values = self.values(fields.iter().map(|field| &field.expr));
        let rest = rest.as_deref().map(|rest| match bare(rest) {
            Expr::Call(call) if matches!(&*call.func, Expr::Path(name) if last(&name.path) == "default") => {
                self.value(&parse_quote!(#path::default()))
            }
            _ => self.value(rest),
        });
        // The braces copy it whole. Capturing only some of its fields crashes the compiler.
        let rest = rest.map(|rest| quote!(..{ #rest }));
        let literal = self.named(path, quote!({ #(#members: #values,)* #rest }));
        quote!((#literal))
    }
}
