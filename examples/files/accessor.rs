//! glTF accessors: typed, strided windows on the file's buffers.

use std::borrow::Cow;
use std::cell::Cell;

use alinea::batch::{EncodedView, Encoding, Numeric};
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index, Root, buffer};

use super::Result;
use super::asset::Asset;

/// The most numbers that a model may read. A small file can name the same data many times.
const MOST_NUMBERS: usize = 100_000_000;

/// Elements that all lie within `bytes`.
pub struct Accessor<'a> {
    /// The file's own bytes from the first element on, or a copy if they had to change.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    encoding: Encoding,
    pub count: usize,
}

impl Accessor<'_> {
    /// Copies elements whose numbers have this 32-bit `encoding`.
    pub fn of<E: bytemuck::Pod>(elements: &[E], encoding: Encoding) -> Self {
        let words = bytemuck::cast_slice::<E, u32>(elements);
        let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Self { bytes, stride: size_of::<E>(), encoding, count: elements.len() }
    }

    /// Views the elements in place. `E` has the shape that the accessor was opened with, and holds
    /// floats unless it was opened for indices.
    pub fn view<E: Numeric>(&self) -> EncodedView<'_, E> {
        EncodedView::new(&self.bytes, 0, self.stride, self.count, self.encoding)
            .expect("opening checked the extent and the encoding")
    }

    /// Refuses components that cannot be indices.
    pub fn for_indices(self, what: &str) -> Result<Self> {
        match self.encoding {
            Encoding::U8 | Encoding::U16 | Encoding::U32 => Ok(self),
            _ => Err(format!("the {what} are not unsigned integers")),
        }
    }
}

fn encoding(component: ComponentType, normalized: bool) -> Result<Encoding> {
    Ok(match (component, normalized) {
        (ComponentType::F32, _) => Encoding::F32,
        (ComponentType::I8, false) => Encoding::I8,
        (ComponentType::U8, false) => Encoding::U8,
        (ComponentType::I16, false) => Encoding::I16,
        (ComponentType::U16, false) => Encoding::U16,
        (ComponentType::U32, false) => Encoding::U32,
        (ComponentType::I8, true) => Encoding::Snorm8,
        (ComponentType::U8, true) => Encoding::Unorm8,
        (ComponentType::I16, true) => Encoding::Snorm16,
        (ComponentType::U16, true) => Encoding::Unorm16,
        (ComponentType::U32, true) => return Err("32-bit integers cannot be normalized".into()),
    })
}

/// Follows an index into one of the document's lists.
pub fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| format!("there is no {what} {index}"))
}

/// Unwraps a name or number that the format lists the values of.
pub fn known<T>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("unknown {what}")),
    }
}

fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}

/// Opens a file's accessors, checking every offset and count.
pub struct Source<'a> {
    pub root: &'a Root,
    buffers: &'a [Vec<u8>],
    total_bytes: usize,
    numbers_read: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(Asset { root, buffers, .. }: &'a Asset) -> Self {
        let total_bytes = buffers.iter().map(Vec::len).sum();
        Self { root, buffers, total_bytes, numbers_read: Cell::new(0) }
    }

    /// Opens an accessor whose elements must have this `shape`. Errors name it as `what`.
    pub fn open(
        &self,
        index: Index<json::Accessor>,
        shape: Type,
        what: &str,
    ) -> Result<Accessor<'a>> {
        item(&self.root.accessors, index, "accessor")
            .and_then(|accessor| self.open_checked(accessor, shape))
            .map_err(|problem| format!("{what} in accessor {index}: {problem}"))
    }

    fn open_checked(&self, accessor: &json::Accessor, shape: Type) -> Result<Accessor<'a>> {
        let found = known(accessor.type_, "type")?;
        if found != shape {
            return Err(format!("the type is {found:?}, not {shape:?}"));
        }
        let count = size(accessor.count);
        if !(1..=self.total_bytes).contains(&count) {
            let bytes = self.total_bytes;
            return Err(format!("a count of {count} is impossible with {bytes} bytes of data"));
        }
        self.count_read(count * shape.multiplicity())?;

        let component = known(accessor.component_type, "component type")?.0;
        let encoding = encoding(component, accessor.normalized)?;
        let width = encoding.size() * shape.multiplicity();
        let (mut bytes, stride) = match accessor.buffer_view {
            Some(view) => {
                self.window(view, accessor.byte_offset.unwrap_or_default(), count, width)?
            }
            None => (vec![0; count * width].into(), width),
        };
        if let Some(sparse) = &accessor.sparse {
            self.count_read(bytes.len() / size_of::<f32>())?;
            self.substitute(sparse, bytes.to_mut(), stride, width)?;
        }
        Ok(Accessor { bytes, stride, encoding, count })
    }

    /// Adds to the work that the model asks for, and refuses too much.
    pub fn count_read(&self, numbers: usize) -> Result<()> {
        self.numbers_read.update(|read| read + numbers);
        if self.numbers_read.get() > MOST_NUMBERS {
            return Err(format!("the model is too large: it reads over {MOST_NUMBERS} numbers"));
        }
        Ok(())
    }

    /// Returns the bytes of `count` elements of `width` bytes, and their stride.
    fn window(
        &self,
        index: Index<buffer::View>,
        offset: USize64,
        count: usize,
        width: usize,
    ) -> Result<(Cow<'a, [u8]>, usize)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let buffer = &self.buffers[view.buffer.value()];
        let stride = view.byte_stride.map_or(width, |stride| stride.0);
        if !(width..=252).contains(&stride) {
            return Err(format!("a stride of {stride} is not between {width} and 252"));
        }
        let in_bounds = || {
            let from_view = buffer.get(size(view.byte_offset.unwrap_or_default())..)?;
            let span = count.checked_sub(1)?.checked_mul(stride)?.checked_add(width)?;
            from_view.get(..size(view.byte_length))?.get(size(offset)..)?.get(..span)
        };
        let bytes =
            in_bounds().ok_or_else(|| format!("the data does not fit buffer view {index}"))?;
        Ok((bytes.into(), stride))
    }

    fn substitute(
        &self,
        sparse: &Sparse,
        bytes: &mut [u8],
        stride: usize,
        width: usize,
    ) -> Result<()> {
        let Sparse { indices, values, .. } = sparse;
        let count = size(sparse.count);
        if count > bytes.len().div_ceil(stride) {
            return Err("there are more sparse values than elements".into());
        }
        let index_width = known(indices.component_type, "sparse index type")?.0.size();
        let (indices, index_stride) =
            self.window(indices.buffer_view, indices.byte_offset, count, index_width)?;
        let (values, value_stride) =
            self.window(values.buffer_view, values.byte_offset, count, width)?;
        for (index, value) in indices.chunks(index_stride).zip(values.chunks(value_stride)) {
            let index =
                index[..index_width].iter().rfold(0, |high, low| high << 8 | usize::from(*low));
            let element = bytes.chunks_mut(stride).nth(index);
            element.ok_or_else(|| format!("the sparse index {index} is out of range"))?[..width]
                .copy_from_slice(&value[..width]);
        }
        Ok(())
    }
}
