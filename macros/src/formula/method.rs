//! Calls of methods, whose syntax does not say whether they change their receiver.
//!
//! | receiver that may change | what keeps it to the mask |
//! | --- | --- |
//! | a place, and the result is dropped | its inactive lanes are restored after the call |
//! | a place, and the result may borrow it | a probe proves that the method is masked, or only reads |
//! | a `&mut` that is no place | a guard, as for an argument |

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, ExprUnary, Ident, Lit, UnOp, parse_quote_spanned};

use super::argument::{Call, Callee};
use super::borrow::is_named_as_lending;
use super::hints::prefixed;
use super::place::Place;
use super::scope::{Masking, Role};
use super::tokens::{bare, is_capitalized, is_closure, last, literal, mentions};
use super::types::owner;
use super::{Dialect, Lowering};

impl Lowering<'_> {
    pub(super) fn method_call(&mut self, whole: &ExprMethodCall, is_dropped: bool) -> TokenStream {
        let whole = &self.with_closure_for_path(whole);
        let (called, on) = (self.masked_method_call(whole, is_dropped), &self.on);
        // What a conversion runs depends on its result's type, which may be the user's own.
        if whole.method == "into" { quote!(#on.passed(#called)) } else { called }
    }

    /// Writes `.map(Ball::mass)` as `.map(|x| Ball::mass(x))`, since only a call can give a method the mask.
    fn with_closure_for_path(&self, whole: &ExprMethodCall) -> ExprMethodCall {
        let mut whole = whole.clone();
        if let Some(arity) = self.hints.callback_arity(&whole.method)
            && let Some(argument) = whole.args.last_mut()
            && let Expr::Path(path) = bare(argument)
            && self.variable(argument).is_none()
            && (owner(path).is_some()
                || is_capitalized(last(&path.path))
                || self.dialect == Dialect::Fuse)
        {
            let names: Vec<_> =
                (0..arity).map(|number| format_ident!("__argument{number}")).collect();
            *argument = parse_quote_spanned!(path.span()=> |#(#names),*| #path(#(#names),*));
        }
        whole
    }

    fn masked_method_call(&mut self, whole: &ExprMethodCall, is_dropped: bool) -> TokenStream {
        let (receiver, method) = (&*whole.receiver, &whole.method);
        // Lifted, a literal with no suffix could not take its type from the conversion.
        if method == "into"
            && matches!(literal(receiver), Some(number @ (Lit::Int(_) | Lit::Float(_))) if number.suffix().is_empty())
        {
            return quote!(#whole);
        }
        // With one argument that is no closure, `min` and `max` are those of numbers.
        self.has_lookups |= self.hints.lookups.has(method)
            && (whole.args.is_empty() || method != "min" && method != "max");
        let inputs: Vec<_> = std::iter::once(receiver).chain(&whole.args).collect();
        let mut call = self.start_call(
            &Expr::MethodCall(whole.clone()),
            Some(method),
            Callee::Method,
            &inputs,
        );
        let has_closure = whole.args.iter().any(is_closure);
        if !self.is_changeable(receiver) {
            // Only an array's methods that take closures, or the array itself, need all of its items.
            let takes_all = has_closure || method == "into_iter";
            let is_lent = self.is_constant(receiver) && !takes_all && literal(receiver).is_none();
            let code = if is_lent { self.lent(receiver) } else { self.value(receiver) };
            return self.call_on_value(&code, whole, call);
        }
        let Some(root) = self.root(receiver) else {
            if is_named_as_lending(method) && !is_dropped && !has_closure && !self.is_unmasked() {
                let (code, held) = (self.value(receiver), self.fresh("receiver"));
                let probed = self.probed(&quote!(#held), whole, call);
                return quote!((match #code { mut #held => #probed }));
            }
            let code = self.lend(receiver, &mut call);
            return self.call_on_value(&code, whole, call);
        };
        let is_written_back = is_dropped
            && !matches!(self.role(receiver), Role::Table | Role::ScatterAdd)
            && !whole
                .args
                .iter()
                .any(|argument| self.may_act(argument) && mentions(argument, |word| word == root));
        if !self.has_known_indices(receiver) && !is_written_back {
            // This is a copy that cannot be changed.
            let code = self.value(receiver);
            return self.call_on_value(&code, whole, call);
        }
        let place = self.place(receiver, false);
        let (indices, Place { before, after, code, masking, .. }) =
            (place.evaluate_indices(), place);
        let called = if masking == Masking::None || self.hints.overridden.has(method) {
            self.call_on(&code, whole, call)
        } else if is_dropped {
            self.restoring(receiver, &code, whole, call)
        } else if has_closure {
            self.call_on(&quote!((*&#code)), whole, call)
        } else {
            self.probed(&code, whole, call)
        };
        match (indices.is_empty(), after.is_empty()) {
            (true, _) => called,
            (false, true) => quote!(({ #indices #before #called })),
            (false, false) => quote!(({ #indices #before #called; #after })),
        }
    }

    fn method_name(&self, whole: &ExprMethodCall) -> TokenStream {
        let (method, turbofish) = (&whole.method, &whole.turbofish);
        let method =
            if self.hints.overridden.has(method) { prefixed(method) } else { method.clone() };
        quote!(#method #turbofish)
    }

    fn method_arguments(&mut self, whole: &ExprMethodCall, call: &mut Call) -> Vec<TokenStream> {
        whole.args.iter().map(|argument| self.argument(argument, call).code).collect()
    }

    /// Calls the method of a receiver whose code may be written twice.
    fn call_on(
        &mut self,
        place: &TokenStream,
        whole: &ExprMethodCall,
        mut call: Call,
    ) -> TokenStream {
        let (method, arguments, span) =
            (self.method_name(whole), self.method_arguments(whole, &mut call), whole.method.span());
        let code = quote_spanned!(span=> #place.#method(#(#arguments),*));
        self.finish_method(place, whole, call, &code)
    }

    fn call_on_value(
        &mut self,
        receiver: &TokenStream,
        whole: &ExprMethodCall,
        mut call: Call,
    ) -> TokenStream {
        // A variable that is no `Copy` must not be moved.
        if self.variable(innermost(&whole.receiver)).is_some() {
            return self.call_on(receiver, whole, call);
        }
        let (method, arguments, span) =
            (self.method_name(whole), self.method_arguments(whole, &mut call), whole.method.span());
        let tested = self.test_call(whole);
        let (masking, name, on) =
            (self.masking_witness(&mut call), whole.method.to_string(), &self.on);
        let code = quote_spanned!(span=> #on.receiver(#receiver, #name, #masking, #tested).#method(#(#arguments),*));
        self.finish_call(call, &code, span)
    }

    /// Tells the back end whose method `code` calls, since a user's own may read a `static`.
    fn finish_method(
        &mut self,
        place: &TokenStream,
        whole: &ExprMethodCall,
        mut call: Call,
        code: &TokenStream,
    ) -> TokenStream {
        let (masking, name, span) =
            (self.masking_witness(&mut call), whole.method.to_string(), whole.method.span());
        let (tested, on) = (self.test_call(whole), &self.on);
        let seen =
            quote_spanned!(span=> #on.method_of(&#place, #name, #masking, #tested).then(#code));
        self.finish_call(call, &seen, span)
    }

    /// Undoes for the inactive lanes whatever the call does to its receiver.
    fn restoring(
        &mut self,
        receiver: &Expr,
        place: &TokenStream,
        whole: &ExprMethodCall,
        mut call: Call,
    ) -> TokenStream {
        // A slice has no size, so its array is kept.
        let kept_place = match bare(receiver) {
            Expr::Index(item)
                if matches!(bare(&item.index), Expr::Range(_))
                    && self.is_direct_place(&item.expr) =>
            {
                self.value(&item.expr)
            }
            _ => place.clone(),
        };
        let (masking, kept, on) =
            (self.masking_witness(&mut call), self.fresh("kept"), self.on.clone());
        let called = self.call_on(place, whole, call);
        quote_spanned!(whole.method.span()=> ({
            let #kept = #kept_place.__kept(#on, #masking);
            #called;
            #kept_place.__restore(#on, #masking, #kept);
        }))
    }

    /// Adds a copy of the call that never runs, and compiles only if the method is masked or reads.
    fn probed(
        &mut self,
        place: &TokenStream,
        whole: &ExprMethodCall,
        mut call: Call,
    ) -> TokenStream {
        let (method, arguments, span) =
            (self.method_name(whole), self.method_arguments(whole, &mut call), whole.method.span());
        let types: Vec<Ident> = arguments.iter().map(|_| self.fresh("type")).collect();
        let result = self.fresh("result");
        let code = quote_spanned!(span=> ({
            #(let #types = __f::Witness::NEW;)*
            if true {
                #place.#method(#(#types.see(#arguments)),*)
            } else {
                __f::unreachable();
                let #result = __f::Witness::NEW;
                #result.see(__f::Probe::new(&#place, #result).#method(#(#types.stand_in()),*))
            }
        }));
        self.finish_method(place, whole, call, &code)
    }
}

/// Returns what is left without fields and dereferences.
fn innermost(expression: &Expr) -> &Expr {
    match bare(expression) {
        Expr::Field(field) => innermost(&field.base),
        Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr, .. }) => innermost(expr),
        other => other,
    }
}
