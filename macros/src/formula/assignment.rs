//! `place = value`, `place += value` and their kin.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprRange, Ident, Member, UnOp};

use super::Lowering;
use super::borrow::Borrow;
use super::expression::{assigned_operator, operate};
use super::place::Place;
use super::scope::{Masking, Role};
use super::tokens::{bare, mentions};

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, target: &Expr, value: &Expr) -> TokenStream {
        if let Some(extreme) = self.keep_extreme(target, value) {
            return extreme;
        }
        let (value, mut parts) = (self.value(value), Vec::new());
        let pattern = self.destructuring(target, &mut parts);
        let store = |(name, part): (Ident, &Expr)| {
            let place = self.place(part, false);
            let (indices, store) = (place.evaluate_indices(), self.store(part, place, None, &name));
            quote!(#indices #store)
        };
        let stores: TokenStream = parts.into_iter().map(store).collect();
        quote!(({ let #pattern = #value; #stores }))
    }

    /// Returns the pattern that a left side stands for, with a new variable for each place in it.
    fn destructuring<'a>(
        &mut self,
        target: &'a Expr,
        parts: &mut Vec<(Ident, &'a Expr)>,
    ) -> TokenStream {
        let mut all = |this: &mut Self, targets: &mut dyn Iterator<Item = &'a Expr>| -> Vec<_> {
            targets.map(|target| this.destructuring(target, parts)).collect()
        };
        match bare(target) {
            Expr::Infer(_) => quote!(_),
            Expr::Range(ExprRange { start: None, end: None, .. }) => quote!(..),
            Expr::Tuple(tuple) => {
                let parts = all(self, &mut tuple.elems.iter());
                quote!((#(#parts,)*))
            }
            Expr::Array(array) => {
                let parts = all(self, &mut array.elems.iter());
                quote!([#(#parts),*])
            }
            Expr::Struct(fields) => {
                let members = fields.fields.iter().map(|field| &field.member);
                let parts = all(self, &mut fields.fields.iter().map(|field| &field.expr));
                self.named(&fields.path, quote!({ #(#members: #parts,)* .. }), false)
            }
            Expr::Call(call) if let Expr::Path(path) = bare(&call.func) => {
                if call.args.iter().any(|part| matches!(bare(part), Expr::Range(_))) {
                    return self.refuse(call, "write `_` for each field here");
                }
                let (members, parts) =
                    ((0..).map(|i: usize| Member::from(i)), all(self, &mut call.args.iter()));
                self.named(&path.path, quote!({ #(#members: #parts,)* }), false)
            }
            place => {
                let name = self.fresh("value");
                parts.push((name.clone(), place));
                quote!(#name)
            }
        }
    }

    pub(super) fn compound_assignment(
        &mut self,
        target: &Expr,
        operator: BinOp,
        value: &Expr,
    ) -> TokenStream {
        let order_matters = self.may_act(target) || self.may_act(value);
        let (code, name, place) =
            (self.value(value), self.fresh("value"), self.place(target, false));
        if place.indices.is_empty() || !order_matters {
            let (indices, store) =
                (place.evaluate_indices(), self.store(target, place, Some(operator), &name));
            return quote!(({ let #name = #code; #indices #store }));
        }
        // Rust evaluates the right side first only if the place is a primitive. Two iterations give either
        // order with one copy of the code.
        let (ty, on, target_code) =
            (self.witness(quote!(Witness)), self.on.clone(), place.code.clone());
        let (names, codes): (Vec<_>, Vec<_>) = place.indices.iter().cloned().unzip();
        let before = &place.before;
        let place = Place { before: quote!(#before #ty.of(&#target_code);), ..place };
        let store = self.store(target, place, Some(operator), &name);
        if lender(target).is_some_and(|lender| {
            self.is_changeable(lender)
                && self.root(lender).is_some_and(|root| mentions(value, |word| word == root))
        }) {
            // The other order would not pass the borrow checker, as in `m.col_mut(i).x += m.trace()`.
            return quote!(({
                let #name = #code;
                #(let mut #names = #codes;)*
                #on.right_comes_first(#ty);
                #store
            }));
        }
        quote!(({
            let (mut __right, mut __left) = (::core::option::Option::None, ::core::option::Option::None);
            for __is_first in [true, false] {
                if __is_first == #on.is_primitive(#ty) {
                    __right = ::core::option::Option::Some(#code);
                } else {
                    __left = ::core::option::Option::Some((#(#codes,)*));
                }
            }
            let (#name, (#(mut #names,)*)) = (__right.unwrap(), __left.unwrap());
            #store
        }))
    }

    /// Stores the variable `value`, once the place's indices have been evaluated.
    fn store(
        &mut self,
        target: &Expr,
        place: Place,
        operator: Option<BinOp>,
        value: &Ident,
    ) -> TokenStream {
        self.cost += 1;
        let (write, Place { before, after, code, mut masking, .. }) =
            (self.open_write(target, operator), place);
        let (before, is_scattered) = (quote!(#write #before), !write.is_empty());
        if let (Some(facts), Some(name)) = (self.variable(target), self.root(target)) {
            // For a variable that lacks `mut`, the compiler's own error is the clearest.
            masking =
                if facts.is_mutable { self.masking_of_assignment(name) } else { Masking::None };
        }
        let (on, span) = (self.on.clone(), target.span());
        let update = |target: &TokenStream| match operator.zip(operator.and_then(assigned_operator))
        {
            Some((_, shift @ (BinOp::Shl(_) | BinOp::Shr(_)))) => {
                let shifted = operate(target, shift, &quote!(#value));
                quote_spanned!(span=> #target = #shifted;)
            }
            // Its terms are added number by number, whatever a formula for `+=` would do.
            Some((operator, _)) if is_scattered => quote_spanned!(span=> #target #operator #value;),
            Some((_, applied)) => {
                let is_remainder = matches!(applied, BinOp::Rem(_));
                let check = (is_remainder || matches!(applied, BinOp::Div(_)))
                    .then(|| quote_spanned!(span=> let #value = __f::Operands(#target, #value, #on).divisor(#is_remainder);));
                let method = Ident::new(assigning_method(applied), applied.span());
                quote_spanned!(span=> #check __f::Operands(&mut #target, #value, #on).#method();)
            }
            None => quote_spanned!(span=> #target = #value;),
        };
        let speculates = match masking {
            Masking::None => {
                let update = update(&code);
                return quote!({ #before #update #after });
            }
            Masking::Overwrite => quote!(true),
            Masking::Masked => self.run_on(target).unwrap_or(quote!(false)),
        };
        let update = update(&quote!(__new));
        quote!({ #before let __place = &mut #code; let mut __new = *__place; #update #on.overwrite(#speculates, __place, __new); #after })
    }

    /// Lists a place with the loop whose body this is, if that can keep it aside. Returns the loop's flag.
    fn run_on(&mut self, target: &Expr) -> Option<TokenStream> {
        let (root, speculated) = (self.root(target)?, self.speculation.as_ref()?);
        let (id, facts) = (self.find(root)?, self.facts_of(root)?);
        let is_listable = speculated.is_open
            && speculated.masks == self.nesting.masks
            && id < speculated.first_inner;
        (is_listable && facts.borrow != Borrow::Unknown && facts.role == Role::Value)
            .then_some(())?;
        let mut whole = bare(target);
        while !self.is_direct_place(whole) {
            whole = match whole {
                Expr::Field(field) => bare(&field.base),
                Expr::Index(item) => bare(&item.expr),
                Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => bare(&unary.expr),
                _ => return None,
            };
        }
        let star = (self.borrow(whole) == Borrow::Direct).then(|| quote!(*));
        let code = self.value(whole);
        let (code, speculated) = (quote!(#star #code), self.speculation.as_mut()?);
        if speculated.places.iter().all(|listed| listed.to_string() != code.to_string()) {
            speculated.places.push(code);
        }
        let flag = &speculated.flag;
        Some(quote!(#flag))
    }

    /// Assigns to a variable of the lowering's own.
    pub(super) fn deliver(&mut self, result: &Ident, value: &TokenStream) -> TokenStream {
        let (masking, on) = (self.masking_of_assignment(result), &self.on);
        let is_unneeded = masking == Masking::Overwrite;
        match masking {
            Masking::None => quote!(#result = #value;),
            _ => {
                quote!({ let __value = #value; #on.overwrite(#is_unneeded, &mut #result, __value); })
            }
        }
    }
}

const fn assigning_method(operator: BinOp) -> &'static str {
    match operator {
        BinOp::Add(_) => "add_to",
        BinOp::Sub(_) => "subtract_from",
        BinOp::Mul(_) => "multiply_by",
        BinOp::Div(_) => "divide_by",
        BinOp::Rem(_) => "reduce_by",
        BinOp::BitAnd(_) => "and_with",
        BinOp::BitOr(_) => "or_with",
        _ => "xor_with",
    }
}

/// Returns the first argument of the innermost call that yields a place, if a call does.
fn lender(place: &Expr) -> Option<&Expr> {
    let first = match bare(place) {
        Expr::Field(field) => return lender(&field.base),
        Expr::Index(item) => return lender(&item.expr),
        Expr::Unary(unary) => return lender(&unary.expr),
        Expr::MethodCall(call) => &call.receiver,
        Expr::Call(call) => match bare(call.args.first()?) {
            Expr::Reference(borrow) => &borrow.expr,
            other => other,
        },
        _ => return None,
    };
    lender(first).or(Some(first))
}
