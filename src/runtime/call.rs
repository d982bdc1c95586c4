//! One call's operands, and finding its kernel.
//!
//! Each call *binds* its operands to memory. Only one that is recorded also *declares* them, in the same
//! order, as the bindings, inputs and outputs of a program.

use std::boxed::Box;
use std::collections::VecDeque;
use std::vec::Vec;

use smallvec::SmallVec;

use super::driver::{Bound, lock};
use super::gpu::Runtime;
use super::kernel::{CallSite, Origin};
use super::place::{GpuPlace, OnGpu, bind, binding, gpu_of};
use super::queue::{Access, Prepared, Role};
use super::sums::{Sums, TERMS, TOTALS};
use crate::batch::{self, Aos, Element, Storage, View};
use crate::fuse::error::Error;
use crate::ir::{
    Addressing, Binding, Input, Output, Program, Reduction, StoredComponent, Type, alignment_of,
};
use crate::trace::{Session, Source, input};

/// A `fuse!` body, which is recorded only if no kernel is known for it.
#[derive(Clone, Copy)]
pub struct Body<'r> {
    /// The same only for code that records the same.
    pub address: usize,
    pub record: &'r dyn Fn(&mut Declarations<'_>),
    pub reduction: Option<Reduction>,
}

/// The memory and the values that the operands of a call bring.
#[derive(Default)]
pub struct Call<'a> {
    addressing: SmallVec<[Addressing; 8]>,
    pub(super) switches: SmallVec<[bool; 8]>,
    bound: Vec<Bound<'a>>,
    uniforms: Vec<u64>,
    accesses: Vec<Access<'a>>,
    pub(super) scatters: Scatters<'a>,
}

/// The operands whose writes need more than the one kernel.
#[derive(Default)]
pub(super) struct Scatters<'a> {
    pub logs: Vec<Log<'a>>,
    pub claims: Vec<Claims>,
    pub ranks: Vec<Ranks<'a>>,
}

impl Scatters<'_> {
    pub fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.claims.is_empty() && self.ranks.is_empty()
    }
}

/// The owners of a `set` operand's elements, which are claimed in this binding and read from the next.
pub(super) struct Claims {
    pub binding: u32,
    pub len: usize,
}

/// The ranks of a `min` or `max` operand.
pub(super) struct Ranks<'a> {
    pub binding: u32,
    pub len: usize,
    pub receive: Box<ReceiveRanks<'a>>,
}

type ReceiveRanks<'a> = dyn FnMut(View<'_, u64, Aos, OnGpu<'_>>) -> Result<(), Error> + 'a;

/// An `add` operand whose additions are logged.
pub(super) struct Log<'a> {
    /// The first of the bindings, and of the uniforms, that its log has.
    pub bindings: u32,
    pub uniforms: usize,
    /// The uniform that holds the target's length.
    pub len: usize,
    pub target: Box<dyn Receiver + 'a>,
}

