//! Indexing, and assigning to what a variable, its fields and its indices name.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprIndex, ExprRange, Ident, Member, RangeLimits, UnOp};

use super::Lowering;
use super::expression::{assigned_operator, operate};
use super::region::EXPENSIVE;
use super::scope::Role;
use super::tokens::bare;

const ONLY_ADDS: &str = "a formula can only add to these elements, with `+=` or `-=`: \
                         to read or replace them, do so in a later call";

/// What an assignment has worked out about its left side.
struct Place {
    /// Fetches the items that an index which is not constant names.
    before: TokenStream,
    /// Puts them back.
    after: TokenStream,
    code: TokenStream,
    is_masked: bool,
}

impl Lowering {
    /// Whether indexing needs more than Rust's own brackets.
    fn is_lookup(&self, ExprIndex { expr: base, index, .. }: &ExprIndex) -> bool {
        !self.is_constant(index)
            || matches!(self.role(base), Role::Table | Role::Local | Role::Sums)
    }

    /// Whether this is a range of a table or an array.
    pub(super) fn is_part(&self, index: &ExprIndex) -> bool {
        matches!(bare(&index.index), Expr::Range(_)) && self.is_lookup(index)
    }

    /// Returns the variable that a place is part of, unless there is a lookup on the way.
    pub(super) fn root<'a>(&self, place: &'a Expr) -> Option<&'a Ident> {
        match bare(place) {
            Expr::Path(path) => path.path.get_ident().filter(|name| self.find(name).is_some()),
            Expr::Field(field) => self.root(&field.base),
            Expr::Index(index) if !self.is_lookup(index) => self.root(&index.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.root(&unary.expr),
            _ => None,
        }
    }

    /// Returns something to index.
    pub(super) fn indexed(&mut self, base: &Expr) -> TokenStream {
        if self.is_constant(base) { self.lent(base) } else { self.value(base) }
    }

    fn access(&mut self, ExprIndex { expr: base, index, .. }: &ExprIndex) -> TokenStream {
        self.cost += EXPENSIVE;
        let is_uniform = self.is_uniform(index);
        // Lanes of `usize` take twice the registers, and most indices are cast from a `u32`.
        let (index, convert) = match bare(index) {
            Expr::Cast(cast) if cast.ty.to_token_stream().to_string() == "usize" => {
                (&*cast.expr, quote!(Numeric::number))
            }
            other => (other, quote!(position)),
        };
        let (index, site, on) = (self.value(index), out_of_range(base), &self.on);
        quote!({
            let __index = __f::#convert(#index, #on.mask);
            __f::Access { on: #on, index: __index, is_uniform: #is_uniform, site: ::core::option::Option::Some(#site) }
        })
    }

    pub(super) fn item(&mut self, item: &ExprIndex) -> TokenStream {
        if !self.is_lookup(item) {
            let (base, index) = (self.value(&item.expr), self.plain(&item.index));
            return quote_spanned!(item.span()=> #base[#index]);
        }
        if self.role(&item.expr) == Role::Sums {
            return self.refuse(item, ONLY_ADDS);
        }
        let base = self.indexed(&item.expr);
        if let Expr::Range(range) = bare(&item.index) {
            return self.part(&base, &item.expr, range);
        }
        let access = self.access(item);
        // Behind `&`, this copy cannot be changed in the belief that it is the item itself.
        quote_spanned!(item.span()=> (*&__f::Indexed::item_at(&#base, #access)))
    }

    fn part(&mut self, code: &TokenStream, base: &Expr, range: &ExprRange) -> TokenStream {
        self.cost += EXPENSIVE;
        let is_uniform = range.start.as_ref().is_none_or(|start| self.is_uniform(start));
        let (on, site) = (self.on.clone(), out_of_range(base));
        let start = range.start.as_ref().map_or(quote!(0.into()), |start| self.value(start));
        let end =
            range.end.as_ref().map_or(quote!(__f::Indexed::len(&#code)), |end| self.value(end));
        let past = matches!(range.limits, RangeLimits::Closed(_)).then(|| quote!(+ 1));
        quote!(__f::Part::new(#on, &#code, [#start, #end #past], #is_uniform, #site))
    }

    pub(super) fn borrow_mutably(&mut self, place: &Expr) -> TokenStream {
        if let Some(sums) = self.sums(place) {
            return sums.to_token_stream();
        }
        let Place { before, code, .. } = self.place(place);
        if before.is_empty() {
            return quote_spanned!(place.span()=> (&mut #code));
        }
        let message = "a formula cannot borrow an item whose index is not constant: \
                       copy it to a variable, and assign that back";
        self.refuse(place, message)
    }

    fn place(&mut self, place: &Expr) -> Place {
        match bare(place) {
            Expr::Field(field) => {
                let (base, member) = (self.place(&field.base), &field.member);
                let code = &base.code;
                Place { code: quote!(#code.#member), ..base }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let base = self.place(&unary.expr);
                let code = &base.code;
                Place { code: quote!((*#code)), is_masked: true, ..base }
            }
            Expr::Index(item) if !self.is_lookup(item) => {
                let (base, index) = (self.place(&item.expr), self.plain(&item.index));
                let code = &base.code;
                Place { code: quote!(#code[#index]), ..base }
            }
            Expr::Index(item) if self.role(&item.expr) == Role::Sums => {
                let (sums, access) = (&item.expr, self.access(item));
                let (at, term) = (self.fresh("access"), self.fresh("term"));
                Place {
                    before: quote!(let #at = #access; let mut #term = #sums.no_change();),
                    after: quote!(#sums.add_at(#at, #term);),
                    code: quote!(#term),
                    is_masked: false,
                }
            }
            Expr::Index(item) => {
                if self.role(&item.expr) == Role::Table {
                    self.refuse(
                        item,
                        "a table can only be read: assign to a `mut` operand, or add to an `add` operand",
                    );
                }
                let Place { before, after, code, .. } = self.place(&item.expr);
                let (access, at, copy) =
                    (self.access(item), self.fresh("access"), self.fresh("item"));
                Place {
                    before: quote!(#before let #at = #access; let mut #copy = __f::Indexed::item_at(&#code, #at);),
                    after: quote!(#code.replace_item(#at.checked_before(), #copy); #after),
                    code: quote!(#copy),
                    is_masked: false,
                }
            }
            other => {
                let (code, is_masked) = match self.root(other) {
                    Some(name) => (quote!(#name), self.touch(name)),
                    None => (self.value(other), true),
                };
                Place { before: quote!(), after: quote!(), code, is_masked }
            }
        }
    }

    /// Lowers `place = value`, or `place += value` and its kin.
    pub(super) fn assignment(
        &mut self,
        place: &Expr,
        operator: Option<BinOp>,
        value: &Expr,
    ) -> TokenStream {
        let (value, name) = (self.value(value), self.fresh("value"));
        let store = self.store(place, operator, &quote!(#name));
        quote!(({ let #name = #value; #store }))
    }

    fn store(&mut self, place: &Expr, operator: Option<BinOp>, value: &TokenStream) -> TokenStream {
        self.cost += 1;
        match bare(place) {
            Expr::Infer(_) => return quote!(),
            Expr::Tuple(tuple) => {
                let parts = (0..).map(|i: usize| Member::from(i)).zip(&tuple.elems);
                return parts.map(|(i, part)| self.store(part, None, &quote!(#value.#i))).collect();
            }
            Expr::Array(array) => {
                let parts = array.elems.iter().enumerate();
                return parts
                    .map(|(i, part)| self.store(part, None, &quote!(#value[#i])))
                    .collect();
            }
            _ => {}
        }
        if self.is_in_sums(place)
            && !matches!(operator, Some(BinOp::AddAssign(_) | BinOp::SubAssign(_)))
        {
            self.refuse(place, ONLY_ADDS);
        }
        // For a variable that lacks `mut`, the compiler's own error is the clearest.
        let is_immutable = self.variable(place).is_some_and(|variable| !variable.is_mutable);
        let Place { before, after, code, is_masked } = self.place(place);
        let (on, span) = (&self.on, place.span());
        let update = |target: &TokenStream| match operator.zip(operator.and_then(assigned_operator))
        {
            Some((_, shift @ (BinOp::Shl(_) | BinOp::Shr(_)))) => {
                let shifted = operate(target, shift, value);
                quote_spanned!(span=> #target = #shifted;)
            }
            Some((operator, _)) => quote_spanned!(span=> #target #operator #value;),
            None => quote_spanned!(span=> #target = #value;),
        };
        if is_masked && !is_immutable {
            let update = update(&quote!(__new));
            return quote!({ let __place = &mut #code; let mut __new = *__place; #update #on.assign(__place, __new); });
        }
        let update = update(&code);
        quote!({ #before #update #after })
    }

    fn is_in_sums(&self, place: &Expr) -> bool {
        match bare(place) {
            Expr::Field(field) => self.is_in_sums(&field.base),
            Expr::Index(item) => self.is_in_sums(&item.expr),
            other => self.role(other) == Role::Sums,
        }
    }

    /// Assigns to a variable of the lowering's own.
    pub(super) fn deliver(&mut self, result: &Ident, value: &TokenStream) -> TokenStream {
        let (is_masked, on) = (self.touch(result), &self.on);
        if is_masked {
            quote!({ let __value = #value; #on.assign(&mut #result, __value); })
        } else {
            quote!(#result = #value;)
        }
    }
}

fn out_of_range(base: &Expr) -> TokenStream {
    let table = bare(base).to_token_stream().to_string().replace(' ', "");
    quote!(const { &__f::Error::indexing(#table) })
}
