//! Code that only some lanes run, and how lanes leave it early.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Ident, Label, Lifetime};

use super::Lowering;
use super::tokens::may_return;

/// From this cost on, code is skipped when no lane needs it. Less runs faster than a jump.
pub const EXPENSIVE: u32 = 10;

/// A function, a loop or a labelled block.
pub struct Target {
    pub label: Option<Lifetime>,
    /// Takes the value of `break` or `return`.
    pub result: Option<Ident>,
    /// Flags the lanes that leave for a target further out.
    pub passed: Option<Ident>,
    /// Flags the lanes that `continue`, in a loop.
    pub resumed: Option<Ident>,
    /// How many of the targets around it its `break` leaves too.
    pub left_with: usize,
}

pub enum Exit {
    Break,
    Continue,
    Return,
}

impl Lowering {
    /// Runs `body` in the lanes of `condition`.
    pub(super) fn region(
        &mut self,
        condition: &TokenStream,
        body: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        self.depth += 1;
        let region = self.skippable(condition, body);
        self.depth -= 1;
        region
    }

    /// Runs `body` unless every lane has left. Those that have no longer need the variables here.
    pub(super) fn guarded(&mut self, body: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let on = &self.on;
        self.skippable(&quote!(#on.truth(true)), body)
    }

    fn skippable(
        &mut self,
        condition: &TokenStream,
        body: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let mark = self.mark();
        let body = body(self);
        self.forget(mark);
        let (has_exit, arm, on) = (self.has_exited(mark), self.fresh("arm"), &self.on);
        if self.cost_since(mark) < EXPENSIVE {
            return quote!(let #arm = #on.narrow(#condition); { #body } #on.widen(#arm, #has_exit););
        }
        let variables = self.touched(mark);
        quote! {
            let #arm = #on.open_arm(#condition, #variables);
            if #arm.runs { #body }
            #on.close_arm(#arm, #has_exit, #variables);
        }
    }

    /// Lowers what `break` can leave. The lanes that do so go on after it.
    pub(super) fn breakable(
        &mut self,
        label: Option<&Label>,
        result: Option<&Ident>,
        body: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (mark, outer) = (self.mark(), self.fresh("outer"));
        let (passed, declaration) = self.flag("passed");
        let label = label.map(|label| label.name.clone());
        self.targets.push(Target {
            label,
            result: result.cloned(),
            passed: Some(passed.clone()),
            resumed: None,
            left_with: 0,
        });
        let (first_exit, body) = (self.exits.len(), body(self));
        self.targets.pop();
        // The next target takes the same number.
        let exits = self.exits.split_off(first_exit);
        self.exits.extend(exits.into_iter().filter(|&target| target < self.targets.len()));
        self.forget(mark);
        let on = &self.on;
        quote!({ let #outer = #on.mask; #declaration #body #on.mask = #outer & !#passed; })
    }

    pub(super) fn exit(
        &mut self,
        at: &Expr,
        kind: Exit,
        label: Option<&Lifetime>,
        value: Option<&Expr>,
    ) -> TokenStream {
        let found = self.targets.iter().rposition(|target| match (&kind, label) {
            (Exit::Return, _) => target.passed.is_none(),
            (_, Some(label)) => target.label.as_ref() == Some(label),
            (_, None) => target.resumed.is_some(),
        });
        let Some(mut number) = found else {
            return self.refuse(at, "there is no such loop to leave");
        };
        if matches!(kind, Exit::Break) {
            number -= self.targets[number].left_with;
        }
        let result = self.targets[number].result.clone();
        let mut code = match (value, &kind, &result) {
            (Some(value), ..) => self.flow(value, result.as_ref()),
            (None, Exit::Break | Exit::Return, Some(result)) => quote!(let () = #result;),
            _ => quote!(),
        };
        let passed = self.targets[number + 1..].iter().filter_map(|target| target.passed.clone());
        let resumed =
            self.targets[number].resumed.clone().filter(|_| matches!(kind, Exit::Continue));
        for flag in passed.chain(resumed).collect::<Vec<_>>() {
            code.extend(self.raise(&flag));
        }
        self.exits.push(number);
        let on = &self.on;
        quote!(#code #on.mask = #on.truth(false);)
    }

    /// Lowers what `return` can leave, as a value.
    pub(super) fn function_body(&mut self, body: &Expr, ty: Option<&TokenStream>) -> TokenStream {
        let narrows = may_return(body);
        if !narrows && ty.is_none() {
            return self.value(body);
        }
        let (result, declaration) = self.temporary("result");
        self.targets.push(Target {
            label: None,
            result: Some(result.clone()),
            passed: None,
            resumed: None,
            left_with: 0,
        });
        self.depth += usize::from(narrows);
        let statements = self.flow(body, Some(&result));
        self.depth -= usize::from(narrows);
        self.targets.pop();
        // Known early, the type keeps one mistake from being reported twice.
        let ty = ty.map(|ty| quote!(let _: #ty = #result;));
        quote!({ #declaration #ty #statements #result })
    }
}
