//! The verdict. All of it is `const`, so that a build can fail with the message of `check`.

use super::description::{Description, Field, Kind, ScalarType};
use super::mismatch::Mismatch;
use super::path::Path;
use super::problem::{MAX_SIZE, Problem};
use super::rules::{Cursor, Placement, Rules, UNIFORM_ALIGN, max, round_up};
use super::vertex::VertexAttributes;
use super::witness::{Witness, direct3d_offset};

/// `?`, which a `const fn` cannot use.
macro_rules! attempt {
    ($result:expr) => {
        if let Err(mismatch) = $result {
            return Err(mismatch);
        }
    };
}

impl Description {
    /// Returns the format and the offset of each attribute of a vertex buffer of this type.
    ///
    /// # Errors
    /// Those of `check(Rules::Vertex)`.
    pub const fn vertex_attributes(&'static self) -> Result<VertexAttributes, Mismatch> {
        attempt!(self.admit(Rules::Vertex));
        self.attributes()
    }

    /// [`GpuLayout::check`](super::GpuLayout::check), as a `const fn`.
    ///
    /// # Errors
    /// The first difference, with the change that mends it.
    pub const fn check(&'static self, rules: Rules) -> Result<(), Mismatch> {
        attempt!(self.admit(rules));
        if let Rules::Vertex = rules {
            attempt!(self.attributes());
            return Ok(());
        }
        let whole = Part::whole(self, rules);
        attempt!(whole.compare());
        let gpu = whole.stride_for(self);
        if gpu == self.size { Ok(()) } else { whole.fail(Problem::Size { rust: self.size, gpu }) }
    }

    /// Refuses what the language cannot declare at all.
    pub(super) const fn admit(&'static self, rules: Rules) -> Result<(), Mismatch> {
        Part::whole(self, rules).admit()
    }

    /// Panics with the [`Mismatch`], if there is one. In a constant, that fails the build:
    ///
    /// ```
    /// use alinea::layout::{GpuLayout, Rules};
    ///
    /// const _: () = <[alinea::Vec4; 8]>::LAYOUT.assert(Rules::Std140);
    /// ```
    #[track_caller]
    pub const fn assert(&'static self, rules: Rules) {
        if let Err(mismatch) = self.check(rules) {
            panic!("{}", mismatch.message().as_str());
        }
    }
}

/// A part of the type under test.
#[derive(Clone, Copy)]
struct Part {
    description: &'static Description,
    /// From the start of the whole type.
    offset: usize,
    path: Path,
    rules: Rules,
}

impl Part {
    const fn whole(description: &'static Description, rules: Rules) -> Self {
        Self { description, offset: 0, path: Path::new(description), rules }
    }

    const fn fail(&self, problem: Problem) -> Result<(), Mismatch> {
        Err(Mismatch::new(self.path, self.rules, problem))
    }

    const fn misread(&self, witness: Witness, problem: Problem) -> Result<(), Mismatch> {
        Err(Mismatch { witness, ..Mismatch::new(self.path, self.rules, problem) })
    }

    const fn field(&self, index: usize) -> Self {
        let Field { description, offset, .. } = self.description.fields()[index];
        Self { description, offset: self.offset + offset, path: self.path.then(index), ..*self }
    }

    const fn first(&self, element: &'static Description) -> Self {
        Self { description: element, path: self.path.then(0), ..*self }
    }

    const fn admit(&self) -> Result<(), Mismatch> {
        if self.description.size > MAX_SIZE {
            return self.fail(Problem::TooLarge);
        }
        if let Some(scalar) = self.description.scalar()
            && !self.rules.has_scalar(scalar)
        {
            return self.fail(Problem::Scalar(scalar));
        }
        match self.description.unwrapped().kind {
            Kind::Scalar(_) | Kind::AlignTo(_) => Ok(()),
            _ if self.path.is_full() => self.fail(Problem::TooDeep),
            Kind::Repeat { len: 0, .. } => self.fail(Problem::Empty),
            Kind::Repeat { element, .. } => self.first(element).admit(),
            Kind::Struct { fields, .. } => {
                let (mut index, mut has_data) = (0, false);
                while index < fields.len() {
                    if !fields[index].padding {
                        attempt!(self.field(index).admit());
                        has_data = true;
                    }
                    index += 1;
                }
                if has_data { Ok(()) } else { self.fail(Problem::Empty) }
            }
        }
    }

    /// Compares what lies inside this part, given that it starts at the right offset.
    const fn compare(&self) -> Result<(), Mismatch> {
        match self.description.unwrapped().kind {
            Kind::Scalar(_) | Kind::AlignTo(_) => Ok(()),
            Kind::Repeat { element, len, .. } => self.compare_elements(element, len),
            Kind::Struct { fields, .. } => self.compare_fields(fields),
        }
    }

