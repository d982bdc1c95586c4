//! What a back end supplies so that a formula can branch, loop and index on it.

use super::value::Value;
use crate::batch::Element;
use crate::fuse::On;
use crate::fuse::bundle::Rows;
pub use crate::fuse::fault::Site;
use crate::fuse::scatter::Adder;
use crate::fuse::table::Known;
use crate::number::{Backend, LaneMask, Lanes, Primitive};

/// The outer variables that an arm or a loop may assign, nested as `(&mut a, (&mut b, ()))`.
///
/// A back end needs them to join the values from before and after.
pub trait Variables<B: Backend> {
    type Values: Value<B>;

    fn get(&self) -> Self::Values;
    fn set(&mut self, values: Self::Values);
}

impl<B: Backend> Variables<B> for () {
    type Values = ();

    #[inline(always)]
    fn get(&self) {}
    #[inline(always)]
    fn set(&mut self, (): ()) {}
}

impl<B: Backend, V: Value<B>, Rest: Variables<B>> Variables<B> for (&mut V, Rest) {
    type Values = (V, Rest::Values);

    #[inline(always)]
    fn get(&self) -> Self::Values {
        (*self.0, self.1.get())
    }

    #[inline(always)]
    fn set(&mut self, (first, rest): Self::Values) {
        *self.0 = first;
        self.1.set(rest);
    }
}

/// Control flow. A mask counts among the lanes that entered the innermost arm or loop that the back
/// end really branches to: all lanes on the CPU, and one thread on a GPU.
pub trait Flow: Backend {
    /// An arm that has been opened with variables of these values.
    type Arm<Values>;
    type Loop<Values>;
    /// Where an array lies, if not in its own lanes.
    type Memory: Copy;
    /// The details of a failure so far.
    type Report;

    /// Runs `code` with the back end's instructions, whether or not it is inlined.
    fn inside<V>(code: impl FnOnce() -> V) -> V;

    /// Whether the mask is known to be set everywhere, at no cost.
    fn is_surely_full(mask: LaneMask<Self>) -> bool;

    /// Starts an arm for the lanes of `mask`, and gives the mask within it, unless it is skipped.
    fn open_arm<V: Variables<Self>>(
        mask: LaneMask<Self>,
        variables: V,
    ) -> (Option<LaneMask<Self>>, Self::Arm<V::Values>);

    /// Ends it, and returns the lanes that reach its end. `reached` is those as it counts them.
    fn close_arm<V: Variables<Self>>(
        arm: Self::Arm<V::Values>,
        reached: LaneMask<Self>,
        variables: V,
    ) -> LaneMask<Self>;

    /// Starts a loop for the lanes of `mask`.
    fn open_loop<V: Variables<Self>>(
        mask: LaneMask<Self>,
        rounds: Rounds<Self>,
        variables: V,
    ) -> Self::Loop<V::Values>;

    /// Returns the number of rounds so far.
    fn round<Values>(looped: &Self::Loop<Values>) -> Lanes<u32, Self>;

    /// Returns the lanes that come to the loop's test.
    fn survivors<Values>(looped: &Self::Loop<Values>) -> LaneMask<Self>;

    /// Starts a round for the survivors that meet `condition`, and gives the mask within it, unless
    /// the loop is over.
    fn open_round<V: Variables<Self>>(
        looped: &mut Self::Loop<V::Values>,
        condition: LaneMask<Self>,
        variables: V,
    ) -> Option<LaneMask<Self>>;

    /// Ends a round for the lanes of `mask`, and says whether its code must run again.
    fn close_round<V: Variables<Self>>(
        looped: &mut Self::Loop<V::Values>,
        mask: LaneMask<Self>,
        variables: V,
    ) -> bool;

    /// Fails the elements of the mask.
    fn fail(on: On<Self>, site: Site, details: impl FnOnce(&mut Self::Report));

    /// Adds a number of one argument of a message, or an index or a length.
    fn detail<P: Primitive>(report: &mut Self::Report, argument: u8, number: Lanes<P, Self>);

    fn truth_detail(report: &mut Self::Report, argument: u8, truth: LaneMask<Self>);

    /// Makes room for an array of `len` items, which is written only here if `is_constant`.
    fn allocate<V: Value<Self>>(
        len: usize,
        is_constant: bool,
        item: impl Fn(usize) -> V,
    ) -> Self::Memory;

    /// Returns `item(index)` in each lane, or what `memory` holds there.
    fn read<V: Value<Self>>(at: Slot<Self>, len: usize, item: impl Fn(usize) -> V) -> V;

    /// Replaces `items[index]`, or what `memory` holds there, in the lanes of `mask`.
    fn write<V: Value<Self>>(at: Slot<Self>, items: &mut [V], mask: LaneMask<Self>, value: V);

    /// Returns a row, or a meaningless value where there is none.
    fn row<E: Element>(
        rows: Rows<'_, E, Self>,
        index: Lanes<u32, Self>,
        known: Known,
    ) -> E::In<Self>;

    /// Notes an addition for the lanes of `mask`. An index is at most the length, and that adds nothing.
    fn add<E: Element>(
        to: Adder<E, Self>,
        mask: LaneMask<Self>,
        index: Lanes<u32, Self>,
        term: E::In<Self>,
    );

    /// Chooses some lanes of `mask`, which has one, whose keys differ by at most `span`.
    fn party(mask: LaneMask<Self>, keys: Lanes<u32, Self>, span: u32) -> Party<Self>;
}

/// Lanes that may read the same rows together. On a GPU that is a thread alone.
#[derive(Clone, Copy)]
pub struct Party<B: Flow> {
    pub members: LaneMask<B>,
    /// The least and the greatest of their keys, in every lane.
    pub keys: [Lanes<u32, B>; 2],
}

/// What is known of a loop before it starts.
#[derive(Clone, Copy)]
pub struct Rounds<B: Flow> {
    /// The most that each lane takes.
    pub count: Option<Lanes<u32, B>>,
    /// Whether that is the same in every lane.
    pub is_uniform: bool,
    /// Whether the body has a `break`, a `continue` or a `return`.
    pub has_exit: bool,
    /// Whether an assignment in a round may also change the lanes that are not in it.
    pub runs_on: bool,
}

/// A place in an array for each lane.
#[derive(Clone, Copy)]
pub struct Slot<B: Flow> {
    /// It may be out of range in a lane that is idle or has failed.
    pub index: Lanes<u32, B>,
    /// Whether the index is the same in every lane.
    pub is_uniform: bool,
    pub memory: Option<B::Memory>,
}
