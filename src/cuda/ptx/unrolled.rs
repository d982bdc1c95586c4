//! The early rounds of a counted loop, several in a row. The ordinary loop takes the rest.
//!
//! The entries of the tables that it walks need no check. They come through the warp's window, or
//! else are loaded for a whole row ahead.

use std::boxed::Box;
use std::vec::Vec;

use super::access::Accessor;
use super::counted::{CountedLoop, Fact};
use super::fault::Fault;
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::Stage;
use super::window::Window;
use crate::trace::{Op, Program, Type};

/// Prints the nodes that it is given, as they would be anywhere.
pub type EmitNodes<'a> = &'a mut dyn FnMut(&mut Listing, &mut dyn Iterator<Item = usize>);

/// What one unrolled round need not compute: a node, and the register that has its value.
type Known = Vec<(usize, Register)>;

/// Gives the registers of the walks' `Field`s in one round of a row.
type FieldsOfRound<'a> = Box<dyn Fn(&mut Listing, usize) -> Vec<Register> + 'a>;

pub struct Unrolled<'a> {
    pub counted: &'a CountedLoop,
    pub program: &'a Program,
    pub followers: &'a [Vec<usize>],
    pub accessors: &'a [Accessor<'a>],
    pub values: &'a [Register],
    pub stage: &'a Stage,
    pub fault: Option<Fault>,
    /// That of the ordinary loop.
    pub label: usize,
}

