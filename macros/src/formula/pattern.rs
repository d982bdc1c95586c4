//! Patterns: the lanes in which they match, and the variables that they bind.
//!
//! Each becomes a pattern of Rust's own that cannot fail, so rustc settles what `..`, `ref` and a
//! matched reference mean.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Member, Pat, PatIdent, RangeLimits, parse_quote};

use super::Lowering;
use super::borrow::Borrow;
use super::scope::{Facts, Role};
use super::tokens::{is_capitalized, is_standard, last, mentions};
use super::types::{facts_of_type, variant};
use super::uniformity::{Level, Uniformity};
use crate::twin::shape::{variant_field, variant_test};

/// Returns the names in a pattern, which are its variables and perhaps constants.
pub fn names_in(pattern: &Pat) -> Vec<PatIdent> {
    struct Names(Vec<PatIdent>);

    impl VisitMut for Names {
        fn visit_pat_ident_mut(&mut self, name: &mut PatIdent) {
            self.0.push(name.clone());
            visit_mut::visit_pat_ident_mut(self, name);
        }
    }

    let mut names = Names(Vec::new());
    names.visit_pat_mut(&mut pattern.clone());
    names.0
}

fn members() -> impl Iterator<Item = Member> {
    (0..).map(|position: usize| Member::from(position))
}

