//! A call with `add` operands on a GPU.
//!
//! The kernel notes each addition's index and term, in the order of the plain loop. The notes are
//! sorted by index, and then each element's are added up. If a loop adds, a first run of the
//! kernel, without its stores, counts each element's notes.

use core::marker::PhantomData;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use std::boxed::Box;
use std::sync::Arc;
use std::vec::Vec;

use cudarc::driver::CudaStream;

use super::Error;
use super::card::Card;
use super::copy::fill;
use super::driver::lock;
use super::launch::{Body, Launch, Notes, Receiver};
use super::operand::GpuOperand;
use super::place::{Access, GpuPlace, OnGpu, Role};
use super::ptx::{WARP, run_sums};
use super::queue::{GpuSlice, Prepared, Temporary};
use super::scan::{entry, prefix_sums};
use super::sort::Sorter;
use crate::batch::error::MOST_SORTED;
use crate::batch::{self, Element, Storage, ViewMut};
use crate::fuse::scatter::{Adder, Sums};
use crate::number::{LaneMask, Lanes, Mask};
use crate::trace::{FIRST, LEN, Op, Puts, Symbol, Traced, Tracer, element};

/// The scratch memory for notes that a call keeps to, by taking some elements at a time.
const MOST_BYTES: usize = 1 << 30;
/// A simulated GPU has few elements, and should take that path too.
const MOST_SIMULATED_BYTES: usize = 1 << 16;
/// Smaller chunks save nothing, since the pool lends no less.
const FEWEST_BYTES: usize = 1 << 12;
/// One element may get every term, and its threads add them in turn. So many outlast no watchdog.
const MOST_WATCHED_TERMS: usize = 1 << 22;
/// What a note takes beside its term: a key and an item, twice.
const SORTING_BYTES: usize = 16;

// An operand's buffers, from that of its keys on.
const TERMS: u32 = 1;
/// Each element's first place, if they were counted.
const STARTS: u32 = 2;
const COUNTS: u32 = 3;

impl<'a, 'b: 'a, E: Element, S: Storage, P: GpuPlace<'a> + 'a> GpuOperand<'a>
    for Sums<'b, E, S, P>
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.view.place().on_gpu().is_some());
    }

    fn bind(self, launch: &mut Launch<'a>) -> Adder<E, Tracer> {
        let (view, keys) = (P::gpu_view_mut(self.view), launch.unbound_table::<u32>());
        launch.unbound_table::<E>();
        launch.unbound_table::<u64>();
        launch.unbound_table::<u64>();
        let positions @ [each, base, step] =
            [0, 0, 1].map(|for_counting| launch.argument(for_counting));
        let len = Lanes(Symbol::record(Op::Argument(launch.argument(view.len() as u64)), &[]));
        let [index, each, base, step]: [Traced<u64>; 4] =
            [Op::Index, Op::Argument(each), Op::Argument(base), Op::Argument(step)]
                .map(|op| Lanes(Symbol::record(op, &[])));
        let first = element::gather::<u64>(keys + STARTS, index) + index * each - base;
        launch.add_notes(
            Access::new(view.view(), Role::Updated),
            Notes { keys, positions, target: Box::new(Target { view, terms: None }) },
        );
        let cursor = Lanes(Symbol::record(Op::Cursor, &[first.0.source(), step.0.source()]));
        Adder { log: keys, cursor, len, site: None, element: PhantomData }
    }

    fn store(_: &mut Launch<'a>, Adder { log, cursor, .. }: Adder<E, Tracer>) {
        let (index, count) =
            (Symbol::record(Op::Index, &[]), element::advance(cursor, LaneMask::FALSE));
        element::put::<u64>(log + COUNTS, LaneMask::TRUE, Lanes(index), count);
    }
}

struct Target<'a, E, S> {
    view: ViewMut<'a, E, S, OnGpu<'a>>,
    terms: Option<Temporary<'a, E>>,
}

impl<E: Element, S: Storage> Receiver for Target<'_, E, S> {
    fn len(&self) -> usize {
        self.view.len()
    }

    fn term_bytes(&self) -> usize {
        size_of::<E>()
    }

    fn free_terms(&mut self) {
        self.terms = None;
    }

    fn make_room(&mut self, call: &mut Prepared<'_>, keys: u32, notes: usize) -> Result<(), Error> {
        let terms = self.terms.insert(Temporary::new(self.view.place().card, notes)?);
        call.bind(keys + TERMS, terms.all());
        Ok(())
    }

    fn receive(
        &mut self,
        mut order: GpuSlice<'_, u32>,
        mut starts: GpuSlice<'_, u32>,
    ) -> Result<(), Error> {
        let (totals, mut terms) =
            (&mut self.view, self.terms.as_mut().expect("room was made").all());
        let mut launch = Launch::start(totals.len());
        launch.table(totals.view());
        launch.table(starts.view());
        launch.table(order.view());
        launch.table(terms.view());
        launch.run_written(run_sums::print)?;
        if let (Some(mut totals), Some(starts), Some(order), Some(terms)) =
            (totals.simulated(), starts.simulated(), order.simulated(), terms.simulated())
        {
            let order = order.into_slice();
            for (index, run) in starts.into_slice().windows(2).enumerate() {
                let run = order[run[0] as usize..run[1] as usize].iter();
                run.filter_map(|&place| terms.get(place as usize))
                    .for_each(|term| totals.add_if_present(index, term));
            }
        }
        Ok(())
    }
}

