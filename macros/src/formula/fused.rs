//! One copy of the body of `fuse!`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Result, bracketed};

use super::componentwise::is_componentwise;
use super::hints::Hints;
use super::region::Output;
use super::scatter::{check_writes, kind_type};
use super::scope::{Facts, Role};
use super::tokens::refuse_conditions;
use super::uniformity::Level;
use super::{Dialect, Lowering};

/// `hints $crate on [threads reduction?] [name access ..] body`, where `access` says how the operand is used.
pub struct Body {
    hints: Hints,
    library: TokenTree,
    all_lanes: Ident,
    is_reduction: bool,
    operands: Vec<(Ident, Ident)>,
    code: Expr,
}

impl Parse for Body {
    fn parse(input: ParseStream) -> Result<Self> {
        let hints = input.parse()?;
        let (library, all_lanes, mut operands) = (input.parse()?, input.parse()?, Vec::new());
        let (mode, list);
        bracketed!(mode in input);
        let is_reduction = mode.parse::<TokenStream>()?.into_iter().count() > 1;
        bracketed!(list in input);
        while !list.is_empty() {
            operands.push((list.parse()?, list.parse()?));
        }
        Ok(Self { hints, library, all_lanes, is_reduction, operands, code: input.parse()? })
    }
}

/// Returns the word before the name of an operand that is written at any index.
fn scatter_kind(access: &Ident) -> Option<&'static str> {
    ["add", "set", "min", "max"].into_iter().find(|kind| *access == format!("fuse_{kind}"))
}

pub fn expand(
    Body { hints, library, all_lanes, is_reduction, operands, code }: &Body,
) -> Result<TokenStream> {
    refuse_conditions(code)?;
    for (name, access) in operands {
        scatter_kind(access).map_or(Ok(()), |kind| check_writes(code, name, kind))?;
    }
    let (body, lowering) = Lowering::run(Dialect::Fuse, hints, |lowering| {
        let mut tables = TokenStream::new();
        for (name, access) in operands {
            let facts = match access.to_string().as_str() {
                "fuse_table" => Facts {
                    role: Role::Table,
                    uniformity: Level::Uniform.into(),
                    ..Facts::default()
                },
                _ if scatter_kind(access).is_some() => {
                    Facts { role: Role::ScatterAdd, ..Facts::default() }
                }
                access => Facts { is_mutable: access == "fuse_write", ..Facts::default() },
            };
            if facts.role != Role::Value {
                let table = name.to_string();
                let kind = scatter_kind(access)
                    .map(kind_type)
                    .map(|kind| quote!(.of_kind::<__f::#kind>()));
                tables.extend(quote!(let #name = __f::Nameable::named(&#name, const { &__f::Error::indexing(#table) }) #kind;));
            }
            lowering.declare(name, facts);
        }
        let body = lowering.function_body(code, Output::Inferred);
        quote!(let __site = __f::site(|| ()); #tables #body)
    });
    let names: Vec<&Ident> = operands.iter().map(|(name, _)| name).collect();
    let mark = (!is_reduction && is_componentwise(code, &names, hints))
        .then(|| quote!(; #library::__private::Componentwise));
    lowering.finish(&library.to_token_stream(), all_lanes, &quote!(#body #mark))
}
