//! Closures. One runs under the mask of the place where it stands, or gets that of each call.

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote};
use syn::{ExprClosure, ReturnType};

use super::Lowering;
use super::constant::Spread;
use super::scope::Role;
use super::tokens::{all_uses, group};

impl Lowering {
    /// Lowers an argument. Its parameter number `counter` is a plain value.
    pub(super) fn closure(&mut self, closure: &ExprClosure, counter: Option<usize>) -> TokenStream {
        let on = self.on.clone();
        self.closure_with(closure, counter, &quote!(), &quote!(let mut #on = #on;))
    }

    /// Lowers `let name = closure;`, which `rest` follows.
    pub(super) fn stored_closure(
        &mut self,
        name: &syn::PatIdent,
        closure: &ExprClosure,
        rest: impl ToTokens,
    ) -> TokenStream {
        let (on, outer, mask) = (self.on.clone(), self.fresh("outer"), self.fresh("mask"));
        let is_only_called = all_uses(rest, &name.ident, |after| {
            group(after.first(), Delimiter::Parenthesis).is_some()
        });
        let (parameter, narrowing) = if is_only_called {
            (quote!(#mask,), quote!(#on.mask = #mask;))
        } else {
            (quote!(), quote!())
        };
        let mark = self.mark();
        let closure =
            self.closure_with(closure, None, &parameter, &quote!(let mut #on = #outer; #narrowing));
        let assigns = self.has_touched(mark);
        self.declare(&name.ident, false).role = match (assigns, is_only_called) {
            (true, _) => Role::Assigner { takes_mask: is_only_called },
            (false, true) => Role::Routine,
            (false, false) => Role::Value,
        };
        quote!(let #outer = #on; let #name = ::core::convert::identity(#closure);)
    }

    fn closure_with(
        &mut self,
        closure: &ExprClosure,
        counter: Option<usize>,
        first: &TokenStream,
        start: &TokenStream,
    ) -> TokenStream {
        let (mark, targets) = (self.mark(), std::mem::take(&mut self.targets));
        let (exits, captured) =
            (self.exits.len(), std::mem::replace(&mut self.first_uncaptured, self.variables.len()));
        let unmasked_depth = self.unmasked_depth.take();
        self.loop_depth += 1;
        let parameters: Vec<_> = (closure.inputs.iter().enumerate())
            .map(|(position, pattern)| {
                let spread =
                    if counter == Some(position) { Spread::Constant } else { Spread::Varying };
                self.bind(pattern, spread)
            })
            .collect();
        let body = self.function_body(&closure.body, None);
        let output = match &closure.output {
            ReturnType::Default => quote!(),
            ReturnType::Type(arrow, ty) => {
                let ty = self.lower_type(ty, &quote!(__f));
                quote!(#arrow #ty)
            }
        };
        self.loop_depth -= 1;
        self.unmasked_depth = unmasked_depth;
        self.exits.truncate(exits);
        (self.targets, self.first_uncaptured) = (targets, captured);
        self.forget(mark);
        let capture = closure.capture;
        quote!(#[inline(always)] #capture |#first #(#parameters),*| #output { #start #body })
    }
}
