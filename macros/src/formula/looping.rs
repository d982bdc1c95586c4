//! `loop`, `while` and `for`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Block, Expr, ExprForLoop, ExprLoop, ExprRange, ExprWhile, Ident, Pat, RangeLimits, parse_quote,
};

use super::borrow::Borrow;
use super::region::{EXPENSIVE, REPEATED};
use super::scope::{Facts, VariableId};
use super::tokens::{bare, integer, may_exit, mentions};
use super::uniformity::{Level, Uniformity};
use super::{Lowering, Nesting};

/// A range between literals of up to this many numbers is unrolled, unless nested loops then make more
/// than `MOST_COPIES` of the body.
const MOST_UNROLLED: u64 = 32;
const MOST_COPIES: u64 = 128;

/// A loop whose stopped lanes may assign speculatively, while their true values are kept aside.
pub struct Speculation {
    /// The variable that says whether they do.
    pub flag: Ident,
    /// That of the statements at the top of its body.
    pub masks: usize,
    /// No statement so far may have left the iteration.
    pub is_open: bool,
    /// The variables from here on are declared within it.
    pub first_inner: VariableId,
    /// What they assign.
    pub places: Vec<TokenStream>,
}

/// A use of a counter that may need a plain number, and so an unrolled loop.
pub struct PlainNeed {
    /// The uniformities of the counters.
    pub flags: Vec<Ident>,
    pub is_plain: TokenStream,
}

/// The code that keeps the true values of the places that are assigned speculatively.
#[derive(Default)]
struct Keeper {
    start: TokenStream,
    keep: TokenStream,
    end: TokenStream,
}

