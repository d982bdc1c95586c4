//! The arguments of a call, and what surrounds it so that it keeps to the mask.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit};

use super::borrow::Borrow;
use super::call::twin_of;
use super::closure::Caller;
use super::looping::PlainNeed;
use super::region::EXPENSIVE;
use super::scope::Role;
use super::tokens::{bare, is_capitalized, last, literal};
use super::types::owner;
use super::uniformity::{Level, Uniformity};
use super::{Dialect, Lowering};

/// What is called, as far as syntax tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Method,
    Function,
    /// A function whose arguments are the same for every element.
    OfConstants,
    /// The same, whose result is dropped.
    ForEffect,
}

/// One call, while it is lowered.
pub struct Call {
    callee: Callee,
    uniformity: Uniformity,
    /// Whether its result must prove that it holds no `&mut`.
    must_be_owned: bool,
    /// What it may pass on to its closures.
    lent: Borrow,
    /// Whether it may be one of `std`'s functions that build an array.
    may_stay_apart: bool,
    /// The variable whose type says whether it took the mask.
    masking: Option<Ident>,
    guards: Vec<Ident>,
}

pub struct Argument {
    pub code: TokenStream,
    /// Whether it takes its type from its parameter, and so must stand in the call itself.
    pub is_inferred: bool,
}

