//! Groups in a formula.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::Device;
use super::groups::Groups;
use super::memory::OnDevice;
use crate::batch::view::Host;
use crate::batch::{Aos, Error};
use crate::formula::{Access, FormulaBackend, Indexed, Lend, On, Pending, Slice, Uniformity};
use crate::fuse::bundle::{Bundle, Joined, Member, member};
use crate::fuse::operand::becomes_operand;
use crate::fuse::table::{Entries, IndexKind, Length};
use crate::fuse::{Lookup, Table};
use crate::number::{Lanes, Number, Primitive};

#[derive(Clone, Copy)]
pub struct AsGroups;

/// The starts and the order.
type Parts<T> = (T, (T, ()));
type GroupsInLanes<T> = Joined<Parts<T>, AsGroups>;

macro_rules! operands {
    ($($Home:ty => $Place:ty),+) => {$(
        becomes_operand!([] ReadTable |groups: Groups<$Home>| -> Bundle<Parts<Lookup<'a, u32, Aos, $Place>>, AsGroups> {
            Bundle((member(groups.starts()), (member(groups.order()), ())), PhantomData)
        });
    )+};
}
operands!(Host => Host, Device => OnDevice<'a>);

impl<H> Lend for Groups<H> {
    type In<'r, 'a: 'r, B: FormulaBackend> = GroupsInLanes<Member<'a, u32, B>>;
}

impl<R: Entries<B, Element = u32>, B: FormulaBackend> GroupsInLanes<Table<R, B>> {
    #[inline(always)]
    pub fn len(&self) -> Lanes<usize, B> {
        (self.0.0.entries.count().narrow - 1).cast_into()
    }

    #[inline(always)]
    pub fn group(&self, key: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>) -> Group<R, B>> {
        let (Table { entries: starts, .. }, (Table { entries: order, .. }, ())) = self.0;
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let site = Some(const { &Error::indexing("groups") });
                Access { on, index: key, uniformity: Uniformity::Varying, site }
                    .exists((starts.count().narrow - 1).into(), site);
                let key: Lanes<u32, B> = key.cast_into();
                let (start, end) = (
                    starts.read_direct(key, IndexKind::Varying),
                    starts.read_direct(key + 1, IndexKind::Varying),
                );
                Group { order, start, len: end.max(start) - start }
            },
        )
    }
}

/// Each lane's own group, as a table.
#[derive(Clone, Copy)]
pub struct Group<R, B: FormulaBackend> {
    order: R,
    start: Lanes<u32, B>,
    len: Lanes<u32, B>,
}

impl<R: Entries<B, Element = u32>, B: FormulaBackend> Indexed<B> for Group<R, B> {
    type Item = Lanes<u32, B>;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        (self.len.into(), Uniformity::Varying)
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Lanes<u32, B> {
        access.exists(self.len.into(), access.site);
        self.order
            .read_direct(self.start + access.index.cast_into::<Lanes<u32, B>>(), IndexKind::Varying)
    }
}

impl<R: Entries<B, Element = u32>, B: FormulaBackend> Slice<B> for Group<R, B> {}
