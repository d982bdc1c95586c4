//! Writes to an `add`, `set`, `min` or `max` operand, which a formula takes as a `&mut [E]`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Error, Expr, ExprMethodCall, Ident, Item, Pat, PatIdent, PatType, Result,
    TypeParam, parse_quote,
};

use super::Lowering;
use super::borrow::Borrow;
use super::place::Place;
use super::scope::Role;
use super::tokens::{any_tail, bare, group, mentions};
use super::types::terms;

const FORMS: &str = "these elements take only `x[i] += v`, `x[i] -= v`, `x[i] = v`, \
                     `x[i] = x[i].min(v)` and `x[i] = x[i].max(v)`: to read them, use a later call";

/// Returns `x[i].min(v)` or `x[i].max(v)`, if that is the `value` and `x[i]` the `target`.
fn comparison<'a>(target: &Expr, value: &'a Expr) -> Option<&'a ExprMethodCall> {
    let Expr::MethodCall(call) = bare(value) else { return None };
    let text = |place| bare(place).to_token_stream().to_string();
    let is_extreme = (call.method == "min" || call.method == "max") && call.args.len() == 1;
    (is_extreme && text(&call.receiver) == text(target)).then_some(call)
}

/// Returns the variable that a place is a part of.
fn owner(place: &Expr) -> Option<&Ident> {
    match bare(place) {
        Expr::Field(field) => owner(&field.base),
        Expr::Index(item) => owner(&item.expr),
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

/// Returns the type that stands for `add`, `set`, `min` or `max`.
pub fn kind_type(kind: &str) -> Ident {
    let name = if kind == "add" { "Sum".into() } else { kind[..1].to_uppercase() + &kind[1..] };
    format_ident!("{name}")
}

/// Refuses the first write in `code` that the operand `name` of this `kind` does not take.
pub fn check_writes(code: &Expr, name: &Ident, kind: &str) -> Result<()> {
    let Some((other, at)) = writes(code, name).into_iter().find(|(other, _)| other != kind) else {
        return Ok(());
    };
    let form = match kind {
        "add" => format!("`{name}[i] += v` and `-=`"),
        "set" => format!("`{name}[i] = v`"),
        _ => format!("`{name}[i] = {name}[i].{kind}(v)`"),
    };
    let message =
        format!("`{kind} {name}` takes only {form}: for this write, list it as `{other} {name}`");
    Err(Error::new_spanned(at, message))
}

/// Lists the kind and the place of each write that `code` itself makes to `name`, unless it may hide that name.
fn writes(code: &Expr, name: &Ident) -> Vec<(String, Expr)> {
    struct Search<'a> {
        name: &'a Ident,
        found: Vec<(String, Expr)>,
        is_hidden: bool,
    }

    impl VisitMut for Search<'_> {
        fn visit_expr_mut(&mut self, expression: &mut Expr) {
            let write = match &*expression {
                Expr::Assign(both) => {
                    let method = comparison(&both.left, &both.right).map(|call| &call.method);
                    Some((method.map_or("set".into(), Ident::to_string), &*both.left))
                }
                Expr::Binary(both) if adds(both.op) => Some(("add".into(), &*both.left)),
                _ => None,
            };
            let own = write.filter(|(_, place)| owner(place) == Some(self.name));
            self.found.extend(own.map(|(kind, place)| (kind, place.clone())));
            visit_mut::visit_expr_mut(self, expression);
        }

        fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
            self.is_hidden |= pattern.ident == *self.name;
            visit_mut::visit_pat_ident_mut(self, pattern);
        }

        fn visit_item_mut(&mut self, _: &mut Item) {}
    }

    let mut search = Search { name, found: Vec::new(), is_hidden: false };
    search.visit_expr_mut(&mut code.clone());
    if search.is_hidden { Vec::new() } else { search.found }
}

const fn adds(operator: BinOp) -> bool {
    matches!(operator, BinOp::AddAssign(_) | BinOp::SubAssign(_))
}

