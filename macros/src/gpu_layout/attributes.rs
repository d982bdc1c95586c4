//! Reading `#[repr(..)]` and `#[gpu_layout(..)]`.

use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Error, Field, Ident, Meta, Path, Result, Token, parse_quote};

/// Each word of the attribute, and the variant of `Rules` that it names.
const RULES: [(&str, &str); 7] = [
    ("cuda", "Cuda"),
    ("wgsl", "Wgsl"),
    ("wgsl_uniform", "WgslUniform"),
    ("std140", "Std140"),
    ("std430", "Std430"),
    ("scalar", "Scalar"),
    ("vertex", "Vertex"),
];

/// What `#[gpu_layout(..)]` on the struct asks for.
pub struct Options {
    /// The path of the crate alinea.
    pub library: Path,
    /// Variants of `Rules`, each at the place of its word.
    pub rules: Vec<Ident>,
}

pub enum Repr {
    C,
    Transparent,
}

fn named<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

pub fn options(input: &DeriveInput) -> Result<Options> {
    let mut options = Options { library: parse_quote!(::alinea), rules: Vec::new() };
    for attribute in named(&input.attrs, "gpu_layout") {
        attribute.parse_nested_meta(|meta| {
            let word = meta.path.require_ident()?;
            if word == "crate" {
                options.library = meta.value()?.parse()?;
            } else if let Some((_, variant)) = RULES.iter().find(|(known, _)| word == known) {
                options.rules.push(Ident::new(variant, word.span()));
            } else {
                let known = RULES.map(|(word, _)| word).join(", ");
                return Err(meta.error(format!("unknown rules `{word}`: expected one of {known}")));
            }
            Ok(())
        })?;
    }
    Ok(options)
}

pub fn repr(input: &DeriveInput) -> Result<Repr> {
    for attribute in named(&input.attrs, "repr") {
        for hint in attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)? {
            if hint.path().is_ident("C") {
                return Ok(Repr::C);
            } else if hint.path().is_ident("transparent") {
                return Ok(Repr::Transparent);
            }
        }
    }
    let name = &input.ident;
    let message = format!("`{name}` lacks `#[repr(C)]`, so Rust may reorder its fields; add it");
    Err(Error::new(name.span(), message))
}

/// The words in a field's own `#[gpu_layout(..)]`.
#[derive(Default)]
pub struct Marks {
    pub padding: bool,
    pub normalized: bool,
}

pub fn marks(field: &Field) -> Result<Marks> {
    let mut marks = Marks::default();
    for attribute in named(&field.attrs, "gpu_layout") {
        attribute.parse_nested_meta(|meta| {
            match meta.path.get_ident() {
                Some(word) if word == "padding" => marks.padding = true,
                Some(word) if word == "normalized" => marks.normalized = true,
                _ => return Err(meta.error("a field takes only `padding` or `normalized`")),
            }
            Ok(())
        })?;
    }
    Ok(marks)
}
