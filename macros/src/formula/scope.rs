//! The variables in scope, and what an assignment to each must keep to.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident};

use super::borrow::Borrow;
use super::tokens::bare;
use super::uniformity::{Level, Uniformity};
use super::{Dialect, Lowering, Nesting};

pub type VariableId = usize;

/// How a variable is indexed. If this is wrong, that does not compile.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Value,
    /// It has no brackets of Rust's own.
    Table,
    /// A parameter such as `&Grid`, whose methods may give tables.
    Lent,
    /// An `add` operand, or a `&mut [E]`.
    ScatterAdd,
    /// An array that lives in a GPU's local memory.
    Local,
    /// An array that may live on the heap, and is reached through `*`.
    Long,
    /// The parameter of a closure or the item of a loop: a value, or a part of a table.
    Given,
    /// It is not indexed, and keeps to the mask of its call.
    Closure,
}

/// What is known of a variable.
#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    pub uniformity: Uniformity,
    pub role: Role,
    pub borrow: Borrow,
    pub is_mutable: bool,
}

pub struct Variable {
    name: Ident,
    /// The number in its new name, if it has one.
    renamed: Option<usize>,
    pub facts: Facts,
    /// No lane has assigned it yet.
    pub is_blank: bool,
    nesting: Nesting,
}

/// What an assignment must do about the inactive lanes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Masking {
    None,
    /// They no longer need the variable, but a recording must hear of the change.
    Overwrite,
    Masked,
}

/// A point from which to ask what has happened since.
#[derive(Clone, Copy)]
pub struct Mark {
    pub variables: usize,
    exits: usize,
    cost: u32,
}

