//! The 64-bit words that a kernel takes.

use std::vec::Vec;

use smallvec::SmallVec;

use crate::ir::{Addressing, Binding, Program};
use crate::runtime::Launch;

/// The index after the last element to run.
pub const END: u32 = 0;
/// The first element to run.
pub const FIRST: u32 = 1;

/// The positions of one binding's words.
#[derive(Clone, Copy)]
pub struct BindingArguments {
    pub address: u32,
    pub pitch: Option<u32>,
    pub first: Option<u32>,
    pub len: Option<u32>,
}

/// The positions of the others. One that the kernel does not take is that of the next.
pub struct Arguments {
    /// The address for the total of a reduction's first block. If it merges, that of a count of blocks follows.
    pub totals: u32,
    /// The address of a failure's record, which is zero, and then that of a byte to set once it is in use.
    pub failure: u32,
    pub uniforms: u32,
    pub bindings: Vec<BindingArguments>,
    pub count: usize,
}

impl Arguments {
    pub fn new(program: &Program) -> Self {
        let totals = FIRST + 1;
        let failure = totals + u32::from(program.reduction.is_some()) + u32::from(program.merges());
        let uniforms = failure + 2 * u32::from(program.can_fail());
        Self {
            totals,
            failure,
            uniforms,
            ..Self::after(uniforms + program.uniforms, &program.bindings)
        }
    }

    /// For a kernel that takes only its range and bindings.
    pub fn of_bindings(bindings: &[Binding]) -> Self {
        Self::after(FIRST + 1, bindings)
    }

    fn after(start: u32, bindings: &[Binding]) -> Self {
        let mut positions = start..;
        let mut next_if = |is_taken: bool| if is_taken { positions.next() } else { None };
        let place = |Binding { addressing, is_table, .. }: &Binding| BindingArguments {
            address: next_if(true).expect("the range has no end"),
            pitch: next_if(matches!(addressing, Addressing::Soa { .. })),
            first: next_if(matches!(
                addressing,
                Addressing::Soa { has_first: true } | Addressing::Blocked { .. }
            )),
            len: next_if(*is_table),
        };
        let bindings = bindings.iter().map(place).collect();
        Self {
            totals: start,
            failure: start,
            uniforms: start,
            bindings,
            count: positions.start as usize,
        }
    }

    /// `own` are the words between the range and the uniforms.
    pub fn pack(
        &self,
        launch: &Launch<'_>,
        own: impl IntoIterator<Item = u64>,
    ) -> SmallVec<[u64; 64]> {
        let mut words = SmallVec::with_capacity(self.count);
        words.extend([launch.elements.end as u64, launch.elements.start as u64]);
        words.extend(own);
        words.extend_from_slice(launch.uniforms);
        for (places, bound) in self.bindings.iter().zip(launch.bound) {
            let extent = bound.extent;
            words.push(bound.address() as u64);
            let optional = [
                (places.pitch, extent.pitch),
                (places.first, extent.first),
                (places.len, extent.len),
            ];
            words.extend(
                optional.into_iter().filter_map(|(place, word)| place.and(Some(word as u64))),
            );
        }
        assert_eq!(words.len(), self.count);
        words
    }
}
