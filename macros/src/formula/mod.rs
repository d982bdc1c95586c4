//! Lowering ordinary Rust to lanes, for `#[formula]` and the body of `fuse!`.
//!
//! Only syntax is known here. What depends on a type is left to a call into alinea's `formula`
//! module, which the output names `__f`. Where the lowering must guess, a wrong guess costs time or
//! gives a compile error, and never changes a result. Syntax that it does not know is refused.

mod argument;
mod assignment;
mod block;
mod borrow;
mod branch;
mod call;
mod closure;
mod componentwise;
mod declared;
mod expression;
mod failure;
mod function;
pub mod fused;
mod generics;
pub mod hiding;
mod hints;
mod implementation;
pub mod item;
mod looping;
mod message;
mod method;
mod pattern;
mod place;
mod plain;
mod region;
mod scatter;
mod scope;
pub mod tokens;
mod types;
mod uniformity;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Ident, Result};

use generics::Parameters;
use hiding::Decoys;
use hints::Hints;
use looping::{PlainNeed, Speculation};
use region::Target;
use scope::Variable;
use types::Chooser;

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// It also compiles as plain Rust, so every type in it is plain.
    Formula,
    /// The same, with generic numbers or constants, from which no constant can be computed.
    GenericFormula,
    /// It may mix in explicit masks and generic code.
    Fuse,
}

/// How far code is nested. A variable keeps that of its declaration.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// How often the mask has narrowed.
    masks: usize,
    /// The arms, loops and closures around it, which a GPU may really branch to.
    regions: usize,
    loops: usize,
}

/// The state of lowering one function or body.
struct Lowering<'h> {
    dialect: Dialect,
    hints: &'h Hints,
    /// The variable that holds the mask of the active lanes.
    on: Ident,
    /// The variable that holds its first value.
    start: Ident,
    /// The variable of the cell from which closures take the mask of their call.
    closures: Ident,
    /// Whether that cell must follow every change of the mask.
    has_closures: bool,
    /// Whether the cell is the caller's, whose closures are among the parameters.
    takes_closures: bool,
    /// Whether the next closure gets borrowed. `std` then calls it through a function that lacks the instruction set.
    is_borrowed_closure: bool,
    /// Whether a reference that differs between lanes may turn up. See `Borrowed` in the library.
    has_lookups: bool,
    /// While a pattern that may meet one is bound, the statements that must follow it.
    unpacking: Option<TokenStream>,
    parameters: Parameters,
    is_in_signature: bool,
    variables: Vec<Variable>,
    /// What `break`, `continue` and `return` can leave, outermost first.
    targets: Vec<Target>,
    /// The target of each of them so far.
    exits: Vec<usize>,
    nesting: Nesting,
    speculation: Option<Speculation>,
    /// How many copies of the current code the unrolled loops around it make.
    copies: u64,
    /// While the header of a `for` is lowered, the variable that says whether it must be unrolled.
    must_unroll: Option<Ident>,
    plain_needs: Vec<PlainNeed>,
    /// Roughly the instructions so far, which decides whether an arm is worth a jump.
    cost: u32,
    /// How many calls so far may have a slow path for unusual numbers.
    guarded_calls: u32,
    fresh_names: usize,
    /// The function's own name, to refuse recursion.
    own_name: Option<Ident>,
    /// Variables that only carry types, which are declared at the start.
    witnesses: TokenStream,
    /// The names of the functions that are called, each with the variable of its namesake.
    namesakes: Vec<(Ident, Ident)>,
    decoys: Decoys,
    /// For each open block that declares items, and so may have other traits in scope, the tests of its calls.
    hiding_tests: Vec<TokenStream>,
    /// Statements that have rustc confirm a guess.
    proofs: TokenStream,
    /// For each open block that declares items, the types whose form on lanes rustc chooses.
    choosers: Vec<Vec<Chooser>>,
    error: Option<Error>,
}

impl<'h> Lowering<'h> {
    /// Lowers a function or a body. `lower` gets a fresh state, and may be called twice.
    fn run<T>(dialect: Dialect, hints: &'h Hints, lower: impl Fn(&mut Self) -> T) -> (T, Self) {
        let mut lowering = Self::new(dialect, hints);
        let mut lowered = lower(&mut lowering);
        if let Self { has_closures, has_lookups, .. } = lowering
            && (has_closures || has_lookups)
        {
            lowering = Self { has_closures, has_lookups, ..Self::new(dialect, hints) };
            lowered = lower(&mut lowering);
        }
        (lowered, lowering)
    }

    fn new(dialect: Dialect, hints: &'h Hints) -> Self {
        let [on, start, closures] =
            ["__on", "__start", "__closures"].map(|name| Ident::new(name, Span::mixed_site()));
        Self {
            dialect,
            hints,
            on,
            start,
            closures,
            has_closures: false,
            takes_closures: false,
            is_borrowed_closure: false,
            has_lookups: false,
            unpacking: None,
            parameters: Parameters::default(),
            is_in_signature: false,
            variables: Vec::new(),
            targets: Vec::new(),
            exits: Vec::new(),
            nesting: Nesting::default(),
            speculation: None,
            copies: 1,
            must_unroll: None,
            plain_needs: Vec::new(),
            cost: 0,
            guarded_calls: 0,
            fresh_names: 0,
            own_name: None,
            witnesses: TokenStream::new(),
            namesakes: Vec::new(),
            decoys: Decoys::new(),
            hiding_tests: vec![TokenStream::new()],
            proofs: TokenStream::new(),
            choosers: vec![Vec::new()],
            error: None,
        }
    }

    fn fresh(&mut self, purpose: &str) -> Ident {
        self.fresh_names += 1;
        Ident::new(&format!("__{purpose}{}", self.fresh_names), Span::mixed_site())
    }

    /// Declares a variable of one of the types `Witness` and `Wanted`.
    fn witness(&mut self, ty: TokenStream) -> Ident {
        let name = self.fresh("witness");
        self.witnesses.extend(quote!(let #name = __f::#ty::NEW;));
        name
    }

    /// Records an error. Only the first is reported, since others tend to follow from it.
    fn refuse(&mut self, at: impl ToTokens, message: &str) -> TokenStream {
        self.error.get_or_insert_with(|| Error::new_spanned(at, message));
        quote!(())
    }

    /// Returns a block that runs `code` where the variable `outer` says.
    fn finish(
        mut self,
        library: &TokenStream,
        outer: &Ident,
        code: &TokenStream,
    ) -> Result<TokenStream> {
        let code = self.with_hiding_tests(code);
        let (namesakes, code) = (self.declare_namesakes(), self.with_choosers(&code));
        let (proofs, decoys) = (&self.proofs, self.declare_decoys());
        let Self { on, start, closures, takes_closures, witnesses, error, .. } = self;
        let cell = (!takes_closures).then(|| quote!(let #closures = &#on.for_closures();));
        let block = quote!({
            use #library::__private::formula as __f;
            use __f::lanes::*;
            #decoys
            let #start = #outer;
            let mut #on = #start;
            #cell
            #witnesses
            #proofs
            #namesakes
            #code
        });
        error.map_or(Ok(block), Err)
    }
}