impl Lowering<'_> {
    /// Returns the variable's name in the output.
    ///
    /// `macro_rules!` can keep two variables of one name apart, which the lowering can only guess. So where
    /// it matters which is meant, the later one is renamed, and a wrong guess does not compile.
    pub(super) fn declare(&mut self, name: &Ident, facts: Facts) -> Ident {
        let is_alike = |other: &Variable| {
            other.facts == facts
                && (facts == Facts::default() || facts.uniformity.level == Level::Constant)
        };
        let is_told_apart = self.namesakes_of(name).all(is_alike);
        let renamed = (!is_told_apart).then_some(self.variables.len());
        let nesting = self.nesting;
        self.variables.push(Variable {
            name: name.clone(),
            renamed,
            facts,
            is_blank: false,
            nesting,
        });
        self.name(name)
    }

    fn namesakes_of(&self, name: &Ident) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.name.unraw() == name.unraw())
    }

    /// Constants are emitted as written, so one cannot be renamed.
    pub(super) fn may_be_constant(&self, name: &Ident) -> bool {
        self.namesakes_of(name).all(|variable| variable.facts.uniformity.level == Level::Constant)
    }

    /// Returns the name that a use of a variable has in the output.
    pub(super) fn name(&mut self, name: &Ident) -> Ident {
        let Some(id) = self.find(name) else { return name.clone() };
        for Variable { name: passed_over, .. } in &self.variables[id + 1..] {
            if passed_over.unraw() == name.unraw() {
                // This compiles only if rustc too keeps the two apart.
                self.proofs
                    .extend(quote!({ let #name = (); let #passed_over = 0; let ((), _) = (#name, #passed_over); }));
            }
        }
        match self.variables[id].renamed {
            Some(number) => Ident::new(&format!("{}_shadow{number}", name.unraw()), name.span()),
            None => name.clone(),
        }
    }

    /// Declares a variable of the lowering's own, with no value in any lane.
    pub(super) fn temporary(&mut self, purpose: &str) -> (Ident, TokenStream) {
        let name = self.fresh(purpose);
        let declaration = self.declare_blank(&name, &quote!(_));
        (name, declaration)
    }

    pub(super) fn declare_blank(&mut self, name: &Ident, ty: &TokenStream) -> TokenStream {
        let name = self.declare(name, Facts { is_mutable: true, ..Facts::default() });
        self.variables.last_mut().expect("it was declared").is_blank = true;
        let on = &self.on;
        quote!(let mut #name: #ty = #on.blank();)
    }

    /// Declares a mask that is clear in every lane.
    pub(super) fn flag(&mut self, purpose: &str) -> (Ident, TokenStream) {
        let name = self.fresh(purpose);
        self.declare(&name, Facts { is_mutable: true, ..Facts::default() });
        let on = &self.on;
        let declaration = quote!(let mut #name = #on.truth(false););
        (name, declaration)
    }

    /// Sets a flag in some lanes, which are active.
    pub(super) fn raise(&mut self, flag: &Ident, lanes: &TokenStream) -> TokenStream {
        let on = self.on.clone();
        match self.masking(flag) {
            Masking::None => quote!(#flag |= #lanes;),
            _ => {
                quote!({ let __raised = #flag | #lanes; #on.overwrite(true, &mut #flag, __raised); })
            }
        }
    }

    pub(super) fn find(&self, name: &Ident) -> Option<VariableId> {
        let is_named = |variable: &Variable| variable.name.unraw() == name.unraw();
        let latest = self.variables.iter().rposition(is_named)?;
        let is_meant = |variable: &Variable| is_named(variable) && seem_alike(name, &variable.name);
        let is_alone = self.namesakes_of(name).count() == 1;
        if is_alone {
            Some(latest)
        } else {
            self.variables.iter().rposition(is_meant).or(Some(latest))
        }
    }

    pub(super) fn facts_of(&self, name: &Ident) -> Option<&Facts> {
        Some(&self.variables[self.find(name)?].facts)
    }

    pub(super) fn variable(&self, expression: &Expr) -> Option<&Facts> {
        let Expr::Path(path) = bare(expression) else { return None };
        self.facts_of(path.path.get_ident()?)
    }

    pub(super) fn role(&self, expression: &Expr) -> Role {
        match bare(expression) {
            Expr::Reference(borrow) if self.role(&borrow.expr) == Role::Table => Role::Table,
            Expr::Reference(borrow) if self.sums(&borrow.expr).is_some() => Role::ScatterAdd,
            Expr::MethodCall(call)
                if matches!(self.role(&call.receiver), Role::Table | Role::Lent) =>
            {
                Role::Table
            }
            Expr::Closure(_) => Role::Closure,
            Expr::Index(index) if self.is_part(index) => Role::Table,
            other => match self.variable(other).map_or(Role::Value, |facts| facts.role) {
                Role::Long | Role::Given => Role::Value,
                role => role,
            },
        }
    }

    /// Returns `nodes` for `nodes` and `*nodes`, if that is something to add to.
    pub(super) fn sums<'a>(&self, expression: &'a Expr) -> Option<&'a Expr> {
        match bare(expression) {
            Expr::Unary(unary) => self.sums(&unary.expr),
            other => {
                self.variable(other).filter(|facts| facts.role == Role::ScatterAdd).map(|_| other)
            }
        }
    }

    /// Whether code here runs in every lane, as a body with explicit masks does.
    pub(super) fn is_unmasked(&self) -> bool {
        self.dialect == Dialect::Fuse && self.nesting.regions == 0 && self.nesting.masks == 0
    }

    /// Says what a change to a variable, or through it, must keep to here.
    pub(super) fn masking(&self, name: &Ident) -> Masking {
        match self.find(name).map(|id| &self.variables[id]) {
            _ if self.is_unmasked() => Masking::None,
            Some(Variable { facts: Facts { borrow: Borrow::None, .. }, nesting, .. })
                if nesting.masks == self.nesting.masks =>
            {
                if nesting.regions == self.nesting.regions {
                    Masking::None
                } else {
                    Masking::Overwrite
                }
            }
            _ => Masking::Masked,
        }
    }

    /// Like `masking`, for an assignment, which may be the variable's first.
    pub(super) fn masking_of_assignment(&mut self, name: &Ident) -> Masking {
        let (masking, loops) = (self.masking(name), self.nesting.loops);
        let is_first = self.find(name).is_some_and(|id| {
            std::mem::take(&mut self.variables[id].is_blank)
                && self.variables[id].nesting.loops == loops
        });
        if is_first && masking == Masking::Masked { Masking::Overwrite } else { masking }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), exits: self.exits.len(), cost: self.cost }
    }

    /// Ends the scope of the variables declared since.
    pub(super) fn forget(&mut self, mark: Mark) {
        self.variables.truncate(mark.variables);
    }

    /// Whether some lanes may since have left for a target that is still open.
    pub(super) fn has_exited(&self, mark: Mark) -> bool {
        self.exits[mark.exits..].iter().any(|&target| target < self.targets.len())
    }

    pub(super) fn cost_since(&self, mark: Mark) -> u32 {
        self.cost - mark.cost
    }
}

/// Guesses whether two names come from the same expansion of a macro.
fn seem_alike(used: &Ident, declared: &Ident) -> bool {
    format!("{:?}", used.span().resolved_at(declared.span())) == format!("{:?}", used.span())
}
