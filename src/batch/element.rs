//! What a batch can hold, and what that becomes in a body.

use bytemuck::Pod;

use crate::number::{Backend, Blend, LaneMask, Lanes, Primitive, Scalar};
use crate::{AlignTo, Alignable};

/// Storage starts on this many bytes, and so does each column of `Soa`.
pub(crate) const LINE: usize = 128;

/// A value that batches hold and `fuse!` broadcasts: `COLUMNS` columns of `ROWS` plain numbers.
///
/// Numbers, vectors, matrices, quaternions and affine transforms are elements. Their components
/// are numbered column by column. To make your own `Pod` struct of one number type an element,
/// implement this, and [`InLanes`] for the same struct over lanes. Its bytes outside the
/// components count as padding. It must not be `repr(packed)`, or aligned to more than 128 bytes:
///
/// ```compile_fail,E0080
/// use alinea::batch::{Batch, Element};
/// use alinea::number::{Backend, Lanes};
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C, align(256))]
/// struct Row([f32; 64]);
///
/// impl Element for Row {
///     type Scalar = f32;
///     type In<B: Backend> = alinea::Vector<Lanes<f32, B>, 64>;
///     const ROWS: usize = 64;
/// }
/// let rows = Batch::<Row>::zeros(1);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of a batch",
    note = "elements are numbers, and vectors, matrices, quaternions and affine transforms of numbers",
    note = "for truth values use `BitMask`; for a field of your own structs, `batch::fields!`"
)]
pub trait Element: Pod + Send + Sync {
    /// The type of each component.
    type Scalar: Primitive;
    /// This value in a body: over lanes, and packed whatever its own layout.
    type In<B: Backend>: InLanes<B, Scalar = Self::Scalar>;

    /// The number of columns: 1 for anything but a matrix or a transform.
    const COLUMNS: usize = 1;
    /// The number of components in each column.
    const ROWS: usize;
    /// The distance between columns within one value, in bytes.
    const COLUMN_STRIDE: usize = size_of::<Self>() / Self::COLUMNS;
}

/// An [`Element`] over the lanes of `B`.
#[diagnostic::on_unimplemented(
    message = "cannot reduce a `{Self}`",
    label = "the body must end in a number, vector, matrix or quaternion computed from the operands",
    note = "a body that ends in `;` gives `()`; to count a condition, fill a `BitMask`"
)]
pub trait InLanes<B: Backend>: Blend<Mask = LaneMask<B>> {
    /// The type of each component in one lane.
    type Scalar: Primitive;
    /// The value in one lane.
    type Plain: Element<Scalar = Self::Scalar>;

    /// Zero in every component.
    const ZERO: Self;

    /// Borrows a component; they are numbered column by column.
    fn component(&mut self, index: usize) -> &mut Lanes<Self::Scalar, B>;
}

/// Runs `$body` for each `$i` below the constant `$count`.
///
/// The first rounds are written out, because lanes stay in registers only under constant indices,
/// and the compiler will not unroll a loop this heavy.
macro_rules! unrolled {
    (for $i:ident in 0..$count:expr => $body:block) => {
        $crate::batch::element::unrolled!($i $count, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] 16 $body)
    };
    (few $i:ident in 0..$count:expr => $body:block) => {
        $crate::batch::element::unrolled!($i $count, [0 1 2 3] 4 $body)
    };
    ($i:ident $count:expr, [$($round:literal)+] $rest:literal $body:block) => {{
        $(if const { $round < $count } {
            let $i: usize = $round;
            $body
        })+
        if const { $rest < $count } {
            let mut $i: usize = $rest;
            while $i < $count {
                $body
                $i += 1;
            }
        }
    }};
}
pub(crate) use unrolled;

/// Where an element's components lie. A slot is a scalar's place within one stored value.
pub(crate) trait ComponentSlots: Element {
    const SCALAR: usize = size_of::<Self::Scalar>();
    const COLUMN_SLOTS: usize = Self::COLUMN_STRIDE / Self::SCALAR;
    const SLOTS: usize = size_of::<Self>() / Self::SCALAR;

    /// Raw accesses rely on what this checks, since anyone may implement `Element`.
    const COMPONENTS: usize = {
        assert!(Self::COLUMNS > 0 && Self::ROWS > 0, "an element needs a component");
        assert!(
            size_of::<Self>().is_multiple_of(Self::SCALAR)
                && Self::COLUMN_STRIDE.is_multiple_of(Self::SCALAR)
                && Self::ROWS <= Self::COLUMN_SLOTS
                && Self::COLUMNS <= Self::SLOTS / Self::COLUMN_SLOTS,
            "an element's columns must lie within it"
        );
        assert!(
            align_of::<Self::Scalar>() <= align_of::<Self>() && align_of::<Self>() <= LINE,
            "an element must be aligned at least as its scalar is, and to at most 128 bytes"
        );
        Self::COLUMNS * Self::ROWS
    };

    #[inline(always)]
    fn slot_of(component: usize) -> usize {
        component / Self::ROWS * Self::COLUMN_SLOTS + component % Self::ROWS
    }

    /// Returns `None` for padding.
    #[inline(always)]
    fn component_in(slot: usize) -> Option<usize> {
        let (column, row) = (slot / Self::COLUMN_SLOTS, slot % Self::COLUMN_SLOTS);
        if column < Self::COLUMNS && row < Self::ROWS {
            Some(column * Self::ROWS + row)
        } else {
            None
        }
    }

    #[inline(always)]
    fn scalar(&self, component: usize) -> Self::Scalar {
        let start = Self::slot_of(component) * Self::SCALAR;
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(self)[start..start + Self::SCALAR])
    }

    /// Returns the value with these components, and zero in its padding.
    #[inline(always)]
    fn from_scalars(mut scalar: impl FnMut(usize) -> Self::Scalar) -> Self {
        let mut value = Self::zeroed();
        for component in 0..Self::COMPONENTS {
            let start = Self::slot_of(component) * Self::SCALAR;
            bytemuck::bytes_of_mut(&mut value)[start..start + Self::SCALAR]
                .copy_from_slice(bytemuck::bytes_of(&scalar(component)));
        }
        value
    }

    /// Returns the value in a body with these components.
    #[inline(always)]
    fn assemble<B: Backend>(mut lanes: impl FnMut(usize) -> Lanes<Self::Scalar, B>) -> Self::In<B> {
        let mut value = Self::In::<B>::ZERO;
        unrolled!(for index in 0..Self::COMPONENTS => { *value.component(index) = lanes(index) });
        value
    }
}

impl<E: Element> ComponentSlots for E {}

// One impl for all numbers lets `let dt = 0.01;` take its type from the body.
#[diagnostic::do_not_recommend]
impl<P: Primitive> Element for P {
    type Scalar = P;
    type In<B: Backend> = Lanes<P, B>;

    const ROWS: usize = 1;
}

impl<P: Primitive, B: Backend> InLanes<B> for Lanes<P, B> {
    type Scalar = P;
    type Plain = P;

    const ZERO: Self = <Self as Scalar>::ZERO;

    #[inline(always)]
    fn component(&mut self, _: usize) -> &mut Self {
        self
    }
}

impl<V: Element + Alignable<BYTES>, const BYTES: usize> Element for AlignTo<V, BYTES> {
    type Scalar = V::Scalar;
    type In<B: Backend> = V::In<B>;

    const COLUMNS: usize = V::COLUMNS;
    const ROWS: usize = V::ROWS;
    const COLUMN_STRIDE: usize = V::COLUMN_STRIDE;
}
