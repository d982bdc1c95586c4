//! `if`, `match`, `let else`, `?`, `&&` and `||`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{BinOp, Expr, ExprIf, ExprMatch, ExprTry, Ident, Pat, PatOr, Type, parse_quote};

use super::borrow::Borrow;
use super::pattern::names_in;
use super::region::EXPENSIVE;
use super::scope::Facts;
use super::tokens::{bare, integer, mentions};
use super::{Dialect, Lowering};

/// What patterns are matched with.
#[derive(Clone)]
struct Scrutinee {
    place: TokenStream,
    facts: Facts,
}

/// One of the things that must hold, in order, for an arm to run.
enum Test<'a> {
    Condition(&'a Expr),
    Pattern(&'a Pat, &'a Scrutinee),
}

/// Splits a condition at each `&&`, if it binds variables.
fn chain<'a>(condition: &'a Expr, tests: &mut Vec<Test<'a>>) {
    fn binds(condition: &Expr) -> bool {
        match bare(condition) {
            Expr::Binary(both) => binds(&both.left) || binds(&both.right),
            other => matches!(other, Expr::Let(_)),
        }
    }
    match bare(condition) {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) && binds(condition) => {
            chain(&both.left, tests);
            chain(&both.right, tests);
        }
        other => tests.push(Test::Condition(other)),
    }
}

/// Whether a pattern has alternatives other than distinct literals.
fn may_match_twice(pattern: &Pat) -> bool {
    struct Alternatives(bool);

    impl VisitMut for Alternatives {
        fn visit_pat_or_mut(&mut self, choices: &mut PatOr) {
            let value = |case: &Pat| {
                if let Pat::Lit(literal) = case {
                    integer(&Expr::Lit(literal.clone()))
                } else {
                    None
                }
            };
            let values: Option<HashSet<_>> = choices.cases.iter().map(value).collect();
            self.0 |= values.is_none_or(|values| values.len() < choices.cases.len());
        }
    }

    let mut alternatives = Alternatives(false);
    alternatives.visit_pat_mut(&mut pattern.clone());
    alternatives.0
}

fn split_guard(pattern: &Pat) -> (&Pat, Option<&Expr>) {
    match pattern {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        other => (other, None),
    }
}