/// The elements of an `add` operand, with scratch memory for their terms.
pub(super) trait Receiver {
    fn len(&self) -> usize;
    fn term_bytes(&self) -> usize;
    fn allocate_terms(&mut self, count: usize) -> Result<(), Error>;
    fn free_terms(&mut self);
    fn terms(&self) -> Bound<'_>;
    /// Adds each element's terms. The tables and the uniforms are those of `sums`, less the terms.
    fn receive(
        &mut self,
        sums: Sums,
        tables: &[Numbers<'_>],
        uniforms: [u64; 3],
    ) -> Result<(), Error>;
    /// Does the same for [`Sums::Segments`], if the driver has a way of its own.
    fn receive_by_driver(&mut self, tables: [Numbers<'_>; 2]) -> Option<Result<(), Error>>;
}

pub(super) type Numbers<'a> = View<'a, u32, Aos, OnGpu<'a>>;

impl<'a> Call<'a> {
    /// Returns its position.
    pub(super) fn uniform(&mut self, bits: u64) -> usize {
        self.uniforms.push(bits);
        self.uniforms.len() - 1
    }

    pub(super) fn access<E: Element, S: Storage>(
        &mut self,
        view: View<'_, E, S, impl GpuPlace<'a>>,
        role: Role,
    ) {
        let place = gpu_of(view.place());
        let (status, binding) = (place.part(view.span()), self.bound.len() as u32);
        self.accesses.push(Access { runtime: place.runtime, status, role, binding });
    }

    /// Has the call run on this GPU, though it may have no memory there.
    pub fn on(&mut self, runtime: &'a Runtime) {
        self.accesses.push(Access { runtime, status: None, role: Role::Read, binding: 0 });
    }

    /// Binds elements that are each reached at their own index, or else a table.
    pub(super) fn view<E: Element, S: Storage>(
        &mut self,
        view: View<'_, E, S, impl GpuPlace<'a>>,
        role: Role,
        is_swept: bool,
    ) {
        self.access(view, role);
        let (addressing, bound) = bind(view, is_swept);
        self.add(addressing, bound);
    }

    pub(super) fn bits(
        &mut self,
        words: View<'_, u64, Aos, impl GpuPlace<'a>>,
        len: usize,
        role: Role,
    ) {
        self.access(words, role);
        let (_, mut bound) = bind(words, false);
        bound.extent.len = len;
        self.add(Addressing::Bits, bound);
    }

    /// Adds a table that is empty unless a launch binds scratch memory to it, and returns its binding.
    pub(super) fn unbound_table<E: Element>(&mut self) -> u32 {
        self.add(Addressing::Aos { alignment: alignment_of(size_of::<E>()) }, Bound::default());
        self.bound.len() as u32 - 1
    }

    fn add(&mut self, addressing: Addressing, bound: Bound<'a>) {
        self.addressing.push(addressing);
        self.bound.push(bound);
    }

    /// See [`Runtime::may_wait`].
    pub(super) fn may_wait(&self, instead: &'static str) -> Result<(), Error> {
        self.accesses.first().map_or(Ok(()), |access| access.runtime.may_wait(instead))
    }

    /// Finds the body's kernel, or else records and compiles it.
    pub(super) fn prepare(self, mut body: Body<'_>) -> Result<Prepared<'a>, Error> {
        // A watchdog may split the launch.
        if let Some((reduction, Access { runtime, .. })) =
            body.reduction.as_mut().zip(self.accesses.first())
        {
            reduction.merges &=
                runtime.watchdog.is_none() && runtime.driver().capabilities().merges_totals;
        }
        self.prepare_with(Origin::Body(body.address, body.reduction), &|site| record(body, site))
    }

    /// Finds the kernel that adds up a log, whose totals and terms `element` describes.
    pub(super) fn prepare_sums(
        self,
        sums: Sums,
        element: fn(Addressing, bool) -> Binding,
    ) -> Result<Prepared<'a>, Error> {
        self.prepare_with(Origin::Sums(element as usize, sums), &|site| {
            let describe = |(number, &addressing)| match number {
                TOTALS | TERMS => element(addressing, number == TERMS),
                _ => binding::<u32>(addressing, true),
            };
            Ok((sums.program((0..).zip(&site.addressing).map(describe).collect()), false))
        })
    }

    fn prepare_with(self, origin: Origin, write: &WriteProgram<'_>) -> Result<Prepared<'a>, Error> {
        let Self { addressing, switches, bound, uniforms, mut accesses, .. } = self;
        let runtime = accesses.first().ok_or(batch::Error::NoLength)?.runtime;
        if !accesses.iter().all(|access| runtime.is_same_gpu(access.runtime)) {
            return Err(Error::TwoDevices);
        }
        let site = CallSite { origin, addressing, switches };
        // The body may call `fuse!` itself, so it runs with nothing locked.
        let known = lock(&runtime.kernels).find(&site);
        let kernel = match known {
            Some(kernel) => kernel,
            None => {
                let (program, is_volatile) = write(&site)?;
                let compiler = runtime.compiler();
                lock(&runtime.kernels).add((!is_volatile).then_some(site), program, compiler)?
            }
        };
        for access in &mut accesses {
            if access.role == Role::Stored && kernel.0.overwrites[access.binding as usize] {
                access.role = Role::Overwritten;
            }
        }
        Ok(Prepared::new(runtime, kernel, bound, uniforms, accesses))
    }
}

/// Gives a program, and whether it may be another next time.
type WriteProgram<'w> = dyn Fn(&CallSite) -> Result<(Program, bool), Error> + 'w;

fn record(body: Body<'_>, site: &CallSite) -> Result<(Program, bool), Error> {
    let CallSite { addressing, switches, .. } = site;
    let (session, mut declared) =
        (Session::start(), Declarations { addressing, switches, ..<_>::default() });
    (body.record)(&mut declared);
    let Declarations { bindings, uniforms, outputs, .. } = declared;
    let (program, is_volatile) = session.finish(&outputs).ok_or(Error::StrayValue)?;
    Ok((Program { bindings, uniforms, reduction: body.reduction, ..program }, is_volatile))
}

/// What the operands of a call have told its recording so far.
#[derive(Default)]
pub struct Declarations<'c> {
    addressing: &'c [Addressing],
    /// Those that have not been declared yet.
    pub(super) switches: &'c [bool],
    bindings: Vec<Binding>,
    uniforms: u32,
    /// The bindings of the `mut` operands that have not been stored yet.
    mutable: VecDeque<u32>,
    pub(super) outputs: Vec<(Output, Source)>,
}

impl Declarations<'_> {
    pub(super) fn uniform(&mut self, ty: Type) -> Source {
        self.uniforms += 1;
        input(Input::Uniform(self.uniforms - 1), ty)
    }

    pub(super) fn table<E: Element>(&mut self) -> u32 {
        self.add(binding::<E>(self.addressing[self.bindings.len()], true), false)
    }

    pub(super) fn elements<E: Element>(&mut self, is_mutable: bool) -> u32 {
        self.add(binding::<E>(self.addressing[self.bindings.len()], false), is_mutable)
    }

    pub(super) fn bits(&mut self, is_mutable: bool) -> u32 {
        let components = std::vec![StoredComponent { ty: Type::Truth, offset: 0, row: 0 }];
        self.add(
            Binding { addressing: Addressing::Bits, components, size: 0, is_table: false },
            is_mutable,
        )
    }

    fn add(&mut self, binding: Binding, is_mutable: bool) -> u32 {
        let number = self.bindings.len() as u32;
        self.bindings.push(binding);
        self.mutable.extend(is_mutable.then_some(number));
        number
    }

    /// Stores the next `mut` operand.
    pub(super) fn store(&mut self, components: &[Source]) {
        let binding = self.mutable.pop_front().expect("each store has a mutable operand");
        let store = |(component, &value)| (Output::Store { binding, component }, value);
        self.outputs.extend((0..).zip(components).map(store));
    }
}