impl Lowering<'_> {
    /// `inputs` are the receiver and the arguments of the call `whole`.
    pub(super) fn start_call(
        &mut self,
        whole: &Expr,
        name: Option<&Ident>,
        callee: Callee,
        inputs: &[&Expr],
    ) -> Call {
        let is_cheap = name.is_some_and(|name| self.hints.cheap.has(name));
        self.cost += if is_cheap { 1 } else { EXPENSIVE };
        self.guarded_calls +=
            u32::from(!is_cheap && !name.is_some_and(|name| self.hints.unguarded.has(name)));
        let lent = self.borrow_within(inputs.iter().copied());
        let may_lend =
            lent != Borrow::None || callee == Callee::Method && self.is_changeable(inputs[0]);
        let must_be_owned = may_lend && self.borrow(whole) == Borrow::None;
        Call {
            callee,
            uniformity: self.uniformity(whole),
            must_be_owned,
            // `scan` lends its state to its closure.
            lent: if name.is_some_and(|name| name == "scan") { Borrow::Unknown } else { lent },
            may_stay_apart: name.is_some_and(|name| self.hints.array_builders.has(name)),
            masking: None,
            guards: Vec::new(),
        }
    }

    pub(super) fn masking_witness(&mut self, call: &mut Call) -> Ident {
        call.masking.get_or_insert_with(|| self.witness(quote!(Witness))).clone()
    }

    /// Returns where a call runs, to be evaluated after its arguments.
    pub(super) fn on_for(&self, Call { uniformity, .. }: &Call) -> TokenStream {
        let on = &self.on;
        if uniformity.level == Level::Varying {
            quote!(#on)
        } else {
            quote!(#on.for_call(#uniformity.is_uniform()))
        }
    }

    fn is_function(&self, argument: &Expr) -> bool {
        self.variable(argument).is_none()
            && matches!(bare(argument), Expr::Path(path) if !is_capitalized(last(&path.path)))
    }

    pub(super) fn argument(&mut self, argument: &Expr, call: &mut Call) -> Argument {
        let (uniformity, span, on) = (self.uniformity(argument), argument.span(), self.on.clone());
        let inferred = |code| Argument { code, is_inferred: true };
        let (given, how) = match (bare(argument), uniformity.level) {
            (Expr::Closure(closure), _) => {
                return inferred(self.closure(
                    closure,
                    Caller::Callee { lent: call.lent, may_stay_apart: call.may_stay_apart },
                ));
            }
            (Expr::Reference(borrow), Level::Constant) if self.is_function(&borrow.expr) => {
                let function = self.argument(&borrow.expr, call).code;
                return inferred(quote!(&#function));
            }
            (Expr::Path(path), Level::Constant) if self.is_function(argument) => {
                if call.lent != Borrow::None {
                    self.refuse(path, "a function that knows no mask could change a variable here: write a closure");
                }
                let function = match (owner(path), path.path.segments.last()) {
                    (Some(owner), Some(item)) => self.named(&owner, quote!(::#item), false),
                    // In a body, a bare name is more likely a variable that is missing between the bars.
                    _ if self.dialect == Dialect::Fuse && path.path.get_ident().is_some() => {
                        quote!(#path)
                    }
                    _ => {
                        self.has_closures = true;
                        let (twin, closures) = (twin_of(path), &self.closures);
                        return inferred(
                            quote_spanned!(span=> ({ #twin __callee::passed })(#on.caller(#closures), #path, ())),
                        );
                    }
                };
                return inferred(quote_spanned!(span=> #on.passed(#function)));
            }
            _ if self.borrow(argument) != Borrow::None => {
                return Argument { code: self.lend(argument, call), is_inferred: false };
            }
            (_, Level::Constant) if matches!(literal(argument), Some(Lit::Str(_))) => {
                return inferred(self.value(argument));
            }
            (_, Level::Constant)
                if call.callee == Callee::Method
                    && matches!(literal(argument), Some(Lit::Float(_))) =>
            {
                return inferred(self.value(argument));
            }
            (Expr::Reference(borrow), Level::Constant) => {
                let (wanted, lent, plain) = (
                    self.witness(quote!(Wanted)),
                    self.lent(&borrow.expr),
                    self.plain(&borrow.expr),
                );
                return inferred(
                    quote_spanned!(span=> __f::expected(#wanted, &*#wanted.given(#on, (#lent, &(#plain))).borrowed())),
                );
            }
            (_, Level::Constant) => (self.plain(argument), quote!(constant())),
            (_, Level::Known) => (self.value(argument), quote!(computed(#uniformity))),
            _ => return Argument { code: self.value(argument), is_inferred: false },
        };
        let wanted = self.witness(quote!(Wanted));
        self.plain_needs
            .push(PlainNeed { flags: uniformity.flags, is_plain: quote!(#wanted.is_plain()) });
        inferred(quote_spanned!(span=> __f::expected(#wanted, #wanted.given(#on, #given).#how)))
    }

    /// Passes what may hold a `&mut`, so that changes to the inactive lanes can be undone after the call.
    pub(super) fn lend(&mut self, argument: &Expr, call: &mut Call) -> TokenStream {
        let is_callback = matches!(bare(argument), Expr::Reference(borrow) if self.role(&borrow.expr) == Role::Closure);
        if is_callback || !self.needs_mask(argument) {
            return self.moved(argument);
        }
        let (value, guard) = (self.value(argument), self.fresh("guard"));
        call.guards.push(guard.clone());
        quote_spanned!(argument.span()=> #value.__lend(&mut #guard))
    }

    /// Gives the mask to a call that has returned its work, and restores what others have borrowed.
    pub(super) fn finish_call(
        &mut self,
        mut call: Call,
        code: &TokenStream,
        span: proc_macro2::Span,
    ) -> TokenStream {
        if !call.guards.is_empty() {
            self.masking_witness(&mut call);
        }
        let returned = self.fresh("returned");
        let (place, on, closures, guards) =
            (self.on_for(&call), &self.on, &self.closures, &call.guards);
        let masking =
            call.masking.as_ref().map_or(quote!(__f::Witness::NEW), |masking| quote!(#masking));
        let ownership = if call.must_be_owned { quote!(Owned) } else { quote!(Anything) };
        let callee = match call.callee {
            Callee::Method => quote!(Method),
            Callee::Function => quote!(Function),
            Callee::OfConstants => quote!(OfConstants),
            Callee::ForEffect => quote!(ForEffect),
        };
        let demand = quote!((__f::demand::#ownership, __f::demand::#callee));
        let finished = quote_spanned!(span=> (match #code {
            #returned => #place.returned(#closures, &#returned, #demand).finish(#returned, #masking)
        }));
        if guards.is_empty() {
            return finished;
        }
        let new_guards = guards.iter().map(|_| quote!(__f::Guard::new(#masking)));
        quote_spanned!(span=> (match (#(#new_guards,)*) { (#(mut #guards,)*) => {
            let #returned = #finished;
            #(#guards.restore(#on);)*
            #returned
        }}))
    }
}
