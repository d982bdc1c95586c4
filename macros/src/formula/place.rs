//! Indexing, and what a variable, its fields and its indices name.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprField, ExprIndex, ExprRange, Ident, RangeLimits, UnOp};

use super::Lowering;
use super::borrow::Borrow;
use super::looping::PlainNeed;
use super::region::EXPENSIVE;
use super::scope::{Masking, Role};
use super::tokens::bare;
use super::uniformity::Level;

pub const ONLY_ADDS: &str = "a formula can only add to these elements, with `+=` or `-=`: \
                             to read or replace them, do so in a later call";

/// A place that is to be changed.
pub struct Place {
    /// The variables of its indices, in the order in which Rust evaluates them, with their code.
    pub indices: Vec<(Ident, TokenStream)>,
    /// Checks those, and fetches a copy of each item whose index is not known.
    pub before: TokenStream,
    /// Puts the copies back.
    pub after: TokenStream,
    pub code: TokenStream,
    pub masking: Masking,
}

impl Place {
    pub fn evaluate_indices(&self) -> TokenStream {
        self.indices.iter().map(|(name, code)| quote!(let mut #name = #code;)).collect()
    }
}

impl Lowering<'_> {
    pub(super) fn has_constant_index(&self, item: &ExprIndex) -> bool {
        let is_constant = match bare(&item.index) {
            Expr::Range(range) => {
                range.start.iter().chain(&range.end).all(|end| self.is_constant(end))
            }
            other => self.is_constant(other),
        };
        is_constant
            && !matches!(self.role(&item.expr), Role::Table | Role::Local | Role::ScatterAdd)
    }

    /// Whether this is a range of a table or an array, which Rust's own brackets cannot take.
    pub(super) fn is_part(&self, item: &ExprIndex) -> bool {
        matches!(bare(&item.index), Expr::Range(_)) && !self.has_constant_index(item)
    }

    /// Whether this is a variable, or a part of one that takes no work to find.
    pub(super) fn is_direct_place(&self, place: &Expr) -> bool {
        match bare(place) {
            Expr::Field(field) => self.is_direct_place(&field.base),
            Expr::Index(item) => self.has_constant_index(item) && self.is_direct_place(&item.expr),
            Expr::Unary(unary) => {
                matches!(unary.op, UnOp::Deref(_)) && self.is_direct_place(&unary.expr)
            }
            other => {
                self.variable(other).is_some_and(|facts| facts.uniformity.level != Level::Constant)
            }
        }
    }

    /// Whether Rust's own brackets reach a place, once its indices are made plain.
    pub(super) fn has_known_indices(&self, place: &Expr) -> bool {
        match bare(place) {
            Expr::Field(field) => self.has_known_indices(&field.base),
            Expr::Index(item) => {
                self.is_known_item(item, false) && self.has_known_indices(&item.expr)
            }
            Expr::Unary(unary) => self.has_known_indices(&unary.expr),
            _ => true,
        }
    }

    /// With `may_unroll`, an index counts if unrolling a loop would make it known.
    fn is_known_item(&self, item: &ExprIndex, may_unroll: bool) -> bool {
        let uniformity = self.uniformity(&item.index);
        let is_known =
            uniformity.is_surely_known() || may_unroll && uniformity.level == Level::Known;
        self.has_constant_index(item)
            || is_known && matches!(self.role(&item.expr), Role::Value | Role::Lent)
    }

    /// Returns something to index.
    fn indexed(&mut self, base: &Expr) -> TokenStream {
        if self.is_constant(base) { self.lent(base) } else { self.value(base) }
    }

    fn index(&mut self, index: &Expr) -> TokenStream {
        // Lanes of `usize` take twice the registers, and most indices are cast from a `u32`.
        let (index, convert) = match before_usize(index) {
            Some(narrow) if !self.is_constant(index) => (narrow, quote!(Numeric::number)),
            _ => (bare(index), quote!(position)),
        };
        let (index, on) = (self.value(index), &self.on);
        quote!(__f::#convert(#index, #on.mask))
    }

    /// Returns the use of an index, which `code` evaluates. The mask is taken after that.
    fn access(&mut self, item: &ExprIndex, code: &TokenStream) -> TokenStream {
        let (uniformity, site, on) =
            (self.uniformity(&item.index), out_of_range(&item.expr), &self.on);
        self.cost += if uniformity.is_surely_known() && self.role(&item.expr) == Role::Value {
            0
        } else {
            EXPENSIVE
        };
        quote!((__f::Access { index: #code, on: #on, uniformity: #uniformity, site: ::core::option::Option::Some(#site) }))
    }

    pub(super) fn item(&mut self, item: &ExprIndex) -> TokenStream {
        if self.has_constant_index(item) {
            let (base, index) = (self.value(&item.expr), self.plain(&item.index));
            return quote_spanned!(item.span()=> #base[#index]);
        }
        if self.role(&item.expr) == Role::ScatterAdd {
            return self.refuse(item, ONLY_ADDS);
        }
        if let Some((row, path)) = self.row_of(&item.expr).filter(|_| !self.is_part(item)) {
            return self.item_in_row(row, &path, item);
        }
        let base = self.indexed(&item.expr);
        if let Expr::Range(range) = bare(&item.index) {
            return self.part(&base, &item.expr, range);
        }
        let index = self.index(&item.index);
        let access = self.access(item, &index);
        // Behind `&`, this copy cannot be changed in the belief that it is the item itself.
        if self.is_direct_place(&item.expr) && self.may_act(&item.index) {
            // Rust reads the array only after its index, which may change it.
            let at = self.fresh("access");
            return quote_spanned!(item.span()=> (*&match #access { #at => __f::Indexed::item_at(&#base, #at) }));
        }
        if let Some(term) = self.addend(item) {
            return quote_spanned!(item.span()=> (*&__f::Indexed::item_at_sum(&#base, #access, #term)));
        }
        quote_spanned!(item.span()=> (*&__f::Indexed::item_at(&#base, #access)))
    }

    /// Returns the `cells[j]` of `cells[j].f`, and the fields that follow it, if `cells` is a table.
    fn row_of<'a>(&self, part: &'a Expr) -> Option<(&'a ExprIndex, TokenStream)> {
        match bare(part) {
            Expr::Field(ExprField { base, member, .. }) => {
                self.row_of(base).map(|(row, path)| (row, quote!(#path.#member)))
            }
            Expr::Index(row) if self.role(&row.expr) == Role::Table && !self.is_part(row) => {
                Some((row, quote!()))
            }
            _ => None,
        }
    }

    /// Lowers `row.path[index]`, for an `item` whose index is no constant.
    fn item_in_row(
        &mut self,
        row: &ExprIndex,
        path: &TokenStream,
        item: &ExprIndex,
    ) -> TokenStream {
        let [table, at, whole] = ["table", "access", "row"].map(|purpose| self.fresh(purpose));
        let (base, index) = (self.indexed(&row.expr), self.index(&row.index));
        let (access, term) = (self.access(row, &index), self.addend(row).unwrap_or(quote!(())));
        // Rust checks the row first, and what finds the item may fail too.
        let is_variable = self.variable(before_usize(&item.index).unwrap_or(&item.index)).is_some();
        let check = (!is_variable).then(|| quote!(__f::Indexed::check_index(#table, #at);));
        let index = self.index(&item.index);
        let place = self.access(item, &index);
        quote_spanned!(item.span()=> (*&match (&#base, #access) { (#table, #at) => {
            #check
            __f::Indexed::item_in_row(#table, #at, #term, #[inline(always)] |#whole| &(*#whole) #path, #place)
        }}))
    }

    /// Guesses the `i` of a table's `u[i - n]`, which other indices may well share.
    fn addend(&mut self, item: &ExprIndex) -> Option<TokenStream> {
        let sum = before_usize(&item.index).unwrap_or(&item.index);
        let may_be_table =
            self.role(&item.expr) == Role::Table || matches!(bare(&item.expr), Expr::Field(_));
        let term = self
            .added_variable(sum)
            .filter(|_| may_be_table && matches!(bare(sum), Expr::Binary(_)))?;
        let term = self.value(term);
        Some(quote!(__f::Summand(&#term).addend()))
    }

    /// Returns the first variable that a sum adds, if that varies. It may be cast.
    fn added_variable<'a>(&self, sum: &'a Expr) -> Option<&'a Expr> {
        let varies = |term| {
            self.variable(term).is_some_and(|facts| {
                facts.role == Role::Value && facts.uniformity.level == Level::Varying
            })
        };
        match bare(sum) {
            Expr::Binary(ExprBinary { left, op: BinOp::Add(_), right, .. }) => {
                self.added_variable(left).or_else(|| self.added_variable(right))
            }
            Expr::Binary(ExprBinary { left, op: BinOp::Sub(_), .. }) => self.added_variable(left),
            Expr::Cast(cast) => varies(&cast.expr).then_some(sum),
            other => varies(other).then_some(sum),
        }
    }

    fn part(&mut self, code: &TokenStream, base: &Expr, range: &ExprRange) -> TokenStream {
        self.cost += EXPENSIVE;
        let [start, end] = [&range.start, &range.end].map(|end| self.bound(end.as_deref()));
        let (is_inclusive, site, on) =
            (matches!(range.limits, RangeLimits::Closed(_)), out_of_range(base), &self.on);
        quote!(__f::Part::new(&#code, [#start, #end], #is_inclusive, #on, #site))
    }

    pub(super) fn borrow_mutably(&mut self, place: &Expr) -> TokenStream {
        if let Some(sums) = self.sums(place) {
            return self.value(sums);
        }
        if self.root(place).is_none() && !matches!(bare(place), Expr::Field(_) | Expr::Index(_)) {
            let value = self.value(place);
            return quote_spanned!(place.span()=> (&mut #value));
        }
        let lowered = self.place(place, true);
        let (indices, Place { before, after, code, .. }) = (lowered.evaluate_indices(), lowered);
        if !after.is_empty() {
            let message = "a formula cannot borrow an item whose index is not constant: \
                           copy it to a variable, and assign that back";
            return self.refuse(place, message);
        }
        quote_spanned!(place.span()=> ({ #indices #before &mut #code }))
    }

    /// With `may_unroll`, loops are unrolled where that lets Rust's own brackets reach the place.
    pub(super) fn place(&mut self, place: &Expr, may_unroll: bool) -> Place {
        match bare(place) {
            Expr::Field(field) => {
                let (base, member) = (self.place(&field.base, may_unroll), &field.member);
                let code = &base.code;
                Place { code: quote!(#code.#member), ..base }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let base = self.place(&unary.expr, may_unroll);
                let code = &base.code;
                Place { code: quote!((*#code)), ..base }
            }
            Expr::Index(item) => self.place_of_item(item, may_unroll),
            other => {
                let (before, after) = (quote!(), quote!());
                let (code, mut indices) = (self.value(other), Vec::new());
                if let Some(name) = self.root(other) {
                    return Place { indices, before, after, code, masking: self.masking(name) };
                }
                let temporary = self.fresh("place");
                indices.push((temporary.clone(), code));
                let is_lent = self.borrow(other) != Borrow::None && !self.is_unmasked();
                if self.borrow(other) == Borrow::None {
                    self.refuse(other, "a formula can change only variables, and what they borrow");
                }
                let masking = if is_lent { Masking::Masked } else { Masking::None };
                Place { indices, before, after, code: quote!(#temporary), masking }
            }
        }
    }

    fn place_of_item(&mut self, item: &ExprIndex, may_unroll: bool) -> Place {
        let Place { mut indices, before, after, code, masking } =
            self.place(&item.expr, may_unroll);
        if self.has_constant_index(item) {
            let index = self.plain(&item.index);
            return Place { indices, before, after, code: quote!(#code[#index]), masking };
        }
        if self.role(&item.expr) == Role::Table {
            self.refuse(
                item,
                "a table can only be read: assign to a `mut` operand, or add to an `add` operand",
            );
        } else if self.is_part(item) {
            self.refuse(
                item,
                "a formula cannot change a range whose ends are not constant: write a loop",
            );
        }
        let [index, at, copy] = ["index", "access", "item"].map(|purpose| self.fresh(purpose));
        indices.push((index.clone(), self.index(&item.index)));
        let access = self.access(item, &quote!(#index));
        if self.is_known_item(item, may_unroll) {
            let flags = self.uniformity(&item.index).flags;
            self.plain_needs.push(PlainNeed { flags, is_plain: quote!(true) });
            let before = quote!(#before let #at = #access.within(&#code););
            return Place { indices, before, after, code: quote!(#code[#at]), masking };
        }
        let (fetch, after) = match self.role(&item.expr) {
            Role::ScatterAdd => (quote!(#code.no_change()), quote!(#code.add_at(#at, #copy);)),
            _ => (
                quote!(__f::Indexed::item_at(&#code, #at)),
                quote!(#code.replace_item(#at.checked_before(), #copy); #after),
            ),
        };
        let before = quote!(#before let #at = #access; let mut #copy = #fetch;);
        Place { indices, before, after, code: quote!(#copy), masking: Masking::None }
    }
}

/// Returns the `i` of `i as usize`.
fn before_usize(index: &Expr) -> Option<&Expr> {
    match bare(index) {
        Expr::Cast(cast) if cast.ty.to_token_stream().to_string() == "usize" => Some(&cast.expr),
        _ => None,
    }
}

pub(super) fn out_of_range(base: &Expr) -> TokenStream {
    let table = bare(base).to_token_stream().to_string().replace(' ', "");
    quote!(const { &__f::Error::indexing(#table) })
}
