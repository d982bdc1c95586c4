//! Expressions, as values on lanes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprIndex, ExprPath, ExprStruct, UnOp};

use super::Lowering;
use super::borrow::Borrow;
use super::closure::Caller;
use super::place::out_of_range;
use super::scope::Role;
use super::tokens::{bare, is_closure, is_standard, may_exit};

/// Returns the `+` of `+=`, and so on.
pub fn assigned_operator(operator: BinOp) -> Option<BinOp> {
    let text = operator.to_token_stream().to_string();
    let is_comparison =
        matches!(operator, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Le(_) | BinOp::Ge(_));
    text.strip_suffix('=').filter(|_| !is_comparison).and_then(|text| syn::parse_str(text).ok())
}

/// Applies an operator that evaluates both sides, and cannot fail.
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

impl Lowering<'_> {
    /// Returns code for the value on lanes, which needs no parentheses around it.
    pub(super) fn value(&mut self, expression: &Expr) -> TokenStream {
        // The parts of these are lifted one by one: some may be lanes already, and an array is made once.
        if self.is_constant(expression)
            && !matches!(bare(expression), Expr::Tuple(_) | Expr::Repeat(_))
        {
            return self.lifted(expression);
        }
        let (on, span) = (self.on.clone(), expression.span());
        match bare(expression) {
            Expr::Path(path) => self.path(path),
            Expr::Field(field) => {
                let (base, member) = (self.value(&field.base), &field.member);
                quote!(#base.#member)
            }
            Expr::Index(index) if self.may_be_in_table(index) => self.bracketed(index),
            Expr::Index(index) => self.item(index),
            Expr::Reference(borrow) if borrow.mutability.is_some() => {
                self.is_borrowed_closure = is_closure(&borrow.expr);
                self.borrow_mutably(&borrow.expr)
            }
            Expr::Reference(borrow) => {
                self.is_borrowed_closure = is_closure(&borrow.expr);
                let inner = self.value(&borrow.expr);
                quote_spanned!(span=> (&#inner))
            }
            Expr::Unary(unary) => {
                let (operator, inner) = (unary.op, self.value(&unary.expr));
                match operator {
                    UnOp::Neg(_) => quote_spanned!(span=> __f::Operands(#inner, (), #on).negated()),
                    UnOp::Not(_) => quote_spanned!(span=> __f::Operands(#inner, (), #on).inverted()),
                    _ => quote_spanned!(span=> (#operator #inner)),
                }
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assignment) => self.assignment(&assignment.left, &assignment.right),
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
            Expr::Range(range) => self.range(range),
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Call(call) => self.call(call, false),
            Expr::MethodCall(call) => self.method_call(call, false),
            Expr::Closure(closure) => {
                let closure = self.closure(closure, Caller::Unknown);
                quote!(::core::convert::identity(#closure))
            }
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Try(attempt) => self.question_mark(attempt),
            Expr::Block(block) if block.label.is_none() && !may_exit(block) => {
                let block = self.block_value(&block.block);
                quote!((#block))
            }
            Expr::If(choice) if self.is_constant(&choice.cond) && !may_exit(choice) => {
                let (condition, first) =
                    (self.plain(&choice.cond), self.block_value(&choice.then_branch));
                let second = choice.else_branch.as_ref().map(|(_, second)| self.value(second));
                quote!((if #condition #first else { #second }))
            }
            flowing @ (Expr::If(syn::ExprIf { else_branch: None, .. })
            | Expr::While(_)
            | Expr::ForLoop(_)) => {
                let statements = self.flow(flowing, None);
                quote!(({ #statements }))
            }
            flowing @ (Expr::Block(_)
            | Expr::If(_)
            | Expr::Match(_)
            | Expr::Loop(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)) => {
                let mark = self.mark();
                let (result, declaration) = self.temporary("result");
                let statements = self.flow(flowing, Some(&result));
                self.forget(mark);
                quote!(({ #declaration #statements #result }))
            }
            Expr::Unsafe(_) => self.refuse(expression, "a formula cannot hold `unsafe`: do this outside, and pass the result as an argument"),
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

    /// Like `value`, for one that goes into a variable of the lowering's own. A `&mut` is reborrowed.
    pub(super) fn moved(&mut self, expression: &Expr) -> TokenStream {
        let is_reference =
            self.variable(expression).is_some_and(|facts| facts.borrow == Borrow::Direct);
        let value = self.value(expression);
        if is_reference { quote!((&mut *#value)) } else { value }
    }

    /// Lowers a variable, or `None`.
    fn path(&mut self, ExprPath { path, .. }: &ExprPath) -> TokenStream {
        let Some((name, facts)) =
            path.get_ident().and_then(|name| Some((name, self.facts_of(name)?)))
        else {
            debug_assert!(is_standard(path, "None"), "any other path is a constant");
            self.check_no_type_is_named(path);
            let on = &self.on;
            return quote_spanned!(path.span()=> #on.none());
        };
        let is_long = facts.role == Role::Long;
        let name = self.name(name);
        if is_long { quote!((*#name)) } else { quote!(#name) }
    }

    fn binary(&mut self, ExprBinary { left, op, right, .. }: &ExprBinary) -> TokenStream {
        self.cost += if matches!(op, BinOp::Div(_) | BinOp::Rem(_)) { 4 } else { 1 };
        if let BinOp::And(_) | BinOp::Or(_) = op {
            return self.short_circuit(left, matches!(op, BinOp::And(_)), right);
        } else if assigned_operator(*op).is_some() {
            return self.compound_assignment(left, *op, right);
        }
        let varies = !self.uniformity(right).is_surely_known();
        let (mut first, second, on) = (self.value(left), self.value(right), &self.on);
        if self.is_direct_place(left) && self.may_act(right) {
            // A comparison borrows, but Rust has copied a number before the right side can change it.
            first = quote!(({ #first }));
        }
        let method = match op {
            BinOp::Add(_) => quote!(added),
            BinOp::Sub(_) => quote!(subtracted),
            BinOp::Mul(_) => quote!(multiplied),
            BinOp::Div(_) => quote!(quotient::<#varies>),
            BinOp::Rem(_) => quote!(remainder::<#varies>),
            BinOp::BitAnd(_) => quote!(anded),
            BinOp::BitOr(_) => quote!(ored),
            BinOp::BitXor(_) => quote!(xored),
            _ => return operate(&first, *op, &second),
        };
        let method = method.into_iter().map(|mut token| {
            token.set_span(op.span());
            token
        });
        quote_spanned!(op.span()=> __f::Operands(#first, #second, #on).#(#method)*())
    }

    /// Whether only types can tell a constant index into a table from one into an array.
    fn may_be_in_table(&self, item: &ExprIndex) -> bool {
        let may_be_table = match self.variable(&item.expr) {
            Some(facts) => matches!(facts.role, Role::Given | Role::Lent),
            None => matches!(bare(&item.expr), Expr::Field(_)),
        };
        may_be_table
            && self.has_constant_index(item)
            && !matches!(bare(&item.index), Expr::Range(_))
            && !self.is_changeable(&item.expr)
    }

    fn bracketed(&mut self, item: &ExprIndex) -> TokenStream {
        let (base, index, on) = (self.value(&item.expr), self.plain(&item.index), &self.on);
        let site = out_of_range(&item.expr);
        quote_spanned!(item.span()=> __f::Brackets(&#base).before(#index, #on, #site)[#index])
    }

    /// Lowers what goes into a field, where a table stands by reference.
    pub(super) fn field_value(&mut self, expression: &Expr) -> TokenStream {
        let value = self.value(expression);
        if self.variable(expression).is_none_or(|facts| facts.role != Role::Table) {
            return value;
        }
        let (wanted, on) = (self.witness(quote!(Wanted)), &self.on);
        quote_spanned!(expression.span()=> __f::expected(#wanted, #wanted.given(#on, &#value).table()))
    }

    fn struct_literal(
        &mut self,
        ExprStruct { path, fields, rest, .. }: &ExprStruct,
    ) -> TokenStream {
        let fields: Vec<_> = fields
            .iter()
            .map(|field| (field.member.clone(), self.field_value(&field.expr)))
            .collect();
        // The braces copy it whole. Capturing only some of its fields crashes the compiler.
        let rest = self.values(rest.as_deref()).pop().map(|rest| quote!(..{ #rest }));
        let literal = self.with_fields(path, fields, rest);
        let (built, on) = (self.fresh("built"), &self.on);
        quote!((match (#literal) { #built => #on.built(&#built).see(#built) }))
    }
}
