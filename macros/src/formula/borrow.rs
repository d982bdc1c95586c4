//! Which expressions may hold a `&mut`, through which a variable of any depth may change.
//!
//! Where this says that a call's result holds none, the call is made to prove it.

use syn::{Expr, Ident, UnOp};

use super::Lowering;
use super::scope::{Masking, Role};
use super::tokens::{bare, is_capitalized, last, mentions};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Borrow {
    #[default]
    None,
    /// It is a `&mut` to a value, whose parts are no references.
    Direct,
    /// There may be one anywhere in it.
    Unknown,
}

/// By Rust's convention, a function that lends mutably says so.
pub fn is_named_as_lending(name: &Ident) -> bool {
    name.to_string().contains("_mut")
}

impl Lowering<'_> {
    pub(super) fn borrow(&self, expression: &Expr) -> Borrow {
        let part_of = |whole| self.unknown_if(self.borrow(whole) == Borrow::Unknown);
        match bare(expression) {
            Expr::Path(_) => self.variable(expression).map_or(Borrow::None, |facts| facts.borrow),
            Expr::Reference(_) if self.role(expression) == Role::ScatterAdd => Borrow::None,
            Expr::Reference(borrow) if borrow.mutability.is_some() => {
                if self.borrow(&borrow.expr) == Borrow::None {
                    Borrow::Direct
                } else {
                    Borrow::Unknown
                }
            }
            Expr::Field(field) => part_of(&field.base),
            Expr::Index(index) => part_of(&index.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => part_of(&unary.expr),
            Expr::Tuple(tuple) => self.borrow_within(&tuple.elems),
            Expr::Array(array) => self.borrow_within(&array.elems),
            Expr::Struct(literal) => self.borrow_within(
                literal.fields.iter().map(|field| &field.expr).chain(literal.rest.as_deref()),
            ),
            Expr::Try(attempt) => self.borrow_within([&*attempt.expr]),
            Expr::Call(call) => match bare(&call.func) {
                Expr::Path(path)
                    if is_capitalized(last(&path.path))
                        || is_named_as_lending(last(&path.path)) =>
                {
                    self.borrow_within(&call.args)
                }
                _ => Borrow::None,
            },
            Expr::MethodCall(call) if is_named_as_lending(&call.method) => Borrow::Unknown,
            // A cursor passes on what it was given.
            Expr::MethodCall(call) => {
                let is_lent = matches!(bare(&call.receiver), Expr::Reference(_));
                let receiver = if is_lent {
                    self.borrow_within([&*call.receiver])
                } else {
                    part_of(&call.receiver)
                };
                receiver.max(self.borrow_within(&call.args))
            }
            // Only these are lowered as they stand. The others give their value through a variable.
            Expr::Block(block)
                if !matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(_, None))) =>
            {
                Borrow::None
            }
            Expr::Block(_) => self.unknown_if(self.mentions_borrow(expression)),
            Expr::If(choice) if self.is_constant(&choice.cond) => {
                self.unknown_if(self.mentions_borrow(choice))
            }
            _ => Borrow::None,
        }
    }

    fn unknown_if(&self, may_borrow: bool) -> Borrow {
        if may_borrow { Borrow::Unknown } else { Borrow::None }
    }

    pub(super) fn borrow_within<'a>(&self, parts: impl IntoIterator<Item = &'a Expr>) -> Borrow {
        self.unknown_if(parts.into_iter().any(|part| self.borrow(part) != Borrow::None))
    }

    fn mentions_borrow(&self, code: impl quote::ToTokens) -> bool {
        mentions(code, |word| {
            word == "mut"
                || is_named_as_lending(word)
                || self.facts_of(word).is_some_and(|facts| facts.borrow != Borrow::None)
        })
    }

    /// Returns the variable that a place is part of.
    pub(super) fn root<'a>(&self, place: &'a Expr) -> Option<&'a Ident> {
        match bare(place) {
            Expr::Path(path) => path.path.get_ident().filter(|name| self.find(name).is_some()),
            Expr::Field(field) => self.root(&field.base),
            Expr::Index(index) => self.root(&index.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.root(&unary.expr),
            _ => None,
        }
    }

    /// Whether a method could borrow this receiver mutably, and so change a variable.
    pub(super) fn is_changeable(&self, receiver: &Expr) -> bool {
        match self.root(receiver).and_then(|root| self.facts_of(root)) {
            Some(facts) => facts.is_mutable || facts.borrow != Borrow::None,
            None => self.borrow(receiver) != Borrow::None,
        }
    }

    /// Whether what code does to a place, or through a borrow, must keep to the mask.
    pub(super) fn needs_mask(&self, expression: &Expr) -> bool {
        let place = match bare(expression) {
            Expr::Reference(borrow) => &borrow.expr,
            other => other,
        };
        self.root(place).map_or(!self.is_unmasked(), |root| self.masking(root) != Masking::None)
    }

    /// Whether it may matter when an expression is evaluated: it may leave, or change a variable.
    pub(super) fn may_act(&self, expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Lit(_) | Expr::Path(_) | Expr::Const(_) => false,
            Expr::Unary(unary) => self.may_act(&unary.expr),
            Expr::Cast(cast) => self.may_act(&cast.expr),
            Expr::Field(field) => self.may_act(&field.base),
            Expr::Reference(borrow) => self.may_act(&borrow.expr),
            Expr::Index(item) => self.may_act(&item.expr) || self.may_act(&item.index),
            Expr::Binary(both) if super::expression::assigned_operator(both.op).is_none() => {
                self.may_act(&both.left) || self.may_act(&both.right)
            }
            // A closure that changes a variable is itself `mut`.
            other => {
                let is_acting = |word: &Ident| {
                    self.facts_of(word).is_some_and(|facts| {
                        facts.is_mutable
                            || facts.borrow != Borrow::None
                            || facts.role == Role::ScatterAdd
                    })
                };
                super::tokens::may_exit(other) || mentions(other, is_acting)
            }
        }
    }
}
