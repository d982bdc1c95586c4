//! What a borrowed parameter, and a `table` or `add` operand, are to the code that names them.

use super::backend::FormulaBackend;
use crate::batch::lift::Lift;
use crate::fuse::Table;
use crate::fuse::bundle::Joined;
use crate::fuse::fault::Site;
use crate::fuse::scatter::Adder;
use crate::number::Backend;

/// Like [`In`](super::lift::In), also for a grid and for a struct that borrows.
pub type Lent<'r, 'e, T, B> = <T as Lend>::In<'r, 'e, B>;

#[diagnostic::on_unimplemented(
    message = "a formula cannot compute with a `{Self}`",
    label = "this type has no form on lanes",
    note = "put `#[formula]` on a struct or an enum of your own, or `#[derive(Element)]` to store it too"
)]
pub trait Lend {
    /// A struct borrows for `'r`, whatever its plain lifetimes are. The tables of a grid are borrowed for `'e`,
    /// which generic code cannot shorten.
    type In<'r, 'e: 'r, B: FormulaBackend>;
}

#[diagnostic::do_not_recommend]
impl<V: Lift> Lend for V {
    type In<'r, 'e: 'r, B: FormulaBackend> = V::In<B>;
}

pub trait Nameable<'a> {
    type Named;

    /// Returns it as a formula takes it. `site` is the error that names it.
    fn named(&'a self, site: Site) -> Self::Named;
}

impl<R: Copy, B: Copy> Nameable<'_> for Table<R, B> {
    type Named = Self;

    #[inline(always)]
    fn named(&self, site: Site) -> Self {
        Table { site: Some(site), ..*self }
    }
}

impl<E: Copy, B: Backend> Nameable<'_> for Adder<E, B> {
    type Named = Self;

    #[inline(always)]
    fn named(&self, site: Site) -> Self {
        Adder { site: Some(site), ..*self }
    }
}

impl<'a, V: 'a, K: 'a> Nameable<'a> for Joined<V, K> {
    type Named = &'a Self;

    #[inline(always)]
    fn named(&'a self, _: Site) -> &'a Self {
        self
    }
}
