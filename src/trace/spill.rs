//! Moving to memory an array that is a value, such as a struct's field, where a variable indexes it.
//!
//! Such an array is recorded item by item, like any value: a read takes all its items, and a write gives
//! new ones. Here each becomes a choice among the items, or an access to an array in memory that mirrors
//! them. An item is stored only where the mirror is not known to hold it. What is stored is still carried
//! through arms and loops too, but nothing then uses that, and it goes with the dead code.

use core::iter::zip;
use core::mem::take;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::fill::initialize;
use super::pending::{Pending, literal};
use crate::ir::{Array, Builder, Function, Op, Region, Statement, Value, Values};

/// Outside loops, it takes this many writes to repay the storing of every item.
const FEWEST_WRITES: usize = 4;

/// One of the mirrors, and a number of its items, counted item by item.
type Slot = (usize, usize);
/// What each slot of each mirror is known to hold.
type Contents = Vec<Vec<Option<Value>>>;

struct Mirror {
    /// Where the variable lay while it was recorded. That is only a guess at which writes belong together.
    address: u32,
    shape: Array,
    /// Its number among the program's arrays, if it is worth having.
    array: Option<u32>,
    writes: usize,
}

/// A loop whose body is being rewritten.
struct OpenLoop {
    /// The statements before it.
    before: Vec<Statement>,
    /// The locals from here on are its own.
    first_local: usize,
    /// The arrays that those statements fill with items which the loop only reads.
    copies: Vec<(Values, u32)>,
}

struct Spiller<'a> {
    builder: Builder,
    arrays: &'a mut Vec<Array>,
    mirrors: Vec<Mirror>,
    /// The slot of each value that a write gives, or that an arm or a loop carries one as.
    homes: FxHashMap<Value, Slot>,
    contents: Contents,
    loops: Vec<OpenLoop>,
}

/// Replaces each [`Pending`] access of a program's main function.
pub fn spill(main: &mut Function, arrays: &mut Vec<Array>) {
    if main.body.walk().all(|statement| Pending::of(statement).is_none()) {
        return;
    }
    let (mirrors, homes, contents, loops) = Default::default();
    let mut spiller =
        Spiller { builder: Builder::within(main), arrays, mirrors, homes, contents, loops };
    spiller.count_writes(&main.body, false);
    for mirror in &mut spiller.mirrors {
        spiller
            .contents
            .push(std::vec![None; mirror.shape.len as usize * mirror.shape.types.len()]);
        if mirror.writes >= FEWEST_WRITES {
            mirror.array = Some(spiller.arrays.len() as u32);
            spiller.arrays.push(mirror.shape.clone());
        }
    }
    // An arm's result may take its home from a parameter, which gets its own at the loop's end.
    while spiller.find_homes(&main.body) {}
    spiller.rewrite(&mut main.body);
    (main.body.statements, main.locals) = (spiller.builder.statements, spiller.builder.locals);
}

