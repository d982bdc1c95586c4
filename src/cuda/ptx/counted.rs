//! Finding the loops that count, whose early rounds need no test and can be unrolled.
//!
//! A *counter* is an integer that grows by one each round, from a start that all elements share.
//! Before such a loop, a kernel works out for how many rounds every counter stays below its bounds.

use std::collections::BTreeSet;
use std::vec::Vec;

use crate::number::operation::{Binary, Comparison, Logic};
use crate::trace::{Node, Op, Program, Type};

const MOST_ROUNDS: usize = 8;
/// An unrolled loop has at most this many nodes, and loads at most this many bytes ahead.
const MOST_NODES: usize = 640;
const MOST_BYTES: usize = 128;

/// A comparison whose result is known while `counter < bound`.
pub struct Fact {
    pub comparison: usize,
    pub result: bool,
    pub counter: usize,
    pub bound: usize,
}

pub struct CountedLoop {
    /// The positions of its `Head` and its `Repeat`.
    pub head: usize,
    pub repeat: usize,
    /// How many rounds are printed in a row.
    pub rounds: usize,
    /// The nodes of an unrolled round.
    pub body: Vec<usize>,
    /// The `If`s of the body that are taken to keep their usual value, with no branch. If one does
    /// not, the rounds in that row are taken back, and done again in full.
    pub guards: Vec<usize>,
    /// The `Fault`s of the body that are taken not to happen, in the same way. They then cost one
    /// operation on a predicate, and keep no details.
    pub checks: Vec<usize>,
    /// The nodes within it whose first values can be computed before it.
    pub early: Vec<usize>,
    pub counters: Vec<usize>,
    pub facts: Vec<Fact>,
    /// The gathers whose index is a counter.
    pub walks: Vec<usize>,
    /// The bytes of one round's entries, if a warp may take them through a window.
    pub window: Option<usize>,
    /// The masks from before the loop, without which an element skips it.
    pub entry: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variation {
    /// The same for every element and round.
    Fixed,
    /// Fixed, and computed from the length of a table.
    Length,
    Any,
}

impl CountedLoop {
    /// Lists the loops that end at a bound which all elements share, and are short enough.
    pub fn all(program: &Program) -> Vec<Self> {
        let (followers, fixed) = (program.followers(), fixed_nodes(program));
        let loops = (0..program.nodes.len()).filter(|&id| program.nodes[id].op == Op::Loop);
        let mut all: Vec<_> =
            loops.filter_map(|looped| Self::new(program, &followers, &fixed, looped)).collect();
        // A warp has one room, which an outer loop may be using.
        let mut taken_until = 0;
        for counted in &mut all {
            counted.window.take_if(|_| counted.head < taken_until);
            taken_until = taken_until.max(counted.window.map_or(0, |_| counted.repeat));
        }
        all
    }

