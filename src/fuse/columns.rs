//! What a reduction folds: each component of the body's value is a column, or for an integer sum several.
//!
//! Such a sum is cut into digits, which cannot overflow within [`MOST_FOLDED`] elements. So only the true
//! total decides whether it fits. A column's total is kept as the bits of a `u64`, and a digit's is an `i64`.

use core::marker::PhantomData;

use super::body::{Ending, Term};
use super::reduce::{Fold, Reduction, TILE};
use crate::batch::component::{Component, Position};
use crate::batch::element::{Anatomy, ComponentVisitor};
use crate::batch::message::to_bits;
use crate::batch::{Element, Error, View};
use crate::number::operation::Binary;
use crate::number::{Backend, Integer, Kind, Lanes, Number, Primitive, Scalar, unrolled};

/// The bits of one digit.
const DIGIT: usize = 16;
/// An `i32` holds the sum of this many digits.
pub const MOST_FOLDED: usize = 1 << (31 - DIGIT);
static_assertions::const_assert!(TILE <= MOST_FOLDED);

/// What the body of a reduction ends in: an element, or a tuple of such.
#[allow(private_bounds, reason = "only this crate calls the methods")]
pub trait Reducible: Ending + 'static {
    type Plain: Copy + Send + Sync;

    /// So many `u32`s hold a number of each column, and so many `u64`s any element in it.
    const WORDS: usize;

    fn for_each_component(visit: &mut impl FnMut(Kind, usize));
    fn visit<B: Backend>(value: &mut Self::Value<B>, visitor: &mut impl ComponentVisitor<B>);
    fn in_every_lane<B: Backend>(value: &Self::Plain) -> Self::Value<B>;
    /// Returns the value whose components have the bits that `next` gives. `room` has `WORDS` of any value.
    fn assemble(next: &mut impl FnMut() -> u64, room: &mut [u64]) -> Self::Plain;
}

/// The result of a reduction.
pub trait Reduced: Copy + Send + Sync + 'static {
    type Term: Reducible<Plain = Self>;
}

impl<E: Element> Reduced for E {
    type Term = Term<E>;
}

#[allow(private_bounds, reason = "as in the trait")]
impl<E: Element> Reducible for Term<E> {
    type Plain = E;

    const WORDS: usize = {
        assert!(
            !E::HAS_CHOICES,
            "a reduction takes no `bool` or enum: to count a condition, write `condition as u32`"
        );
        let bytes_per_word = if E::IS_FLOATS {
            4
        } else if E::SCALAR > 1 {
            2
        } else {
            1
        };
        let (columns, whole) = (E::CENSUS.bytes / bytes_per_word, size_of::<E>().div_ceil(8));
        if columns > whole { columns } else { whole }
    };

    #[inline(always)]
    fn for_each_component(visit: &mut impl FnMut(Kind, usize)) {
        E::for_each_component(
            #[inline(always)]
            |c| visit(c.kind, c.size),
        );
    }

    #[inline(always)]
    fn visit<B: Backend>(value: &mut E::In<B>, visitor: &mut impl ComponentVisitor<B>) {
        E::visit_components(value, visitor);
    }

    #[inline(always)]
    fn in_every_lane<B: Backend>(value: &E) -> E::In<B> {
        value.in_every_lane()
    }

    fn assemble(next: &mut impl FnMut() -> u64, room: &mut [u64]) -> E {
        let bytes = &mut bytemuck::cast_slice_mut(room)[..size_of::<E>()];
        bytes.fill(0);
        E::for_each_component(|Component { size, at, .. }| {
            let low = if cfg!(target_endian = "little") { 0 } else { 8 - size };
            bytes[at.offset..][..size].copy_from_slice(&next().to_ne_bytes()[low..][..size]);
        });
        let whole = View::from_bytes(bytes, 0, size_of::<E>(), 1).ok().and_then(|view| view.get(0));
        whole.expect("the bytes hold one element")
    }
}

/// Evaluates `$body` with `$T` as the number of a kind and a size.
macro_rules! with_primitive {
    ($number:expr, $T:ident => $body:expr) => {
        $crate::fuse::columns::with_primitive!($number, $T, $body;
            Float 4 f32, Float 8 f64, Signed 1 i8, Signed 2 i16, Signed 4 i32, Signed 8 i64,
            Unsigned 1 u8, Unsigned 2 u16, Unsigned 4 u32, Unsigned 8 u64
        )
    };
    ($number:expr, $T:ident, $body:expr; $($kind:ident $size:literal $Number:ty),+) => {
        match $number {
            $(($crate::number::Kind::$kind, $size) => {
                type $T = $Number;
                $body
            })+
            other => unreachable!("{other:?} is not a number"),
        }
    };
}
pub(crate) use with_primitive;

