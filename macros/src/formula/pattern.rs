//! Patterns: the variables that they bind, and the lanes in which they match.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Member, Pat, PatIdent, RangeLimits, parse_quote};

use super::Lowering;
use super::constant::Spread;
use super::names::{is_capitalized, last};
use super::types::role_of;

/// A pattern that may fail, taken apart.
#[derive(Default)]
pub struct Matching {
    /// Masks, all of which are set where it matches.
    tests: Vec<TokenStream>,
    /// Patterns that cannot fail, with their values.
    pub bindings: Vec<(Pat, TokenStream)>,
}

impl Lowering {
    /// Declares the variables of a pattern that cannot fail, and returns it as it fits their values.
    pub(super) fn bind(&mut self, pattern: &Pat, spread: Spread) -> TokenStream {
        let is_plain = spread == Spread::Constant;
        let lowered = match pattern {
            Pat::Ident(name) if is_capitalized(&name.ident) => pattern.to_token_stream(),
            Pat::Ident(name) => {
                if name.by_ref.is_some() && name.mutability.is_some() {
                    self.refuse(
                        name,
                        "a formula cannot bind by `ref mut`: assign to the field itself",
                    );
                }
                let is_mutable = name.mutability.is_some();
                if is_mutable && is_plain {
                    self.refuse(name, "this is a constant in a formula: copy it with `let mut`");
                }
                self.declare(&name.ident, is_mutable).spread =
                    if is_mutable { Spread::Varying } else { spread };
                name.subpat.iter().for_each(|(_, inner)| drop(self.bind(inner, spread)));
                pattern.to_token_stream()
            }
            Pat::Type(typed) => {
                let mark = self.mark();
                let inner = self.bind(&typed.pat, spread);
                if is_plain {
                    return pattern.to_token_stream();
                }
                if let [variable] = self.declared_since(mark) {
                    variable.role = role_of(&typed.ty);
                }
                let ty = self.lower_type(&typed.ty, &quote!(__f));
                quote!(#inner: #ty)
            }
            Pat::Paren(inner) => self.bind(&inner.pat, spread),
            Pat::Reference(borrow) => {
                let (mutability, inner) = (borrow.mutability, self.bind(&borrow.pat, spread));
                quote!(&#mutability #inner)
            }
            Pat::Tuple(tuple) => {
                let parts = self.bind_all(&tuple.elems, spread);
                quote!((#(#parts,)*))
            }
            Pat::Slice(slice) => {
                let parts = self.bind_all(&slice.elems, spread);
                quote!([#(#parts),*])
            }
            Pat::Struct(fields) => {
                let members = fields.fields.iter().map(|field| &field.member);
                let parts = self.bind_all(fields.fields.iter().map(|field| &*field.pat), spread);
                self.named(&fields.path, quote!({ #(#members: #parts,)* .. }))
            }
            Pat::TupleStruct(fields) => {
                let (members, parts) = (members(), self.bind_all(&fields.elems, spread));
                if is_plain {
                    quote!()
                } else {
                    self.named(&fields.path, quote!({ #(#members: #parts,)* }))
                }
            }
            _ => pattern.to_token_stream(),
        };
        if is_plain { pattern.to_token_stream() } else { lowered }
    }

    fn bind_all<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a Pat>,
        spread: Spread,
    ) -> Vec<TokenStream> {
        patterns.into_iter().map(|pattern| self.bind(pattern, spread)).collect()
    }

    /// Returns the mask of the lanes in which `value` matches, and what is then bound.
    pub(super) fn matching(
        &mut self,
        pattern: &Pat,
        value: &TokenStream,
    ) -> (TokenStream, Matching) {
        let mut matching = Matching::default();
        self.take_apart(pattern, value, &mut matching);
        let (tests, on) = (&matching.tests, &self.on);
        (quote!((#on.truth(true) #(& #tests)*)), matching)
    }

    pub(super) fn bind_matched(&mut self, matching: &Matching) -> TokenStream {
        let bind = |(pattern, value): &(Pat, TokenStream)| {
            let pattern = self.bind(pattern, Spread::Varying);
            quote!(let #pattern = #value;)
        };
        matching.bindings.iter().map(bind).collect()
    }

    fn take_apart(&mut self, pattern: &Pat, value: &TokenStream, matching: &mut Matching) {
        let mut test = |this: &mut Self, function: TokenStream, constant: &Expr| {
            let constant = this.value(constant);
            matching.tests.push(quote!(__f::#function(&#value, &#constant)));
        };
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => {}
            Pat::Ident(name) if name.ident == "None" => matching.tests.push(quote!(!#value.exists)),
            Pat::Ident(name) if is_capitalized(&name.ident) => {
                test(self, quote!(Compare::equal), &parse_quote!(#name))
            }
            Pat::Lit(_) | Pat::Path(_) => {
                test(self, quote!(Compare::equal), &parse_quote!(#pattern))
            }
            Pat::Range(range) => {
                range.start.iter().for_each(|start| test(self, quote!(Order::at_least), start));
                let below = match range.limits {
                    RangeLimits::Closed(_) => quote!(Order::at_most),
                    RangeLimits::HalfOpen(_) => quote!(Order::less),
                };
                range.end.iter().for_each(|end| test(self, below.clone(), end));
            }
            Pat::Ident(name @ PatIdent { subpat: Some((_, inner)), .. }) => {
                matching
                    .bindings
                    .push((Pat::Ident(PatIdent { subpat: None, ..name.clone() }), value.clone()));
                self.take_apart(inner, value, matching);
            }
            Pat::Paren(inner) => self.take_apart(&inner.pat, value, matching),
            Pat::Reference(borrow) => self.take_apart(&borrow.pat, &quote!((*#value)), matching),
            Pat::Or(choices) => {
                let (tests, parts): (Vec<_>, Vec<_>) =
                    choices.cases.iter().map(|case| self.matching(case, value)).unzip();
                if parts.iter().any(|part| !part.bindings.is_empty()) {
                    self.refuse(
                        pattern,
                        "a formula cannot bind a variable within `|`: write an arm for each",
                    );
                }
                matching.tests.push(quote!((#(#tests)|*)));
            }
            Pat::TupleStruct(some) if last(&some.path) == "Some" => {
                matching.tests.push(quote!(#value.exists));
                some.elems
                    .iter()
                    .for_each(|inner| self.take_apart(inner, &quote!(#value.value), matching));
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                if elems.iter().rev().skip(1).any(|part| matches!(part, Pat::Rest(_))) {
                    self.refuse(pattern, "`..` must come last here: write `_` for each part");
                }
                for (member, part) in members().zip(elems) {
                    let is_array = matches!(pattern, Pat::Slice(_));
                    let field =
                        if is_array { quote!(#value[#member]) } else { quote!(#value.#member) };
                    self.take_apart(part, &field, matching);
                }
            }
            Pat::Struct(fields) => {
                for syn::FieldPat { member, pat, .. } in &fields.fields {
                    self.take_apart(pat, &quote!(#value.#member), matching);
                }
            }
            _ => matching.bindings.push((pattern.clone(), value.clone())),
        }
    }
}

fn members() -> impl Iterator<Item = Member> {
    (0..).map(|position: usize| Member::from(position))
}