/// Where each element's notes for one operand start.
enum Places<'a> {
    /// Each element has this many, and may leave some unused unless it `is_exact`.
    ///
    /// Unless the kernel collects them, they lie `in_rows`: every element's first, then every one's
    /// second, and so on. Neighbouring threads then write side by side.
    Even {
        each: u64,
        is_exact: bool,
        in_rows: bool,
    },
    Counted(Box<Temporary<'a, u64>>),
}

impl Places<'_> {
    fn before(&mut self, element: usize) -> Result<u64, Error> {
        match self {
            Self::Even { each, .. } => Ok(*each * element as u64),
            Self::Counted(starts) => entry(starts.all().view(), element),
        }
    }
}

fn find_places<'a>(call: &mut Prepared<'a>, all: &[Notes<'a>]) -> Result<Vec<Places<'a>>, Error> {
    let (card, len, kernel) =
        (call.card, call.arguments[LEN as usize] as usize, call.kernel.clone());
    let find = |&Notes { keys, .. }: &Notes<'_>| {
        let (Puts { count, is_exact, is_in_loop: false }, is_collected) =
            kernel.0.puts[keys as usize]
        else {
            let (mut counts, mut starts) =
                (Temporary::<u64>::new(card, len)?, Temporary::new(card, len + 1)?);
            let mut counting = call.clone();
            counting.kernel = lock(&card.kernels).counting(&kernel, card.stream.as_ref())?;
            counting.bind(keys + COUNTS, counts.all());
            counting.queue_dry_run()?;
            // The counts of a body that failed mean nothing.
            if let Err(failure) = card.journal.wait_and_check(&counting.dependencies()) {
                return counting.mark_outputs().and(Err(failure));
            }
            prefix_sums(starts.all(), counts.all().view())?;
            return Ok(Places::Counted(Box::new(starts)));
        };
        let in_rows = count > 1 && !is_collected;
        Ok(Places::Even { each: count, is_exact, in_rows })
    };
    all.iter().map(find).collect()
}

/// Some elements, with the places of their notes for each operand.
struct Chunk {
    elements: Range<usize>,
    notes: Vec<Range<u64>>,
}

impl Chunk {
    /// `sizes` are the bytes of one addition to each operand.
    fn bytes(&self, sizes: &[usize]) -> usize {
        let counts = self.notes.iter().map(|notes| (notes.end - notes.start) as usize);
        counts
            .zip(sizes)
            .fold(0, |sum, (count, &size)| count.saturating_mul(size).saturating_add(sum))
    }
}

/// Halves a chunk until its notes fit `budget`, or it is one warp's.
fn cut(
    chunk: Chunk,
    places: &mut [Places<'_>],
    (sizes, budget): (&[usize], usize),
    chunks: &mut Vec<Chunk>,
) -> Result<(), Error> {
    let Chunk { elements: Range { start, end }, ref notes } = chunk;
    if end - start <= WARP || chunk.bytes(sizes) <= budget {
        chunks.push(chunk);
        return Ok(());
    }
    let middle = start + ((end - start) / 2).next_multiple_of(WARP);
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for (notes, places) in notes.iter().zip(&mut *places) {
        let between = places.before(middle)?;
        left.push(notes.start..between);
        right.push(between..notes.end);
    }
    cut(Chunk { elements: start..middle, notes: left }, places, (sizes, budget), chunks)?;
    cut(Chunk { elements: middle..end, notes: right }, places, (sizes, budget), chunks)
}

/// Room to sort one operand's notes.
struct Room<'a> {
    sorter: Sorter<'a>,
    order: Temporary<'a, u32>,
    starts: Temporary<'a, u32>,
}

impl<'a> Room<'a> {
    fn new(card: &'a Card, notes: usize, targets: usize) -> Result<Self, Error> {
        let (order, starts) = (Temporary::new(card, notes)?, Temporary::new(card, targets + 1)?);
        Ok(Self { sorter: Sorter::new(card, notes)?, order, starts })
    }
}

/// Gives the call the memory for its largest chunk.
fn allocate<'a>(
    call: &mut Prepared<'a>,
    all: &mut [Notes<'a>],
    places: &mut [Places<'a>],
    chunks: &[Chunk],
) -> Result<Vec<Room<'a>>, Error> {
    let mut rooms = Vec::new();
    for (number, (notes, places)) in all.iter_mut().zip(places).enumerate() {
        let most =
            chunks.iter().map(|chunk| chunk.notes[number].end - chunk.notes[number].start).max();
        let most = most
            .filter(|&most| most <= MOST_SORTED as u64)
            .ok_or(batch::Error::TooManyAdditions)?;
        let mut room = Room::new(call.card, most as usize, notes.target.len())?;
        notes.target.make_room(call, notes.keys, most as usize)?;
        call.bind(notes.keys, room.sorter.keys(most as usize));
        if let Places::Counted(starts) = places {
            call.bind(notes.keys + STARTS, starts.all());
        }
        rooms.push(room);
    }
    Ok(rooms)
}

