//! Groups in a formula.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::Device;
use super::groups::Groups;
use super::memory::OnDevice;
use crate::batch::Error;
use crate::batch::view::Host;
use crate::formula::{Access, FormulaBackend, Indexed, Lend, On, Pending, Slice, Spread};
use crate::fuse::bundle::{Bundle, Column, Joined, Rows};
use crate::fuse::operand::becomes_operand;
use crate::fuse::table::{Known, Length};
use crate::number::{Backend, Lanes, Number, Primitive};

#[derive(Clone, Copy)]
pub struct AsGroups;

/// The starts and the order.
type Parts<T> = (T, (T, ()));
type GroupsInLanes<'a, B> = Joined<Parts<Rows<'a, u32, B>>, AsGroups>;

macro_rules! operands {
    ($($Home:ty => $Place:ty),+) => {$(
        becomes_operand!([] ReadTable |groups: Groups<$Home>| -> Bundle<Parts<Column<'a, u32, $Place>>, AsGroups> {
            Bundle((Column(groups.starts()), (Column(groups.order()), ())), PhantomData)
        });
    )+};
}
operands!(Host => Host, Device => OnDevice<'a>);

impl<H> Lend for Groups<H> {
    type In<'a, B: Backend> = GroupsInLanes<'a, B>;
}

impl<'a, B: FormulaBackend> GroupsInLanes<'a, B> {
    #[inline(always)]
    pub fn len(&self) -> Lanes<usize, B> {
        (self.0.0.len - 1).cast_into()
    }

    #[inline(always)]
    pub fn group(&self, key: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>) -> Group<'a, B>> {
        let (starts, (order, ())) = self.0;
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let site = Some(const { &Error::indexing("groups") });
                Access { on, index: key, spread: Spread::Varying, site }
                    .exists((starts.len - 1).into(), site);
                let key: Lanes<u32, B> = key.cast_into();
                let (start, end) =
                    (B::row(starts, key, Known::Nothing), B::row(starts, key + 1, Known::Nothing));
                Group { order, start, len: end.max(start) - start }
            },
        )
    }
}

/// Each lane's own group, as a table.
#[derive(Clone, Copy)]
pub struct Group<'a, B: FormulaBackend> {
    order: Rows<'a, u32, B>,
    start: Lanes<u32, B>,
    len: Lanes<u32, B>,
}

impl<B: FormulaBackend> Indexed<B> for Group<'_, B> {
    type Item = Lanes<u32, B>;

    #[inline(always)]
    fn length(&self) -> (Length<B>, Spread) {
        (self.len.into(), Spread::Varying)
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Lanes<u32, B> {
        access.exists(self.len.into(), access.site);
        B::row(self.order, self.start + access.index.cast_into::<Lanes<u32, B>>(), Known::Nothing)
    }
}

impl<B: FormulaBackend> Slice<B> for Group<'_, B> {}
