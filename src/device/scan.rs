//! Prefix sums.

use super::{DeviceBatch, DeviceView, Error};
use crate::batch::float_mode::in_default_mode;
use crate::batch::{self, Arrangement, Batch, Padding, Storage, View, ViewMut};
use crate::fuse::reduce::SCAN_RUN;
use crate::number::operation::Binary;
use crate::number::{Kind, Primitive};

/// The error for a sum of `P` that does not fit.
const fn overflow<P: Primitive>() -> batch::Error {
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
fn on_cpu<P: Primitive>(
    mut sums: ViewMut<'_, P, impl Arrangement>,
    terms: View<'_, P, impl Arrangement>,
) -> Result<(), batch::Error> {
    if P::KIND == Kind::Float {
        along_tree(sums, terms);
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

impl<P: Primitive, S: Arrangement> View<'_, P, S> {
    /// Returns zero, the first number, the sum of the first two, and so on up to the sum of all: one
    /// more than there are numbers. It is an error if an integer sum does not fit.
    ///
    /// Floats are added along one fixed tree, so their error grows with the logarithm of the length,
    /// and every device gives the same bits. Where no number is negative, the sums never fall.
    pub fn prefix_sums<T: Storage>(&self) -> Result<Batch<P, T>, batch::Error> {
        let mut sums = Batch::zeros_with_padding(self.len().saturating_add(1), Padding::default())?;
        in_default_mode(|| on_cpu(sums.view_mut(), *self)).map(|()| sums)
    }
}

impl<P: Primitive, S: Storage> Batch<P, S> {
    /// Returns the sum before each number, and then that of all. See [`View::prefix_sums`].
    #[doc(alias("scan", "cumsum"))]
    pub fn prefix_sums(&self) -> Result<Self, batch::Error> {
        self.view().prefix_sums()
    }
}

impl<P: Primitive, S: Storage> DeviceView<'_, P, S> {
    /// Returns the sum before each number, and then that of all.
    ///
    /// They have the bits of [`View::prefix_sums`]. It is an error if an integer sum does not fit: a GPU
    /// does not wait, and gives that error when the sums are read.
    pub fn prefix_sums(&self) -> Result<DeviceBatch<P, S>, Error> {
        let mut sums = self.device().zeros(self.len() + 1)?;
        #[cfg(feature = "cuda")]
        if let Some((mut on_gpu, terms)) = sums.view_mut().into_gpu().zip(self.into_gpu()) {
            batch::error::indexable(terms.len() + 1)?;
            crate::cuda::scan::prefix_sums(on_gpu.view_mut(), terms)?;
            if P::KIND != Kind::Float {
                // As a `mut` operand, the sums are spoiled by a failure.
                let mut next = on_gpu.slice(1..)?;
                crate::fuse!(|mut next, terms| check::<P>(&mut next, terms))?;
            }
            return Ok(sums);
        }
        in_default_mode(|| on_cpu(sums.view_mut().into_host(), self.into_host()))?;
        Ok(sums)
    }
}

#[cfg(feature = "cuda")]
fn check<P: Primitive>(next: &mut crate::trace::Traced<P>, term: crate::trace::Traced<P>) {
    use crate::number::Number;
    let has_wrapped = next.cmplt(*next - term) ^ term.cmplt(P::ZERO);
    crate::fuse::On { mask: has_wrapped, first: 0 }.fail(has_wrapped, const { &overflow::<P>() });
}

impl<P: Primitive, S: Storage> DeviceBatch<P, S> {
    /// Returns the sum before each number, and then that of all. See [`DeviceView::prefix_sums`].
    #[doc(alias("scan", "cumsum"))]
    pub fn prefix_sums(&self) -> Result<Self, Error> {
        self.view().prefix_sums()
    }
}
