//! What the library says about its own names. Its file `formula/hints.rs` has the lists.

use std::collections::HashSet;

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Result, bracketed};

pub struct Names(HashSet<String>);

impl Names {
    pub fn has(&self, name: &Ident) -> bool {
        self.0.contains(&name.unraw().to_string())
    }
}

impl Parse for Names {
    fn parse(input: ParseStream) -> Result<Self> {
        let (list, mut names);
        (_, names) = (bracketed!(list in input), HashSet::new());
        while !list.is_empty() {
            names.insert(list.parse::<Ident>()?.to_string());
        }
        Ok(Self(names))
    }
}

pub struct Hints {
    pub float_methods: Names,
    pub overridden: Names,
    pub cheap: Names,
    pub unguarded: Names,
    pub componentwise: Names,
    pub local_array_methods: Names,
    pub array_builders: Names,
    pub lookups: Names,
    open_types: Names,
    concrete_families: Names,
}

impl Parse for Hints {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self {
            float_methods: input.parse()?,
            overridden: input.parse()?,
            cheap: input.parse()?,
            unguarded: input.parse()?,
            componentwise: input.parse()?,
            local_array_methods: input.parse()?,
            array_builders: input.parse()?,
            lookups: input.parse()?,
            open_types: input.parse()?,
            concrete_families: input.parse()?,
        })
    }
}

/// Splits `Mat3x2A` into `Mat` and the rest.
fn without_size(name: &str) -> (&str, &str) {
    let name = name.trim_end_matches('A');
    let start = name.rfind(|c: char| !c.is_ascii_digit() && c != 'x').map_or(0, |last| last + 1);
    name.split_at(
        name[start..].find(|c: char| c.is_ascii_digit()).map_or(name.len(), |size| start + size),
    )
}

impl Hints {
    /// Whether a type of this name probably leaves its number to inference.
    pub fn is_open(&self, name: &Ident) -> bool {
        self.open_types.0.contains(without_size(&name.to_string()).0) && !self.is_concrete(name)
    }

    /// Whether it is probably one of the library's aliases, such as `Vec3`.
    pub fn is_concrete(&self, name: &Ident) -> bool {
        let name = name.to_string();
        let (family, size) = without_size(&name);
        (!size.is_empty() || !self.open_types.0.contains(family))
            && self.concrete_families.0.iter().any(|known| family.ends_with(known))
    }
}

/// Returns the name under which a method has its version for formulas, or its adapter.
pub fn prefixed(name: &Ident) -> Ident {
    Ident::new(&format!("__{}", name.unraw()), name.span())
}