impl Unrolled<'_> {
    pub fn emit(&self, listing: &mut Listing, emit_nodes: EmitNodes<'_>) {
        let CountedLoop { repeat, rounds, early, walks, entry, .. } = self.counted;
        emit_nodes(listing, &mut early.iter().copied());
        let sure = self.sure_rounds(listing);
        let first_index = |&walk: &usize| {
            compute!(listing, Type::U64, "mov.b64", "{}", self.values[self.first_input(walk)])
        };
        let indices: Vec<_> = walks.iter().map(first_index).collect();
        let advance = |listing: &mut Listing, rounds: usize| {
            indices.iter().for_each(|index| emit!(listing, "add.u64 {index}, {index}, {rounds}"));
        };

        if let Some(bytes) = self.counted.window {
            let entry: Vec<_> = entry.iter().map(|&id| self.values[id]).collect();
            let (label, fetched) = (listing.new_label(), self.new_fields(listing));
            let window = Window::open(listing, self.stage, bytes, &entry, label);
            self.fetch(listing, &window, &fetched, &indices, 0);
            // Entries from shared memory need no registers ahead of time, so rows can be longer.
            let rounds = 2 * rounds;
            self.emit_rows(listing, emit_nodes, (rounds, sure), &|listing| {
                let within =
                    compute!(listing, Type::U32, "and.b32", "{}, {}", self.round(), WARP - 1);
                let is_filled = compute!(listing, Type::Truth, "setp.ne.u32", "{within}, 0");
                emit!(listing, "@{is_filled} bra filled_{label}");
                // Filling takes the whole warp, so all go on without the window once one has failed.
                if let Some(any) = self.fault.and_then(|fault| fault.any_in_warp(listing, *repeat))
                {
                    emit!(listing, "@{any} bra close_{label}");
                }
                window.fill(listing, &fetched);
                self.fetch(listing, &window, &fetched, &indices, WARP);
                listing.label("filled", label);
                advance(listing, rounds);
                let first = window.address(listing, within);
                Box::new(move |listing, number| {
                    let fields = self.new_fields(listing);
                    window.read(listing, first, number, &fields);
                    fields
                })
            });
            window.close(listing, label);
        }
        self.emit_rows(listing, emit_nodes, (*rounds, sure), &|listing| {
            self.fault.into_iter().for_each(|fault| fault.leave(listing, *repeat, self.label));
            let row: Vec<_> = (0..*rounds).map(|_| self.new_fields(listing)).collect();
            for (offset, fields) in row.iter().enumerate() {
                self.load(listing, fields, |listing, walk, _| {
                    (
                        compute!(listing, Type::U64, "add.u64", "{}, {offset}", indices[walk]),
                        Guard(None),
                    )
                });
            }
            advance(listing, *rounds);
            Box::new(move |_, number| row[number].clone())
        });
    }

    /// Prints a loop over whole rows of `rounds`, within the first `sure` rounds.
    fn emit_rows<'f>(
        &self,
        listing: &mut Listing,
        emit_nodes: EmitNodes<'_>,
        (rounds, sure): (usize, Register),
        start_row: &dyn Fn(&mut Listing) -> FieldsOfRound<'f>,
    ) {
        let CountedLoop { head, repeat, facts, guards, checks, .. } = self.counted;
        let (label, round) = (listing.new_label(), self.round());
        let end = compute!(listing, Type::U32, "and.b32", "{sure}, -{rounds}");
        let is_done = compute!(listing, Type::Truth, "setp.eq.u32", "{round}, {end}");
        emit!(listing, "@{is_done} bra end_unrolled_{label}");
        listing.loop_head("unrolled", label);
        let fields_of = start_row(listing);
        let states = self.program.updates(self.followers, self.first_input(*head));
        let states = states.iter().map(|&(state, _)| self.values[state]).chain([round]);
        let saved: Vec<_> = states.map(|state| (state, listing.register(state.ty))).collect();
        saved.iter().for_each(|&(state, copy)| listing.copy(copy, state));
        let is_usual = listing.constant(Type::Truth, 1);
        let result =
            |fact: &Fact| (fact.comparison, listing.constant(Type::Truth, fact.result.into()));
        let results: Known = facts.iter().map(result).collect();
        for number in 0..rounds {
            let known =
                self.fields().zip(fields_of(listing, number)).chain(results.clone()).collect();
            self.emit_round(listing, emit_nodes, &known, is_usual);
        }
        if !guards.is_empty() || !checks.is_empty() {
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

    fn round(&self) -> Register {
        self.values[self.first_input(self.counted.head)]
    }

    /// Lists the `Field`s of the walks.
    fn fields(&self) -> impl Iterator<Item = usize> {
        self.counted.walks.iter().flat_map(|&walk| &self.followers[walk]).copied()
    }

    fn new_fields(&self, listing: &mut Listing) -> Vec<Register> {
        self.fields().map(|field| listing.register(self.program.nodes[field].ty)).collect()
    }

    /// Loads one round's `fields`. `locate` gives the index and the guard for a walk's table.
    fn load(
        &self,
        listing: &mut Listing,
        fields: &[Register],
        locate: impl Fn(&mut Listing, usize, &Accessor<'_>) -> (Register, Guard),
    ) {
        let mut fields = fields.iter();
        for (number, &walk) in self.counted.walks.iter().enumerate() {
            let table = self.table(walk);
            let mut components = std::vec![None; table.buffer.components.len()];
            let mut repeated = Vec::new();
            for (&field, &value) in self.followers[walk].iter().zip(&mut fields) {
                let Op::Field(component) = self.program.nodes[field].op else { continue };
                repeated
                    .extend(components[component as usize].replace(value).map(|old| (old, value)));
            }
            let (index, guard) = locate(listing, number, table);
            table.load(listing, index, guard, &components);
            repeated.into_iter().rev().for_each(|(old, value)| listing.copy(old, value));
        }
    }

    /// Loads this thread's share of the window that starts `ahead` of the walks' `indices`.
    fn fetch(
        &self,
        listing: &mut Listing,
        window: &Window,
        fetched: &[Register],
        indices: &[Register],
        ahead: usize,
    ) {
        self.load(listing, fetched, |listing, walk, table| {
            let index = window.own_index(listing, indices[walk], ahead);
            let len = listing.argument(Type::U64, table.buffer.len_argument());
            (index, Guard(Some(compute!(listing, Type::Truth, "setp.lt.u64", "{index}, {len}"))))
        });
    }

    /// Clears `is_usual` if a guard wants its rare arm, or a check fails.
    fn emit_round(
        &self,
        listing: &mut Listing,
        emit_nodes: EmitNodes<'_>,
        known: &Known,
        is_usual: Register,
    ) {
        let (CountedLoop { body, guards, checks, walks, .. }, values) = (self.counted, self.values);
        known.iter().for_each(|&(id, value)| listing.copy(values[id], value));
        for &id in body {
            if guards.contains(&id) {
                emit!(listing, "and.pred {is_usual}, {is_usual}, {}", values[self.first_input(id)]);
                listing.leave_arm(self.program, &self.followers[id], 1, values);
            } else if checks.contains(&id) {
                emit!(
                    listing,
                    "and.pred {is_usual}, {is_usual}, !{}",
                    values[self.first_input(id)]
                );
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

    /// Returns a number of rounds in which every fact holds, every walk stays in
    /// its table, and no counter is negative or wraps.
    fn sure_rounds(&self, listing: &mut Listing) -> Register {
        let (CountedLoop { head, counters, facts, walks, .. }, nodes) =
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
        compute!(listing, Type::U32, "cvt.u32.u64", "{sure}")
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
