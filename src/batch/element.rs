//! What a batch can hold, and what that becomes in a body.

use bytemuck::Pod;

use super::component::{Census, Component, Position};
use crate::number::{Backend, Blend, Kind, LaneMask, Lanes, Primitive, Scalar, Visitor, unrolled};
use crate::{AlignTo, Alignable};

/// Storage starts on this many bytes, and so does each column of `Soa`.
pub(crate) const LINE: usize = 128;

/// A value that batches hold, tables are made of, and `fuse!` broadcasts.
///
/// Numbers, `bool`, vectors, matrices, quaternions, transforms and shapes are elements, and so are arrays and
/// tuples of elements, and a struct or an enum of yours with `#[derive(Element)]`. Fields may have any widths:
///
/// ```
/// use alinea::batch::Batch;
/// use alinea::{Element, Vec3, fuse};
///
/// #[derive(Clone, Copy, Element)]
/// struct Particle { position: Vec3, velocity: Vec3, age: f64, steps: u16 }
///
/// let start = Particle { position: Vec3::ZERO, velocity: Vec3::X, age: 0.0, steps: 0 };
/// let mut particles: Batch<Particle> = vec![start; 100].into();
/// fuse!(|mut p = particles| {
///     p.position += p.velocity;
///     p.steps += 1;
/// })?;
/// assert_eq!(fuse!(sum |p = particles| p.steps)?, 100);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// An element's numbers are its components, counted field by field and column by column.
///
/// # By hand
///
/// A `Pod` struct of one number type can instead be a [`Numeric`] element: `COLUMNS` columns of
/// `ROWS` numbers. Implement this, and [`InLanes`] for the same struct over lanes. Its bytes outside
/// the components count as padding. It must not be `repr(packed)`, or aligned to more than 128 bytes:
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
    note = "elements are numbers, `bool`, vectors, matrices, quaternions, transforms and shapes, and arrays, tuples, enums and structs of these with `#[derive(Element)]`",
    note = "for a field of any other struct, use `batch::fields!`"
)]
pub trait Element: Copy + Send + Sync + 'static {
    /// The type of each component, if the element is [`Numeric`].
    type Scalar: Makeup<Self>;
    /// This value in a body: over lanes, and packed whatever its own layout.
    type In<B: Backend>: InLanes<B, Scalar = Self::Scalar>;

    /// The number of columns: 1 for anything but a matrix or a transform.
    const COLUMNS: usize = 1;
    /// The number of components in each column.
    const ROWS: usize;
    /// The distance between columns within one value, in bytes.
    const COLUMN_STRIDE: usize = size_of::<Self>() / Self::COLUMNS;

    /// Whether it is a float or a `Vector` of them, whose arithmetic keeps the components apart.
    #[doc(hidden)]
    const IS_FLOATS: bool = false;

    /// Returns the value as a body sees it when it is broadcast.
    #[doc(hidden)]
    #[inline(always)]
    fn in_every_lane<B: Backend>(&self) -> Self::In<B> {
        Self::Scalar::broadcast(self)
    }
}

/// An [`Element`] whose components are all of one type, and which is `Pod`: a number, or one of the library's types.
///
/// Weighted gathers, `EncodedView` and the slices of components take only these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element of one number type",
    label = "this takes a number, vector, matrix, quaternion, transform or shape",
    note = "take a struct a field at a time, as in `fields!(p, Particle {{ mass }})`",
    note = "in generic code, write the bound `E: batch::Numeric`"
)]
pub trait Numeric: Element<Scalar: Primitive> + Pod {}

#[diagnostic::do_not_recommend]
impl<E: Element<Scalar: Primitive> + Pod> Numeric for E {}

/// What the [`Scalar`](Element::Scalar) of the element `E` can be: any [`Primitive`] if `E` is `Pod`, or
/// the marker of an element that is made of others.
///
/// It is sealed, and either case says which bits make an `E`. That is why `Element` is safe to implement.
pub trait Makeup<E: Element>: AnyBits<E> {
    #[doc(hidden)]
    const CENSUS: Census;
    #[doc(hidden)]
    const IS_STRUCT: bool;