impl Lowering<'_> {
    /// Gives a `&mut [E]` a kind that is inferred, and must take the writes of the function's own `block`.
    /// Returns its type, and the call that makes the argument what the body holds.
    pub(super) fn scattered_parameter(
        &self,
        PatType { pat, ty, .. }: &PatType,
        block: &Block,
        hidden: &TokenStream,
        inferred: &mut Vec<TypeParam>,
    ) -> Option<(TokenStream, TokenStream)> {
        let (term, kind) = (terms(ty)?, format_ident!("__Kind{}", inferred.len()));
        let own = match &**pat {
            Pat::Ident(name) => writes(&Expr::Block(parse_quote!(#block)), &name.ident),
            _ => Vec::new(),
        };
        let made = own.iter().map(|(made, _)| kind_type(made));
        inferred.push(parse_quote!(#kind: #hidden::Kind #(+ #hidden::Takes<#hidden::#made>)*));
        // A closure may be called with operands of several kinds, and is not generic.
        let held =
            if self.has_closures { quote!(__f::Unknown) } else { quote!(__f::Passed<#kind>) };
        Some((quote!(#hidden::Adder<#term, __B, #kind>), quote!(.of_kind::<#held>())))
    }

    /// Returns the operand that `target` is an element of, or a part of one.
    fn scattered<'a>(&self, target: &'a Expr) -> Option<&'a Ident> {
        let is_scattered =
            |root: &&Ident| self.facts_of(root).is_some_and(|facts| facts.role == Role::ScatterAdd);
        self.root(target).filter(is_scattered)
    }

    /// Has an operand stand for its use in one statement, until the end of the block.
    fn use_for(&mut self, operand: &Ident, kind: &str) -> TokenStream {
        let (name, method) =
            (self.name(operand), format_ident!("for_{kind}", span = operand.span()));
        quote!(let #name = #name.#method();)
    }

    /// Returns what must come before a store to `target`, if that is a write to such an operand.
    pub(super) fn open_write(&mut self, target: &Expr, operator: Option<BinOp>) -> TokenStream {
        let Some(operand) = self.scattered(target) else { return TokenStream::new() };
        let is_whole = matches!(bare(target), Expr::Index(item) if self.sums(&item.expr).is_some());
        match operator {
            Some(operator) if adds(operator) => self.use_for(operand, "add"),
            None if is_whole => self.use_for(operand, "set"),
            None => self.refuse(target, "a formula can only replace these elements whole"),
            Some(_) => self.refuse(target, FORMS),
        }
    }

    /// Lowers `target = value` if that is `x[i] = x[i].min(v)` or its like, and refuses any other read of `x`.
    pub(super) fn keep_extreme(&mut self, target: &Expr, value: &Expr) -> Option<TokenStream> {
        let operand = self.scattered(target)?;
        let Some(ExprMethodCall { method, args, .. }) = comparison(target, value) else {
            let reads = any_tail(value, &|tail| {
                matches!(&tail[0], TokenTree::Ident(word) if word == operand)
                    && group(tail.get(1), Delimiter::Bracket).is_some()
            });
            return reads.then(|| self.refuse(value, FORMS));
        };
        // The place is found once here, and twice in plain code.
        let changes =
            |name: &Ident| [target, &args[0]].iter().any(|code| self.may_change(code, name));
        if mentions(target, changes) {
            let message = "this might change its own index or element: compute the index and the value in a `let` each";
            return Some(self.refuse(value, message));
        }
        let place = self.place(target, false);
        let (indices, Place { before, after, code, .. }) = (place.evaluate_indices(), place);
        let check = (!matches!(bare(&args[0]), Expr::Path(_) | Expr::Lit(_))).then(|| {
            let check = self.use_for(operand, "check");
            quote!({ #check #before #after })
        });
        let (other, value) = (self.value(&args[0]), self.fresh("value"));
        let (name, write) = (self.name(operand), self.use_for(operand, &method.to_string()));
        let offer = quote_spanned!(target.span()=> #name.offer(&mut #code, #value););
        Some(quote!(({ #indices #check let #value = #other; #write #before #offer #after })))
    }

    /// Whether evaluating `code` may change the variable `name`, which is used before and after that.
    fn may_change(&self, code: &Expr, name: &Ident) -> bool {
        let Some(facts) = self.facts_of(name) else { return false };
        let is_lent = facts.borrow != Borrow::None || facts.role == Role::ScatterAdd;
        let within = |code: &Expr| self.may_change(code, name);
        let passes = |code: &Expr| {
            let is_plain_part = facts.borrow == Borrow::Direct && self.variable(code).is_none();
            within(code) || is_lent && self.root(code) == Some(name) && !is_plain_part
        };
        match bare(code) {
            _ if !facts.is_mutable && !is_lent || !mentions(code, |word| word == name) => false,
            Expr::Path(_) => false,
            Expr::Field(field) => within(&field.base),
            Expr::Unary(unary) => within(&unary.expr),
            Expr::Cast(cast) => within(&cast.expr),
            Expr::Reference(borrow) if borrow.mutability.is_none() => within(&borrow.expr),
            Expr::Index(item) => within(&item.expr) || within(&item.index),
            Expr::Binary(both) if super::expression::assigned_operator(both.op).is_none() => {
                within(&both.left) || within(&both.right)
            }
            Expr::Call(call) => self.root(&call.func) == Some(name) || call.args.iter().any(passes),
            Expr::MethodCall(call) => {
                let is_borrowed =
                    self.root(&call.receiver) == Some(name) && self.sums(&call.receiver).is_none();
                is_borrowed || within(&call.receiver) || call.args.iter().any(passes)
            }
            _ => true,
        }
    }
}