    const fn compare_elements(
        &self,
        element: &'static Description,
        len: usize,
    ) -> Result<(), Mismatch> {
        let shape = self.description.unwrapped().shape();
        let gpu = match shape {
            Some(shape) if shape.is_built_in() && !shape.has_columns() => return Ok(()),
            Some(shape) if shape.is_built_in() => {
                let widener = Witness::that_widens_columns(shape.scalar.size(), shape.rows);
                if let (Rules::WgslUniform, Some(back_end)) = (self.rules, widener) {
                    return self
                        .misread(back_end, Problem::stride(self.description, UNIFORM_ALIGN));
                }
                self.rules.stride(element)
            }
            _ => {
                attempt!(self.first(element).compare());
                self.stride_for(element)
            }
        };
        // With one element, the stride places nothing; it only has to be legal.
        let natural = self.rules.stride(element);
        if gpu == element.size || (len == 1 && self.legal_stride(natural) == natural) {
            return Ok(());
        }
        self.fail(Problem::stride(self.description, gpu))
    }

    const fn compare_fields(&self, fields: &[Field]) -> Result<(), Mismatch> {
        let uniform = matches!(self.rules, Rules::WgslUniform);
        let mut cursor = Cursor::new(self.rules);
        // A uniform keeps the bytes after a nested struct free, up to a multiple of 16.
        let mut first_free = 0;
        let mut data_end = self.offset;
        let mut index = 0;
        while index < fields.len() {
            let (field, part) = (&fields[index], self.field(index));
            let place = cursor.place(field);
            index += 1;
            if place.size == 0 {
                continue;
            }

            let mut legal = max(place.offset, first_free);
            if uniform && !field.padding && is_struct_or_array(field.description) {
                legal = round_up(legal, UNIFORM_ALIGN);
                if let Kind::Struct { .. } = field.description.kind {
                    first_free = legal + round_up(place.size, UNIFORM_ALIGN);
                }
            }
            let rust = if field.padding { place.offset } else { field.offset };
            let gpu = self.offset + differing(rust, place.offset, legal);
            if gpu != self.offset + rust {
                return part.fail(Problem::Offset { rust: self.offset + rust, gpu });
            }
            if !field.padding {
                attempt!(part.compare());
            }
            if uniform {
                let (rust, gpu) = (part.offset, direct3d_offset(part.offset, place.size, data_end));
                if is_of_halves(field) && gpu != rust {
                    return part.misread(Witness::Direct3D, Problem::Offset { rust, gpu });
                }
                data_end = self.offset + end_of_member(field, &place);
            }
        }

        let rust = self.description.align;
        if let Rules::Cuda = self.rules {
            let gpu = self.rules.extent(self.description).align;
            if gpu != rust {
                return self.fail(Problem::Alignment { rust, gpu });
            }
        }
        Ok(())
    }

    const fn legal_stride(&self, stride: usize) -> usize {
        match self.rules {
            Rules::WgslUniform => round_up(stride, UNIFORM_ALIGN),
            _ => stride,
        }
    }

    /// Returns the stride that an array of `element` has or must have, to compare with Rust's.
    const fn stride_for(&self, element: &Description) -> usize {
        let natural = self.rules.stride(element);
        differing(element.size, natural, self.legal_stride(natural))
    }
}

/// WGSL does not move what is illegal in a uniform, so Rust's number must equal both the one that
/// the language gives and the nearest legal one. Returns one that differs, if there is one.
const fn differing(rust: usize, natural: usize, legal: usize) -> usize {
    if rust == legal { natural } else { legal }
}

const fn is_struct_or_array(description: &Description) -> bool {
    match description.unwrapped().shape() {
        Some(shape) => !shape.is_built_in(),
        None => !matches!(description.unwrapped().kind, Kind::Scalar(_)),
    }
}

/// Tests for an `f16`, or a vector or matrix of them.
const fn is_of_halves(field: &Field) -> bool {
    matches!(field.description.scalar(), Some(ScalarType::F16))
        && !field.padding
        && !is_struct_or_array(field.description)
}

/// Returns where a uniform's member has the end of its last scalar, or of its filler.
const fn end_of_member(field: &Field, place: &Placement) -> usize {
    place.offset + if field.padding { place.size } else { end_of_data(field.description) }
}

/// Returns where the last scalar of a type ends, given that a uniform has each where Rust does.
const fn end_of_data(description: &Description) -> usize {
    match description.kind {
        Kind::Scalar(scalar) => scalar.size(),
        Kind::AlignTo(value) => end_of_data(value),
        Kind::Repeat { element, len, .. } => (len - 1) * element.size + end_of_data(element),
        Kind::Struct { fields, .. } => {
            let (mut cursor, mut index, mut end) = (Cursor::new(Rules::WgslUniform), 0, 0);
            while index < fields.len() {
                let place = cursor.place(&fields[index]);
                if place.size > 0 {
                    end = end_of_member(&fields[index], &place);
                }
                index += 1;
            }
            end
        }
    }
}