    #[doc(hidden)]
    fn components(at: Position, visit: &mut impl FnMut(Component));
    #[doc(hidden)]
    fn leaves<B: Backend>(
        lanes: &mut E::In<B>,
        loaded: Option<&E::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    );
    #[doc(hidden)]
    fn settle(offset: usize, settler: &mut impl Settler);
    #[doc(hidden)]
    fn broadcast<B: Backend>(value: &E) -> E::In<B>;
    /// [`Blend::visit`], which also reaches the numbers of an element that is written by hand.
    #[doc(hidden)]
    fn variables<B: Backend>(lanes: &mut E::In<B>, visitor: &mut impl Visitor<LaneMask<B>>);
}

/// Takes the parts that one plain value has, by their offsets, and so makes a valid one of any bits.
pub trait Settler {
    /// Takes bytes for which all bits are valid.
    fn numbers(&mut self, offset: usize, bytes: usize);
    /// Takes a `bool` or a tag, and returns what `valid` makes of it.
    fn choice<P: Primitive>(&mut self, offset: usize, valid: impl FnOnce(P) -> P) -> P;
}

/// Seals [`Makeup`]. It has the same impls, so that no other crate can add one for its own `E`.
pub trait AnyBits<E> {}

impl<P: Primitive, E: Element<Scalar = P> + Pod> AnyBits<E> for P {}

/// Takes the [`Numeric`] parts of a value in a body, each in its own type.
pub trait LeafVisitor<B: Backend> {
    /// Takes the part that starts `at`, with what it was before the body if that is given.
    fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<B>, loaded: Option<&N::In<B>>, at: Position);
}

/// Takes the components of a value in a body, each in its own type.
pub(crate) trait ComponentVisitor<B: Backend> {
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, B>, at: Position);
}

/// An [`Element`] over the lanes of `B`.
#[diagnostic::on_unimplemented(message = "a `{Self}` is no element on lanes")]
pub trait InLanes<B: Backend>: Blend<Mask = LaneMask<B>> + 'static {
    /// The type of each component in one lane, as in [`Element::Scalar`].
    type Scalar;
    /// The value in one lane.
    type Plain: Element<Scalar = Self::Scalar>;

    /// Zero in every component.
    const ZERO: Self;

    /// Borrows a component; they are numbered column by column. A derived struct has fields instead.
    fn component(&mut self, index: usize) -> &mut Lanes<Self::Scalar, B>
    where
        Self::Scalar: Primitive;
}

/// What the engine knows of any element.
pub(crate) trait Anatomy: Element {
    const CENSUS: Census = {
        let census = <Self::Scalar as Makeup<Self>>::CENSUS;
        assert!(census.count > 0, "an element needs a component");
        assert!(align_of::<Self>() <= LINE, "an element can be aligned to at most 128 bytes");
        census
    };
    const IS_STRUCT: bool = <Self::Scalar as Makeup<Self>>::IS_STRUCT;
    const COMPONENTS: usize = Self::CENSUS.count;
    /// The size of the narrowest component.
    const SCALAR: usize = Self::CENSUS.narrowest;
    const MIXES_WIDTHS: bool = Self::CENSUS.widest != Self::SCALAR;
    /// The columns of the narrowest component that would hold them all. A wider one takes several.
    const DEPTH: usize = Self::CENSUS.bytes / Self::SCALAR;
    /// Whether a whole element has bytes that may be uninitialized, and so must never be read.
    const HAS_GAPS: bool = Self::CENSUS.initialized != size_of::<Self>();
    /// Whether some bits make no valid element.
    const HAS_CHOICES: bool = Self::CENSUS.has_choices;
    /// Whether a plain value may leave even components uninitialized.
    const HAS_UNIONS: bool = Self::CENSUS.has_unions;

    #[inline(always)]
    fn for_each_component(mut visit: impl FnMut(Component)) {
        Self::Scalar::components(Position::FIRST, &mut visit);
    }

    #[inline(always)]
    fn visit_leaves<B: Backend>(value: &mut Self::In<B>, visitor: &mut impl LeafVisitor<B>) {
        Self::Scalar::leaves(value, None, Position::FIRST, visitor);
    }

    #[inline(always)]
    fn visit_changed_leaves<B: Backend>(
        value: &mut Self::In<B>,
        loaded: &Self::In<B>,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        Self::Scalar::leaves(value, Some(loaded), Position::FIRST, visitor);
    }

    #[inline(always)]
    fn visit_components<B: Backend>(
        value: &mut Self::In<B>,
        visitor: &mut impl ComponentVisitor<B>,
    ) {
        Self::visit_leaves(value, &mut EachComponent(visitor));
    }
}

impl<E: Element> Anatomy for E {}

