//! Prefix sums on the CPU.

use crate::batch::float_mode::in_default_mode;
use crate::batch::{self, Arrangement, View, ViewMut};
use crate::fuse::reduce::SCAN_RUN;
use crate::number::operation::Binary;
use crate::number::{Kind, Primitive};

/// The error for a sum of `P` that does not fit.
pub const fn overflow<P: Primitive>() -> batch::Error {
    let names = match P::KIND {
        Kind::Signed => ["i8", "i16", "i32", "i64"],
        _ => ["u8", "u16", "u32", "u64"],
    };
    batch::Error::SumOverflow { integer: names[size_of::<P>().ilog2() as usize] }
}

/// Follows the tree that [`SCAN_RUN`] describes. `sums` is one longer than `terms`.
fn along_tree<P: Primitive>(
    mut sums: ViewMut<'_, P, impl Arrangement>,
    terms: View<'_, P, impl Arrangement>,
) {
    let add = |a, b| P::binary(Binary::Add, a, b);
    let mut upper = [P::ZERO; (usize::BITS / SCAN_RUN.ilog2()) as usize];
    let levels = terms.len().max(1).ilog(SCAN_RUN) as usize;
    for run in 0..=terms.len() / SCAN_RUN {
        let (start, mut total) = (run * SCAN_RUN, P::ZERO);
        let mut own: [P; SCAN_RUN] = core::array::from_fn(|at| {
            let next = add(total, terms.get(start + at).unwrap_or(P::ZERO));
            core::mem::replace(&mut total, next)
        });
        for &partial in &upper[..levels] {
            own = own.map(|sum| add(partial, sum));
        }
        (start..sums.len()).zip(own).for_each(|(index, sum)| sums.set(index, sum));
        // Each level whose run is now whole hands its total up, as a counter carries.
        let carries = ((run + 1).trailing_zeros() / SCAN_RUN.ilog2()) as usize;
        for partial in &mut upper[..carries] {
            total = add(core::mem::replace(partial, P::ZERO), total);
        }
        upper[carries] = add(upper[carries], total);
    }
}

/// `sums` is one longer than `terms`.
pub fn prefix_sums<P: Primitive>(
    mut sums: ViewMut<'_, P, impl Arrangement>,
    terms: View<'_, P, impl Arrangement>,
) -> Result<(), batch::Error> {
    if P::KIND == Kind::Float {
        in_default_mode(|| along_tree(sums, terms));
        return Ok(());
    }
    let (mut sum, mut has_wrapped) = (P::ZERO, false);
    sums.set(0, sum);
    for (index, term) in terms.iter().enumerate() {
        let next = P::binary(Binary::Add, sum, term);
        has_wrapped |= (next < sum) != (term < P::ZERO);
        sums.set(index + 1, next);
        sum = next;
    }
    if has_wrapped { Err(overflow::<P>()) } else { Ok(()) }
}
