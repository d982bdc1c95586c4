//! Prefix sums.

use super::{DeviceBatch, DeviceView, Error};
use crate::batch::float_mode::in_default_mode;
use crate::batch::{self, Arrangement, Batch, Padding, Storage, View, ViewMut};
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

/// `sums` is one longer than `terms`.
fn on_cpu<P: Primitive>(
    mut sums: ViewMut<'_, P, impl Arrangement>,
    terms: View<'_, P, impl Arrangement>,
) -> Result<(), batch::Error> {
    let (mut sum, mut has_wrapped) = (P::ZERO, false);
    sums.set(0, sum);
    for (index, term) in terms.iter().enumerate() {
        let next = P::binary(Binary::Add, sum, term);
        has_wrapped |= P::KIND != Kind::Float && (next < sum) != (term < P::ZERO);
        sums.set(index + 1, next);
        sum = next;
    }
    if has_wrapped { Err(overflow::<P>()) } else { Ok(()) }
}

impl<P: Primitive, S: Arrangement> View<'_, P, S> {
    /// Returns zero, the first number, the sum of the first two, and so on up to the sum of all: one
    /// more than there are numbers. It is an error if an integer sum does not fit.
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
    /// It is an error if an integer sum does not fit: on a GPU, from the next call that waits. Floats
    /// have the plain loop's bits only if added in turn, so a GPU's take a trip to the CPU.
    pub fn prefix_sums(&self) -> Result<DeviceBatch<P, S>, Error> {
        let mut sums = self.device().zeros(self.len() + 1)?;
        #[cfg(feature = "cuda")]
        if let Some((mut on_gpu, terms)) = sums.view_mut().into_gpu().zip(self.into_gpu()) {
            if P::KIND == Kind::Float {
                return self.device().upload(&self.download()?.prefix_sums()?);
            }
            batch::error::indexable(terms.len() + 1)?;
            crate::cuda::scan::prefix_sums(on_gpu.view_mut(), terms)?;
            let (sum, next) = (on_gpu.view().slice(..terms.len())?, on_gpu.view().slice(1..)?);
            crate::fuse!(|sum, next, terms| check::<P>(sum, next, terms))?;
            return Ok(sums);
        }
        in_default_mode(|| on_cpu(sums.view_mut().into_host(), self.into_host()))?;
        Ok(sums)
    }
}

#[cfg(feature = "cuda")]
fn check<P: Primitive>(
    sum: crate::trace::Traced<P>,
    next: crate::trace::Traced<P>,
    term: crate::trace::Traced<P>,
) {
    use crate::number::Number;
    let has_wrapped = next.cmplt(sum) ^ term.cmplt(P::ZERO);
    crate::fuse::On { mask: has_wrapped, first: 0 }.fail(has_wrapped, const { &overflow::<P>() });
}

impl<P: Primitive, S: Storage> DeviceBatch<P, S> {
    /// Returns the sum before each number, and then that of all. See [`DeviceView::prefix_sums`].
    #[doc(alias("scan", "cumsum"))]
    pub fn prefix_sums(&self) -> Result<Self, Error> {
        self.view().prefix_sums()
    }
}
