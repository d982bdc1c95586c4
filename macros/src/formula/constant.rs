//! Which expressions are constants. These stay plain Rust, and become lanes only as a whole.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Lit};

use super::Lowering;
use super::expression::assigned_operator;
use super::names::{constructor, is_capitalized, is_reserved, last};
use super::plain::redirected;
use super::region::EXPENSIVE;
use super::scope::Role;
use super::tokens::{bare, mentions};
use super::types::{is_open, owner};

/// How an expression's value differs between lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    /// It is a plain value.
    Constant,
    /// It is lanes, all alike.
    Uniform,
    Varying,
}

impl Lowering {
    pub(super) fn is_constant(&self, expression: &Expr) -> bool {
        self.spread(expression) == Spread::Constant
    }

    pub(super) fn is_uniform(&self, expression: &Expr) -> bool {
        self.spread(expression) <= Spread::Uniform
    }

    pub(super) fn spread(&self, expression: &Expr) -> Spread {
        match bare(expression) {
            Expr::Lit(_) | Expr::Const(_) => Spread::Constant,
            Expr::Path(path) => match self.variable(expression) {
                Some(variable) => variable.spread,
                None => {
                    self.constant_if(is_plain_name(path) && is_capitalized(last(&path.path)), [])
                }
            },
            Expr::Unary(unary) => self.spread(&unary.expr),
            Expr::Cast(cast) => self.spread(&cast.expr),
            Expr::Field(field) => self.spread(&field.base),
            Expr::Reference(borrow) => {
                self.constant_if(borrow.mutability.is_none(), [&*borrow.expr])
            }
            Expr::Binary(binary) if assigned_operator(binary.op).is_none() => {
                let widest = self.widest([&*binary.left, &binary.right]);
                let is_lazy = matches!(binary.op, syn::BinOp::And(_) | syn::BinOp::Or(_));
                if is_lazy && widest != Spread::Constant { Spread::Varying } else { widest }
            }
            Expr::Range(range) => {
                self.widest(range.start.iter().chain(&range.end).map(|end| &**end))
            }
            Expr::Index(index) => self.constant_if(true, [&*index.expr, &index.index]),
            Expr::Tuple(tuple) => self.constant_if(!tuple.elems.is_empty(), &tuple.elems),
            Expr::Array(array) => self.constant_if(true, &array.elems),
            Expr::Repeat(repeat) => self.constant_if(true, [&*repeat.expr]),
            Expr::Struct(literal) => {
                let fields = literal.fields.iter().map(|field| &field.expr);
                self.constant_if(!is_open(&literal.path), fields.chain(literal.rest.as_deref()))
            }
            Expr::Call(call) => {
                let is_plain =
                    matches!(bare(&call.func), Expr::Path(path) if is_plain_function(path));
                self.constant_if(is_plain, &call.args)
            }
            Expr::MethodCall(call) => {
                let operands = || std::iter::once(&*call.receiver).chain(&call.args);
                if call.method == "len" && self.role(&call.receiver) == Role::Table {
                    self.spread(&call.receiver).max(Spread::Uniform)
                } else if call.method == "min" || call.method == "max" {
                    self.widest(operands())
                } else {
                    self.constant_if(!is_reserved(&call.method), operands())
                }
            }
            Expr::Macro(call) => self.constant_if(call.mac.path.is_ident("cfg"), []),
            _ => Spread::Varying,
        }
    }

    fn widest<'a>(&self, parts: impl IntoIterator<Item = &'a Expr>) -> Spread {
        parts.into_iter().map(|part| self.spread(part)).max().unwrap_or(Spread::Constant)
    }

    fn constant_if<'a>(&self, may_be: bool, parts: impl IntoIterator<Item = &'a Expr>) -> Spread {
        let is_constant = may_be && self.widest(parts) == Spread::Constant;
        if is_constant { Spread::Constant } else { Spread::Varying }
    }

    /// Returns a constant as plain code.
    pub(super) fn plain(&mut self, constant: &Expr) -> TokenStream {
        // Such as `i - 1` may panic in an arm that no lane takes, so that arm must be skipped.
        let is_computed = !matches!(bare(constant), Expr::Path(_) | Expr::Cast(_));
        if is_computed && mentions(constant, |word| self.find(word).is_some()) {
            self.cost += EXPENSIVE;
        }
        redirected(constant)
    }

    /// Returns a constant in every lane.
    pub(super) fn lifted(&mut self, constant: &Expr) -> TokenStream {
        let span = constant.span();
        if let Expr::Reference(borrow) = bare(constant) {
            let lent = self.lent(&borrow.expr);
            return quote_spanned!(span=> (&#lent));
        }
        let (plain, on) = (self.plain(constant), &self.on);
        let is_text = matches!(bare(constant), Expr::Lit(text) if matches!(text.lit, Lit::Str(_)));
        if is_text || is_iterator(constant) {
            return quote_spanned!(span=> (#plain));
        }
        quote_spanned!(span=> (#plain).lifted_beside(#on.mask))
    }

    /// Like `lifted`, but an array stays where it is, as a table.
    pub(super) fn lent(&mut self, constant: &Expr) -> TokenStream {
        let (plain, on) = (self.plain(constant), &self.on);
        quote_spanned!(constant.span()=> (&(#plain)).lent_beside(#on.mask))
    }
}

fn is_plain_name(path: &ExprPath) -> bool {
    !path.path.is_ident("None") && owner(path).is_none_or(|owner| !is_open(&owner))
}

/// Whether a call gives a plain value for plain arguments, whatever is done with it.
fn is_plain_function(path: &ExprPath) -> bool {
    let name = last(&path.path);
    let is_known = is_capitalized(name) || constructor(name).is_some() || name == "size_of";
    is_plain_name(path) && (is_known || owner(path).is_some())
}

pub fn is_iterator(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Range(_) => true,
        Expr::MethodCall(call) => match call.method.to_string().as_str() {
            "iter" | "into_iter" => true,
            "rev" | "step_by" | "skip" | "take" | "zip" | "enumerate" | "copied" | "cloned" => {
                is_iterator(&call.receiver)
            }
            _ => false,
        },
        _ => false,
    }
}

/// Returns the value of an integer literal.
pub fn integer(expression: &Expr) -> Option<i128> {
    match bare(expression) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(digits), .. })
            if !digits.suffix().starts_with('f') =>
        {
            digits.base10_parse().ok()
        }
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => Some(-integer(&unary.expr)?),
        _ => None,
    }
}