struct EachComponent<'v, V>(&'v mut V);

impl<B: Backend, V: ComponentVisitor<B>> LeafVisitor<B> for EachComponent<'_, V> {
    #[cfg_attr(optimized, inline(always))]
    fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<B>, _: Option<&N::In<B>>, at: Position) {
        unrolled!(for c in 0..N::COLUMNS * N::ROWS => {
            self.0.component(lanes.component(c), N::position_of(c, at));
        });
    }
}

impl<P: Primitive, E: Element<Scalar = P> + Pod> Makeup<E> for P {
    /// Raw accesses rely on what this checks, since anyone may implement `Element`.
    const CENSUS: Census = {
        assert!(E::COLUMNS > 0 && E::ROWS > 0, "an element needs a component");
        assert!(
            size_of::<E>().is_multiple_of(size_of::<P>())
                && E::COLUMN_STRIDE.is_multiple_of(size_of::<P>())
                && E::ROWS <= E::COLUMN_SLOTS
                && E::COLUMNS <= E::SLOTS / E::COLUMN_SLOTS,
            "an element's columns must lie within it"
        );
        assert!(
            align_of::<P>() <= align_of::<E>(),
            "an element must be aligned at least as its scalar is"
        );
        Census::of_numbers::<P>(E::COLUMNS * E::ROWS, size_of::<E>())
    };
    const IS_STRUCT: bool = false;

    #[inline(always)]
    fn components(at: Position, visit: &mut impl FnMut(Component)) {
        for c in 0..E::COLUMNS * E::ROWS {
            visit(Component { kind: P::KIND, size: size_of::<P>(), at: E::position_of(c, at) });
        }
    }

    #[inline(always)]
    fn leaves<B: Backend>(
        lanes: &mut E::In<B>,
        loaded: Option<&E::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        visitor.leaf::<E>(lanes, loaded, at);
    }

    #[cfg_attr(optimized, inline(always))]
    fn broadcast<B: Backend>(value: &E) -> E::In<B> {
        E::assemble(
            #[inline(always)]
            |c| value.scalar(c).into(),
        )
    }

    #[inline(always)]
    fn settle(offset: usize, settler: &mut impl Settler) {
        settler.numbers(offset, size_of::<E>());
    }

    #[inline(always)]
    fn variables<B: Backend>(lanes: &mut E::In<B>, visitor: &mut impl Visitor<LaneMask<B>>) {
        for c in 0..E::COLUMNS * E::ROWS {
            visitor.number::<P>(lanes.component(c));
        }
    }
}

/// Where the components of a [`Numeric`] lie. A slot is a scalar's place within one stored value.
pub(crate) trait Slots: Numeric {
    const COLUMN_SLOTS: usize = Self::COLUMN_STRIDE / size_of::<Self::Scalar>();
    const SLOTS: usize = size_of::<Self>() / size_of::<Self::Scalar>();

    #[inline(always)]
    fn slot_of(component: usize) -> usize {
        component / Self::ROWS * Self::COLUMN_SLOTS + component % Self::ROWS
    }

    /// Returns where a component stands, in a value that starts `at`.
    #[inline(always)]
    fn position_of(component: usize, at: Position) -> Position {
        Position {
            offset: at.offset + Self::slot_of(component) * Self::SCALAR,
            before: at.before + component * Self::SCALAR,
        }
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
        bytemuck::cast_slice(core::slice::from_ref(self))[Self::slot_of(component)]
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

impl<E: Numeric> Slots for E {}

// One impl for all numbers lets `let dt = 0.01;` take its type from the body.
#[diagnostic::do_not_recommend]
impl<P: Primitive> Element for P {
    type Scalar = P;
    type In<B: Backend> = Lanes<P, B>;

    const ROWS: usize = 1;
    const IS_FLOATS: bool = matches!(P::KIND, Kind::Float);

    // Every literal of a formula comes here, so this spares the compiler the general form.
    #[inline(always)]
    fn in_every_lane<B: Backend>(&self) -> Lanes<P, B> {
        (*self).into()
    }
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

impl<V: Numeric + Alignable<BYTES>, const BYTES: usize> Element for AlignTo<V, BYTES> {
    type Scalar = V::Scalar;
    type In<B: Backend> = V::In<B>;

    const COLUMNS: usize = V::COLUMNS;
    const ROWS: usize = V::ROWS;
    const COLUMN_STRIDE: usize = V::COLUMN_STRIDE;
}
