//! Divergent control flow: code that only some lanes run, and how lanes leave it early.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Ident, Label, Lifetime};

use super::tokens::may_return;
use super::{Lowering, Nesting};

/// From this cost on, code is skipped when no lane needs it. Less runs faster than a jump.
pub const EXPENSIVE: u32 = 10;

pub const NARROWED: Nesting = Nesting { masks: 1, regions: 0, loops: 0 };
/// The body of a loop or a closure.
pub const REPEATED: Nesting = Nesting { masks: 1, regions: 1, loops: 1 };

/// What a function returns.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    Inferred,
    Unit,
    Typed(&'a TokenStream),
}

/// A function, a loop or a labelled block.
pub struct Target {
    pub label: Option<Lifetime>,
    /// Takes the value of `break` or `return`.
    pub result: Option<Ident>,
    /// Flags the lanes that leave for a target further out.
    pub passed: Option<Ident>,
    /// Flags the lanes that `continue`, in a loop.
    pub resumed: Option<Ident>,
}

pub enum Exit {
    Break,
    Continue,
    Return,
}

impl Lowering<'_> {
    /// Returns what must follow each change of the mask, so that closures see it.
    pub(super) fn publish_mask(&self) -> Option<TokenStream> {
        let (on, closures) = (&self.on, &self.closures);
        self.has_closures.then(|| quote!(#closures.set(#on.mask);))
    }

    /// Lowers `body` so much further in.
    pub(super) fn nested<T>(&mut self, by: Nesting, body: impl FnOnce(&mut Self) -> T) -> T {
        let (outer @ Nesting { masks, regions, loops }, mark) = (self.nesting, self.mark());
        self.nesting = Nesting {
            masks: masks + by.masks,
            regions: regions + by.regions,
            loops: loops + by.loops,
        };
        let lowered = body(self);
        self.nesting = outer;
        self.forget(mark);
        lowered
    }

    /// Runs `body` in the lanes of `condition`.
    pub(super) fn region(
        &mut self,
        condition: &TokenStream,
        body: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        self.nested(NARROWED, |this| this.skippable(condition, body))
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
        let body = self.nested(Nesting { regions: 1, ..Nesting::default() }, body);
        let (has_exit, arm, publish, on) =
            (self.has_exited(mark), self.fresh("arm"), self.publish_mask(), &self.on);
        if self.cost_since(mark) < EXPENSIVE {
            return quote!(let #arm = #on.narrow(#condition); { #publish #body } #on.widen(#arm, #has_exit); #publish);
        }
        quote! {
            let #arm = #on.open_arm(#condition);
            if #arm.runs { #publish #body }
            #on.close_arm(#arm, #has_exit);
            #publish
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
        if label.is_some() && self.targets.iter().any(|target| target.label == label) {
            self.refuse(&label, "a formula cannot tell this label from the outer one: rename one");
        }
        self.targets.push(Target {
            label,
            result: result.cloned(),
            passed: Some(passed.clone()),
            resumed: None,
        });
        let (first_exit, body) = (self.exits.len(), body(self));
        self.targets.pop();
        // The next target takes the same number.
        let exits = self.exits.split_off(first_exit);
        self.exits.extend(exits.into_iter().filter(|&target| target < self.targets.len()));
        self.forget(mark);
        let (publish, on) = (self.publish_mask(), &self.on);
        quote!({ let #outer = #on.mask; #declaration #body #on.mask = #outer & !#passed; #publish })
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
        let Some(number) = found else {
            return self.refuse(at, "there is no such loop to leave");
        };
        let (result, on) = (self.targets[number].result.clone(), self.on.clone());
        let mut code = match (value, &kind, &result) {
            (Some(value), ..) => self.flow(value, result.as_ref()),
            (None, Exit::Break | Exit::Return, Some(result)) => quote!(let () = #result;),
            _ => quote!(),
        };
        let passed = self.targets[number + 1..].iter().filter_map(|target| target.passed.clone());
        let resumed =
            self.targets[number].resumed.clone().filter(|_| matches!(kind, Exit::Continue));
        for flag in passed.chain(resumed).collect::<Vec<_>>() {
            code.extend(self.raise(&flag, &quote!(#on.mask)));
        }
        self.exits.push(number);
        let publish = self.publish_mask();
        quote!(#code #on.mask = #on.truth(false); #publish)
    }

    /// Lowers what `return` can leave, as a value.
    pub(super) fn function_body(&mut self, body: &Expr, output: Output) -> TokenStream {
        let narrows = may_return(body);
        if !narrows && matches!(output, Output::Inferred) {
            return self.value(body);
        }
        let (result, declaration) = self.temporary("result");
        let target = Some(&result).filter(|_| !matches!(output, Output::Unit));
        self.targets.push(Target {
            label: None,
            result: target.cloned(),
            passed: None,
            resumed: None,
        });
        let nesting = if narrows { NARROWED } else { Nesting::default() };
        let statements = self.nested(nesting, |this| this.flow(body, target));
        self.targets.pop();
        // Known early, the type keeps one mistake from being reported twice.
        let ty = match output {
            Output::Inferred => quote!(_),
            Output::Unit => quote!(()),
            Output::Typed(ty) => ty.clone(),
        };
        quote!({ #declaration let _: #ty = #result; #statements #result })
    }
}