impl Lowering<'_> {
    pub(super) fn condition(&mut self, condition: &Expr) -> TokenStream {
        let (value, on) = (self.value(condition), &self.on);
        quote::quote_spanned!(syn::spanned::Spanned::span(condition)=> __f::truth(#value, #on.mask))
    }

    /// Returns the statement that evaluates what is matched, and where that then is.
    fn scrutinee(
        &mut self,
        value: &Expr,
        ty: Option<&Type>,
        patterns: impl quote::ToTokens,
    ) -> (TokenStream, Scrutinee) {
        let facts = Facts { borrow: self.borrow(value), ..Facts::default() };
        let is_lent = facts.borrow != Borrow::None || mentions(patterns, |word| word == "ref");
        let (code, ty) =
            (self.value(value), ty.map_or(quote!(_), |ty| self.lower_type(ty, &quote!(__f))));
        // A copy would take the changes that are meant for the place, and one borrow for all arms would forbid them.
        let is_borrowed_place =
            matches!(bare(value), Expr::Reference(borrow) if self.is_direct_place(&borrow.expr));
        if is_borrowed_place || is_lent && self.is_direct_place(value) {
            return (quote!(let _: &#ty = &#code;), Scrutinee { place: code, facts });
        }
        let held = self.fresh("matched");
        (quote!(let #held: #ty = #code;), Scrutinee { place: quote!(#held), facts })
    }

    fn bind_scrutinee(
        &mut self,
        pattern: &Pat,
        Scrutinee { place, facts }: &Scrutinee,
    ) -> TokenStream {
        let [bound, unpacking] = self.bind_and_unpack(pattern, facts, true);
        if names_in(pattern).is_empty() {
            quote!()
        } else {
            quote!(let #bound = #place; #unpacking)
        }
    }

    /// Runs `body` in the lanes that pass every test and are not yet `taken`, and flags them so.
    fn arm(
        &mut self,
        tests: &[Test],
        taken: &Ident,
        is_first: bool,
        body: &dyn Fn(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let [test, later @ ..] = tests else { return body(self) };
        let (start, matched) = match *test {
            Test::Pattern(pattern, scrutinee) => (quote!(), Some((pattern, scrutinee.clone()))),
            Test::Condition(Expr::Let(binding)) => {
                let (start, scrutinee) = self.scrutinee(&binding.expr, None, &binding.pat);
                (start, Some((&*binding.pat, scrutinee)))
            }
            Test::Condition(_) => (quote!(), None),
        };
        let mask = match (&matched, test) {
            (Some((pattern, scrutinee)), _) => self.matching(pattern, &scrutinee.place),
            (None, Test::Condition(condition)) => self.condition(condition),
            (None, Test::Pattern(..)) => unreachable!("a pattern is matched"),
        };
        let (passes, on) = (self.fresh("passes"), self.on.clone());
        let lanes = if is_first { quote!(#passes) } else { quote!(#passes & #on.mask) };
        let flagging = later.is_empty().then(|| self.raise(taken, &lanes));
        let region = self.region(&quote!(#passes), |this| {
            let bindings =
                matched.map(|(pattern, scrutinee)| this.bind_scrutinee(pattern, &scrutinee));
            let rest = this.arm(later, taken, false, body);
            quote!(#bindings #rest)
        });
        quote!(#start let #passes = #mask & !#taken; #flagging #region)
    }

    pub(super) fn if_else(&mut self, choice: &ExprIf, result: Option<&Ident>) -> TokenStream {
        let otherwise = choice.else_branch.as_ref().map(|(_, otherwise)| &**otherwise);
        let result = otherwise.and(result);
        if self.is_constant(&choice.cond) {
            let (condition, first) =
                (self.plain(&choice.cond), self.block(&choice.then_branch, result));
            let second = otherwise.map(|otherwise| self.flow(otherwise, result));
            return quote!(if #condition #first else { #second });
        }
        // Where the condition is known, skipping an arm costs nothing.
        let cost = if self.uniformity(&choice.cond).is_surely_known() { EXPENSIVE } else { 0 };
        let (mark, mut tests) = (self.mark(), Vec::new());
        chain(&choice.cond, &mut tests);
        let (taken, declaration) = self.flag("taken");
        let first = self.arm(&tests, &taken, true, &|this| {
            this.cost += cost;
            this.block(&choice.then_branch, result)
        });
        let second = otherwise.map(|otherwise| {
            self.region(&quote!(!#taken), |this| {
                this.cost += cost;
                this.flow(otherwise, result)
            })
        });
        self.forget(mark);
        quote!({ #declaration #first #second })
    }

    /// Splits an arm at each `|`, if it binds variables, which each alternative finds in another place.
    fn alternatives<'a>(&self, arm: &'a syn::Arm) -> Vec<(&'a Pat, &'a syn::Arm)> {
        match split_guard(&arm.pat).0 {
            whole @ Pat::Or(choices)
                if !names_in(whole).iter().all(|name| self.is_tested(name)) =>
            {
                choices.cases.iter().map(|case| (case, arm)).collect()
            }
            whole => vec![(whole, arm)],
        }
    }

    pub(super) fn match_arms(&mut self, choice: &ExprMatch, result: Option<&Ident>) -> TokenStream {
        let is_plain =
            |arm: &syn::Arm| split_guard(&arm.pat).1.is_none() && self.may_bind_constants(&arm.pat);
        if self.is_constant(&choice.expr) && choice.arms.iter().all(is_plain) {
            let value = self.plain(&choice.expr);
            let arms = choice.arms.iter().map(|arm| {
                let mark = self.mark();
                let (pattern, body) = (self.bind_constants(&arm.pat), self.flow(&arm.body, result));
                self.forget(mark);
                quote!(#pattern => { #body })
            });
            return quote!(match #value { #(#arms)* });
        }
        let patterns = choice.arms.iter().map(|arm| &arm.pat);
        let ((mut code, scrutinee), mark) =
            (self.scrutinee(&choice.expr, None, quote!(#(#patterns)*)), self.mark());
        let (taken, declaration) = self.flag("taken");
        code.extend(declaration);
        let arms: Vec<_> = choice.arms.iter().flat_map(|arm| self.alternatives(arm)).collect();
        for (pattern, arm) in arms {
            let (_, guard) = split_guard(&arm.pat);
            let mut tests = vec![Test::Pattern(pattern, &scrutinee)];
            guard.into_iter().for_each(|guard| chain(guard, &mut tests));
            if guard.is_some_and(|guard| self.may_act(guard)) && may_match_twice(pattern) {
                // Rust runs the guard again for each alternative that matches.
                self.refuse(
                    pattern,
                    "before a guard that calls something, write an arm for each alternative",
                );
            }
            code.extend(self.arm(&tests, &taken, true, &|this| this.flow(&arm.body, result)));
        }
        self.forget(mark);
        // No plain form has proved that the arms cover every value.
        let check = (self.dialect == Dialect::Fuse)
            .then(|| self.fail(&quote!(!#taken), "no arm of a `match` fits"));
        quote!({ #code #check })
    }

    pub(super) fn let_else(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        value: &Expr,
        otherwise: &Expr,
    ) -> TokenStream {
        let (start, scrutinee) = self.scrutinee(value, ty, pattern);
        let mask = self.matching(pattern, &scrutinee.place);
        let leaving = self.region(&quote!(!#mask), |this| this.flow(otherwise, None));
        let bindings = self.bind_scrutinee(pattern, &scrutinee);
        quote!(#start #leaving #bindings)
    }

    pub(super) fn question_mark(&mut self, attempt: &ExprTry) -> TokenStream {
        let (value, held) = (self.value(&attempt.expr), self.fresh("tried"));
        let leaving =
            self.region(&quote!(!#held.exists), |this| this.flow(&parse_quote!(return None), None));
        quote!(({ let #held = #value; #leaving #held.value }))
    }

    pub(super) fn short_circuit(&mut self, left: &Expr, is_and: bool, right: &Expr) -> TokenStream {
        let (value, first, mark) = (self.condition(left), self.fresh("first"), self.mark());
        let ((second, declaration), on) = (self.flag("second"), self.on.clone());
        let (needed, operator) =
            if is_and { (quote!(#first), quote!(&)) } else { (quote!(!#first), quote!(|)) };
        let region = self.region(&needed, |this| {
            let value = this.condition(right);
            quote!(let __holds = #value; #on.overwrite(true, &mut #second, __holds);)
        });
        self.forget(mark);
        quote!(({ let #first = #value; #declaration #region #first #operator #second }))
    }
}
