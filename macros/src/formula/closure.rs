//! Closures. Each takes the mask of its call from a cell, which follows the mask wherever it narrows.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ExprClosure, Pat, ReturnType};

use super::Lowering;
use super::borrow::Borrow;
use super::pattern::names_in;
use super::region::{EXPENSIVE, Output, REPEATED};
use super::scope::{Facts, Role};
use super::tokens::{any_tail, is_punct};
use super::types::borrowed_array;
use super::uniformity::Uniformity;

/// Who gives a closure its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// Code that is not known yet, so neither are their types.
    Unknown,
    /// The function that it is passed to, which may give plain values, or what it has borrowed.
    /// One that `may_stay_apart` is not sure to be inlined, and would then lack the instruction set.
    Callee { lent: Borrow, may_stay_apart: bool },
}

impl Lowering<'_> {
    pub(super) fn closure(&mut self, closure: &ExprClosure, caller: Caller) -> TokenStream {
        if closure.asyncness.is_some() || closure.lifetimes.is_some() {
            return self.refuse(closure, "a formula's closure is plain: no `async` and no `for`");
        }
        let may_stay_apart = std::mem::take(&mut self.is_borrowed_closure)
            || matches!(caller, Caller::Callee { may_stay_apart: true, .. });
        self.has_closures = true;
        self.cost += EXPENSIVE;
        let (targets, exits) = (std::mem::take(&mut self.targets), self.exits.len());
        let (speculation, must_unroll) = (self.speculation.take(), self.must_unroll.take());
        let (parameters, start, body, check) = self.nested(REPEATED, |this| {
            let (parameters, start): (Vec<_>, TokenStream) =
                closure.inputs.iter().map(|pattern| this.parameter(pattern, caller)).unzip();
            let check = (this.borrow(&closure.body) != Borrow::None)
                .then(|| quote!(__f::owned(&__result);));
            (parameters, start, this.function_body(&closure.body, Output::Inferred), check)
        });
        self.exits.truncate(exits);
        (self.targets, self.speculation, self.must_unroll) = (targets, speculation, must_unroll);
        let output = match &closure.output {
            ReturnType::Default => quote!(),
            ReturnType::Type(arrow, ty) => {
                let ty = self.lower_type(ty, &quote!(__f));
                quote!(#arrow #ty)
            }
        };
        let (capture, entry) = (closure.capture, self.fresh("entry"));
        let Self { on, start: outer, closures, .. } = self;
        let body =
            if may_stay_apart { quote!(#outer.inside(#[inline(always)] || #body)) } else { body };
        quote!(#[inline(always)] #capture |#(#parameters),*| #output {
            let #entry = #closures.get();
            let mut #on = #outer.within(#entry);
            #start
            let __result = #body;
            #check
            #closures.set(#entry);
            __result
        })
    }

    /// Returns a parameter, and the statements that make its variables.
    fn parameter(&mut self, pattern: &Pat, caller: Caller) -> (TokenStream, TokenStream) {
        let (inner, ty) = match pattern {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            other => (other, None),
        };
        let is_reference = ty.is_some_and(|ty| any_tail(ty, &|tail| is_punct(&tail[0], '&')));
        match (caller, ty) {
            (Caller::Callee { lent, .. }, None) => self.bind_given(inner, lent, |_| None),
            (_, Some(ty)) if !is_reference => {
                let (name, flag, on) =
                    (self.fresh("parameter"), self.fresh("uniformity"), self.on.clone());
                let bound = self.bind(
                    pattern,
                    &Facts { uniformity: Uniformity::flagged(&flag), ..Facts::default() },
                );
                let ty = if caller == Caller::Unknown {
                    self.lower_type(ty, &quote!(__f))
                } else {
                    quote!(_)
                };
                (
                    quote!(#name: #ty),
                    quote!(let (#name, #flag) = #on.lifting(&#name).parameter(#name); let #bound = #name;),
                )
            }
            (_, Some(ty)) if let Some(array) = borrowed_array(ty) => {
                let (bound, array) =
                    (self.bind(inner, &Facts::default()), self.lower_type(array, &quote!(__f)));
                (quote!(#bound: &#array), quote!())
            }
            (_, Some(_)) => (self.bind(pattern, &Facts::default()), quote!()),
            (Caller::Unknown, None) => {
                let (name, bound) = (self.fresh("parameter"), self.bind(inner, &Facts::default()));
                (quote!(#name), quote!(__f::owned(&#name); let #bound = #name;))
            }
        }
    }

    /// Binds a pattern to what other code gives, any part of which may be plain. Returns the pattern, and
    /// the statements that make each of its variables lanes. `uniformity_of` may know more of the nth.
    pub(super) fn bind_given(
        &mut self,
        pattern: &Pat,
        borrow: Borrow,
        uniformity_of: impl Fn(usize) -> Option<TokenStream>,
    ) -> (TokenStream, TokenStream) {
        let (mark, on) = (self.mark(), self.on.clone());
        let [bound, mut statements] =
            self.bind_and_unpack(pattern, &Facts { borrow, ..Facts::default() }, false);
        let given: Vec<_> =
            names_in(pattern).into_iter().map(|name| (self.name(&name.ident), name)).collect();
        let facts: Vec<_> = self.variables[mark.variables..]
            .iter()
            .map(|variable| variable.facts.clone())
            .collect();
        self.forget(mark);
        for (number, ((given, name), mut facts)) in given.into_iter().zip(facts).enumerate() {
            let flag = self.fresh("uniformity");
            if !facts.is_mutable
                && (facts.borrow == Borrow::None || uniformity_of(number).is_some())
            {
                facts.uniformity = Uniformity::flagged(&flag);
            }
            let mutability = facts.is_mutable.then(|| quote!(mut));
            let check = (facts.borrow == Borrow::None).then(|| quote!(__f::owned(&#given);));
            let known =
                uniformity_of(number).map(|uniformity| quote!(let #flag = #flag.or(#uniformity);));
            let name = self.declare(&name.ident, Facts { role: Role::Given, ..facts });
            statements.extend(quote!(#check let (#mutability #name, #flag) = #on.lifting(&#given).parameter(#given); #known));
        }
        (bound, statements)
    }
}
