//! The test that no trait of the user's hides the method that lanes call. The library's `formula/hiding.rs` explains it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ExprMethodCall, ExprPath, Ident, Index, Receiver, ReceiverKind};

use super::Lowering;
use super::tokens::last;
use super::types::owner;

/// The names of the methods that are called, for each number of arguments.
pub type Decoys = BTreeMap<usize, BTreeSet<Ident>>;

/// Returns the type that stands for a method's name, without its path.
pub fn name_type(method: &Ident) -> TokenStream {
    let name = method.unraw().to_string();
    // FNV-1a.
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let len = Literal::usize_unsuffixed(least_len(&name).unwrap_or(0));
    quote!(Name::<#hash, #len>)
}

/// Returns the length of the shortest vector that has a swizzle such as `zyx` or `with_zx`.
fn least_len(name: &str) -> Option<usize> {
    let letters = name.strip_prefix("with_").unwrap_or(name);
    let axes: BTreeSet<_> = letters.chars().map(|axis| "xyzw".find(axis)).collect::<Option<_>>()?;
    let len = (axes.last()? + 1).max(2);
    match letters == name {
        true => (2..=4).contains(&letters.len()).then_some(len),
        false => (axes.len() == letters.len() && axes.len() < 4).then(|| len.max(axes.len() + 1)),
    }
}

/// Returns the `impl`'s trait and items that say where Rust finds a method which is a formula.
pub fn found(method: &Ident, this: &Receiver, hidden: &TokenStream) -> [TokenStream; 2] {
    let found = match this.kind {
        ReceiverKind::Reference(_, _, None) => quote!(ByRef),
        ReceiverKind::Reference(..) => quote!(ByMut),
        _ => quote!(ByValue),
    };
    let name = name_type(method);
    [quote!(#hidden::Has<#hidden::#name>), quote!(type Found = #hidden::hiding::#found;)]
}

/// The result of `cast` does not tell its parameter, so its decoy has one too.
fn needs_turbofish(method: &Ident) -> bool {
    method == "cast"
}

/// How many types the library's `formula/hiding_iterators.rs` lists.
const PLAIN_ITERATORS: usize = 34;

/// Returns how many steps come before a method of `std`'s iterators or ranges, and how many more behind
/// references. Most take `self`, and have none.
fn steps_on_iterators(method: &Ident, arity: usize) -> [usize; 2] {
    match (method.unraw().to_string().as_str(), arity) {
        ("all" | "any" | "find" | "find_map" | "nth" | "position", 1) | ("next", 0) => [2, 0],
        ("contains", 1) => [1, 2],
        ("clone", 0) => [1, 1],
        _ => [0, 0],
    }
}

/// Calls the decoy on the first `steps` of each type that an iterator or a range may stand for. `list` gives those.
fn test_iterators(
    call: &Ident,
    list: &TokenStream,
    decoy: &TokenStream,
    steps: usize,
) -> TokenStream {
    if steps == 0 {
        return TokenStream::new();
    }
    let [values, references, open] =
        ["__values", "__references", "__open"].map(|name| Ident::new(name, call.span()));
    let calls = [&values, &references].into_iter().take(steps).flat_map(|receivers| {
        (0..PLAIN_ITERATORS).map(Index::from).map(move |index| quote!(#receivers.#index #decoy;))
    });
    quote! {
        let (#values, #references, #open) = #call.#list();
        #(#calls)*
        #open.close();
    }
}

fn module(arity: usize) -> Ident {
    format_ident!("__decoys{arity}")
}

impl Lowering<'_> {
    /// Tests a call, and returns the argument from which the test learns the receiver's type.
    pub(super) fn test_call(&mut self, whole: &ExprMethodCall) -> TokenStream {
        let receiver = self.witness(quote!(Witness));
        let ends = [whole.receiver.span(), whole.paren_token.span.join()];
        self.test(&quote!(#receiver), &whole.method, whole.args.len(), ends);
        // If it were used in earnest, it would keep what the receiver borrows.
        quote!(if true { __f::Witness::NEW } else { __f::unreachable(); #receiver })
    }

    /// Tests a path such as `f32::saturate`, which may be no inherent function.
    pub(super) fn test_path(&mut self, path: &ExprPath, inputs: usize) {
        if let (Some(owner), Some(arity)) = (owner(path), inputs.checked_sub(1))
            && path.qself.as_ref().is_none_or(|qualified| qualified.as_token.is_none())
            && self.is_surely_plain(&owner)
            && !self.hints.is_concrete(last(&owner))
        {
            let receiver = quote!(__f::Witness::<*const __f::ByPath<#owner>>::NEW);
            self.test(&receiver, last(&path.path), arity, [path.span(); 2]);
        }
    }

    /// `ends` are those of the user's call, which rustc quotes in its advice.
    fn test(&mut self, receiver: &TokenStream, method: &Ident, arity: usize, ends: [Span; 2]) {
        self.decoys.entry(arity).or_default().insert(method.clone());
        let (module, name, on) = (module(arity), name_type(method), &self.start);
        let [first, last] = ends.map(|end| Span::mixed_site().located_at(end));
        let [call, own, argument, result] =
            ["__call", "__own", "__argument", "__result"].map(|name| Ident::new(name, first));
        let steps @ [a, b, c, d, e] =
            &[0, 1, 2, 3, 4].map(|step| format_ident!("__step{step}", span = first));
        let (units, arguments) = (vec![quote_spanned!(last=> ()); arity], vec![&argument; arity]);
        let turbofish = needs_turbofish(method).then(|| quote!(::<::core::primitive::u8>));
        let decoy = quote_spanned!(last=> .#method #turbofish(#(#units),*));
        let called = quote_spanned!(last=> #own.#method #turbofish(#(#arguments),*));
        let lists = [quote!(__iterators), quote!(__borrowed)]
            .into_iter()
            .zip(steps_on_iterators(method, arity));
        let iterators: TokenStream =
            lists.map(|(list, steps)| test_iterators(&call, &list, &decoy, steps)).collect();
        self.hiding_tests.last_mut().expect("the function has a list").extend(quote! {
            let #call = __f::hiding::Call::new(#on, #receiver, __f::#name, #module::StandIn);
            let ((#a, #b, #c), (#d, #e, _), (#own, #argument, #result)) = #call.__steps();
            #result.see(#called);
            {
                use #module::YourTraitHidesAMethodSoRenameYours as _;
                #(#steps #decoy;)*
                #iterators
            }
            #call.close();
        });
    }

    /// Puts the innermost list of tests after their code, which settles the receivers' types.
    pub(super) fn with_hiding_tests(&mut self, code: &TokenStream) -> TokenStream {
        let tests = self.hiding_tests.pop().expect("a list was started");
        if tests.is_empty() {
            return code.clone();
        }
        quote!(if true { #code } else {
            __f::unreachable();
            use __f::{hiding::traits::*, iterator_tests::*};
            #[allow(unstable_name_collisions)]
            { #tests }
            __f::unreachable()
        })
    }

    pub(super) fn declare_decoys(&self) -> TokenStream {
        self.decoys.iter().map(|(&arity, names)| decoys(arity, names)).collect()
    }
}

fn decoys(arity: usize, names: &BTreeSet<Ident>) -> TokenStream {
    let (module, units) = (module(arity), vec![quote!(_: ()); arity]);
    let declare = |name: &Ident| {
        let generics = needs_turbofish(name).then(|| quote!(<P>));
        quote!(fn #name #generics(self, #(#units),*) {})
    };
    let methods: Vec<_> = names.iter().map(declare).collect();
    quote! {
        #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery)]
        mod #module {
            pub trait YourTraitHidesAMethodSoRenameYours: ::core::marker::Sized { #(#methods)* }
            impl<T> YourTraitHidesAMethodSoRenameYours for T {}
            pub struct StandIn;
            impl StandIn { #(pub #methods)* }
        }
    }
}
