//! Calls: of formulas, which need the mask, and of generic code, which knows of none.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Expr, ExprCall, ExprMethodCall, ExprPath, Ident, Member, RangeLimits, Token, parse_quote,
};

use super::constant::{integer, is_iterator};
use super::names::{
    self, is_capitalized, is_cheap, is_primitive, is_reserved, last, takes_plain_integers,
};
use super::region::EXPENSIVE;
use super::scope::Role;
use super::tokens::bare;
use super::types::owner;
use super::{Dialect, Lowering};

type Arguments = Punctuated<Expr, Token![,]>;

impl Lowering {
    pub(super) fn call(&mut self, call: &ExprCall) -> TokenStream {
        let (on, span) = (self.on.clone(), call.span());
        let (Expr::Path(path), None) = (bare(&call.func), self.variable(&call.func)) else {
            self.cost += EXPENSIVE;
            let mask = matches!(
                self.role(&call.func),
                Role::Routine | Role::Assigner { takes_mask: true }
            )
            .then(|| quote!(#on.mask,));
            let (callee, arguments) =
                (self.value(&call.func), self.arguments(&call.args, false, None));
            return self.keeping_to_mask(
                &call.args,
                quote_spanned!(span=> #callee(#mask #(#arguments),*)),
            );
        };
        let name = last(&path.path);
        if self.own_name.as_ref().is_some_and(|own| path.path.is_ident(own)) {
            return self.refuse(
                path,
                "a formula cannot call itself: write a loop, with a local array as its stack",
            );
        }
        if let Some(built) = self.construction(path, &call.args) {
            return built;
        }
        self.cost += if is_cheap(name) { 1 } else { EXPENSIVE };
        let lowered = match owner(path) {
            Some(owner) if name == "from" && is_primitive(last(&owner)) && call.args.len() == 1 => {
                let number = &call.args[0];
                return self.value(&parse_quote!((#number) as #owner));
            }
            Some(owner) => {
                let wraps_plain = names::is_lanes(last(&owner))
                    && (name == "splat" || name.to_string().starts_with("from"));
                let arguments = self.arguments(&call.args, wraps_plain, Some(name));
                let callee = self.path(path);
                let call = quote_spanned!(span=> #callee(#(#arguments),*));
                if super::types::is_open(&owner) { call } else { self.finished(&call) }
            }
            None => {
                let call = self.function_call(path, &call.args);
                self.finished(&call)
            }
        };
        self.keeping_to_mask(&call.args, lowered)
    }

    /// Lowers `Some(x)`, a tuple struct, `cmp::min`, and `vec3(x, y, z)` and its kin.
    fn construction(&mut self, path: &ExprPath, arguments: &Arguments) -> Option<TokenStream> {
        let (name, on, span) = (last(&path.path), self.on.clone(), path.span());
        if let (true, [first, second]) =
            (is_cmp(&path.path), &arguments.iter().collect::<Vec<_>>()[..])
        {
            return Some(self.value(&parse_quote!((#first).#name(#second))));
        }
        let family = names::constructor(name).filter(|_| owner(path).is_none());
        if family.is_none() && !is_capitalized(name) {
            return None;
        }
        let values = self.values(arguments);
        let built = match family {
            Some("vec") => quote!(__f::Vector::from_array([#(#values),*])),
            Some("mat") => quote!(__f::Matrix::from_columns([#(#values),*])),
            Some(_) => quote!(__f::Quaternion::from_array([#(#values),*])),
            None if name == "Some" => {
                return Some(quote_spanned!(span=> __f::Maybe::some(#(#values),*)));
            }
            None => {
                let members = (0..).map(|i: usize| Member::from(i));
                let literal = self.named(&path.path, quote!({ #(#members: #values),* }));
                return Some(quote!((#literal)));
            }
        };
        let unused = values.iter().map(|_| quote!(__f::unused()));
        Some(quote_spanned!(span=> __f::made_like(#on, || #path(#(#unused),*), #built)))
    }

    fn function_call(&mut self, path: &ExprPath, arguments: &Arguments) -> TokenStream {
        let (name, on, span) = (last(&path.path), self.on.clone(), path.span());
        let is_glm = path.path.segments.iter().any(|segment| segment.ident == "glm");
        let lifts = self.dialect == Dialect::Formula || is_glm;
        // Only a direct call tells a closure its types, and no formula takes one.
        let is_generic = path.path.segments.iter().any(|segment| !segment.arguments.is_none());
        if is_generic || arguments.iter().any(|argument| matches!(bare(argument), Expr::Closure(_)))
        {
            let arguments = self.arguments(arguments, !lifts && name != "repeat_while", Some(name));
            return quote_spanned!(span=> #path(#(#arguments),*));
        }
        let twin = |item| quote_spanned!(span=> ({ use #path as __callee; use __f::fallback::*; __callee::#item }));
        let lower = |argument: &Expr| match self.is_constant(argument) {
            true if lifts && integer(argument).is_some() => quote!(__f::as_wanted(#on, #argument)),
            true if !lifts && !borrows_alias(argument) => {
                let (constant, plain) = (twin(quote!(constant)), self.plain(argument));
                quote!(#constant(#on, #plain))
            }
            _ => self.argument(argument),
        };
        let arguments: Vec<_> = arguments.iter().map(lower).collect();
        let (lowered, held) = (twin(quote!(lowered)), self.fresh("arguments"));
        let members = (0..arguments.len()).map(Member::from);
        // Called through a trait, a generic function would not be inlined.
        quote_spanned!(span=> (match (#(#arguments,)*) { #held => #lowered(#on, &#held, #path).callee()(#(#held.#members),*) }))
    }

    fn argument(&mut self, argument: &Expr) -> TokenStream {
        let value = self.value(argument);
        let is_reference =
            self.variable(argument).is_some_and(|variable| variable.role == Role::Reference);
        if is_reference { quote!(&mut *#value) } else { value }
    }

    fn arguments(
        &mut self,
        arguments: &Arguments,
        stay_plain: bool,
        callee: Option<&Ident>,
    ) -> Vec<TokenStream> {
        let plain_count = match callee.filter(|name| takes_plain_integers(name)) {
            Some(name) if name == "repeat_while" || name == "set" || name == "set_row" => 1,
            Some(_) => usize::MAX,
            None => {
                if stay_plain {
                    usize::MAX
                } else {
                    0
                }
            }
        };
        let counts = callee.is_some_and(|name| name == "from_fn");
        let lower = |(position, argument): (usize, &Expr)| match bare(argument) {
            Expr::Closure(closure) => self.closure(closure, counts.then_some(0)),
            _ if position < plain_count && self.is_constant(argument) => self.plain(argument),
            _ => self.argument(argument),
        };
        arguments.iter().enumerate().map(lower).collect()
    }

    /// Gives a formula's method the mask.
    fn finished(&self, call: &TokenStream) -> TokenStream {
        let on = &self.on;
        quote_spanned!(call.span()=> __f::Returned(#call).finish(#on))
    }

    /// Undoes what `call` does through `&mut` arguments to the lanes that are not executing.
    fn keeping_to_mask(&mut self, arguments: &Arguments, call: TokenStream) -> TokenStream {
        arguments.iter().fold(call, |call, argument| match bare(argument) {
            _ if self.role(argument) == Role::Sums => call,
            Expr::Reference(borrow) if borrow.mutability.is_some() => {
                self.restoring(&borrow.expr, call)
            }
            _ if self.role(argument) == Role::Reference => self.restoring(argument, call),
            _ => call,
        })
    }

    fn restoring(&mut self, place: &Expr, call: TokenStream) -> TokenStream {
        let Some(root) = self.root(place) else { return call };
        if !self.touch(root) {
            return call;
        }
        let star = (self.role(place) == Role::Reference).then(|| quote!(*));
        let (place, before, on) = (self.value(place), self.fresh("before"), &self.on);
        quote!(({ let #before = #star #place; let __result = #call; #on.restore(&mut #star #place, #before); __result }))
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> TokenStream {
        if let Some(rewritten) = self.special_method(call) {
            return rewritten;
        }
        let ExprMethodCall { receiver, method, args, turbofish, .. } = call;
        self.cost += if is_cheap(method) { 1 } else { EXPENSIVE };
        let is_total = (method == "sum" || method == "product")
            && matches!(bare(receiver), Expr::MethodCall(_));
        let turbofish = match turbofish.as_ref().and_then(|types| types.args.first()) {
            Some(syn::GenericArgument::Type(ty)) if is_total => {
                let ty = self.lower_type(ty, &quote!(__f));
                quote!(::<#ty>)
            }
            _ => turbofish.to_token_stream(),
        };
        let counts = self.is_constant(receiver) && is_iterator(receiver);
        let code = self.value(receiver);
        let arguments = match args.last().map(bare) {
            Some(Expr::Closure(closure)) if counts => {
                let mut arguments = self.values(args.iter().take(args.len() - 1));
                arguments.push(self.closure(closure, closure.inputs.len().checked_sub(1)));
                arguments
            }
            _ => self.arguments(args, false, Some(method)),
        };
        let mut lowered = quote_spanned!(method.span()=> #code.#method #turbofish(#(#arguments),*));
        if !is_reserved(method) && !is_total {
            lowered = self.finished(&lowered);
        }
        // Changing a captured variable would make the closure `FnMut`.
        let id = self
            .root(receiver)
            .and_then(|root| self.find(root))
            .filter(|&id| id >= self.first_uncaptured);
        let may_change = id.is_some_and(|id| {
            self.variables[id].is_mutable || self.variables[id].role == Role::Reference
        });
        if method.to_string().contains("_mut") {
            // What it returns is a reference, and assigning through one keeps to the mask.
            self.root(receiver).map(|root| self.touch(root));
        } else if may_change && !names::only_reads(method) {
            lowered = self.restoring(receiver, lowered);
        }
        self.keeping_to_mask(args, lowered)
    }

    /// Lowers the methods that have another form on lanes.
    fn special_method(&mut self, call: &ExprMethodCall) -> Option<TokenStream> {
        let (receiver, arguments) = (&call.receiver, call.args.iter().collect::<Vec<_>>());
        let rewritten: Expr = match (
            call.method.to_string().as_str(),
            &arguments[..],
            bare(receiver),
        ) {
            ("into", [], Expr::Lit(_) | Expr::Unary(_)) if self.is_constant(receiver) => {
                return Some(call.to_token_stream());
            }
            ("iter" | "get" | "first" | "last", _, _) if self.role(receiver) == Role::Table => {
                let message = "a table in a formula has `len()`, `[index]` and `for`: write a `for` loop, or test the index";
                return Some(self.refuse(&call.method, message));
            }
            ("count", [], _) if self.is_search(receiver) => parse_quote!({
                let mut __count = 0_usize;
                for _ in #receiver {
                    __count += 1;
                }
                __count
            }),
            (
                "map" | "filter" | "filter_map" | "enumerate" | "take" | "skip" | "for_each"
                | "fold" | "any" | "all",
                _,
                _,
            ) if self.is_search(receiver) => {
                let message = "a formula takes `near` in a `for` loop, or with `count()`: do the rest in the loop's body";
                return Some(self.refuse(&call.method, message));
            }
            ("powi", [power], _) if !self.is_constant(power) => {
                let (base, power, on) = (self.value(receiver), self.value(power), &self.on);
                self.cost += EXPENSIVE;
                return Some(quote!(#base.powi_each(__f::Numeric::number(#power, #on.mask))));
            }
            ("col", [index], _) if !self.is_constant(index) => parse_quote!(#receiver[#index]),
            ("swap", [first, second], _) => parse_quote!({
                let (__first, __second) = (#first, #second);
                (#receiver[__first], #receiver[__second]) = (#receiver[__second], #receiver[__first]);
            }),
            ("contains", [item], Expr::Range(range)) => {
                let above = range.start.iter();
                let below = range.end.iter().map(|end| match range.limits {
                    RangeLimits::Closed(_) => quote!(__item <= (#end)),
                    RangeLimits::HalfOpen(_) => quote!(__item < (#end)),
                });
                parse_quote!({ let __item = *(#item); true #(& ((#above) <= __item))* #(& (#below))* })
            }
            _ => return None,
        };
        Some(self.value(&rewritten))
    }
}

/// Tests for the like of `&Vec3::Y`.
fn borrows_alias(argument: &Expr) -> bool {
    matches!(bare(argument), Expr::Reference(_))
        && super::tokens::mentions(argument, names::is_alias)
}

fn is_cmp(path: &syn::Path) -> bool {
    path.segments.iter().any(|segment| segment.ident == "cmp")
        && (last(path) == "min" || last(path) == "max")
}
