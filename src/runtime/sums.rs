//! The programs that add each element's terms in the order of the plain loop. They are written as programs, since
//! a body of `fuse!` would be compiled again in each crate, for each element and each size of stencil.

use std::vec::Vec;

use crate::ir::{Arithmetic, Binding, Builder, Input, Op, Output, Program, Type, Value, Values};
use crate::number::operation::{Binary, Comparison, Logic};

/// The elements that take the terms.
pub const TOTALS: u32 = 0;
pub const TERMS: u32 = 3;

// The tables of `Sums::Segments`.
/// Where each element's terms start in the order, and the last ends.
const STARTS: u32 = 1;
const ORDER: u32 = 2;

// The tables of `Sums::Stencil`. They name a writer by its *countdown*: 1 for the last, and 0 for none.
/// The earliest writer with each key.
const EARLIEST: u32 = 1;
/// For each writer, the next with the same key.
const FOLLOWERS: u32 = 2;
/// The indices of any one writer.
const SAMPLE: u32 = 4;

/// No table has this element.
const NOWHERE: Value = number(u32::MAX as usize);
/// The terms that a thread has on their way at once.
const IN_FLIGHT: usize = 4;

const fn number(number: usize) -> Value {
    Value::Literal(Type::U32, number as u64)
}

/// How an element finds its terms.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sums {
    /// The terms are sorted by index.
    Segments,
    /// Each writer has so many terms, at the same offsets from its first index, which is its *key*. An element
    /// merges the writers of as many keys.
    ///
    /// A term lies at the first uniform, less the second times its writer's countdown, and less the third
    /// times the number of that writer's later terms.
    Stencil(usize),
}

struct Writer<'a> {
    builder: Builder,
    bindings: &'a [Binding],
}

impl Sums {
    pub fn program(self, bindings: Vec<Binding>) -> Program {
        let mut writer = Writer { builder: Builder::default(), bindings: &bindings };
        let load = |component| Input::Load { binding: TOTALS, component };
        let mut inputs: Vec<_> =
            (0..bindings[TOTALS as usize].components.len() as u32).map(load).collect();
        let totals: Values =
            bindings[TOTALS as usize].types().map(|ty| writer.builder.local(ty)).collect();
        let [index, steps @ ..] = [(); 4].map(|()| writer.builder.local(Type::U32));
        inputs.extend([Input::Index, Input::Uniform(0), Input::Uniform(1), Input::Uniform(2)]);
        let results = match self {
            Self::Segments => writer.segment(index, &totals),
            Self::Stencil(points) => writer.stencil(index, &totals, points, steps),
        };
        let outputs =
            (0..results.len() as u32).map(|component| Output::Store { binding: TOTALS, component });
        let main = writer
            .builder
            .finish(totals.into_iter().chain([index]).chain(steps).collect(), results);
        Program {
            uniforms: 3,
            inputs,
            outputs: outputs.collect(),
            main,
            bindings,
            ..Program::default()
        }
    }
}

