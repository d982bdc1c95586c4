//! Uniformity analysis: whether an expression's value differs between lanes. A constant stays
//! plain Rust until lanes are needed.
//!
//! No call is a constant, since only its callee knows whether it gives the same each time.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Ident, Lit, Member, parse_quote};

use super::Lowering;
use super::expression::assigned_operator;
use super::tokens::{bare, is_capitalized, is_standard, last, literal};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It is a plain value.
    Constant,
    /// It is lanes, computed from constants and the counters of unrolled loops.
    Known,
    /// It is lanes, the same in each.
    Uniform,
    #[default]
    Varying,
}

#[derive(Clone, Default, PartialEq)]
pub struct Uniformity {
    /// The best that it can be.
    pub level: Level,
    /// Variables with the uniformities that only types can tell, such as that of a cursor's item.
    pub flags: Vec<Ident>,
}

impl From<Level> for Uniformity {
    fn from(level: Level) -> Self {
        Self { level, flags: Vec::new() }
    }
}

impl Uniformity {
    pub fn flagged(flag: &Ident) -> Self {
        Self { level: Level::Known, flags: vec![flag.clone()] }
    }

    #[must_use]
    pub fn and(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.level = self.level.max(other.level);
        if self.level == Level::Varying {
            return Self::default();
        }
        self.flags.extend(
            other
                .flags
                .iter()
                .filter(|flag| !self.flags.contains(flag))
                .cloned()
                .collect::<Vec<_>>(),
        );
        self
    }

    pub fn is_surely_known(&self) -> bool {
        self.level <= Level::Known && self.flags.is_empty()
    }

    /// Returns the uniformity of something that is plain only as a whole.
    fn unless_constant(self, otherwise: Level) -> Self {
        if self.level == Level::Constant { self } else { self.and(otherwise) }
    }
}

impl ToTokens for Uniformity {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (flags, level) = (
            &self.flags,
            match self.level {
                Level::Constant | Level::Known => quote!(Known),
                Level::Uniform => quote!(Uniform),
                Level::Varying => quote!(Varying),
            },
        );
        tokens.extend(quote!(__f::Uniformity::#level #(.and(#flags))*));
    }
}

/// Writes `Pair(a, b)` as `Pair { 0: a, 1: b }`, which no function can pass for.
struct Braces;

impl VisitMut for Braces {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Const(_) => {}
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Cast(cast) => self.visit_expr_mut(&mut cast.expr),
            Expr::Call(call) => {
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                let (path, members, values) =
                    (bare(&call.func), (0..).map(|i: usize| Member::from(i)), call.args.iter());
                *expression = parse_quote!((#path { #(#members: #values),* }));
            }
            other => visit_mut::visit_expr_mut(self, other),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn is_constant(&self, expression: &Expr) -> bool {
        self.uniformity(expression).level == Level::Constant
    }

    pub(super) fn uniformity(&self, expression: &Expr) -> Uniformity {
        match bare(expression) {
            Expr::Lit(_) | Expr::Const(_) => Level::Constant.into(),
            Expr::Macro(call) if is_standard(&call.mac.path, "cfg") => Level::Constant.into(),
            Expr::Path(path) => match self.variable(expression) {
                Some(facts) => facts.uniformity.clone(),
                None if is_standard(&path.path, "None") => Uniformity::default(),
                None => Level::Constant.into(),
            },
            Expr::Unary(unary) => self.uniformity(&unary.expr),
            Expr::Cast(cast) => self.uniformity(&cast.expr),
            Expr::Field(field) => self.uniformity(&field.base),
            Expr::Reference(borrow) if borrow.mutability.is_none() => {
                self.uniformity(&borrow.expr).unless_constant(Level::Uniform)
            }
            Expr::Binary(binary) if assigned_operator(binary.op).is_none() => {
                let widest = self.widest([&*binary.left, &binary.right]);
                let is_lazy = matches!(binary.op, BinOp::And(_) | BinOp::Or(_));
                if is_lazy { widest.unless_constant(Level::Varying) } else { widest }
            }
            Expr::Range(range) => self
                .widest(range.start.iter().chain(&range.end).map(|end| &**end))
                .and(Level::Uniform),
            Expr::Index(index) if self.has_constant_index(index) => self.uniformity(&index.expr),
            Expr::Index(index) => self.widest([&*index.expr, &index.index]),
            Expr::Tuple(tuple) if !tuple.elems.is_empty() => self.aggregate(&tuple.elems),
            Expr::Array(array) => self.aggregate(&array.elems),
            Expr::Repeat(repeat) => self.aggregate([&*repeat.expr]),
            Expr::Struct(literal) => self.aggregate(
                literal.fields.iter().map(|field| &field.expr).chain(literal.rest.as_deref()),
            ),
            Expr::Call(call) => match bare(&call.func) {
                Expr::Path(_) if self.variable(&call.func).is_some() => Uniformity::default(),
                Expr::Path(path) if is_capitalized(last(&path.path)) => self.aggregate(&call.args),
                Expr::Path(_) => self.widest(&call.args).and(Level::Uniform),
                _ => Uniformity::default(),
            },
            Expr::MethodCall(call) => {
                self.widest(std::iter::once(&*call.receiver).chain(&call.args)).and(Level::Uniform)
            }
            _ => Uniformity::default(),
        }
    }

    pub(super) fn widest<'a>(&self, parts: impl IntoIterator<Item = &'a Expr>) -> Uniformity {
        let mut widest = Uniformity::from(Level::Constant);
        for part in parts {
            if widest.level < Level::Varying {
                widest = widest.and(self.uniformity(part));
            }
        }
        widest
    }

    fn aggregate<'a>(&self, parts: impl IntoIterator<Item = &'a Expr>) -> Uniformity {
        self.widest(parts).unless_constant(Level::Varying)
    }

    /// Returns a constant as plain code.
    pub(super) fn plain(&self, constant: &Expr) -> TokenStream {
        let mut constant = constant.clone();
        Braces.visit_expr_mut(&mut constant);
        constant.into_token_stream()
    }

    /// Returns a constant in every lane.
    pub(super) fn lifted(&mut self, constant: &Expr) -> TokenStream {
        let (plain, on, span) = (self.plain(constant), &self.on, constant.span());
        match (bare(constant), literal(constant)) {
            (_, Some(Lit::Str(text))) => super::message::text(text),
            (_, Some(_)) => quote_spanned!(span=> #on.literal(#plain)),
            (Expr::Reference(borrow), _) => {
                let lent = self.lent(&borrow.expr);
                quote_spanned!(span=> (&#lent))
            }
            _ => quote_spanned!(span=> #on.lift(&(#plain)).lanes()),
        }
    }

    /// Like `lifted`, but an array stays where it is, as a table.
    pub(super) fn lent(&self, constant: &Expr) -> TokenStream {
        let (plain, on) = (self.plain(constant), &self.on);
        quote_spanned!(constant.span()=> #on.lift(&(#plain)).lent())
    }
}
