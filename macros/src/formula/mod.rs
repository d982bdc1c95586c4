//! Lowering ordinary Rust to lanes, for `#[formula]` and the body of `fuse!`.
//!
//! Only syntax is known here. What depends on a type is left to a call into alinea's `formula`
//! module, which the output names `__f`.

mod block;
mod branch;
mod call;
mod closure;
mod componentwise;
mod constant;
mod expression;
mod failure;
pub mod fused;
pub mod item;
mod looping;
mod names;
mod neighbours;
mod pattern;
mod place;
mod plain;
mod region;
mod scope;
mod sequence;
mod tokens;
mod types;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Ident, Result};

use region::Target;
use scope::{Variable, VariableId};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// It also compiles as plain Rust, so every type in it is plain.
    Formula,
    /// It may mix in explicit masks and generic code.
    Fuse,
}

/// The state of lowering one function or body.
struct Lowering {
    dialect: Dialect,
    /// The variable that holds the mask of the executing lanes.
    on: Ident,
    variables: Vec<Variable>,
    /// Each use that may have changed a variable.
    touches: Vec<(VariableId, Ident)>,
    /// What `break`, `continue` and `return` can leave, outermost first.
    targets: Vec<Target>,
    /// The target of each of them so far.
    exits: Vec<usize>,
    /// How often the mask has narrowed since the start. A variable from further out needs it.
    depth: usize,
    /// The depth of a loop's body, until the first statement that may leave it. The loop itself
    /// keeps the assignments there to the mask.
    unmasked_depth: Option<usize>,
    loop_depth: usize,
    /// How many copies of the current code the unrolled loops around it make.
    copies: u64,
    /// Variables before this one are captured by the current closure.
    first_uncaptured: VariableId,
    /// Roughly the instructions so far, which decides whether an arm is worth a jump.
    cost: u32,
    fresh_names: usize,
    /// The function's own name, to refuse recursion.
    own_name: Option<Ident>,
    /// The types of a body that may or may not derive `Element`.
    doubtful_types: Vec<syn::Path>,
    error: Option<Error>,
}

impl Lowering {
    fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            on: Ident::new("__on", Span::mixed_site()),
            variables: Vec::new(),
            touches: Vec::new(),
            targets: Vec::new(),
            exits: Vec::new(),
            depth: 0,
            unmasked_depth: None,
            loop_depth: 0,
            copies: 1,
            first_uncaptured: 0,
            cost: 0,
            fresh_names: 0,
            own_name: None,
            doubtful_types: Vec::new(),
            error: None,
        }
    }

    fn fresh(&mut self, purpose: &str) -> Ident {
        self.fresh_names += 1;
        Ident::new(&format!("__{purpose}{}", self.fresh_names), Span::mixed_site())
    }

    /// Notes an error. Only the first is reported, since others tend to follow from it.
    fn refuse(&mut self, at: impl ToTokens, message: &str) -> TokenStream {
        self.error.get_or_insert_with(|| Error::new_spanned(at, message));
        quote!(())
    }

    fn finish(self, code: TokenStream) -> Result<TokenStream> {
        self.error.map_or(Ok(code), Err)
    }
}

/// Brings what lowered code names into scope.
fn imports(library: &TokenStream) -> TokenStream {
    quote! {
        use #library::__private::formula as __f;
        use __f::lanes::*;
    }
}
