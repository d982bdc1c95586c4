//! What `for` runs over, as a count of rounds and the item of each.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::{Expr, ExprForLoop, ExprMethodCall, ExprRange, Ident, Pat, RangeLimits};

use super::constant::{Spread, integer};
use super::names::takes_plain_integers;
use super::scope::Role;
use super::tokens::{any_tail, bare, group, mentions};
use super::{Dialect, Lowering};

/// A constant range of up to this many rounds is unrolled, unless nested loops then make more than
/// `MOST_COPIES` of the body.
const MOST_ROUNDS: u64 = 32;
const MOST_COPIES: u64 = 128;

pub struct Sequence {
    /// A variable with the number of rounds.
    pub count: Ident,
    pub has_uniform_count: bool,
    items: Items,
}

enum Items {
    Range {
        start: Ident,
        is_uniform: bool,
    },
    Indexed {
        source: Ident,
        is_borrowed: bool,
    },
    Copied(Box<Items>),
    Enumerated(Box<Items>),
    Zipped(Box<Items>, Box<Items>),
    /// Round `r` takes the item that `#prefix r` names.
    Reordered {
        inner: Box<Items>,
        prefix: TokenStream,
        is_uniform: bool,
    },
}

impl Lowering {
    /// Returns the number of rounds, as far as it is known, of a loop that stays Rust's own.
    pub(super) fn copies_if_unrolled(&self, looped: &ExprForLoop) -> Option<u64> {
        let needs_plain =
            |call: &[TokenTree]| match (&call[0], group(call.get(1), Delimiter::Parenthesis)) {
                (TokenTree::Ident(callee), Some(arguments)) => {
                    // Generic code in a body may take the counter as a plain number.
                    (self.dialect == Dialect::Fuse || takes_plain_integers(callee))
                        && mentions(arguments.stream(), |word| {
                            mentions(&looped.pat, |bound| bound == word)
                        })
                }
                _ => false,
            };
        self.unrolled_rounds(&looped.expr, any_tail(&looped.body, &needs_plain))
    }

    fn unrolled_rounds(&self, items: &Expr, needs_plain: bool) -> Option<u64> {
        match bare(items) {
            // Behind an adaptor, this gets its refusal as a value.
            _ if self.is_search(items) => Some(1),
            Expr::Range(range @ ExprRange { start: Some(start), end: Some(end), .. })
                if self.is_constant(items) =>
            {
                let is_closed = matches!(range.limits, RangeLimits::Closed(_));
                let len = integer(end)
                    .zip(integer(start))
                    .map(|(end, start)| end - start + i128::from(is_closed));
                let is_short = match len.map(|len| len.clamp(1, MOST_COPIES.into()) as u64) {
                    Some(len) if len <= MOST_ROUNDS && len * self.copies <= MOST_COPIES => {
                        return Some(len);
                    }
                    Some(_) => false,
                    // It depends on the counter of a loop that is unrolled.
                    None => self.copies > 1 && mentions(range, |word| self.find(word).is_some()),
                };
                (is_short || needs_plain).then_some(1)
            }
            Expr::Range(_) => None,
            _ if self.role(items) == Role::Table => None,
            Expr::MethodCall(call) if call.method == "zip" => {
                let other = bare(call.args.first()?);
                if !matches!(other, Expr::Range(ExprRange { end: None, .. })) {
                    self.unrolled_rounds(other, needs_plain)?;
                }
                self.unrolled_rounds(&call.receiver, needs_plain)
            }
            Expr::MethodCall(call) => {
                let is_fixed = call.args.iter().all(|argument| self.is_constant(argument));
                (is_fixed || !is_adaptor(call)).then_some(())?;
                self.unrolled_rounds(&call.receiver, needs_plain)
            }
            _ => Some(1),
        }
    }

