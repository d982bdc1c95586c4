//! The early rounds of a counted loop, several in a row. The ordinary loop takes the rest.
//!
//! Every thread of a warp reads the same entry of a table that the loop walks, which the cache
//! serves as one access. The entries of all the rounds in a row are loaded first, with no check.

use std::vec::Vec;

use super::access::Accessor;
use super::counted::{CountedLoop, Fact};
use super::fault::Fault;
use super::listing::{Guard, Listing, Register, compute, emit};
use crate::trace::{Op, Program, Type};

/// Prints the nodes that it is given, as they would be anywhere.
pub type EmitNodes<'a> = &'a mut dyn FnMut(&mut Listing, &mut dyn Iterator<Item = usize>);

/// What one unrolled round need not compute: a node, and the register that has its value.
type Known = Vec<(usize, Register)>;

pub struct Unrolled<'a> {
    pub counted: &'a CountedLoop,
    pub program: &'a Program,
    pub followers: &'a [Vec<usize>],
    pub accessors: &'a [Accessor<'a>],
    pub values: &'a [Register],
    pub fault: Option<Fault>,
    /// That of the ordinary loop.
    pub label: usize,
}

impl Unrolled<'_> {
    pub fn emit(&self, listing: &mut Listing, emit_nodes: EmitNodes<'_>) {
        let (CountedLoop { head, repeat, rounds, early, walks, guards, .. }, values) =
            (self.counted, self.values);
        emit_nodes(listing, &mut early.iter().copied());
        let (round, end) = (values[self.first_input(*head)], self.sure_rounds(listing));
        let first_index = |&walk: &usize| {
            compute!(listing, Type::U64, "mov.b64", "{}", values[self.first_input(walk)])
        };
        let indices: Vec<_> = walks.iter().map(first_index).collect();

        let label = listing.new_label();
        let is_done = compute!(listing, Type::Truth, "setp.eq.u32", "{round}, {end}");
        emit!(listing, "@{is_done} bra end_unrolled_{label}");
        listing.loop_head("unrolled", label);
        self.fault.into_iter().for_each(|fault| fault.leave(listing, *repeat, self.label));
        let states = self.program.updates(self.followers, self.first_input(*head));
        let states = states
            .iter()
            .map(|&(state, _)| values[state])
            .chain([round])
            .chain(self.fault.map(|fault| fault.node));
        let saved: Vec<_> = states.map(|state| (state, listing.register(state.ty))).collect();
        saved.iter().for_each(|&(state, copy)| listing.copy(copy, state));
        let is_usual = listing.constant(Type::Truth, 1);
        for known in self.load_ahead(listing, &indices) {
            self.emit_round(listing, emit_nodes, &known, is_usual);
        }
        if !guards.is_empty() {
            emit!(listing, "@{is_usual} bra end_again_{label}");
            saved.iter().for_each(|&(state, copy)| listing.copy(state, copy));
            listing.loop_head("again", label);
            emit_nodes(listing, &mut (head + 1..*repeat));
            self.end_round(listing);
            let within = compute!(listing, Type::U32, "and.b32", "{round}, {}", rounds - 1);
            emit!(listing, "setp.eq.u32 {is_done}, {within}, 0");
            emit!(listing, "@!{is_done} bra again_{label}");
            listing.label("end_again", label);
        }
        emit!(listing, "setp.eq.u32 {is_done}, {round}, {end}");
        emit!(listing, "@!{is_done} bra unrolled_{label}");
        listing.label("end_unrolled", label);
    }

    /// Loads the walks' entries for a row of rounds, and moves their `indices` past it.
    fn load_ahead(&self, listing: &mut Listing, indices: &[Register]) -> Vec<Known> {
        let (CountedLoop { rounds, facts, walks, .. }, nodes) = (self.counted, &self.program.nodes);
        let result =
            |fact: &Fact| (fact.comparison, listing.constant(Type::Truth, fact.result.into()));
        let mut known: Vec<Known> = std::vec![facts.iter().map(result).collect(); *rounds];
        for (&walk, index) in walks.iter().zip(indices) {
            let table = self.table(walk);
            for (offset, known) in known.iter_mut().enumerate() {
                let mut components = std::vec![None; table.buffer.components.len()];
                for &field in &self.followers[walk] {
                    let Op::Field(component) = nodes[field].op else { continue };
                    let slot = &mut components[component as usize];
                    known.push((
                        field,
                        *slot.get_or_insert_with(|| listing.register(nodes[field].ty)),
                    ));
                }
                let index = compute!(listing, Type::U64, "add.u64", "{index}, {offset}");
                table.load(listing, index, Guard(None), &components);
            }
            emit!(listing, "add.u64 {index}, {index}, {rounds}");
        }
        known
    }

    /// Clears `is_usual` if a guard wants its rare arm.
    fn emit_round(
        &self,
        listing: &mut Listing,
        emit_nodes: EmitNodes<'_>,
        known: &Known,
        is_usual: Register,
    ) {
        let (CountedLoop { body, guards, walks, .. }, values) = (self.counted, self.values);
        known.iter().for_each(|&(id, value)| listing.copy(values[id], value));
        for &id in body {
            if guards.contains(&id) {
                emit!(listing, "and.pred {is_usual}, {is_usual}, {}", values[self.first_input(id)]);
                listing.leave_arm(self.program, &self.followers[id], 1, values);
            } else if !walks.contains(&id) && known.iter().all(|&(known, _)| known != id) {
                emit_nodes(listing, &mut [id].into_iter());
            }
        }
        self.end_round(listing);
    }

    fn end_round(&self, listing: &mut Listing) {
        listing.end_round(
            self.program,
            self.followers,
            self.first_input(self.counted.head),
            self.values,
        );
    }

    fn first_input(&self, id: usize) -> usize {
        self.program.nodes[id].inputs[0] as usize
    }

    fn table(&self, walk: usize) -> &Accessor<'_> {
        let Op::Gather { buffer } = self.program.nodes[walk].op else {
            unreachable!("a walk is a gather")
        };
        &self.accessors[buffer as usize]
    }

    /// Returns a number of rounds, in whole rows, in which every fact holds, every walk stays in
    /// its table, and no counter is negative or wraps.
    fn sure_rounds(&self, listing: &mut Listing) -> Register {
        let (CountedLoop { head, rounds, counters, facts, walks, .. }, nodes) =
            (self.counted, &self.program.nodes);
        let Op::Head(limit) = nodes[*head].op else { unreachable!("a loop has a head") };
        let sure = listing.constant(Type::U64, limit.unwrap_or(u32::MAX).into());
        let mut bounds: Vec<(usize, Register)> = Vec::new();
        for &counter in counters {
            bounds
                .push((counter, listing.constant(Type::U64, nodes[counter].ty.bits_of(f64::MAX))));
        }
        for fact in facts {
            let (bound, wide) = (self.values[fact.bound], listing.register(Type::U64));
            let ty = bound.ty;
            let at_least_zero = compute!(listing, ty, "max.{ty}", "{bound}, 0");
            listing.convert(wide, at_least_zero);
            bounds.push((fact.counter, wide));
        }
        for &walk in walks {
            let len = listing.argument(Type::U64, self.table(walk).buffer.len_argument());
            bounds.push((self.first_input(walk), len));
        }
        for (counter, bound) in bounds {
            // A negative start becomes larger than its type's bound.
            let start = listing.register(Type::U64);
            listing.convert(start, self.values[counter]);
            emit!(listing, "min.u64 {start}, {start}, {bound}");
            let room = compute!(listing, Type::U64, "sub.u64", "{bound}, {start}");
            emit!(listing, "min.u64 {sure}, {sure}, {room}");
        }
        let sure = compute!(listing, Type::U32, "cvt.u32.u64", "{sure}");
        compute!(listing, Type::U32, "and.b32", "{sure}, -{rounds}")
    }
}

impl Listing {
    /// Gives each `Merge` among the followers of an `If` its input number `arm`.
    pub fn leave_arm(
        &mut self,
        program: &Program,
        followers: &[usize],
        arm: usize,
        values: &[Register],
    ) {
        for &id in followers.iter().filter(|&&id| program.nodes[id].op == Op::Merge) {
            self.copy(values[id], values[program.nodes[id].inputs[arm] as usize]);
        }
    }

    /// Gives each state of a loop its next value, and counts the round.
    pub fn end_round(
        &mut self,
        program: &Program,
        followers: &[Vec<usize>],
        looped: usize,
        values: &[Register],
    ) {
        for (state, next) in program.updates(followers, looped) {
            self.copy(values[state], values[next]);
        }
        emit!(self, "add.u32 {0}, {0}, 1", values[looped]);
    }
}