/// Returns the scratch memory to plan for, given the bytes of one addition to each operand.
fn budget(card: &Card, sizes: &[usize]) -> usize {
    let limit = card.scatter_limit.load(Relaxed);
    let is_still_short = |stream: &Arc<CudaStream>| {
        stream.context().mem_get_info().is_ok_and(|(free, _)| free / 4 < limit)
    };
    // Asking for more at every step would empty the pool, and allocate anew.
    if limit < usize::MAX && !card.stream.as_ref().is_some_and(is_still_short) {
        card.scatter_limit.store(usize::MAX, Relaxed);
    }
    let usual = if card.stream.is_some() { MOST_BYTES } else { MOST_SIMULATED_BYTES };
    let watched = card.watchdog.and(sizes.iter().min()).map(|size| size * MOST_WATCHED_TERMS);
    usual.min(watched.unwrap_or(usual)).min(card.scatter_limit.load(Relaxed))
}

/// Cuts the call into chunks, and halves them until their memory can be had.
fn plan<'a>(
    call: &mut Prepared<'a>,
    all: &mut [Notes<'a>],
    places: &mut [Places<'a>],
) -> Result<(Vec<Chunk>, Vec<Room<'a>>), Error> {
    let (card, len) = (call.card, call.arguments[LEN as usize] as usize);
    let notes: Vec<_> =
        places.iter_mut().map(|places| Ok(0..places.before(len)?)).collect::<Result<_, Error>>()?;
    let sizes: Vec<_> = all.iter().map(|notes| notes.target.term_bytes() + SORTING_BYTES).collect();
    let (usual, mut chunks) = (budget(card, &sizes), Vec::new());
    let mut budget = usual;
    loop {
        cut(
            Chunk { elements: 0..len, notes: notes.clone() },
            places,
            (&sizes, budget),
            &mut chunks,
        )?;
        let largest = chunks.iter().map(|chunk| chunk.bytes(&sizes)).max().unwrap_or(0);
        match allocate(call, all, places, &chunks) {
            // A chunk over the budget is one warp's, and can be cut no further.
            Err(Error::OutOfMemory { .. }) if (FEWEST_BYTES..=budget).contains(&largest) => {
                all.iter_mut().for_each(|notes| notes.target.free_terms());
                card.scratch.clear();
                chunks.clear();
                // Halves are seldom even, and a little over half must not be halved again.
                budget = largest / 3 * 2;
            }
            Ok(rooms) if budget < usual => {
                card.scatter_limit.store(budget, Relaxed);
                return Ok((chunks, rooms));
            }
            rooms => return Ok((chunks, rooms?)),
        }
    }
}

/// Queues a body that has `add` operands. It has all its memory before it changes anything.
pub fn run<'a>(mut launch: Launch<'a>, body: Body<'_, 'a>) -> Result<(), Error> {
    let mut all = launch.take_notes();
    let mut call = launch.prepare(body, None)?;
    let mut places = find_places(&mut call, &all)?;
    let (chunks, mut rooms) = plan(&mut call, &mut all, &mut places)?;
    for chunk in chunks {
        call.arguments[FIRST as usize] = chunk.elements.start as u64;
        call.arguments[LEN as usize] = chunk.elements.end as u64;
        let count = |number: usize| (chunk.notes[number].end - chunk.notes[number].start) as usize;
        for (number, Notes { positions, target, .. }) in all.iter().enumerate() {
            let (elements, base) = (&chunk.elements, chunk.notes[number].start);
            let values = match places[number] {
                Places::Even { in_rows: true, .. } => {
                    [1, elements.start as u64, elements.len() as u64]
                }
                Places::Even { each, .. } => [each, base, 1],
                Places::Counted(_) => [0, base, 1],
            };
            positions
                .iter()
                .zip(values)
                .for_each(|(&at, value)| call.arguments[at as usize] = value);
            if let Places::Even { is_exact: false, .. } = places[number] {
                fill(rooms[number].sorter.keys(count(number)), target.len() as u32)?;
            }
        }
        call.queue()?;
        for (number, Room { sorter, order, starts }) in rooms.iter_mut().enumerate() {
            let target = &mut all[number].target;
            let rows = if let Places::Even { each, in_rows: true, .. } = places[number] {
                each
            } else {
                1
            };
            sorter.sort(
                target.len() as u32,
                rows as usize,
                order.first(count(number)),
                starts.all(),
            )?;
            target.receive(order.first(count(number)), starts.all())?;
        }
    }
    call.finish()
}
