//! `loop`, `while` and `for`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::{Block, Expr, ExprForLoop, ExprLoop, ExprWhile, Ident, Pat, parse_quote};

use super::Lowering;
use super::constant::Spread;
use super::names::{constructor, is_cheap, only_reads};
use super::neighbours::{OUTER_LOOPS, is_innermost};
use super::region::EXPENSIVE;
use super::scope::Role;
use super::sequence::Sequence;
use super::tokens::{any_tail, bare, group, may_exit, mentions};

impl Lowering {
    pub(super) fn endless_loop(
        &mut self,
        looped: &ExprLoop,
        result: Option<&Ident>,
    ) -> TokenStream {
        self.breakable(looped.label.as_ref(), result, |this| {
            this.rounds(None, None, &looped.body, |_, _| quote!())
        })
    }

    pub(super) fn while_loop(
        &mut self,
        ExprWhile { label, cond, body, .. }: &ExprWhile,
    ) -> TokenStream {
        if !is_pure(cond) {
            // A recorded loop keeps nothing of what its test does.
            return self
                .endless_loop(&parse_quote!(#label loop { if #cond #body else { break } }), None);
        }
        self.breakable(label.as_ref(), None, |this| {
            this.rounds(None, Some(cond), body, |_, _| quote!())
        })
    }

    pub(super) fn for_loop(&mut self, looped: &ExprForLoop) -> TokenStream {
        if self.is_search(&looped.expr) {
            return self.search(looped);
        }
        let Some(copies) = self.copies_if_unrolled(looped) else {
            let mut setup = TokenStream::new();
            let sequence = self.sequence(&looped.expr, !may_exit(&looped.body), &mut setup);
            let rounds = self.breakable(looped.label.as_ref(), None, |this| {
                if is_innermost(&looped.attrs) {
                    this.targets.last_mut().expect("a loop is a target").left_with = OUTER_LOOPS;
                }
                this.rounds(Some(&sequence), None, &looped.body, |this, round| {
                    this.bind_item(&looped.pat, &sequence, round)
                })
            });
            return quote!({ #setup #rounds });
        };
        self.copies *= copies;
        let unrolled = self.unrolled(looped);
        self.copies /= copies;
        unrolled
    }

    /// Lowers a loop that is one on every back end. `start` gets the round's number.
    fn rounds(
        &mut self,
        sequence: Option<&Sequence>,
        condition: Option<&Expr>,
        body: &Block,
        start: impl FnOnce(&mut Self, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        self.cost += EXPENSIVE;
        let (state, mark, on) = (self.fresh("loop"), self.mark(), self.on.clone());
        self.depth += 1;
        self.loop_depth += 1;
        // Stopped lanes that ran on might send every round down the slow path of a guard.
        let runs_on =
            sequence.is_some() && !may_exit(body) || !has_guards(quote!(#condition #body));
        let outer = std::mem::replace(&mut self.unmasked_depth, runs_on.then_some(self.depth));
        let condition =
            condition.map_or(quote!(#on.truth(true)), |condition| self.condition(condition));
        let (start, body) = (start(self, &quote!(#state.round())), self.round(body));
        self.unmasked_depth = outer;
        self.depth -= 1;
        self.loop_depth -= 1;
        self.forget(mark);
        let (variables, has_exit) = (self.touched(mark), self.has_exited(mark));
        let count = sequence.map_or(quote!(None), |Sequence { count, .. }| quote!(Some(#count)));
        let is_uniform = sequence.is_some_and(|sequence| sequence.has_uniform_count);
        quote! {
            let mut #state = #on.open_loop(__f::Rounds { count: ::core::option::Option::#count, is_uniform: #is_uniform, has_exit: #has_exit, runs_on: #runs_on }, #variables);
            loop {
                #on.mask = #state.survivors();
                let __holds = #condition;
                if !#on.goes_on(&mut #state, __holds, #variables) { break; }
                { #start #body }
                if !#on.repeats(&mut #state, #variables) { break; }
            }
        }
    }

    /// Lowers a loop's body, at whose end the lanes that `continue` come back.
    fn round(&mut self, body: &Block) -> TokenStream {
        let (resumed, declaration) = self.flag("resumed");
        self.targets.last_mut().expect("a loop is a target").resumed = Some(resumed.clone());
        let (body, on) = (self.block(body, None), &self.on);
        quote!(#declaration #body #on.mask |= #resumed;)
    }

    /// Lowers a `for` that stays Rust's own, so that a GPU gets a copy of the body for each round.
    fn unrolled(
        &mut self,
        ExprForLoop { label, pat, expr: items, body, .. }: &ExprForLoop,
    ) -> TokenStream {
        let is_constant = self.is_constant(items);
        let code = if is_constant { self.plain(items) } else { self.value(items) };
        let has_exit = may_exit(body);
        self.breakable(label.as_ref(), None, |this| {
            let (mark, cost) = (this.mark(), this.cost);
            this.depth += usize::from(has_exit);
            this.loop_depth += 1;
            let pattern = this.bind_unrolled(pat, items, is_constant);
            let body = if has_exit {
                this.guarded(|this| {
                    this.cost += EXPENSIVE;
                    this.round(body)
                })
            } else {
                this.round(body)
            };
            this.depth -= usize::from(has_exit);
            this.loop_depth -= 1;
            this.cost += this.cost - cost;
            this.forget(mark);
            quote!(for #pattern in #code { #body })
        })
    }

    fn bind_unrolled(&mut self, pattern: &Pat, items: &Expr, is_constant: bool) -> TokenStream {
        if let (Pat::Tuple(pair), Expr::MethodCall(call), false) =
            (pattern, bare(items), is_constant)
            && call.method == "enumerate"
            && pair.elems.len() == 2
        {
            let counter = self.bind(&pair.elems[0], Spread::Constant);
            let item = self.bind_unrolled(&pair.elems[1], &call.receiver, false);
            return quote!((#counter, #item));
        }
        let mark = self.mark();
        let bound =
            self.bind(pattern, if is_constant { Spread::Constant } else { Spread::Varying });
        if mentions(items, |word| word == "mut" || word == "iter_mut") {
            self.declared_since(mark)
                .iter_mut()
                .for_each(|variable| variable.role = Role::Reference);
        }
        bound
    }
}

/// Whether a condition surely changes nothing and binds nothing.
fn is_pure(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Unary(unary) => is_pure(&unary.expr),
        Expr::Cast(cast) => is_pure(&cast.expr),
        Expr::Field(field) => is_pure(&field.base),
        Expr::Index(item) => is_pure(&item.expr) && is_pure(&item.index),
        Expr::Binary(both) => is_pure(&both.left) && is_pure(&both.right),
        Expr::MethodCall(call) => {
            only_reads(&call.method) && is_pure(&call.receiver) && call.args.iter().all(is_pure)
        }
        _ => false,
    }
}

/// Whether code calls anything that may have a slow path for unusual numbers.
fn has_guards(code: TokenStream) -> bool {
    any_tail(code, &|tail| match (&tail[0], group(tail.get(1), Delimiter::Parenthesis)) {
        (TokenTree::Ident(name), Some(_)) => {
            let is_keyword =
                ["if", "while", "let", "in", "match", "return"].iter().any(|word| name == word);
            !(is_keyword || is_cheap(name) || name == "sqrt" || constructor(name).is_some())
        }
        _ => false,
    })
}