impl Lowering<'_> {
    pub(super) fn endless_loop(
        &mut self,
        looped: &ExprLoop,
        result: Option<&Ident>,
    ) -> TokenStream {
        self.breakable(looped.label.as_ref(), result, |this| this.uncounted(None, &looped.body))
    }

    pub(super) fn while_loop(
        &mut self,
        ExprWhile { label, cond, body, .. }: &ExprWhile,
    ) -> TokenStream {
        if may_exit(cond) || mentions(cond, |word| word == "let") {
            return self
                .endless_loop(&parse_quote!(#label loop { if #cond #body else { break } }), None);
        }
        self.breakable(label.as_ref(), None, |this| this.uncounted(Some(cond), body))
    }

    fn uncounted(&mut self, condition: Option<&Expr>, body: &Block) -> TokenStream {
        self.cost += EXPENSIVE;
        let [looped, entered] = ["loop", "entered"].map(|purpose| self.fresh(purpose));
        let (mark, guarded_calls, on) = (self.mark(), self.guarded_calls, self.on.clone());
        let outer = self.speculation.take();
        let (condition, body, speculated) = self.nested(REPEATED, |this| {
            let condition =
                condition.map_or(quote!(#on.truth(true)), |condition| this.condition(condition));
            this.start_speculation(mark.variables);
            (condition, this.iteration(body), this.speculation.take())
        });
        self.speculation = outer;
        // Stopped lanes that went on computing might send every iteration down the slow path of a guard.
        let is_allowed = self.guarded_calls == guarded_calls;
        let Keeper { start, keep, end } =
            self.keeper(speculated, &quote!(#is_allowed), &quote!(true), &quote!(#entered));
        let (has_exit, publish) = (self.has_exited(mark), self.publish_mask());
        quote! {
            #start
            let (mut #looped, mut #entered) = (#on.open_loop(__f::Plan::uncounted(#has_exit)), #on.mask);
            loop {
                #on.mask = #looped.survivors();
                #publish
                let __holds = #condition;
                #keep
                if !#on.open_iteration(&mut #looped, __holds) { break; }
                #entered = #on.mask;
                { #publish #body }
                if !#on.close_iteration(&mut #looped) { break; }
            }
            #end
        }
    }

    fn start_speculation(&mut self, first_inner: VariableId) {
        let (flag, masks) = (self.fresh("speculates"), self.nesting.masks);
        self.speculation =
            Some(Speculation { flag, masks, is_open: true, first_inner, places: Vec::new() });
    }

    /// `keep` takes the values of the lanes of `mask`, if `is_due`.
    fn keeper(
        &mut self,
        speculated: Option<Speculation>,
        is_allowed: &TokenStream,
        is_due: &TokenStream,
        mask: &TokenStream,
    ) -> Keeper {
        let Some(Speculation { flag, places, .. }) =
            speculated.filter(|speculated| !speculated.places.is_empty())
        else {
            return Keeper::default();
        };
        let (values, positions) = (quote!((#(#places,)*)), (0..places.len()).map(syn::Index::from));
        let (kept, on) = (self.fresh("kept"), &self.on);
        Keeper {
            start: quote!(let (#flag, mut #kept) = (#on.speculates(#is_allowed), #values);),
            keep: quote!(if #flag && #is_due {
                #(#kept.#positions = __f::Value::choose(#mask, #places, #kept.#positions);)*
            }),
            end: quote!(if #flag { #values = #kept; }),
        }
    }

    /// Lowers a loop's body, at whose end the lanes that `continue` come back.
    fn iteration(&mut self, body: &Block) -> TokenStream {
        let (resumed, declaration) = self.flag("resumed");
        self.targets.last_mut().expect("a loop is a target").resumed = Some(resumed.clone());
        let (body, publish, on) = (self.block(body, None), self.publish_mask(), &self.on);
        quote!(#declaration #body #on.mask |= #resumed; #publish)
    }

    /// Returns the length of a range between literals, if it is short enough to be unrolled.
    fn short_len(&self, range: &ExprRange) -> Option<u64> {
        let (start, end) = (integer(range.start.as_ref()?)?, integer(range.end.as_ref()?)?);
        let len = (end - start + i128::from(matches!(range.limits, RangeLimits::Closed(_)))).max(1);
        u64::try_from(len)
            .ok()
            .filter(|&len| len <= MOST_UNROLLED && len * self.copies <= MOST_COPIES)
    }

    /// The same for such a range behind adaptors with constant arguments, which only leave some out.
    fn short_len_of_chain(&self, items: &Expr) -> Option<u64> {
        match bare(items) {
            Expr::Range(range) => self.short_len(range),
            Expr::MethodCall(call)
                if call.args.iter().all(|argument| integer(argument).is_some()) =>
            {
                self.short_len_of_chain(&call.receiver)
            }
            _ => None,
        }
    }

    pub(super) fn range(&mut self, range: &ExprRange) -> TokenStream {
        let [start, end] = [&range.start, &range.end].map(|end| self.bound(end.as_deref()));
        let is_inclusive = matches!(range.limits, RangeLimits::Closed(_));
        // A bound that is no constant, yet known, depends on the counter of a loop that is unrolled.
        let ends = self.widest(range.start.iter().chain(&range.end).map(|end| &**end));
        let is_short = self.short_len(range).is_some() || ends.level == Level::Known;
        let most = if is_short { MOST_UNROLLED as u32 } else { 0 };
        let most = match &self.must_unroll {
            Some(must) if range.end.is_some() => quote!(if #must { u32::MAX } else { #most }),
            _ => quote!(#most),
        };
        quote!((__f::Range { start: #start, end: #end, is_inclusive: #is_inclusive, most_unrolled: #most }))
    }

    /// Returns an end of a range, if it has one, with its uniformity.
    pub(super) fn bound(&mut self, end: Option<&Expr>) -> TokenStream {
        let Some(end) = end else { return quote!(::core::option::Option::None) };
        let (uniformity, value) = (self.uniformity(end), self.value(end));
        quote!(::core::option::Option::Some((#value, #uniformity)))
    }

    pub(super) fn for_loop(&mut self, looped: &ExprForLoop) -> TokenStream {
        let (copies, len) = (self.copies, self.short_len_of_chain(&looped.expr));
        let lowered = match (bare(&looped.expr), len) {
            (Expr::Range(range), Some(len)) => {
                self.copies *= len;
                self.unrolled(looped, range)
            }
            _ => self.over_cursor(looped, len),
        };
        self.copies = copies;
        lowered
    }

    /// Lowers a `for` that stays Rust's own, so that a GPU gets a copy of the body for each number.
    fn unrolled(
        &mut self,
        ExprForLoop { label, pat, body, .. }: &ExprForLoop,
        range: &ExprRange,
    ) -> TokenStream {
        let (has_exit, counter, on) = (may_exit(body), self.fresh("counter"), self.on.clone());
        let nesting = Nesting { masks: has_exit.into(), regions: 0, loops: 1 };
        self.breakable(label.as_ref(), None, |this| {
            this.nested(nesting, |this| {
                let cost = this.cost;
                let pattern =
                    this.bind(pat, &Facts { uniformity: Level::Known.into(), ..Facts::default() });
                let body = if has_exit {
                    this.guarded(|this| {
                        this.cost += EXPENSIVE;
                        this.iteration(body)
                    })
                } else {
                    this.iteration(body)
                };
                this.cost += this.cost - cost;
                quote!(for #counter in #range { let #pattern = #on.literal(#counter); #body })
            })
        })
    }

    /// Lowers a `for` whose body becomes a closure. One with a `short_len` is known to be unrolled.
    fn over_cursor(
        &mut self,
        ExprForLoop { label, pat, expr: items, body, .. }: &ExprForLoop,
        short_len: Option<u64>,
    ) -> TokenStream {
        let [source, cursor, uniformities, step, held, must_unroll] =
            ["source", "cursor", "uniformities", "step", "held", "must_unroll"]
                .map(|purpose| self.fresh(purpose));
        let (on, closures) = (self.on.clone(), self.closures.clone());
        let outer_header = self.must_unroll.replace(must_unroll.clone());
        let code = if self.is_constant(items) {
            let plain = self.plain(items);
            quote!(#on.lift(&(#plain)).iterated())
        } else {
            self.moved(items)
        };
        self.must_unroll = outer_header;
        self.copies *= short_len.unwrap_or(1);
        self.cost += EXPENSIVE;
        let first_need = self.plain_needs.len();
        let mut own_flags = Vec::new();
        let driven = self.breakable(label.as_ref(), None, |this| {
            let (mark, guarded_calls, outer) = (this.mark(), this.guarded_calls, this.speculation.take());
            let (item, lowered, speculated) = this.nested(REPEATED, |this| {
                let item = this.bind_item(pat, items, short_len.is_some(), &uniformities, &quote!(__f::Held::item(#held)));
                let variables = this.variables[mark.variables..].iter();
                own_flags.extend(variables.flat_map(|variable| variable.facts.uniformity.flags.clone()));
                this.start_speculation(mark.variables);
                (item, this.iteration(body), this.speculation.take())
            });
            this.speculation = outer;
            let (has_exit, is_expensive) = (this.has_exited(mark), this.cost_since(mark) >= EXPENSIVE);
            let is_allowed = !has_exit || this.guarded_calls == guarded_calls;
            let Keeper { start, keep, end } =
                this.keeper(speculated, &quote!(#is_allowed && #cursor.is_dense()), &quote!(#step.may_be_last), &quote!(#step.on.mask));
            let publish = this.publish_mask();
            quote! {
                #start
                #on.drive(#closures, #cursor, __f::LoopBody { has_exit: #has_exit, is_expensive: #is_expensive }, #[inline(always)] |#step, #held| {
                    let mut #on = #step.on;
                    { #publish #item #lowered }
                    #keep
                    #on.mask
                });
                #end
            }
        });
        let needs = self.plain_needs[first_need..]
            .iter()
            .filter(|need| need.flags.iter().any(|flag| own_flags.contains(flag)));
        let needs = needs.map(|need| &need.is_plain);
        quote!({
            let #must_unroll = false #(|| #needs)*;
            match #code { #source => {
                let #cursor = #on.source(&#source).cursor(#source);
                let #uniformities = #cursor.uniformities();
                #driven
            }};
        })
    }

    /// Binds a loop's pattern to an item. `uniformities` holds those of the item and of its first part.
    fn bind_item(
        &mut self,
        pattern: &Pat,
        items: &Expr,
        is_short: bool,
        uniformities: &Ident,
        item: &TokenStream,
    ) -> TokenStream {
        if let (Expr::Range(_), _) | (_, true) = (bare(items), is_short) {
            let flag = self.fresh("uniformity");
            let may_be_known = self.uniformity_of_ends(items).level <= Level::Known;
            let uniformity = match is_short {
                true => Level::Known.into(),
                false => Uniformity::flagged(&flag).and(if may_be_known {
                    Level::Known
                } else {
                    Level::Uniform
                }),
            };
            let bound = self.bind(pattern, &Facts { uniformity, ..Facts::default() });
            return quote!(let (#flag, #bound) = (#uniformities[0], #item););
        }
        let borrow =
            if self.borrow(items) == Borrow::None { Borrow::None } else { Borrow::Unknown };
        let has_counter = matches!(pattern, Pat::Tuple(pair) if matches!(pair.elems.first(), Some(Pat::Ident(_))));
        let (bound, lifting) = self.bind_given(pattern, borrow, |number| {
            let part = usize::from(has_counter && number == 0);
            (borrow == Borrow::None || part == 1).then(|| quote!(#uniformities[#part]))
        });
        quote!(let #bound = #item; #lifting)
    }

    fn uniformity_of_ends(&self, items: &Expr) -> Uniformity {
        let Expr::Range(range) = bare(items) else { return Uniformity::default() };
        self.widest(range.start.iter().chain(&range.end).map(|end| &**end))
    }
}
