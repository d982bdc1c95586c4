//! `if`, `match`, `let else`, `?`, `&&` and `||`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{BinOp, Expr, ExprIf, ExprMatch, ExprTry, Ident, Pat, parse_quote};

use super::Lowering;
use super::constant::Spread;
use super::pattern::Matching;
use super::tokens::bare;

/// One of the things that must hold, in turn, for an arm to run.
enum Test<'a> {
    Condition(&'a Expr),
    /// A pattern, and a variable that holds what it is matched with.
    Pattern(&'a Pat, &'a Ident),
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

fn split_guard(pattern: &Pat) -> (&Pat, Option<&Expr>) {
    match pattern {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        other => (other, None),
    }
}

impl Lowering {
    pub(super) fn condition(&mut self, condition: &Expr) -> TokenStream {
        let (value, on) = (self.value(condition), &self.on);
        quote::quote_spanned!(syn::spanned::Spanned::span(condition)=> __f::truth(#value, #on.mask))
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
        let (held, passes) = (self.fresh("tested"), self.fresh("passes"));
        let (start, (mask, matching)) = match *test {
            Test::Pattern(pattern, value) => (quote!(), self.matching(pattern, &quote!(#value))),
            Test::Condition(Expr::Let(binding)) => {
                let value = self.value(&binding.expr);
                (quote!(let #held = #value;), self.matching(&binding.pat, &quote!(#held)))
            }
            Test::Condition(condition) => {
                (quote!(), (self.condition(condition), Matching::default()))
            }
        };
        let on = self.on.clone();
        let flagging = later.is_empty().then(|| {
            self.touch(taken);
            if is_first {
                quote!(#taken |= #passes;)
            } else {
                quote!(#taken |= #passes & #on.mask;)
            }
        });
        let region = self.region(&quote!(#passes), |this| {
            let (bindings, rest) =
                (this.bind_matched(&matching), this.arm(later, taken, false, body));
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
        let (mark, mut tests) = (self.mark(), Vec::new());
        chain(&choice.cond, &mut tests);
        let (taken, declaration) = self.flag("taken");
        let first = self.arm(&tests, &taken, true, &|this| this.block(&choice.then_branch, result));
        let second = otherwise
            .map(|otherwise| self.region(&quote!(!#taken), |this| this.flow(otherwise, result)));
        self.forget(mark);
        quote!({ #declaration #first #second })
    }

    pub(super) fn match_arms(&mut self, choice: &ExprMatch, result: Option<&Ident>) -> TokenStream {
        if self.is_constant(&choice.expr)
            && choice.arms.iter().all(|arm| split_guard(&arm.pat).1.is_none())
        {
            let value = self.plain(&choice.expr);
            let arms = choice.arms.iter().map(|arm| {
                let mark = self.mark();
                let (pattern, body) =
                    (self.bind(&arm.pat, Spread::Constant), self.flow(&arm.body, result));
                self.forget(mark);
                quote!(#pattern => { #body })
            });
            return quote!(match #value { #(#arms)* });
        }
        let (value, held, mark) = (self.value(&choice.expr), self.fresh("matched"), self.mark());
        let (taken, declaration) = self.flag("taken");
        let mut code = quote!(let #held = #value; #declaration);
        for arm in &choice.arms {
            let (pattern, guard) = split_guard(&arm.pat);
            let mut tests = vec![Test::Pattern(pattern, &held)];
            guard.into_iter().for_each(|guard| chain(guard, &mut tests));
            code.extend(self.arm(&tests, &taken, true, &|this| this.flow(&arm.body, result)));
        }
        self.forget(mark);
        let check = (self.dialect == super::Dialect::Fuse).then(|| {
            // No plain form has proved that the arms cover every value.
            self.fail(&quote!(!#taken), "no arm of a `match` fits")
        });
        quote!({ #code #check })
    }

    pub(super) fn let_else(
        &mut self,
        pattern: &Pat,
        value: &Expr,
        otherwise: &Expr,
    ) -> TokenStream {
        let (value, held) = (self.value(value), self.fresh("tested"));
        let (mask, matching) = self.matching(pattern, &quote!(#held));
        let leaving = self.region(&quote!(!#mask), |this| this.flow(otherwise, None));
        let bindings = self.bind_matched(&matching);
        quote!(let #held = #value; #leaving #bindings)
    }

    pub(super) fn question_mark(&mut self, attempt: &ExprTry) -> TokenStream {
        let (value, held) = (self.value(&attempt.expr), self.fresh("tried"));
        let leaving =
            self.region(&quote!(!#held.exists), |this| this.flow(&parse_quote!(return None), None));
        quote!(({ let #held = #value; #leaving #held.value }))
    }

    pub(super) fn short_circuit(&mut self, left: &Expr, is_and: bool, right: &Expr) -> TokenStream {
        let (value, first, mark) = (self.condition(left), self.fresh("first"), self.mark());
        let (second, declaration) = self.flag("second");
        let (needed, operator) =
            if is_and { (quote!(#first), quote!(&)) } else { (quote!(!#first), quote!(|)) };
        let region = self.region(&needed, |this| {
            let value = this.condition(right);
            this.touch(&second);
            quote!(#second = #value;)
        });
        self.forget(mark);
        quote!(({ let #first = #value; #declaration #region #first #operator #second }))
    }
}
