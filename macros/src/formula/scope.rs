//! The variables in scope, and which of them a piece of code may change.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Ident};

use super::Lowering;
use super::constant::Spread;
use super::tokens::bare;

pub type VariableId = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    /// A `&mut`, whose target may be from anywhere.
    Reference,
    Table,
    /// A parameter such as `&Grid`.
    Lent,
    /// An `add` operand, or a `&mut [E]`.
    Sums,
    /// An array that lives in memory.
    Local,
    /// A closure that is only ever called, and gets the mask each time.
    Routine,
    /// A closure that assigns what it captures.
    Assigner {
        takes_mask: bool,
    },
}

pub struct Variable {
    pub name: Ident,
    pub spread: Spread,
    pub role: Role,
    pub is_mutable: bool,
    /// No lane has assigned it yet.
    pub is_blank: bool,
    pub depth: usize,
    pub loop_depth: usize,
}

/// A point from which to ask what has happened since.
#[derive(Clone, Copy)]
pub struct Mark {
    variables: usize,
    touches: usize,
    exits: usize,
    cost: u32,
}

impl Lowering {
    pub(super) fn declare(&mut self, name: &Ident, is_mutable: bool) -> &mut Variable {
        self.variables.push_mut(Variable {
            name: name.clone(),
            spread: Spread::Varying,
            role: Role::Value,
            is_mutable,
            is_blank: false,
            depth: self.depth,
            loop_depth: self.loop_depth,
        })
    }

    /// Declares a variable of the lowering's own, with no value in any lane.
    pub(super) fn temporary(&mut self, purpose: &str) -> (Ident, TokenStream) {
        let name = self.fresh(purpose);
        self.declare(&name, true).is_blank = true;
        let on = &self.on;
        let declaration = quote!(let mut #name = #on.blank(););
        (name, declaration)
    }

    /// Declares a mask that is clear in every lane.
    pub(super) fn flag(&mut self, purpose: &str) -> (Ident, TokenStream) {
        let name = self.fresh(purpose);
        self.declare(&name, true);
        let on = &self.on;
        let declaration = quote!(let mut #name = #on.truth(false););
        (name, declaration)
    }

    /// Sets a flag in the executing lanes.
    pub(super) fn raise(&mut self, flag: &Ident) -> TokenStream {
        self.touch(flag);
        let on = &self.on;
        quote!(#flag |= #on.mask;)
    }

    pub(super) fn find(&self, name: &Ident) -> Option<VariableId> {
        self.variables.iter().rposition(|variable| variable.name == *name)
    }

    pub(super) fn variable(&self, expression: &Expr) -> Option<&Variable> {
        let Expr::Path(path) = bare(expression) else { return None };
        Some(&self.variables[self.find(path.path.get_ident()?)?])
    }

    pub(super) fn role(&self, expression: &Expr) -> Role {
        match bare(expression) {
            Expr::Reference(borrow) if self.role(&borrow.expr) == Role::Table => Role::Table,
            Expr::Reference(borrow) if self.sums(&borrow.expr).is_some() => Role::Sums,
            _ if self.asks_a_table(expression, "group") => Role::Table,
            Expr::Reference(borrow) if borrow.mutability.is_some() => Role::Reference,
            Expr::Index(index) if self.is_part(index) => Role::Table,
            Expr::MethodCall(call) if call.method.to_string().contains("_mut") => Role::Reference,
            other => self.variable(other).map_or(Role::Value, |variable| variable.role),
        }
    }

    /// Tests for `table.method(argument)`, where that may be a grid or groups.
    pub(super) fn asks_a_table(&self, expression: &Expr, method: &str) -> bool {
        matches!(bare(expression), Expr::MethodCall(call) if call.method == method
            && call.args.len() == 1
            && matches!(self.role(&call.receiver), Role::Table | Role::Lent))
    }

    /// Returns `nodes` for `nodes` and `*nodes`, if that is something to add to.
    pub(super) fn sums<'a>(&self, expression: &'a Expr) -> Option<&'a Expr> {
        match bare(expression) {
            Expr::Unary(unary) => self.sums(&unary.expr),
            other => {
                self.variable(other).filter(|variable| variable.role == Role::Sums).map(|_| other)
            }
        }
    }

    /// Notes that a variable may change here, and says whether that must keep to the mask.
    pub(super) fn touch(&mut self, name: &Ident) -> bool {
        let Some(id) = self.find(name) else { return true };
        self.touches.push((id, name.clone()));
        // Through `macro_rules!`, an outer variable of the same name can still be meant.
        let is_outer = |other: &Variable| other.name == *name && other.depth < self.depth;
        let is_outer = self.variables.iter().any(is_outer);
        let variable = &mut self.variables[id];
        let is_first =
            std::mem::take(&mut variable.is_blank) && variable.loop_depth == self.loop_depth;
        self.unmasked_depth != Some(self.depth) && (variable.is_borrowed() || is_outer && !is_first)
    }

    pub(super) fn mark(&self) -> Mark {
        let (variables, touches) = (self.variables.len(), self.touches.len());
        Mark { variables, touches, exits: self.exits.len(), cost: self.cost }
    }

    /// Ends the scope of the variables declared since.
    pub(super) fn forget(&mut self, mark: Mark) {
        self.variables.truncate(mark.variables);
        let later = self.touches.split_off(mark.touches);
        self.touches.extend(later.into_iter().filter(|(id, _)| *id < mark.variables));
    }

    pub(super) fn declared_since(&mut self, mark: Mark) -> &mut [Variable] {
        &mut self.variables[mark.variables..]
    }

    pub(super) fn has_touched(&self, mark: Mark) -> bool {
        self.touches[mark.touches..].iter().any(|(id, _)| *id < mark.variables)
    }

    /// Lists the older variables that may have changed since, as nested pairs.
    pub(super) fn touched(&self, mark: Mark) -> TokenStream {
        let mut touches: Vec<_> = self.touches[mark.touches..].iter().collect();
        touches.retain(|(id, _)| *id < mark.variables && self.variables[*id].role != Role::Local);
        touches.sort_by_key(|(id, _)| id);
        touches.dedup_by_key(|(id, _)| *id);
        touches.into_iter().fold(quote!(()), |rest, (id, name)| {
            let star = self.variables[*id].is_borrowed().then(|| quote!(*));
            quote!((&mut #star #name, #rest))
        })
    }

    /// Whether some lanes may since have left for a target that is still open.
    pub(super) fn has_exited(&self, mark: Mark) -> bool {
        self.exits[mark.exits..].iter().any(|&target| target < self.targets.len())
    }

    pub(super) fn cost_since(&self, mark: Mark) -> u32 {
        self.cost - mark.cost
    }
}

impl Variable {
    /// What is not `mut` can only be changed if it is a reference.
    fn is_borrowed(&self) -> bool {
        self.role == Role::Reference || !self.is_mutable
    }
}
