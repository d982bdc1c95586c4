//! One copy of the body of `fuse!`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Result, bracketed};

use super::componentwise::is_componentwise;
use super::constant::Spread;
use super::scope::Role;
use super::{Dialect, Lowering, imports};

/// `$crate mask [threads reduction?] [name access ..] body`, where `access` is the method that made the operand.
pub struct Body {
    library: TokenTree,
    all_lanes: Ident,
    is_reduction: bool,
    operands: Vec<(Ident, Ident)>,
    code: Expr,
}

impl Parse for Body {
    fn parse(input: ParseStream) -> Result<Self> {
        let (library, all_lanes, mut operands) = (input.parse()?, input.parse()?, Vec::new());
        let (mode, list);
        bracketed!(mode in input);
        let is_reduction = mode.parse::<TokenStream>()?.into_iter().count() > 1;
        bracketed!(list in input);
        while !list.is_empty() {
            operands.push((list.parse()?, list.parse()?));
        }
        Ok(Self { library, all_lanes, is_reduction, operands, code: input.parse()? })
    }
}

pub fn expand(
    Body { library, all_lanes, is_reduction, operands, code }: &Body,
) -> Result<TokenStream> {
    let mut lowering = Lowering::new(Dialect::Fuse);
    let mut tables = TokenStream::new();
    for (name, access) in operands {
        let variable = lowering.declare(name, access == "fuse_write");
        match access.to_string().as_str() {
            "fuse_table" => (variable.role, variable.spread) = (Role::Table, Spread::Uniform),
            "fuse_add" => variable.role = Role::Sums,
            _ => continue,
        }
        let table = name.to_string();
        tables.extend(quote!(let #name = __f::Nameable::named(&#name, const { &__f::Error::indexing(#table) });));
    }
    let body = lowering.function_body(code, None);
    let (body, on) = (lowering.with_choosers(body), &lowering.on);
    let names: Vec<&Ident> = operands.iter().map(|(name, _)| name).collect();
    let mark = (!is_reduction && is_componentwise(code, &names))
        .then(|| quote!(; #library::__private::Componentwise));
    let imports = imports(&library.to_token_stream());
    let lowered = quote!({
        #imports
        let mut #on = #all_lanes;
        #tables
        #body #mark
    });
    lowering.finish(lowered)
}
