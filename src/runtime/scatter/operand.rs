//! What an `add`, `set`, `min` or `max` operand brings to a kernel.

use core::marker::PhantomData;
use std::boxed::Box;

use super::logged;
use crate::batch::element::Anatomy;
use crate::batch::{Aos, Element, Storage, View, ViewMut};
use crate::fuse;
use crate::fuse::error::Error;
use crate::fuse::reduce::Fold;
use crate::fuse::scatter::{Adder, Updated, Updates};
use crate::ir::{Input, Type};
use crate::number::{Lanes, Number};
use crate::runtime::call::{Call, Claims, Declarations, Ranks};
use crate::runtime::operand::{GpuOperand, GpuTable};
use crate::runtime::place::{GpuPlace, OnGpu};
use crate::runtime::queue::Role;
use crate::trace::scatter::{RANKS, Route, open_log, with_ranked};
use crate::trace::{Symbol, Traced, Tracer, input};

impl<'a, 'b: 'a, E: Element, S: Storage, P: GpuPlace<'a> + 'a, U: Updates<E>> GpuOperand<'a>
    for Updated<'b, E, S, P, U>
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.view.place().on_gpu().is_some());
    }

    fn bind(self, call: &mut Call<'a>) {
        let mut view = P::gpu_view_mut(self.view);
        let len = view.len();
        let uniform = call.uniform(len as u64);
        match Route::of::<E>(U::UPDATE) {
            Route::Atomic(_) => call.view(view.view(), Role::Updated, false),
            Route::Logged => logged::bind(call, view, uniform),
            Route::Claimed => {
                call.view(view.view(), Role::Updated, false);
                let [binding, _] = [(); 2].map(|()| call.unbound_table::<u32>());
                call.scatters.claims.push(Claims { binding, len });
            }
            Route::Ranked(fold) => {
                call.access(view.view(), Role::Updated);
                let (binding, len) = (call.unbound_table::<u64>(), len * E::COMPONENTS * RANKS);
                let receive = Box::new(move |ranks: View<'_, u64, Aos, OnGpu<'_>>| {
                    receive_ranks::<E, S>(view.view_mut(), fold, ranks)
                });
                call.scatters.ranks.push(Ranks { binding, len, receive });
            }
        }
    }

    fn declare(program: &mut Declarations<'_>) -> Adder<E, Tracer> {
        let len = Lanes(Symbol::new(program.uniform(Type::U32)));
        let writer: Traced<u64> = Lanes(Symbol::new(input(Input::Index, Type::U64)));
        let log = match Route::of::<E>(U::UPDATE) {
            Route::Atomic(_) => open_log(program.table::<E>(), writer, 0.into()),
            Route::Logged => logged::declare::<E>(program, writer),
            Route::Claimed => {
                let own = [program.table::<E>(), program.table::<u32>(), program.table::<u32>()];
                open_log(own[0], writer, 0.into())
            }
            Route::Ranked(_) => open_log(program.table::<u64>(), writer << 32, 2.into()),
        };
        Adder { log, len, update: U::UPDATE, site: None, element: PhantomData }
    }

    fn store(_: &mut Declarations<'_>, adder: Adder<E, Tracer>) {
        if Route::of::<E>(U::UPDATE) == Route::Logged {
            logged::count(adder.log);
        }
    }
}

fn receive_ranks<E: Element, S: Storage>(
    mut totals: ViewMut<'_, E, S, OnGpu<'_>>,
    fold: Fold,
    ranks: View<'_, u64, Aos, OnGpu<'_>>,
) -> Result<(), Error> {
    if fold == Fold::Min {
        fuse!(|mut totals, index i, table ranks| totals = ranked::<E, true>(totals, i, ranks))
    } else {
        fuse!(|mut totals, index i, table ranks| totals = ranked::<E, false>(totals, i, ranks))
    }
}

fn ranked<E: Element, const IS_LEAST: bool>(
    total: E::In<Tracer>,
    element: Traced<u32>,
    ranks: GpuTable<u64>,
) -> E::In<Tracer> {
    let first = element.cast::<u64>() * (E::COMPONENTS * RANKS) as u64;
    let fold = if IS_LEAST { Fold::Min } else { Fold::Max };
    with_ranked::<E>(total, fold, |at| ranks.gather(first + at, 0))
}