/// Undoes [`to_bits`], ignoring the bits beyond the size of `T`.
#[inline]
pub fn from_bits<T: Primitive>(bits: u64) -> T {
    match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => bytemuck::cast(bits as u32),
        (Kind::Float, _) => bytemuck::cast(bits),
        _ => bits.convert(),
    }
}

impl Fold {
    /// Whether it cuts numbers of this kind into digits.
    #[inline(always)]
    pub const fn cuts(self, kind: Kind) -> bool {
        matches!((self, kind), (Self::Sum, Kind::Signed | Kind::Unsigned))
    }
}

pub const fn digits(size: usize) -> usize {
    (8 * size).div_ceil(DIGIT)
}

/// Visits the kind and the size of each column's numbers.
#[inline(always)]
pub fn for_each_column<R: Reducible>(fold: Fold, mut visit: impl FnMut(Kind, usize)) {
    R::for_each_component(&mut |kind, size| match fold.cuts(kind) {
        true => (0..digits(size)).for_each(|_| visit(Kind::Signed, size_of::<i32>())),
        false => visit(kind, size),
    });
}

/// Visits each column of a body's value.
#[inline(always)]
pub(crate) fn visit_columns<R: Reducible, M: Reduction, B: Backend>(
    mut value: R::Value<B>,
    visitor: &mut impl ComponentVisitor<B>,
) {
    struct Cut<'v, M, V>(&'v mut V, PhantomData<M>);

    impl<M: Reduction, B: Backend, V: ComponentVisitor<B>> ComponentVisitor<B> for Cut<'_, M, V> {
        #[inline(always)]
        fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, B>, at: Position) {
            if const { !M::FOLD.cuts(P::KIND) } {
                return self.0.component(lanes, at);
            }
            unrolled!(for digit in 0..digits(size_of::<P>()) => {
                let count = B::splat(P::from_i64((DIGIT * digit) as i64));
                let shifted = Lanes::<P, B>(B::binary::<P>(Binary::Shr, &lanes.0, &count));
                let shifted: Lanes<i32, B> = shifted.cast_into();
                // Only the highest digit has a sign.
                let is_highest = digit + 1 == digits(size_of::<P>());
                self.0.component(&mut if is_highest { shifted } else { shifted & ((1 << DIGIT) - 1) }, at);
            });
        }
    }

    R::visit(&mut value, &mut Cut::<M, _>(visitor, PhantomData));
}

/// Step 4 of the tree, for one column of two neighbours.
#[inline]
pub fn merge(fold: Fold, (kind, size): (Kind, usize), left: u64, right: u64) -> u64 {
    match fold.cuts(kind) {
        true => left.wrapping_add(right),
        false => {
            with_primitive!((kind, size), T => to_bits(fold.combine::<T>(from_bits(left), from_bits(right))))
        }
    }
}

/// Returns an integer's bits from the total of each of its digits, and whether it fits.
#[inline]
pub fn join_digits<I: Integer<Element = i64>>(
    (kind, size): (Kind, usize),
    mut next: impl FnMut() -> I,
) -> (I, I::Mask) {
    let (mut low, mut carried, below) = (I::ZERO, next(), DIGIT * (digits(size) - 1));
    let number = |number: usize| I::splat(number as i64);
    for shift in (0..below).step_by(DIGIT) {
        low = low | (carried & number((1 << DIGIT) - 1)) << number(shift);
        carried = (carried >> number(DIGIT)) + next();
    }
    let values = 1_i64 << (8 * size - below);
    let least = if kind == Kind::Signed { -values / 2 } else { 0 };
    let fits = carried.cmpge(I::splat(least)) & carried.cmplt(I::splat(least + values));
    (low | carried << number(below), fits)
}

pub fn overflow(number: (Kind, usize)) -> &'static Error {
    with_primitive!(number, T => const { &Error::SumOverflow { integer: <T as Scalar>::NAME } })
}

/// Returns the result from the total of each column. `room` is as in [`Reducible::assemble`].
pub fn finish<R: Reducible>(
    fold: Fold,
    totals: &mut [u64],
    room: &mut [u64],
) -> Result<R::Plain, Error> {
    let (mut read, mut written, mut refusal) = (0, 0, None);
    R::for_each_component(&mut |kind, size| {
        let mut next = || {
            read += 1;
            totals[read - 1] as i64
        };
        let (bits, fits) =
            if fold.cuts(kind) { join_digits((kind, size), next) } else { (next(), true) };
        refusal = refusal.or((!fits).then(|| overflow((kind, size))));
        totals[written] = bits as u64;
        written += 1;
    });
    refusal.map_or_else(|| Ok(from_components::<R>(totals, room)), |refusal| Err(*refusal))
}

pub fn from_components<R: Reducible>(bits: &[u64], room: &mut [u64]) -> R::Plain {
    let mut bits = bits.iter();
    R::assemble(&mut || *bits.next().expect("each component has its bits"), room)
}
