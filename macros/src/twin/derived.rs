//! Whether a type's `==` is derived, and so compares field by field. One by hand may do anything.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

fn lists_equality(derives: TokenStream) -> bool {
    let derives =
        syn::parse::Parser::parse2(Punctuated::<Path, Token![,]>::parse_terminated, derives);
    derives
        .iter()
        .flatten()
        .any(|path| path.segments.last().is_some_and(|name| name.ident == "PartialEq"))
}

/// Looks among the attributes that follow the macro's own.
pub fn is_among(attributes: &[Attribute]) -> bool {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    derives.filter_map(|derive| derive.parse_args().ok()).any(lists_equality)
}

/// Looks in the list that names the derive which is running. rustc keeps that from a derive, and no
/// stable trait tells, so this reads the source. Without one, `==` does not compile.
pub fn is_beside_this_derive() -> bool {
    let site = proc_macro::Span::call_site();
    let list = site.local_file().and_then(|file| {
        let source = std::fs::read_to_string(file).ok()?;
        let line: usize = source.split_inclusive('\n').take(site.line() - 1).map(str::len).sum();
        let (column, _) = source[line..].char_indices().nth(site.column() - 1)?;
        let (before, after) = source.split_at(line + column);
        after.starts_with(&site.source_text()?).then_some(())?;
        format!("{}{}", before.rsplit_once("derive(")?.1, after.split_once(')')?.0).parse().ok()
    });
    list.is_some_and(lists_equality)
}