    fn new(
        program: &Program,
        followers: &[Vec<usize>],
        fixed: &[Variation],
        looped: usize,
    ) -> Option<Self> {
        let nodes = &program.nodes;
        let inputs = |id: usize| nodes[id].inputs.map(|input| input as usize);
        let part = |owner: usize, is_wanted: fn(Op) -> bool| {
            followers[owner].iter().copied().find(|&id| is_wanted(nodes[id].op))
        };
        let head = part(looped, |op| matches!(op, Op::Head(_)))?;
        let repeat = part(looped, |op| op == Op::Repeat)?;
        // A cursor that has moved on cannot be taken back.
        nodes[head..repeat].iter().all(|node| node.op != Op::Advance).then_some(())?;
        let is_counter = counters(program, followers, fixed, looped, repeat);
        let test = part(looped, |op| op == Op::While)?;
        let conditions = conjuncts(nodes, inputs(test)[1]);

        let fact = |comparison: usize| {
            let (Op::Compare(Comparison::Less | Comparison::LessOrEqual), [a, b, _]) =
                (nodes[comparison].op, inputs(comparison))
            else {
                return None;
            };
            let (result, counter, bound) = if is_counter[a] { (true, a, b) } else { (false, b, a) };
            // Any other comparison may turn early, and would end the unrolled rounds there.
            let is_lasting = match fixed[bound] {
                Variation::Fixed => result && conditions.contains(&comparison),
                variation => variation == Variation::Length,
            };
            (is_counter[counter] && is_lasting).then_some(Fact {
                comparison,
                result,
                counter,
                bound,
            })
        };
        let facts: Vec<_> = (head..repeat).filter_map(fact).collect();
        let is_sure = |&id: &usize| facts.iter().any(|fact| fact.comparison == id && fact.result);
        conditions.iter().any(is_sure).then_some(())?;

        let entry: Vec<_> = conditions.iter().copied().filter(|id| !is_sure(id)).collect();
        let ends_by_count = entry.iter().all(|&id| id < looped);
        // Rounds can be taken back only if none of them may turn out the last, or writes an array.
        // An element that skips the loop still runs its test, and must keep a failure there.
        let is_fault = |id: usize| matches!(nodes[id].op, Op::Fault(_));
        let can_repeat = ends_by_count
            && !(head..test).any(is_fault)
            && nodes[head..repeat].iter().all(|node| !matches!(node.op, Op::Write(_)));
        let (mut body, mut guards, mut id) = (Vec::new(), Vec::new(), head + 1);
        while id < repeat {
            body.push(id);
            if can_repeat && (nodes[id].op, nodes[id + 1].op) == (Op::If, Op::Else) {
                guards.push(id);
                id = part(id, |op| op == Op::EndIf)?;
            }
            id += 1;
        }
        body.retain(|&id| {
            !is_fault(id) || known_truth(nodes, &facts, inputs(id)[0], 0) != Some(false)
        });
        let checks = body.iter().copied().filter(|&id| can_repeat && is_fault(id)).collect();
        let is_large = |op| matches!(op, Op::Loop | Op::Array { .. });
        body.iter().all(|&id| !is_large(nodes[id].op)).then_some(())?;

        let is_walk =
            |&id: &usize| matches!(nodes[id].op, Op::Gather { .. }) && is_counter[inputs(id)[0]];
        let walks: Vec<_> = body.iter().copied().filter(is_walk).collect();
        let fields = walks.iter().flat_map(|&walk| &followers[walk]);
        let bytes: usize = fields.map(|&field| nodes[field].ty.size().max(4)).sum();
        let rounds = MOST_ROUNDS.min(MOST_NODES / body.len()).min(MOST_BYTES / bytes.max(1));
        (rounds > 1).then(|| Self {
            head,
            repeat,
            rounds: 1 << rounds.ilog2(),
            early: (head..repeat)
                .filter(|&id| is_counter[id] || fixed[id] != Variation::Any)
                .collect(),
            counters: (looped..repeat).filter(|&id| is_counter[id]).collect(),
            body,
            guards,
            checks,
            facts,
            walks,
            window: (ends_by_count && bytes > 0).then_some(bytes),
            entry,
        })
    }
}

/// Returns the value of a mask, if the facts decide it within a few steps.
fn known_truth(nodes: &[Node], facts: &[Fact], mask: usize, depth: usize) -> Option<bool> {
    const MOST_DEPTH: usize = 6;
    let input = |n: usize| known_truth(nodes, facts, nodes[mask].inputs[n] as usize, depth + 1);
    match nodes[mask].op {
        Op::Literal(bits) => Some(bits != 0),
        Op::Logic(logic) if depth < MOST_DEPTH => match (logic, input(0), input(1)) {
            (_, Some(a), Some(b)) => Some(logic.apply(a, b)),
            (Logic::And, Some(false), _) | (Logic::And, _, Some(false)) => Some(false),
            _ => None,
        },
        _ => facts.iter().find(|fact| fact.comparison == mask).map(|fact| fact.result),
    }
}

/// Returns the masks whose `and` a mask is.
fn conjuncts(nodes: &[Node], mask: usize) -> Vec<usize> {
    let (mut open, mut found) = (BTreeSet::from([mask]), Vec::new());
    while let Some(id) = open.pop_last() {
        match nodes[id] {
            Node { op: Op::Logic(Logic::And), inputs: [a, b, _], .. } => {
                open.extend([a as usize, b as usize])
            }
            _ => found.push(id),
        }
    }
    found
}

fn fixed_nodes(program: &Program) -> Vec<Variation> {
    let mut variations: Vec<Variation> = Vec::with_capacity(program.nodes.len());
    for node in &program.nodes {
        use Op::*;
        let is_len =
            |position| program.buffers.iter().any(|table| table.len_argument() == position);
        let inputs = node.used_inputs().iter().map(|&input| variations[input as usize]);
        variations.push(match node.op {
            Argument(position) if is_len(position) => Variation::Length,
            Literal(_) | Argument(_) | Unary(_) | Binary(_) | Fused | Compare(_) | Logic(_)
            | Select | Convert | Reinterpret => inputs.max().unwrap_or(Variation::Fixed),
            _ => Variation::Any,
        });
    }
    variations
}

/// Marks the counters of the loop that runs from `looped` to `repeat`.
fn counters(
    program: &Program,
    followers: &[Vec<usize>],
    fixed: &[Variation],
    looped: usize,
    repeat: usize,
) -> Vec<bool> {
    let nodes = &program.nodes;
    let is_fixed = |id: u32| fixed[id as usize] != Variation::Any;
    let is_wide_integer = |ty: Type| !ty.is_float() && ty.size() >= 4;
    let mut is_counter = std::vec![false; nodes.len()];
    is_counter[looped] = true;
    for (state, next) in program.updates(followers, looped) {
        let Node { op, ty, inputs: [a, b, _] } = nodes[nodes[next].inputs[1] as usize];
        is_counter[state] = (op, a as usize) == (Op::Binary(Binary::Add), state)
            && nodes[b as usize].op == Op::Literal(1)
            && is_wide_integer(ty)
            && is_fixed(nodes[state].inputs[1]);
    }
    for id in looped + 1..repeat {
        let Node { op, ty, inputs: [a, b, _] } = nodes[id];
        let counts = |input: u32| is_counter[input as usize];
        is_counter[id] |= is_wide_integer(ty)
            && match op {
                Op::Convert => counts(a),
                Op::Binary(Binary::Add) => (counts(a) && is_fixed(b)) || (is_fixed(a) && counts(b)),
                _ => false,
            };
    }
    is_counter
}
