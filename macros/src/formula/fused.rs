//! One copy of the body of `fuse!`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Result, bracketed};

use super::constant::Spread;
use super::scope::Role;
use super::{Dialect, Lowering, imports};

/// `$crate mask [name access ..] body`, where `access` is the method that made the operand.
pub struct Body {
    library: TokenTree,
    all_lanes: Ident,
    operands: Vec<(Ident, Ident)>,
    code: Expr,
}

impl Parse for Body {
    fn parse(input: ParseStream) -> Result<Self> {
        let (library, all_lanes, mut operands) = (input.parse()?, input.parse()?, Vec::new());
        let list;
        bracketed!(list in input);
        while !list.is_empty() {
            operands.push((list.parse()?, list.parse()?));
        }
        Ok(Self { library, all_lanes, operands, code: input.parse()? })
    }
}

pub fn expand(Body { library, all_lanes, operands, code }: &Body) -> Result<TokenStream> {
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
        tables.extend(quote!(let #name = __f::Nameable::named(&#name, &__f::Error::IndexOutOfRange { table: #table });));
    }
    let body = lowering.function_body(code, None);
    let (body, on) = (lowering.with_choosers(body), &lowering.on);
    let imports = imports(&library.to_token_stream());
    let lowered = quote!({
        #imports
        let mut #on = __f::On { mask: #all_lanes };
        #tables
        #body
    });
    lowering.finish(lowered)
}
