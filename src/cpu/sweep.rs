//! The loop: load, run the body, store.

use super::InstructionSet;
use super::dispatch::{self, BASELINE, Baseline};
use super::index::{At, Claim, InBlock, Indices, with_len};
use super::operand::CpuOperand;
use super::shuffle::Shuffles;
use crate::batch::{Arrangement, Element, View, ViewMut};
use crate::fuse::{BackEnds, Bodies, Elements, Ending, On};
use crate::number::lanes::isa::Isa;

/// Takes what a body ends in.
pub trait Sink<R: Ending> {
    fn take<I: Shuffles, X: Indices>(&mut self, at: X, ending: R::Value<I>);
}

impl Sink<()> for () {
    #[inline(always)]
    fn take<I: Shuffles, X: Indices>(&mut self, _: X, (): ()) {}
}

/// The order in which a sweep visits its whole blocks.
#[derive(Clone, Copy)]
pub enum Traversal {
    Forward,
    /// Whichever is fastest for a call of `len` elements.
    Any {
        len: usize,
    },
}

/// Runs the body over `claim`: whole blocks on the widest lanes, and the rest on the baseline.
#[inline(always)]
pub fn sweep<'n, O: CpuOperand, R: Ending>(
    handle: &O::Handle<'n>,
    claim: Claim<'n>,
    #[allow(unused_variables)] traversal: Traversal,
    bodies: impl Bodies<O, dispatch::BackEnds, R>,
    sink: &mut impl Sink<R>,
) {
    #[cfg(all(target_arch = "x86_64", feature = "simd"))]
    let claim = if !claim.blocks().is_empty()
        && let set @ (InstructionSet::Avx2 | InstructionSet::Avx512) = dispatch::instruction_set()
    {
        use super::streaming::{is_worth_streaming, stream};
        let mut sweep = |handle: &O::Handle<'n>, claim| match set {
            InstructionSet::Avx2 => sweep_blocks(handle, claim, bodies.rest(), sink),
            _ => sweep_blocks(handle, claim, bodies.rest().rest(), sink),
        };
        match traversal {
            Traversal::Any { len } if is_worth_streaming::<O>(len) => {
                stream::<O>(handle, claim, sweep);
            }
            _ => sweep(handle, claim),
        }
        claim.after_blocks()
    } else {
        claim
    };
    sweep_baseline(handle, claim, bodies, sink);
}

/// Runs the first body over the whole blocks of `claim`, in a function with its instruction set.
#[inline(always)]
fn sweep_blocks<'n, O: CpuOperand, L: BackEnds<First: Shuffles>, R: Ending>(
    handle: &O::Handle<'n>,
    claim: Claim<'n>,
    bodies: impl Bodies<O, L, R>,
    sink: &mut impl Sink<R>,
) {
    L::First::enter(
        #[inline(always)]
        move || {
            let handle = *handle;
            claim.for_each_in_blocks(
                #[inline(always)]
                |at| full_step(&handle, at, &bodies, sink),
            );
        },
    );
}

/// Runs the first body over every element of `claim`.
#[cfg_attr(optimized, inline(always))]
fn sweep_baseline<'n, O: CpuOperand, L: BackEnds<First = Baseline>, R: Ending>(
    handle: &O::Handle<'n>,
    claim: Claim<'n>,
    bodies: impl Bodies<O, L, R>,
    sink: &mut impl Sink<R>,
) {
    let handle = *handle;
    let left_over = claim.for_each(
        #[inline(always)]
        |at| {
            if const { matches!(BASELINE, InstructionSet::Plain) } {
                // Keeps the compiler from vectorizing plain lanes across iterations: far slower.
                core::hint::black_box(());
            }
            full_step(&handle, at, &bodies, sink);
        },
    );
    if let Some(at) = left_over {
        step(&handle, at, &bodies, sink);
    }
}

#[inline(always)]
fn full_step<'n, O: CpuOperand, L: BackEnds<First: Shuffles>, R: Ending, B: Bodies<O, L, R>>(
    handle: &O::Handle<'n>,
    at: At<'n, L::First, InBlock>,
    bodies: &B,
    sink: &mut impl Sink<R>,
) {
    if const { B::IS_COMPONENTWISE && O::MAY_STAY_UNSORTED } {
        step(handle, at.unsorted(), bodies, sink);
    } else {
        step(handle, at, bodies, sink);
    }
}

#[inline(always)]
fn step<'n, O: CpuOperand, L: BackEnds<First: Shuffles>, R: Ending>(
    handle: &O::Handle<'n>,
    at: At<'n, L::First, impl Indices>,
    bodies: &impl Bodies<O, L, R>,
    sink: &mut impl Sink<R>,
) {
    let loaded = O::load(handle, at);
    let (values, ending) = bodies.run(at.indices().index(0), loaded);
    O::store(handle, at, &loaded, values);
    sink.take::<L::First, _>(at.indices(), ending);
}

/// Copies between arrangements of one length. Memory bounds it, so the baseline is enough.
pub fn copy<E: Element, S: Arrangement, T: Arrangement>(
    target: ViewMut<'_, E, T>,
    source: View<'_, E, S>,
) {
    #[inline(always)]
    fn assign<V: Copy>(_: On<Baseline>, (_, value): (V, V)) -> ((V, V), ()) {
        ((value, value), ())
    }
    fn run<V: Copy, O: CpuOperand<Value<Baseline> = (V, V)>>(operands: O, len: usize) {
        with_len(len, |len, all| {
            let handle = operands.open(len);
            sweep_baseline::<O, (Baseline,), ()>(&handle, all.claim(), (assign,), &mut ());
        });
    }
    let target = Elements::<_, _, _, false, true>(target.into_view());
    run((target, Elements::<_, _, _, false, false>(source)), source.len());
}