/// Changes a loop's state, and returns the position of the next term, and whether there is one.
type Next<'n, 'a> = dyn Fn(&mut Writer<'a>, &mut [Value]) -> [Value; 2] + 'n;

impl<'a> Writer<'a> {
    fn segment(&mut self, index: Value, totals: &[Value]) -> Values {
        let next = self.builder.offset(index, 1);
        let [start, end] = [index, next].map(|index| self.gather(STARTS, index)[0]);
        self.add_all(totals, &[start], &|this, state| {
            let at = state[0];
            state[0] = this.builder.offset(at, 1);
            let exists = this.builder.compare(Comparison::Less, at, end);
            let at = this.select(exists, at, NOWHERE);
            [this.gather(ORDER, at)[0], exists]
        })
    }

    /// Each key has a *head* for its next term, in which the writer's countdown lies above the number of its
    /// later terms. They are kept sorted, the greatest first.
    fn stencil(
        &mut self,
        index: Value,
        totals: &[Value],
        points: usize,
        [last, steps @ ..]: [Value; 3],
    ) -> Values {
        let (bits, origin) =
            (points.next_power_of_two().ilog2() as usize, self.gather(SAMPLE, number(0))[0]);
        let shifted = self.builder.binary(Binary::Add, index, origin);
        let earliest = |point| {
            let own = self.gather(SAMPLE, number(point))[0];
            let key = self.builder.binary(Binary::Sub, shifted, own);
            self.gather(EARLIEST, key)[0]
        };
        let writers: Vec<_> = (0..points).rev().map(earliest).collect();
        let or = |any, &writer| self.builder.binary(Binary::Logic(Logic::Or), any, writer);
        let any = writers.iter().fold(number(0), or);
        let has_terms = self.builder.compare(Comparison::Less, number(0), any);

        let (outer, mut heads) = (self.builder.open(), Vec::new());
        let head = |this: &mut Self, writer, later| {
            let high = this.builder.binary(Binary::Shl, writer, number(bits));
            this.builder.binary(Binary::Add, high, later)
        };
        for (later, writer) in writers.into_iter().enumerate() {
            let new = head(self, writer, number(later));
            heads = self.inserted(&heads, new);
        }
        let sums = self.add_all(totals, &heads, &|this, heads| {
            let parts @ [writer, later] =
                [(Binary::Shr, bits), (Binary::Logic(Logic::And), (1 << bits) - 1)]
                    .map(|(op, by)| this.builder.binary(op, heads[0], number(by)));
            let follower = this.gather(FOLLOWERS, writer)[0];
            let new = head(this, follower, later);
            heads.copy_from_slice(&this.inserted(&heads[1..], new));
            let position = parts.into_iter().zip(steps).fold(last, |position, (count, step)| {
                let back = this.builder.binary(Binary::Mul, count, step);
                this.builder.binary(Binary::Sub, position, back)
            });
            [position, this.builder.compare(Comparison::Less, number(0), writer)]
        });
        let arm = self.builder.close(outer, Values::new(), sums);
        self.builder.push_nested(Op::If { is_rare: false }, &[&[has_terms], totals].concat(), arm)
    }

    /// Returns the numbers of a falling list, and one more, in falling order.
    fn inserted(&mut self, list: &[Value], new: Value) -> Vec<Value> {
        let mut all = std::vec![new];
        all.extend(list.iter().map(|&old| self.builder.select_less([old, new], old, new)));
        for (at_most, &old) in all.iter_mut().zip(list) {
            *at_most = self.builder.select_less([*at_most, old], old, *at_most);
        }
        all
    }

    /// Adds terms until there is no next one.
    fn add_all(&mut self, totals: &[Value], start: &[Value], next: &Next<'_, 'a>) -> Values {
        let first = [totals, start, &[Value::TRUE]].concat();
        let (outer, parameters) = (self.builder.open(), self.builder.locals_like(&first));
        let mut all = parameters.clone();
        let (goes_on, rest) = all.split_last_mut().expect("it has the flag");
        let (sums, state) = rest.split_at_mut(totals.len());
        self.builder.continue_while(*goes_on, &parameters);
        let terms = [(); IN_FLIGHT].map(|()| {
            let [position, exists] = next(self, state);
            (self.gather(TERMS, position), exists)
        });
        for (term, exists) in terms {
            *goes_on = exists;
            for (sum, part) in sums.iter_mut().zip(term) {
                let more = self.builder.binary(Binary::Add, *sum, part);
                *sum = self.select(exists, more, *sum);
            }
        }
        let body = self.builder.close(outer, parameters, all);
        self.builder.push_nested(Op::Loop { bound: None }, &first, body)[..totals.len()].into()
    }

    fn select(&mut self, mask: Value, a: Value, b: Value) -> Value {
        self.builder.compute(Arithmetic::Select, a.ty(), &[mask, a, b])
    }

    fn gather(&mut self, binding: u32, index: Value) -> Values {
        let index = self.builder.convert(index, Type::U64);
        self.builder.push(
            Op::Gather { binding, checked: true },
            &[index],
            self.bindings[binding as usize].types(),
        )
    }
}
