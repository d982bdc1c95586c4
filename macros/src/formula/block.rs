//! Blocks and their statements.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Ident, Item, Local, LocalInit, Pat, Stmt, Type};

use super::Lowering;
use super::constant::{Spread, integer};
use super::neighbours::is_alike;
use super::region::Exit;
use super::scope::Role;
use super::tokens::{all_uses, bare, group, is_punct, may_exit, mentions};
use super::types::is_inferred;

/// Up to this many items, an array is faster in registers than in memory.
const FEW_ITEMS: i128 = 4;

impl Lowering {
    /// Returns statements that run an expression, and give its value to `result` if there is one.
    pub(super) fn flow(&mut self, expression: &Expr, result: Option<&Ident>) -> TokenStream {
        let unit =
            result.filter(|_| gives_unit(expression)).map(|result| quote!(let () = #result;));
        let statements = match bare(expression) {
            Expr::Block(block) if block.label.is_some() => {
                self.breakable(block.label.as_ref(), result, |this| {
                    this.depth += 1;
                    let body = this.block(&block.block, result);
                    this.depth -= 1;
                    body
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
            Expr::Macro(call) if result.is_none() || super::failure::panics(&call.mac) => {
                self.macro_statement(&call.mac)
            }
            other => {
                let value = self.value(other);
                result.map_or(quote!(#value;), |result| self.deliver(result, &value))
            }
        };
        quote!(#statements #unit)
    }

    pub(super) fn block(&mut self, block: &Block, result: Option<&Ident>) -> TokenStream {
        let mark = self.mark();
        let statements = self.statements(&block.stmts, result);
        self.forget(mark);
        quote!({ #statements })
    }

    /// Lowers a block that no lane leaves early.
    pub(super) fn block_value(&mut self, block: &Block) -> TokenStream {
        let mark = self.mark();
        let mut code = TokenStream::new();
        for (number, statement) in block.stmts.iter().enumerate() {
            let rest = &block.stmts[number + 1..];
            code.extend(match statement {
                Stmt::Expr(tail, None) if rest.is_empty() => self.value(tail),
                Stmt::Macro(tail) if rest.is_empty() && super::failure::panics(&tail.mac) => {
                    self.macro_call(&tail.mac)
                }
                _ => self.statement(statement, rest, None),
            });
        }
        self.forget(mark);
        quote!({ #code })
    }

    fn statements(&mut self, statements: &[Stmt], result: Option<&Ident>) -> TokenStream {
        let mut code = TokenStream::new();
        for (number, statement) in statements.iter().enumerate() {
            let (mark, rest) = (self.mark(), &statements[number + 1..]);
            if may_exit(statement) {
                self.unmasked_depth = None;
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
            Stmt::Local(local)
                if local.attrs.iter().any(|attribute| attribute.path().is_ident("cfg")) =>
            {
                self.refuse(&local.attrs[0], "a formula cannot hold `#[cfg]`: write `if cfg!(..)`")
            }
            Stmt::Local(local) => self.local(local, rest),
            Stmt::Item(item) => {
                if let Item::Struct(declared) = item {
                    self.declare(&declared.ident, false);
                }
                item.to_token_stream()
            }
            Stmt::Expr(expression, semicolon) => {
                if starts_with_cfg(expression) {
                    return self
                        .refuse(expression, "a formula cannot hold `#[cfg]`: write `if cfg!(..)`");
                }
                self.flow(expression, result.filter(|_| semicolon.is_none() && rest.is_empty()))
            }
            Stmt::Macro(call) => self.macro_statement(&call.mac),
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
            return self.let_else(pattern, value, otherwise);
        }
        let rest = quote!(#(#rest)*);
        if let (Pat::Ident(name), Expr::Closure(closure)) = (pattern, bare(value)) {
            return self.stored_closure(name, closure, rest);
        }
        let is_fixed = !mentions(pattern, |word| word == "mut") && !ty.is_some_and(is_inferred);
        let spread = match is_fixed {
            _ if is_alike(&local.attrs) => Spread::Uniform,
            true => self.spread(value),
            false => Spread::Varying,
        };
        if spread == Spread::Constant {
            let (value, pattern) = (self.plain(value), self.bind(&local.pat, spread));
            return quote!(let #pattern = #value;);
        }
        let (role, code, mark) = (self.role(value), self.value(value), self.mark());
        let bound = self.bind(&local.pat, spread);
        match (pattern, self.declared_since(mark)) {
            (Pat::Ident(name), [variable])
                if variable.is_mutable && belongs_in_memory(&name.ident, ty, value, &rest) =>
            {
                variable.role = Role::Local;
                let (name, on) = (&name.ident, &self.on);
                quote!(let #bound = #code; let mut #name = __f::Local::new(#on, #name);)
            }
            (_, variables) => {
                let is_lent =
                    mentions(value, |word| word == "mut") && !matches!(pattern, Pat::Ident(_));
                for variable in variables.iter_mut().filter(|variable| variable.role == Role::Value)
                {
                    variable.role =
                        if is_lent && matches!(bare(value), Expr::Tuple(_) | Expr::Reference(_)) {
                            Role::Reference
                        } else {
                            role
                        };
                }
                quote!(let #bound = #code;)
            }
        }
    }

    /// Lowers `let x;`. Each lane then assigns its own part, so the variables must be `mut`.
    fn deferred(&mut self, pattern: &Pat, ty: Option<&Type>) -> TokenStream {
        match (pattern, ty) {
            (Pat::Ident(syn::PatIdent { ident: name, .. }), _) => {
                self.declare(name, true).is_blank = true;
                let (ty, on) =
                    (ty.map_or(quote!(_), |ty| self.lower_type(ty, &quote!(__f))), &self.on);
                quote!(let mut #name: #ty = #on.blank();)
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
        Some(Stmt::Macro(last)) => !super::failure::panics(&last.mac),
        _ => true,
    };
    match bare(expression) {
        Expr::Block(block) => ends_in_unit(&block.block),
        Expr::If(choice) => choice.else_branch.is_none() || ends_in_unit(&choice.then_branch),
        other => matches!(other, Expr::While(_) | Expr::ForLoop(_)),
    }
}

fn starts_with_cfg(expression: &Expr) -> bool {
    let tokens: Vec<_> = expression.to_token_stream().into_iter().take(2).collect();
    let attribute = group(tokens.get(1), Delimiter::Bracket).filter(|_| is_punct(&tokens[0], '#'));
    attribute.is_some_and(|attribute| mentions(attribute.stream(), |word| word == "cfg"))
}

/// Whether a variable is an array that is only ever indexed, and not only by literals.
fn belongs_in_memory(name: &Ident, ty: Option<&Type>, value: &Expr, rest: &TokenStream) -> bool {
    let len = match (bare(value), ty) {
        (Expr::Repeat(array), _) => integer(&array.len),
        (Expr::Array(array), _) => Some(array.elems.len() as i128),
        (_, Some(Type::Array(array))) => integer(&array.len),
        _ => return false,
    };
    let is_indexed = |after: &[TokenTree]| match after {
        [dot, TokenTree::Ident(method), ..] if is_punct(dot, '.') => {
            method == "len" || method == "swap"
        }
        _ => group(after.first(), Delimiter::Bracket).is_some(),
    };
    let has_literal = |after: &[TokenTree]| {
        let index = group(after.first(), Delimiter::Bracket);
        index.is_some_and(|index| syn::parse2::<syn::LitInt>(index.stream()).is_ok())
    };
    len.is_none_or(|len| len > FEW_ITEMS)
        && all_uses(rest, name, is_indexed)
        && !all_uses(rest, name, has_literal)
}
