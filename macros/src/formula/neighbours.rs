//! `for .. in grid.near(p)`, as three ordinary loops. alinea's `spatial/lanes.rs` explains them.

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, ExprForLoop, parse_quote};

use super::Lowering;

/// The loops that stand around the one that the user's `continue` means.
pub const OUTER_LOOPS: usize = 2;

/// Tests for the innermost of the three.
pub fn is_innermost(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("__candidates"))
}

/// Tests for a `let` whose value is the same in every lane.
pub fn is_alike(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("__alike"))
}

impl Lowering {
    pub(super) fn is_search(&self, items: &Expr) -> bool {
        self.asks_a_table(items, "near")
    }

    pub(super) fn search(
        &mut self,
        ExprForLoop { label, pat, expr, body, .. }: &ExprForLoop,
    ) -> TokenStream {
        let [near, waits, party, rows, row, start, count, step, found, is_near] =
            ["near", "waits", "party", "rows", "row", "start", "count", "step", "found", "is_near"]
                .map(|purpose| self.fresh(purpose));
        let loops = parse_quote!({
            let #near = #expr;
            let mut #waits = true;
            while #waits {
                let #party = #near.party();
                if #party.members {
                    #waits = false;
                    #[__alike]
                    let #rows = #near.rows();
                    for #row in 0..#rows {
                        #[__alike]
                        let (#start, #count) = #near.run(#party, #row);
                        #[__candidates]
                        #label for #step in 0..#count {
                            let (#found, #is_near) = #near.candidate(#start + #step);
                            if #is_near {
                                #[__alike]
                                let #pat = #found;
                                #body;
                            }
                        }
                    }
                }
            }
        });
        self.block(&loops, None)
    }
}