impl Spiller<'_> {
    fn mirror_of(&self, write: &Pending) -> Option<usize> {
        let (address, shape) = (write.address?, write.shape());
        self.mirrors.iter().position(|mirror| mirror.address == address && mirror.shape == shape)
    }

    /// Returns the mirror that a statement writes, if that is in memory.
    fn written_by(&self, statement: &Statement) -> Option<usize> {
        self.mirror_of(&Pending::of(statement)?)
            .filter(|&mirror| self.mirrors[mirror].array.is_some())
    }

    fn count_writes(&mut self, region: &Region, is_in_loop: bool) {
        for statement in &region.statements {
            if let Some(inner) = &statement.region {
                self.count_writes(inner, is_in_loop || matches!(statement.op, Op::Loop { .. }));
            } else if let Some(write @ Pending { address: Some(address), .. }) =
                Pending::of(statement)
            {
                let mirror = self.mirror_of(&write).unwrap_or_else(|| {
                    self.mirrors.push(Mirror {
                        address,
                        shape: write.shape(),
                        array: None,
                        writes: 0,
                    });
                    self.mirrors.len() - 1
                });
                self.mirrors[mirror].writes += if is_in_loop { FEWEST_WRITES } else { 1 };
            }
        }
    }

    /// Says whether it has found a new one.
    fn find_homes(&mut self, region: &Region) -> bool {
        let known = self.homes.len();
        for statement in &region.statements {
            if let Some(mirror) = self.written_by(statement) {
                self.homes.extend(zip(
                    statement.results.iter().copied(),
                    (0..).map(|slot| (mirror, slot)),
                ));
            }
            let Some(inner) = &statement.region else { continue };
            self.find_homes(inner);
            self.inherit(&statement.results, &inner.results);
            match statement.op {
                Op::If { .. } => self.inherit(&statement.results, &statement.inputs[1..]),
                _ => self.inherit(&inner.parameters, &inner.results),
            }
        }
        self.homes.len() > known
    }

    fn inherit(&mut self, heirs: &[Value], values: &[Value]) {
        for (&heir, value) in zip(heirs, values) {
            if let Some(&home) = self.homes.get(value) {
                self.homes.entry(heir).or_insert(home);
            }
        }
    }

    /// Appends the region's statements to the builder's.
    fn rewrite(&mut self, region: &mut Region) {
        for mut statement in take(&mut region.statements) {
            if let Some(access) = Pending::of(&statement) {
                match self.written_by(&statement) {
                    Some(mirror) => self.write(mirror, &access),
                    None if access.address.is_some() => access.write_by_choice(&mut self.builder),
                    None => self.read(&access),
                }
                continue;
            }
            match statement.op {
                Op::If { .. } => self.arm(&mut statement),
                Op::Loop { .. } => self.looped(&mut statement),
                Op::While => self.send_home(&region.parameters, &statement.inputs[1..]),
                _ => {}
            }
            self.builder.statements.push(statement);
        }
    }

    fn store(&mut self, (mirror, slot): Slot, value: Value) {
        if self.contents[mirror][slot].replace(value) != Some(value) {
            let Mirror { array, shape, .. } = &self.mirrors[mirror];
            let (array, width) = (array.expect("a home is in memory"), shape.types.len());
            self.builder.push(
                Op::Write { array, number: (slot % width) as u32 },
                &[literal(slot / width), value],
                [],
            );
        }
    }

    /// Stores each value in the home of what it is about to become.
    fn send_home(&mut self, carriers: &[Value], values: &[Value]) {
        for (carrier, &value) in zip(carriers, values) {
            if let Some(&home) = self.homes.get(carrier) {
                self.store(home, value);
            }
        }
    }

    /// Follows `send_home` on every path. Of two with one home, the later has been stored last.
    fn arrive(&mut self, carriers: &[Value]) {
        for &carrier in carriers {
            if let Some(&(mirror, slot)) = self.homes.get(&carrier) {
                self.contents[mirror][slot] = Some(carrier);
            }
        }
    }

    fn arm(&mut self, Statement { inputs, results, region, .. }: &mut Statement) {
        let arm = region.as_mut().expect("an `If` has a region");
        self.send_home(results, &inputs[1..]);
        let (outer, passing) = (self.builder.open(), self.contents.clone());
        self.rewrite(arm);
        self.send_home(results, &arm.results);
        arm.statements = self.builder.close(outer, Values::new(), Values::new()).statements;
        for (taken, passing) in zip(self.contents.iter_mut().flatten(), passing.iter().flatten()) {
            *taken = taken.filter(|_| *taken == *passing);
        }
        self.arrive(results);
    }

    fn looped(&mut self, statement: &mut Statement) {
        let body = statement.region.as_deref().expect("a `Loop` has a region");
        self.send_home(&body.parameters, &statement.inputs);
        // Whatever the loop stores is a result of one of its statements, or becomes one.
        let results = body.walk().flat_map(|inner| &inner.results).chain(&body.parameters);
        for &(mirror, slot) in results.filter_map(|result| self.homes.get(result)) {
            self.contents[mirror][slot] = None;
        }
        let body = statement.region.as_mut().expect("a `Loop` has a region");
        let (kept, parameters) = (self.contents.clone(), body.parameters.clone());
        let first_local =
            parameters.iter().filter_map(|parameter| parameter.local()).min().unwrap_or(0);
        self.loops.push(OpenLoop { before: self.builder.open(), first_local, copies: Vec::new() });
        self.arrive(&parameters);
        self.rewrite(body);
        self.send_home(&parameters, &body.results);
        let before = self.loops.pop().expect("it was pushed").before;
        body.statements = self.builder.close(before, Values::new(), Values::new()).statements;
        self.contents = kept;
        for (parameter, &result) in zip(&parameters, &statement.results) {
            if let Some(&(mirror, slot)) = self.homes.get(parameter) {
                self.contents[mirror][slot] = Some(result);
            }
        }
    }

    fn write(&mut self, mirror: usize, access: &Pending) {
        access.items.iter().enumerate().for_each(|(slot, &item)| self.store((mirror, slot), item));
        access.write_in(self.mirrors[mirror].array.expect("it is in memory"), &mut self.builder);
        self.contents[mirror] = access.results.iter().copied().map(Some).collect();
    }

    fn read(&mut self, access: &Pending) {
        let shape = access.shape();
        let held = |contents: &[_]| {
            zip(contents, access.items).filter(|&(&held, &item)| held == Some(item)).count()
        };
        let fullest = zip(&self.mirrors, &self.contents)
            .filter(|(mirror, contents)| {
                mirror.shape == shape && 2 * held(contents) > contents.len()
            })
            .max_by_key(|(_, contents)| held(contents));
        if let Some((mirror, contents)) = fullest {
            access.read(
                mirror.array,
                |slot| contents[slot] == Some(access.items[slot]),
                &mut self.builder,
            );
        } else {
            let copy = self.copy_before_loop(access);
            access.read(copy, |_| copy.is_some(), &mut self.builder);
        }
    }

    /// Returns an array with the items, if a loop reads them and leaves them alone.
    fn copy_before_loop(&mut self, access: &Pending) -> Option<u32> {
        let (shape, latest) =
            (access.shape(), access.items.iter().filter_map(|item| item.local()).max());
        let is_within = |open: &&mut OpenLoop| latest < Some(open.first_local);
        let outermost = self.loops.iter_mut().find(is_within)?;
        let is_same = |(items, array): &&(Values, u32)| {
            items[..] == *access.items && self.arrays[*array as usize] == shape
        };
        if let Some(&(_, array)) = outermost.copies.iter().find(is_same) {
            return Some(array);
        }
        let (array, width) = (self.arrays.len() as u32, shape.types.len());
        self.arrays.push(shape);
        outermost.copies.push((access.items.into(), array));
        let mut before =
            Builder { locals: self.builder.locals, statements: take(&mut outermost.before) };
        initialize(
            &mut before,
            array,
            &access.items.chunks(width.max(1)).map(Values::from).collect::<Vec<_>>(),
        );
        (self.builder.locals, outermost.before) = (before.locals, before.statements);
        Some(array)
    }
}
