//! Which comparisons of a type are derived, and so go field by field. One by hand may do anything.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

/// The traits that a type derives.
pub struct Derived(Vec<Path>);

impl Derived {
    /// Looks in the attributes that follow the macro's own, and in `more` lists.
    pub fn new(attributes: &[Attribute], more: Option<TokenStream>) -> Self {
        let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
        let lists = derives.filter_map(|derive| derive.parse_args().ok()).chain(more);
        let paths = |list| {
            syn::parse::Parser::parse2(Punctuated::<Path, Token![,]>::parse_terminated, list)
        };
        Self(lists.flat_map(paths).flatten().collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().filter_map(|path| path.segments.last()).any(|last| last.ident == name)
    }
}

/// Returns the list that names the derive which is running. rustc keeps that from a derive, and no
/// stable trait tells, so this reads the source. Without one, `==` does not compile.
pub fn beside_this_derive() -> Option<TokenStream> {
    let site = proc_macro::Span::call_site();
    site.local_file().and_then(|file| {
        let source = std::fs::read_to_string(file).ok()?;
        let line: usize = source.split_inclusive('\n').take(site.line() - 1).map(str::len).sum();
        let (column, _) = source[line..].char_indices().nth(site.column() - 1)?;
        let (before, after) = source.split_at(line + column);
        after.starts_with(&site.source_text()?).then_some(())?;
        format!("{}{}", before.rsplit_once("derive(")?.1, after.split_once(')')?.0).parse().ok()
    })
}