impl Lowering<'_> {
    pub(super) fn may_bind_constants(&self, pattern: &Pat) -> bool {
        !mentions(pattern, |word| word == "mut")
            && names_in(pattern).iter().all(|name| self.may_be_constant(&name.ident))
    }

    /// Declares the variables of a pattern that stays plain Rust.
    pub(super) fn bind_constants(&mut self, pattern: &Pat) -> TokenStream {
        for name in names_in(pattern).iter().filter(|name| name.ident != "None") {
            self.declare(
                &name.ident,
                Facts { uniformity: Level::Constant.into(), ..Facts::default() },
            );
        }
        pattern.to_token_stream()
    }

    /// Declares the variables of a pattern that cannot fail, and returns it as it fits their values.
    pub(super) fn bind(&mut self, pattern: &Pat, whole: &Facts) -> TokenStream {
        self.binding(pattern, whole, false)
    }

    /// The same, in the lanes where it matches if it `may_fail`, and with the statements that must follow it.
    pub(super) fn bind_and_unpack(
        &mut self,
        pattern: &Pat,
        whole: &Facts,
        may_fail: bool,
    ) -> [TokenStream; 2] {
        let binds_in_place =
            names_in(pattern).iter().any(|name| name.by_ref.is_some() || name.subpat.is_some());
        self.unpacking = (self.has_lookups && whole.borrow == Borrow::None && !binds_in_place)
            .then(TokenStream::new);
        [self.binding(pattern, whole, may_fail), self.unpacking.take().unwrap_or_default()]
    }

    /// While unpacking, each level of a pattern takes a statement, which makes a `Borrowed` a true reference.
    fn binding(&mut self, pattern: &Pat, whole: &Facts, may_fail: bool) -> TokenStream {
        let has_variables = names_in(pattern).iter().any(|name| !may_fail || !self.is_tested(name));
        let is_a_level = has_variables && !matches!(pattern, Pat::Type(_) | Pat::Paren(_));
        let Some(earlier) = self.unpacking.take_if(|_| is_a_level) else {
            return self.one_level(pattern, whole, may_fail);
        };
        self.unpacking = Some(TokenStream::new());
        let (part, slot, bound) =
            (self.fresh("part"), self.fresh("slot"), self.one_level(pattern, whole, may_fail));
        let (on, inner) = (&self.on, &self.unpacking);
        self.unpacking = Some(quote! {
            #earlier
            let mut #slot = ::core::option::Option::None;
            let #bound = #on.opening(&#part).opened(#part, &mut #slot);
            #inner
        });
        part.into_token_stream()
    }

    /// Whether a name in a pattern that may fail is a constant. If that is wrong, it does not compile.
    pub(super) fn is_tested(&self, name: &PatIdent) -> bool {
        let is_bare = name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none();
        is_bare && is_capitalized(&name.ident) && self.find(&name.ident).is_none()
    }

    fn one_level(&mut self, pattern: &Pat, whole: &Facts, may_fail: bool) -> TokenStream {
        let borrow = if whole.borrow == Borrow::None { Borrow::None } else { Borrow::Unknown };
        let part = &Facts { uniformity: whole.uniformity.clone(), borrow, ..Facts::default() };
        let parts = |this: &mut Self, patterns: &mut dyn Iterator<Item = &Pat>| -> Vec<_> {
            patterns.map(|pattern| this.binding(pattern, part, may_fail)).collect()
        };
        match pattern {
            Pat::Ident(name) if may_fail && self.is_tested(name) => quote!(_),
            Pat::Ident(PatIdent { by_ref, mutability, ident, subpat, .. }) => {
                let facts = match (by_ref, mutability) {
                    (None, None) => whole.clone(),
                    (None, Some(_)) => Facts {
                        uniformity: Uniformity::default(),
                        is_mutable: true,
                        ..whole.clone()
                    },
                    (Some(_), None) => Facts::default(),
                    (Some(_), Some(_)) => Facts { borrow: Borrow::Unknown, ..Facts::default() },
                };
                let name = self.declare(ident, facts);
                let inner = parts(self, &mut subpat.iter().map(|(_, inner)| &**inner));
                quote!(#by_ref #mutability #name #(@ #inner)*)
            }
            Pat::Type(typed) => {
                let Facts { role, borrow, .. } = facts_of_type(&typed.ty);
                let role = if role == Role::Value { whole.role } else { role };
                let facts = Facts { role, borrow: borrow.max(whole.borrow), ..whole.clone() };
                let (inner, ty) = (
                    self.binding(&typed.pat, &facts, may_fail),
                    self.lower_type(&typed.ty, &quote!(__f)),
                );
                quote!(#inner: #ty)
            }
            Pat::Paren(inner) => self.binding(&inner.pat, whole, may_fail),
            Pat::Reference(borrow) => {
                let (mutability, inner) =
                    (borrow.mutability, self.binding(&borrow.pat, part, may_fail));
                quote!(&#mutability (#inner))
            }
            Pat::Tuple(tuple) => {
                let parts = parts(self, &mut tuple.elems.iter());
                quote!((#(#parts,)*))
            }
            Pat::Slice(slice) => {
                let parts = parts(self, &mut slice.elems.iter());
                quote!([#(#parts),*])
            }
            Pat::Struct(fields) => {
                let members = fields.fields.iter().map(|field| field.member.clone());
                let parts = parts(self, &mut fields.fields.iter().map(|field| &*field.pat));
                self.with_fields(&fields.path, members.zip(parts), Some(quote!(..)))
            }
            Pat::TupleStruct(fields) => {
                let (members, parts) = (
                    members(),
                    parts(
                        self,
                        &mut fields.elems.iter().filter(|part| !matches!(part, Pat::Rest(_))),
                    ),
                );
                if fields.elems.iter().rev().skip(1).any(|part| matches!(part, Pat::Rest(_))) {
                    self.refuse(pattern, "`..` must come last here: write `_` for each field")
                } else if is_standard(&fields.path, "Some") && may_fail {
                    self.check_no_type_is_named(&fields.path);
                    quote!(__f::Maybe { #(value: #parts,)* .. })
                } else {
                    self.with_fields(&fields.path, members.zip(parts), Some(quote!(..)))
                }
            }
            Pat::Wild(_) | Pat::Rest(_) => pattern.to_token_stream(),
            Pat::Lit(_) | Pat::Path(_) | Pat::Range(_) | Pat::Const(_) if may_fail => quote!(_),
            Pat::Or(_) if may_fail && names_in(pattern).iter().all(|name| self.is_tested(name)) => {
                quote!(_)
            }
            Pat::Or(_) => self.refuse(
                pattern,
                "a formula binds variables within `|` only at the top of an arm of a `match`: write an arm for each",
            ),
            _ => self.refuse(pattern, "a formula cannot hold this pattern here"),
        }
    }

    /// Returns the mask of the lanes in which a pattern matches the place `value`.
    pub(super) fn matching(&mut self, pattern: &Pat, value: &TokenStream) -> TokenStream {
        let (tests, on) = (self.tests(pattern, value), &self.on);
        quote!((#on.truth(true) #(& #tests)*))
    }

    fn tests_of_fields<'a>(
        &mut self,
        path: &syn::Path,
        fields: impl Iterator<Item = (Member, &'a Pat)>,
        value: &TokenStream,
    ) -> Vec<TokenStream> {
        let variant = variant(path).map(|(_, name)| name);
        let mut tests =
            Vec::from_iter(variant.map(variant_test).map(|test| quote!(#value.#test())));
        for (member, part) in fields.filter(|(_, part)| !matches!(part, Pat::Rest(_))) {
            let member = variant.map_or(member.clone(), |name| variant_field(name, &member).into());
            tests.extend(self.tests(part, &quote!(#value.#member)));
        }
        tests
    }

    fn tests(&mut self, pattern: &Pat, value: &TokenStream) -> Vec<TokenStream> {
        let test = |this: &mut Self, function: TokenStream, constant: &Expr| {
            let constant = this.value(constant);
            quote!(__f::#function(__f::Peel::peeled(&#value), __f::Peel::peeled(&#constant)))
        };
        match pattern {
            Pat::Ident(name) if name.ident == "None" => vec![quote!(!#value.exists)],
            Pat::Path(path) if is_standard(&path.path, "None") => {
                self.check_no_type_is_named(&path.path);
                vec![quote!(!#value.exists)]
            }
            Pat::Ident(name) if self.is_tested(name) => {
                vec![test(self, quote!(Compare::equal), &parse_quote!(#name))]
            }
            Pat::Lit(_) | Pat::Path(_) | Pat::Const(_) => {
                if let Pat::Path(path) = pattern
                    && let Some((owner, name)) = variant(&path.path)
                    && name.to_string().contains(char::is_lowercase)
                    && last(&owner) != "Ordering"
                {
                    self.need_twin(&owner);
                }
                vec![test(self, quote!(Compare::equal), &parse_quote!(#pattern))]
            }
            Pat::Range(range) => {
                let below = match range.limits {
                    RangeLimits::Closed(_) => quote!(Order::at_most),
                    RangeLimits::HalfOpen(_) => quote!(Order::less),
                };
                let ends = [(quote!(Order::at_least), &range.start), (below, &range.end)];
                ends.into_iter()
                    .filter_map(|(function, end)| Some(test(self, function, end.as_ref()?)))
                    .collect()
            }
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => self.tests(inner, value),
            Pat::Paren(inner) => self.tests(&inner.pat, value),
            // Every test looks through references.
            Pat::Reference(borrow) => self.tests(&borrow.pat, value),
            Pat::Or(choices) => {
                let choices: Vec<_> =
                    choices.cases.iter().map(|case| self.matching(case, value)).collect();
                vec![quote!((#(#choices)|*))]
            }
            Pat::TupleStruct(some) if is_standard(&some.path, "Some") => {
                let inner =
                    some.elems.iter().flat_map(|inner| self.tests(inner, &quote!(#value.value)));
                std::iter::once(quote!(#value.exists)).chain(inner).collect()
            }
            Pat::TupleStruct(fields) => {
                self.tests_of_fields(&fields.path, members().zip(&fields.elems), value)
            }
            Pat::Struct(fields) => {
                let parts = fields.fields.iter().map(|field| (field.member.clone(), &*field.pat));
                self.tests_of_fields(&fields.path, parts, value)
            }
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let (mut parts, mut tests) = (Vec::new(), Vec::new());
                for part in elems {
                    let is_rest = |part: &Pat| matches!(part, Pat::Rest(_));
                    if is_rest(part)
                        || matches!(part, Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) if is_rest(inner))
                    {
                        parts.push(quote!(..));
                    } else {
                        let name = self.fresh("part");
                        tests.extend(self.tests(part, &quote!((*#name))));
                        parts.push(name.into_token_stream());
                    }
                }
                let shape = if matches!(pattern, Pat::Tuple(_)) {
                    quote!((#(#parts,)*))
                } else {
                    quote!([#(#parts),*])
                };
                if tests.is_empty() {
                    tests
                } else {
                    vec![quote!(({ let #shape = &#value; #(#tests)&* }))]
                }
            }
            // `binding` refuses what it does not know.
            _ => Vec::new(),
        }
    }
}
