//! From a plain type's name to that of its form on lanes.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, GenericArgument, Member, Path, PathArguments, Type, parse_quote};

use super::borrow::Borrow;
use super::scope::{Facts, Role};
use super::tokens::{is_capitalized, is_primitive, is_standard, last, located_at, mentions};
use super::{Dialect, Lowering};
use crate::twin::shape::{variant_field, variant_maker};

/// A type whose name is written on lanes by a macro. `#[derive(Element)]` gives a struct a macro of its
/// own name, which then hides the one that the lowering has guessed.
pub struct Chooser {
    name: syn::Ident,
    path: Path,
    guess: Guess,
}

#[derive(PartialEq)]
enum Guess {
    Plain,
    Generic,
    /// It must have a twin, or the code that uses it is left out.
    Enum,
}

/// `hidden` names alinea's `formula` module.
pub fn with_choosers(
    choosers: &[Chooser],
    hidden: &TokenStream,
    code: &TokenStream,
) -> TokenStream {
    let guesses = choosers.iter().map(|Chooser { name, guess, .. }| match guess {
        Guess::Plain => quote!(use #hidden::in_lanes as #name;),
        Guess::Generic => quote!(use #hidden::as_written as #name;),
        Guess::Enum => quote!(use #hidden::without_twin as #name;),
    });
    let imports = choosers.iter().map(|Chooser { name, path, .. }| quote!(use #path as #name;));
    let enums = choosers.iter().filter(|chooser| chooser.guess == Guess::Enum);
    let code = enums.fold(code.clone(), |code, Chooser { name, path, .. }| {
        quote_spanned!(path.span()=> #name!(@needed #path, { #code }))
    });
    quote!({ #(#guesses)* { #(#imports)* #code } })
}

/// Returns the type of which a path names an item: `Vec3` for `Vec3::new`.
pub fn owner(ExprPath { qself, path, .. }: &ExprPath) -> Option<Path> {
    if let Some(qualified) = qself {
        let ty = &qualified.ty;
        return Some(parse_quote!(__f::Same::<#ty>));
    }
    let mut owner = path.clone();
    owner.segments = path.segments.iter().take(path.segments.len() - 1).cloned().collect();
    let name = &owner.segments.last()?.ident;
    (is_capitalized(name) || is_primitive(name)).then_some(owner)
}

/// Splits the path of an enum's variant into those two.
pub fn variant(path: &Path) -> Option<(Path, &syn::Ident)> {
    let owner = owner(&parse_quote!(#path)).filter(|owner| last(owner) != "Option")?;
    Some((owner, last(path)))
}

pub fn is_inferred(ty: impl ToTokens) -> bool {
    mentions(ty, |word| word == "_")
}

/// Returns the type of a table's rows.
pub fn rows(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(inner) => rows(&inner.elem),
        Type::Reference(borrow) if borrow.mutability.is_none() => match &*borrow.elem {
            Type::Slice(slice) => Some(&slice.elem),
            Type::Array(array) => Some(&array.elem),
            _ => None,
        },
        _ => None,
    }
}

/// Returns the `[E; N]` of `&[E; N]`. To a closure that is no table.
pub fn borrowed_array(ty: &Type) -> Option<&Type> {
    let Type::Reference(borrow) = ty else { return None };
    Some(&*borrow.elem)
        .filter(|inner| borrow.mutability.is_none() && matches!(inner, Type::Array(_)))
}

/// Returns the `E` of `&mut [E]`.
pub fn terms(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(inner) => terms(&inner.elem),
        Type::Reference(borrow) if borrow.mutability.is_some() => match &*borrow.elem {
            Type::Slice(slice) => Some(&slice.elem),
            _ => None,
        },
        _ => None,
    }
}

pub fn facts_of_type(ty: &Type) -> Facts {
    let (role, borrow) = match ty {
        Type::Group(inner) => return facts_of_type(&inner.elem),
        _ if terms(ty).is_some() => (Role::ScatterAdd, Borrow::None),
        _ if rows(ty).is_some() => (Role::Table, Borrow::None),
        Type::Reference(borrow) if borrow.mutability.is_none() => (Role::Lent, Borrow::None),
        Type::Reference(borrow) if !mentions(&borrow.elem, |word| word == "mut" || word == "_") => {
            (Role::Value, Borrow::Direct)
        }
        _ if mentions(ty, |word| word == "mut") => (Role::Value, Borrow::Unknown),
        _ => (Role::Value, Borrow::None),
    };
    Facts { role, borrow, ..Facts::default() }
}

impl Lowering<'_> {
    fn back_end(&self) -> TokenStream {
        if self.dialect == Dialect::Fuse { quote!(_) } else { quote!(__B) }
    }

    /// `hidden` names alinea's `formula` module.
    pub(super) fn lower_type(&mut self, ty: &Type, hidden: &TokenStream) -> TokenStream {
        if let Some(term) = terms(ty) {
            let (back_end, kind) = (self.back_end(), (!self.is_in_signature).then(|| quote!(_)));
            return quote_spanned!(ty.span()=> #hidden::Adder<#term, #back_end, #kind>);
        }
        match ty {
            _ if rows(ty).is_some() => quote!(_),
            Type::Paren(inner) => self.lower_type(&inner.elem, hidden),
            Type::Group(inner) => self.lower_type(&inner.elem, hidden),
            Type::Reference(borrow) => {
                let (mutability, inner) =
                    (borrow.mutability, self.lower_type(&borrow.elem, hidden));
                quote!(&#mutability #inner)
            }
            Type::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.lower_type(part, hidden));
                quote!((#(#parts,)*))
            }
            Type::Array(syn::TypeArray { elem, len, .. }) => {
                let item = self.lower_type(elem, hidden);
                quote!([#item; #len])
            }
            Type::Path(option)
                if is_standard(&option.path, "Option")
                    && (is_inferred(ty) || self.is_generic(ty)) =>
            {
                let PathArguments::AngleBracketed(arguments) =
                    &option.path.segments.last().expect("it has a name").arguments
                else {
                    return ty.to_token_stream();
                };
                let Some(GenericArgument::Type(inner)) = arguments.args.first() else {
                    return ty.to_token_stream();
                };
                let (inner, back_end) = (self.lower_type(inner, hidden), self.back_end());
                quote!(#hidden::Maybe<#inner, #back_end>)
            }
            Type::Path(result)
                if is_standard(&result.path, "Result") && mentions(ty, |word| word != "Result") =>
            {
                self.refuse(
                    ty,
                    "a formula cannot hold a `Result`: use an `Option`, or an enum of your own",
                )
            }
            _ if is_inferred(ty) => ty.to_token_stream(),
            // From these two forms rustc can infer a generic number.
            Type::Path(path)
                if self.parameters.numbers.iter().any(|name| path.path.is_ident(name)) =>
            {
                quote!(#hidden::Lanes<#ty, __B>)
            }
            Type::Path(path) if self.is_generic(ty) && self.hints.is_open(last(&path.path)) => {
                quote!(<#ty as #hidden::Element>::In<__B>)
            }
            Type::Path(_) | Type::Macro(_) => {
                let (back_end, lifetimes) = (
                    self.back_end(),
                    if self.is_in_signature { quote!('__r, '__e) } else { quote!('_, '_) },
                );
                // An error in this type is then reported at the type, and only once.
                let hidden = located_at(hidden, ty.span());
                match ty {
                    Type::Path(path) if is_primitive(last(&path.path)) => {
                        quote_spanned!(ty.span()=> #hidden::In<#ty, #back_end>)
                    }
                    _ => quote_spanned!(ty.span()=> #hidden::Lent<#lifetimes, #ty, #back_end>),
                }
            }
            _ => self.refuse(ty, "a formula needs a concrete type here, such as `f32` or `Vec3`"),
        }
    }

    fn is_generic(&self, ty: &Type) -> bool {
        mentions(ty, |word| self.parameters.names().any(|name| name == word))
    }

    /// Writes a struct or a variant on lanes, as a pattern or with all of its `fields`.
    pub(super) fn with_fields(
        &mut self,
        path: &Path,
        fields: impl IntoIterator<Item = (Member, TokenStream)>,
        rest: Option<TokenStream>,
    ) -> TokenStream {
        let (members, parts): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let Some((owner, name)) = variant(path) else {
            return self.named(path, quote!({ #(#members: #parts,)* #rest }), false);
        };
        self.need_twin(&owner);
        let (back_end, maker) = (self.back_end(), variant_maker(name));
        let twin = quote_spanned!(owner.span()=> __f::Lent::<#owner, #back_end>);
        // In a body no plain form has proved that every field is there.
        let proof = (self.dialect == Dialect::Fuse)
            .then(|| quote!(if false { let _ = #path { #(#members: __f::unreachable()),* }; }));
        let members = members.iter().map(|member| variant_field(name, member));
        let rest = rest.unwrap_or(quote!(..{ #proof #twin::#maker() }));
        quote!(#twin { #(#members: #parts,)* #rest })
    }

    /// Whether a path can only name a plain type, whose form on lanes is another.
    pub(super) fn is_surely_plain(&self, path: &Path) -> bool {
        let name = last(path);
        let has_arguments = path.segments.iter().any(|part| !part.arguments.is_none());
        let is_parameter = name == "Self" || name.to_string().len() == 1;
        let is_concrete =
            self.dialect != Dialect::Fuse || self.hints.is_concrete(name) || is_primitive(name);
        !is_inferred(path)
            && (has_arguments || is_parameter || is_concrete && !self.hints.is_open(name))
    }

    /// Writes a type's name on lanes, followed by `rest`: its fields in braces, or `::item`.
    ///
    /// In a body, a name that says nothing is taken for a generic struct or a trait, unless it
    /// `is_likely_plain`.
    pub(super) fn named(
        &mut self,
        path: &Path,
        rest: TokenStream,
        is_likely_plain: bool,
    ) -> TokenStream {
        if self.is_surely_plain(path) {
            let back_end = self.back_end();
            return quote_spanned!(path.span()=> __f::Lent::<#path, #back_end> #rest);
        }
        // Importing `Default` would bring its derive.
        if is_inferred(path) || is_standard(path, "Default") {
            return quote!(#path #rest);
        }
        let is_plain = is_likely_plain && !self.hints.is_open(last(path));
        let name = self.chooser(path, if is_plain { Guess::Plain } else { Guess::Generic });
        quote!(#name!([#path] #rest))
    }

    fn chooser(&mut self, path: &Path, guess: Guess) -> syn::Ident {
        self.fresh_names += 1;
        let name = format_ident!("__Type{}", self.fresh_names, span = last(path).span());
        let choosers = self.choosers.last_mut().expect("the function has a list");
        choosers.push(Chooser { name: name.clone(), path: path.clone(), guess });
        name
    }

    /// Sees to it that an enum which lacks its attribute gets one error, and not one for each use.
    pub(super) fn need_twin(&mut self, owner: &Path) {
        let text = |path: &Path| path.to_token_stream().to_string();
        let is_this =
            |known: &Chooser| known.guess == Guess::Enum && text(&known.path) == text(owner);
        let is_simple =
            owner.segments.iter().all(|part| part.arguments.is_none() && part.ident != "Self");
        if is_simple && !self.choosers.iter().flatten().any(is_this) {
            self.chooser(owner, Guess::Enum);
        }
    }

    /// Puts the innermost list of choosers around the code that uses them.
    pub(super) fn with_choosers(&mut self, code: &TokenStream) -> TokenStream {
        with_choosers(&self.choosers.pop().expect("a list was started"), &quote!(__f), code)
    }

    /// Takes the choosers of the enums that the function's item can see too.
    pub(super) fn take_enums(&mut self) -> Vec<Chooser> {
        self.choosers[0].extract_if(.., |chooser| chooser.guess == Guess::Enum).collect()
    }

    /// Refuses the likes of `None::<u8>`, whose type a literal elsewhere might depend on.
    pub(super) fn check_no_type_is_named(&mut self, path: &Path) {
        if path.segments.iter().any(|part| !part.arguments.is_none()) {
            self.refuse(path, "in a formula, write this type on a `let`");
        }
    }
}
