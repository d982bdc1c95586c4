//! Blocks and their statements.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprRepeat, Ident, Local, LocalInit, Pat, PatIdent, Stmt, Type};

use super::borrow::Borrow;
use super::failure::panics;
use super::region::{Exit, NARROWED};
use super::scope::{Facts, Role};
use super::tokens::{
    all_uses, any_tail, bare, group, integer, is_closure, is_punct, may_exit, mentions,
};
use super::types::is_inferred;
use super::uniformity::Level;
use super::{Dialect, Lowering};

/// Up to this many items, an array is faster in registers than in memory.
const FEW_ITEMS: i128 = 4;
/// Up to this many, an array is sure to stay on the stack.
const MANY_ITEMS: i128 = 256;

/// An array with a place of its own, whose name is yet to be declared.
struct ArrayVariable<'a> {
    name: &'a Ident,
    role: Role,
    code: TokenStream,
}

impl Lowering<'_> {
    /// Returns statements that run an expression, and give its value to `result` if there is one.
    pub(super) fn flow(&mut self, expression: &Expr, result: Option<&Ident>) -> TokenStream {
        let unit =
            result.filter(|_| gives_unit(expression)).map(|result| quote!(let () = #result;));
        let statements = match bare(expression) {
            Expr::Block(block) if block.label.is_some() => {
                self.breakable(block.label.as_ref(), result, |this| {
                    this.nested(NARROWED, |this| this.block(&block.block, result))
                })
            }
            Expr::Block(block) => self.block(&block.block, result),
            Expr::If(choice) => self.if_else(choice, result),
            Expr::Match(choice) => self.match_arms(choice, result),
            Expr::Loop(looped) => self.endless_loop(looped, result),
            Expr::While(looped) => self.while_loop(looped),
            Expr::ForLoop(looped) => self.for_loop(looped),
            Expr::Break(exit) => {
                self.exit(expression, Exit::Break, exit.label.as_ref(), exit.expr.as_deref())
            }
            Expr::Continue(exit) => {
                self.exit(expression, Exit::Continue, exit.label.as_ref(), None)
            }
            Expr::Return(exit) => self.exit(expression, Exit::Return, None, exit.expr.as_deref()),
            Expr::Macro(call) if result.is_none() || panics(&call.mac) => {
                self.macro_statement(&call.mac)
            }
            other => {
                let value = match (other, result) {
                    (Expr::MethodCall(call), None) => self.method_call(call, true),
                    (Expr::Call(call), None) => self.call(call, true),
                    _ => self.value(other),
                };
                result.map_or(quote!(#value;), |result| self.deliver(result, &value))
            }
        };
        quote!(#statements #unit)
    }

    pub(super) fn block(&mut self, block: &Block, result: Option<&Ident>) -> TokenStream {
        self.in_block(block, |this| this.statements(&block.stmts, result))
    }

    /// Lowers a block that no lane leaves early.
    pub(super) fn block_value(&mut self, block: &Block) -> TokenStream {
        self.in_block(block, |this| {
            let lower =
                |(number, statement): (usize, &Stmt)| match (statement, &block.stmts[number + 1..])
                {
                    (Stmt::Expr(tail, None), []) => this.value(tail),
                    (Stmt::Macro(tail), []) if tail.semi_token.is_none() || panics(&tail.mac) => {
                        this.macro_call(&tail.mac)
                    }
                    (_, rest) => this.statement(statement, rest, None),
                };
            block.stmts.iter().enumerate().map(lower).collect()
        })
    }

    /// Puts a block's items first, since all of it sees them and its statements may be split up.
    fn in_block(
        &mut self,
        block: &Block,
        statements: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let items: Vec<_> =
            block.stmts.iter().filter(|statement| matches!(statement, Stmt::Item(_))).collect();
        if !items.is_empty() {
            self.choosers.push(Vec::new());
            self.hiding_tests.push(TokenStream::new());
        }
        let (mark, mut code) = (self.mark(), statements(self));
        self.forget(mark);
        if !items.is_empty() {
            code = self.with_hiding_tests(&code);
            code = self.with_choosers(&code);
        }
        quote!({ #(#items)* #code })
    }

    fn statements(&mut self, statements: &[Stmt], result: Option<&Ident>) -> TokenStream {
        let mut code = TokenStream::new();
        for (number, statement) in statements.iter().enumerate() {
            let (mark, rest) = (self.mark(), &statements[number + 1..]);
            if let Some(speculated) = self.speculation.as_mut().filter(|_| may_exit(statement)) {
                speculated.is_open = false;
            }
            code.extend(self.statement(statement, rest, result));
            if self.has_exited(mark) && !rest.is_empty() {
                code.extend(self.guarded(|this| this.statements(rest, result)));
                break;
            }
        }
        code
    }

    fn statement(
        &mut self,
        statement: &Stmt,
        rest: &[Stmt],
        result: Option<&Ident>,
    ) -> TokenStream {
        match statement {
            Stmt::Local(local) => self.local(local, rest),
            Stmt::Item(_) => quote!(),
            Stmt::Expr(expression, semicolon) => {
                self.flow(expression, result.filter(|_| semicolon.is_none() && rest.is_empty()))
            }
            Stmt::Macro(call) => {
                match result.filter(|_| call.semi_token.is_none() && rest.is_empty()) {
                    Some(result) if !panics(&call.mac) => {
                        let value = self.macro_call(&call.mac);
                        self.deliver(result, &value)
                    }
                    _ => self.macro_statement(&call.mac),
                }
            }
        }
    }

    fn local(&mut self, local: &Local, rest: &[Stmt]) -> TokenStream {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            other => (other, None),
        };
        let Some(LocalInit { expr: value, diverge, .. }) = &local.init else {
            return self.deferred(pattern, ty);
        };
        if let Some((_, otherwise)) = diverge {
            return self.let_else(pattern, ty, value, otherwise);
        }
        if let Some(array) = self.array_variable(pattern, ty, value, rest) {
            let name = self.declare_array(&array);
            let code = array.code;
            return quote!(let #name = #code;);
        }
        if let Some(statement) = self.tuple_with_arrays(pattern, ty, value, rest) {
            return statement;
        }
        if self.is_constant(value)
            && !ty.is_some_and(is_inferred)
            && self.may_bind_constants(pattern)
        {
            let (value, pattern) = (self.plain(value), self.bind_constants(&local.pat));
            return quote!(let #pattern = #value;);
        }
        let facts = Facts {
            uniformity: self.uniformity(value).and(Level::Known),
            role: self.role(value),
            borrow: self.borrow(value),
            is_mutable: false,
        };
        self.is_borrowed_closure = is_closure(value) && is_borrowed(pattern, rest);
        let code = self.value(value);
        if ty.is_none() && is_unwrapped(value) && !mentions(pattern, |word| word == "mut") {
            let [bound, unpacking] = self.bind_and_unpack(pattern, &facts, false);
            return quote!(let #bound = #code; #unpacking);
        }
        let bound = self.bind(&local.pat, &facts);
        quote!(let #bound = #code;)
    }

    /// Lowers `let (mut name, ..) = (array, ..);` if some such array needs a place of its own.
    fn tuple_with_arrays(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        value: &Expr,
        rest: &[Stmt],
    ) -> Option<TokenStream> {
        let (Pat::Tuple(names), Expr::Tuple(values)) = (pattern, bare(value)) else { return None };
        let types: Vec<_> = match ty {
            Some(Type::Tuple(types)) => types.elems.iter().map(Some).collect(),
            Some(_) => return None,
            None => vec![None; values.elems.len()],
        };
        let parts: Vec<_> = names.elems.iter().zip(types).zip(&values.elems).collect();
        let is_paired = [names.elems.len(), values.elems.len()] == [parts.len(); 2]
            && !names.elems.iter().any(|name| matches!(name, Pat::Rest(_)));
        let has_array = parts
            .iter()
            .any(|&((name, ty), value)| self.array_role(name, ty, value, rest).is_some());
        (is_paired && has_array).then_some(())?;
        // No value may see a name of the pattern.
        let facts = Facts { borrow: self.borrow(value), ..Facts::default() };
        let lower = |&((name, ty), value)| {
            self.array_variable(name, ty, value, rest).ok_or_else(|| self.value(value))
        };
        let lowered: Vec<_> = parts.iter().map(lower).collect();
        let (mut patterns, mut types, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        for (((name, ty), _), lowered) in parts.into_iter().zip(lowered) {
            let (pattern, ty, code) = match lowered {
                Ok(array) => (self.declare_array(&array), None, array.code),
                Err(code) => (self.bind(name, &facts), ty, code),
            };
            patterns.push(pattern);
            types.push(ty.map_or(quote!(_), |ty| self.lower_type(ty, &quote!(__f))));
            codes.push(code);
        }
        Some(quote!(let (#(#patterns,)*): (#(#types,)*) = (#(#codes,)*);))
    }

    /// Says whether `let mut name = array;` needs a place of its own, and whether that may be on the heap.
    fn array_role<'a>(
        &self,
        pattern: &'a Pat,
        ty: Option<&Type>,
        value: &Expr,
        rest: &[Stmt],
    ) -> Option<(&'a Ident, Role, bool)> {
        let Pat::Ident(PatIdent {
            ident: name,
            by_ref: None,
            mutability: Some(_),
            subpat: None,
            ..
        }) = pattern
        else {
            return None;
        };
        let len = match (bare(value), ty) {
            (Expr::Repeat(ExprRepeat { len, .. }), _) if !is_inferred(len) => integer(len),
            (Expr::Array(array), _) => Some(array.elems.len() as i128),
            (_, Some(Type::Array(array))) => integer(&array.len),
            _ => return None,
        };
        let rest = &quote!(#(#rest)*);
        let is_local = len.is_none_or(|len| len > FEW_ITEMS) && self.is_only_indexed(name, rest);
        // In a body, a length that is no literal may be generic, and then cannot be computed with.
        let may_be_long = len.map_or(self.dialect == Dialect::Formula, |len| len > MANY_ITEMS);
        // Neither kind is `Copy`, so a `move` closure would take it for good.
        let may_be_moved = any_tail(rest, &|tail| {
            matches!(&tail[0], TokenTree::Ident(word) if word == "move")
                && tail.iter().any(|token| mentions(token, |word| word == name))
        });
        (self.borrow(value) == Borrow::None
            && !may_be_moved
            && (is_local || may_be_long && matches!(bare(value), Expr::Repeat(_))))
        .then_some((name, if is_local { Role::Local } else { Role::Long }, may_be_long))
    }

    /// Lowers the value of such an array.
    fn array_variable<'a>(
        &mut self,
        pattern: &'a Pat,
        ty: Option<&Type>,
        value: &Expr,
        rest: &[Stmt],
    ) -> Option<ArrayVariable<'a>> {
        let (name, role, may_be_long) = self.array_role(pattern, ty, value, rest)?;
        let repeat = if let Expr::Repeat(repeat) = bare(value) { Some(repeat) } else { None };
        let (ty, on) =
            (ty.map_or(quote!(_), |ty| self.lower_type(ty, &quote!(__f))), self.on.clone());
        let array = match repeat.filter(|repeat| !is_inferred(&repeat.len)) {
            Some(ExprRepeat { expr: item, len, .. }) => {
                let inline =
                    if may_be_long { quote!(__f::inline_len(#len)) } else { len.to_token_stream() };
                let (item, declared) =
                    (self.value(item), quote!(::core::marker::PhantomData::<#ty>));
                quote!(__f::Array::<_, { #len }, { #inline }>::filled(#declared, #item))
            }
            None => {
                let items = self.value(value);
                quote!(__f::Array::new(::core::convert::identity::<#ty>(#items)))
            }
        };
        let code = if role == Role::Local { quote!(__f::Local::new(#on, #array)) } else { array };
        Some(ArrayVariable { name, role, code })
    }

    /// Returns its pattern.
    fn declare_array(&mut self, &ArrayVariable { name, role, .. }: &ArrayVariable) -> TokenStream {
        let name = self.declare(name, Facts { role, is_mutable: true, ..Facts::default() });
        quote!(mut #name)
    }

    /// Whether an array is only ever indexed, and not only by literals.
    fn is_only_indexed(&self, name: &Ident, rest: &TokenStream) -> bool {
        let is_indexed = |after: &[TokenTree]| match after {
            [dot, TokenTree::Ident(method), ..] if is_punct(dot, '.') => {
                self.hints.local_array_methods.has(method)
            }
            _ => group(after.first(), Delimiter::Bracket)
                .is_some_and(|index| !index.to_string().contains("..")),
        };
        let has_literal = |after: &[TokenTree]| {
            let index = group(after.first(), Delimiter::Bracket);
            index.is_some_and(|index| syn::parse2::<syn::LitInt>(index.stream()).is_ok())
        };
        let is_borrowed = |tail: &[TokenTree]| matches!(tail, [TokenTree::Ident(first), TokenTree::Ident(second), ..] if first == "mut" && second == name);
        all_uses(rest, name, is_indexed)
            && !all_uses(rest, name, has_literal)
            && !super::tokens::any_tail(rest, &is_borrowed)
    }

    /// Lowers `let x;`. Each lane then assigns its own part, so the variables must be `mut`.
    fn deferred(&mut self, pattern: &Pat, ty: Option<&Type>) -> TokenStream {
        match (pattern, ty) {
            (Pat::Ident(PatIdent { ident: name, by_ref: None, subpat: None, .. }), _) => {
                let ty = ty.map_or(quote!(_), |ty| self.lower_type(ty, &quote!(__f)));
                self.declare_blank(name, &ty)
            }
            (Pat::Tuple(tuple), None) => {
                tuple.elems.iter().map(|part| self.deferred(part, None)).collect()
            }
            _ => self.refuse(pattern, "declare these variables one by one, or give them a value"),
        }
    }
}

/// Whether an expression surely has the type `()`, which nothing else may tell its result.
fn gives_unit(expression: &Expr) -> bool {
    let ends_in_unit = |block: &Block| match block.stmts.last() {
        Some(Stmt::Expr(tail, None)) => gives_unit(tail),
        Some(Stmt::Expr(last, Some(_))) => {
            !may_exit(last)
                && !matches!(last, Expr::Loop(_) | Expr::If(_) | Expr::Match(_) | Expr::Macro(_))
                || matches!(last, Expr::Assign(_) | Expr::Binary(_))
        }
        Some(Stmt::Macro(last)) => last.semi_token.is_some() && !panics(&last.mac),
        _ => true,
    };
    match bare(expression) {
        Expr::Block(block) => ends_in_unit(&block.block),
        Expr::If(choice) => choice.else_branch.is_none() || ends_in_unit(&choice.then_branch),
        other => matches!(other, Expr::While(_) | Expr::ForLoop(_)),
    }
}

/// Whether a value may come out of an `Option`, such as the reference that `table.get(i)` gives.
fn is_unwrapped(value: &Expr) -> bool {
    match bare(value) {
        Expr::MethodCall(call) => {
            call.method == "expect" || call.method.to_string().starts_with("unwrap")
        }
        other => matches!(other, Expr::Try(_)),
    }
}

/// Whether a variable's name follows a `&` or a `&mut` in the statements.
fn is_borrowed(pattern: &Pat, statements: &[Stmt]) -> bool {
    let Pat::Ident(PatIdent { ident: name, .. }) = pattern else { return false };
    any_tail(quote!(#(#statements)*), &|tail| match tail {
        [before, TokenTree::Ident(word), ..] if word == name => {
            is_punct(before, '&') || before.to_string() == "mut"
        }
        _ => false,
    })
}