    /// Appends to `setup` what must run before the loop. One that `is_exhaustive` has no exit.
    pub(super) fn sequence(
        &mut self,
        items: &Expr,
        is_exhaustive: bool,
        setup: &mut TokenStream,
    ) -> Sequence {
        let (count, on) = (self.fresh("count"), self.on.clone());
        match bare(items) {
            Expr::Range(ExprRange { start: Some(first), limits, end, .. }) => {
                let (start, is_uniform) = (self.fresh("start"), self.is_uniform(first));
                let first = self.value(first);
                let last = end.as_ref().map_or(quote!(__f::Number::MAX), |end| self.value(end));
                let is_closed = end.is_none() || matches!(limits, RangeLimits::Closed(_));
                let must_fit = is_exhaustive && end.is_some();
                setup.extend(quote! {
                    let (#start, __end) = (#first, #last);
                    let #count = __f::rounds(#on, [#start, __end], #is_closed, #must_fit);
                });
                Sequence {
                    count,
                    has_uniform_count: self.is_uniform(items),
                    items: Items::Range { start, is_uniform },
                }
            }
            Expr::MethodCall(call) if is_adaptor(call) => self.adapted(call, is_exhaustive, setup),
            Expr::MethodCall(call)
                if self.role(items) != Role::Table
                    && self.unrolled_rounds(items, true).is_none() =>
            {
                self.refuse(&call.method, "`for` in a formula takes `rev`, `step_by`, `skip`, `take`, `zip` and `enumerate`: do the rest in its body");
                self.sequence(&call.receiver, is_exhaustive, setup)
            }
            other => {
                let is_borrowed =
                    self.role(other) == Role::Table || matches!(other, Expr::Reference(_));
                let has_uniform_count = self.is_uniform(other) || self.role(other) == Role::Local;
                let (code, source) = (self.indexed(other), self.fresh("source"));
                setup.extend(quote! {
                    let #source = &#code;
                    let #count = __f::Indexed::length(#source).narrow;
                });
                Sequence { count, has_uniform_count, items: Items::Indexed { source, is_borrowed } }
            }
        }
    }

    fn adapted(
        &mut self,
        call: &ExprMethodCall,
        is_exhaustive: bool,
        setup: &mut TokenStream,
    ) -> Sequence {
        let name = call.method.to_string();
        let is_whole = is_exhaustive && name != "take" && name != "zip";
        let Sequence { count, mut has_uniform_count, items } =
            self.sequence(&call.receiver, is_whole, setup);
        let (inner, amount, on) = (Box::new(items), self.fresh("amount"), self.on.clone());
        let mut is_uniform = has_uniform_count;
        if let (Some(argument), false) = (call.args.first(), name == "zip") {
            is_uniform = self.is_uniform(argument);
            has_uniform_count &= is_uniform;
            let argument = self.value(argument);
            setup.extend(quote!(let #amount = __f::rounds::<usize, _>(#on, [0.into(), #argument], false, false);));
        }
        let reordered = |inner, prefix| Items::Reordered { inner, prefix, is_uniform };
        let (new_count, items) = match (name.as_str(), *inner) {
            ("iter", Items::Indexed { source, .. }) => {
                (quote!(#count), Items::Indexed { source, is_borrowed: true })
            }
            ("copied" | "cloned", inner) => (quote!(#count), Items::Copied(inner.into())),
            ("enumerate", inner) => (quote!(#count), Items::Enumerated(inner.into())),
            ("rev", inner) => (quote!(#count), reordered(inner.into(), quote!(#count - 1 -))),
            ("skip", inner) => {
                (quote!(#count.saturating_sub(#amount)), reordered(inner.into(), quote!(#amount +)))
            }
            ("take", inner) => (quote!(#count.min(#amount)), inner),
            ("step_by", inner) => {
                setup.extend(self.fail(&quote!(#amount.cmpeq(0)), "the step of `step_by` is 0"));
                (quote!(#count.div_ceil(#amount)), reordered(inner.into(), quote!(#amount *)))
            }
            ("zip", inner) if !call.args.is_empty() => {
                let other = self.sequence(&call.args[0], false, setup);
                has_uniform_count &= other.has_uniform_count;
                let other_count = other.count;
                (quote!(#count.min(#other_count)), Items::Zipped(inner.into(), other.items.into()))
            }
            (_, inner) => (quote!(#count), inner),
        };
        let count = self.fresh("count");
        setup.extend(quote!(let #count = #new_count;));
        Sequence { count, has_uniform_count, items }
    }

    /// Binds a loop's pattern to the item of a round.
    pub(super) fn bind_item(
        &mut self,
        pattern: &Pat,
        sequence: &Sequence,
        round: &TokenStream,
    ) -> TokenStream {
        let (item, is_uniform) = self.item_of(&sequence.items, round, true);
        let mark = self.mark();
        let bound = self.bind(pattern, if is_uniform { Spread::Uniform } else { Spread::Varying });
        if let (Items::Enumerated(_), Pat::Tuple(pair)) = (&sequence.items, pattern)
            && matches!(pair.elems.first(), Some(Pat::Ident(counter)) if counter.mutability.is_none())
        {
            self.declared_since(mark)[0].spread = Spread::Uniform;
        }
        quote!(let #bound = #item;)
    }

    /// Also says whether the item is the same in every lane.
    fn item_of(&self, items: &Items, round: &TokenStream, is_alike: bool) -> (TokenStream, bool) {
        let on = &self.on;
        match items {
            Items::Range { start, is_uniform } => {
                (quote!(__f::nth(#start, #round)), is_alike && *is_uniform)
            }
            Items::Indexed { source, is_borrowed } => {
                let borrow = is_borrowed.then(|| quote!(&));
                let access = quote!(__f::Access { on: #on, index: #round, is_uniform: #is_alike, site: ::core::option::Option::None });
                (quote!(#borrow __f::Indexed::item_at(#source, #access)), false)
            }
            Items::Copied(inner) => {
                let (item, _) = self.item_of(inner, round, is_alike);
                (quote!(*#item), false)
            }
            Items::Enumerated(inner) => {
                let (item, _) = self.item_of(inner, round, is_alike);
                (quote!((#round.cast::<usize>(), #item)), false)
            }
            Items::Zipped(first, second) => {
                let [(first, _), (second, _)] =
                    [first, second].map(|part| self.item_of(part, round, is_alike));
                (quote!((#first, #second)), false)
            }
            Items::Reordered { inner, prefix, is_uniform } => {
                self.item_of(inner, &quote!((#prefix #round)), is_alike && *is_uniform)
            }
        }
    }
}

fn is_adaptor(call: &ExprMethodCall) -> bool {
    let adaptors = [
        "iter",
        "into_iter",
        "copied",
        "cloned",
        "enumerate",
        "rev",
        "skip",
        "take",
        "step_by",
        "zip",
    ];
    adaptors.iter().any(|adaptor| call.method == adaptor)
}
