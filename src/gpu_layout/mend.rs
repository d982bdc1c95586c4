//! The change that mends a mismatch.

use super::description::{Description, Field, Kind, ScalarType, Sequence, Shape};
use super::path::Path;
use super::problem::Problem;
use super::rules::{Rules, UNIFORM_ALIGN, max, round_up};
use super::text::Text;
use super::witness::Witness;

pub(super) const fn write(
    text: &mut Text,
    path: &Path,
    rules: Rules,
    problem: Problem,
    witness: Witness,
) {
    let target = path.target();
    match (problem, path.last_field()) {
        (Problem::Scalar(scalar), _) => text.say("use ").say(substitute(scalar)),
        (Problem::Empty, _) => text.say("remove it"),
        (Problem::TooDeep, _) => text.say("move its fields further out"),
        (Problem::TooLarge, _) => text.say("put its elements in a buffer of their own"),
        (Problem::NoFormat, _) => {
            text.say("use fields of 1, 2 or 4 numbers, or of 3 that have 32 bits")
        }
        (Problem::NotNormalizable, _) => text.say("remove the mark"),
        (Problem::TooManyAttributes | Problem::TooWide, _) => {
            text.say("move some fields to a storage buffer")
        }
        (Problem::ColumnStride { gpu, .. }, _) => restride_columns(text, target, gpu),
        _ if matches!(witness, Witness::OpenGl) => {
            text.say("fill the gap with members, since it ignores `@size` and `@align`")
        }
        (_, Some((parent, index))) if matches!(witness, Witness::Direct3D) => {
            let name = parent.fields()[index].name;
            text.say("add an unmarked `f16` in the gap before `").say(name).say("`")
        }
        _ if matches!(witness, Witness::Source) => on_either_side(text, path, problem),
        _ if matches!(rules, Rules::Cuda) => text.say("remove `repr(packed)`"),
        (Problem::Offset { rust, gpu }, Some((parent, index))) => {
            move_field(text, rules, parent.fields(), index, gpu.saturating_sub(rust))
        }
        (Problem::ArrayStride { gpu, .. }, _) => restride_elements(text, rules, target, gpu),
        (Problem::Size { gpu, .. } | Problem::Offset { gpu, .. }, _) => {
            resize(text, rules, target, gpu, None)
        }
        (Problem::Alignment { .. }, _) => unreachable!(),
    };

    // Arrays are the usual way to write padding, and the usual way to get it wrong.
    if let Some((parent, index)) = path.last_field()
        && let Field { name, padding: false, .. } = parent.fields()[index]
        && let [b'_', ..] | [b'p', b'a', b'd', ..] = name.as_bytes()
        && matches!(witness, Witness::Rules)
    {
        text.say(", or mark `").say(name).say("` with `#[gpu_layout(padding)]` if it is padding");
    }
}

const fn substitute(scalar: ScalarType) -> &'static str {
    use ScalarType::*;
    match scalar {
        F16 | F32 | F64 => "f32",
        I8 | I16 | I32 | I64 | Isize => "i32",
        U8 | U16 | U32 | U64 | Usize | Bool => "u32",
    }
}

/// Mends the offset of a field that Rust puts `early` bytes too early, or else too late.
const fn move_field<'a>(
    text: &'a mut Text,
    rules: Rules,
    fields: &[Field],
    index: usize,
    early: usize,
) -> &'a mut Text {
    let field = &fields[index];
    let mut gap = field.offset;
    if let Some(before) = index.checked_sub(1) {
        let Field { name, description: previous, padding, .. } = fields[before];
        let mut size = rules.extent(previous).size;
        if let (Rules::WgslUniform, Kind::Struct { .. }) = (rules, previous.kind)
            && size == previous.size
        {
            size = round_up(size, UNIFORM_ALIGN);
        }
        // A new field of padding would itself be misplaced after a field of the wrong size.
        if size != previous.size && !padding {
            return resize(text, rules, previous, size, Some(name));
        }
        if padding && early == 0 && !field.offset.is_multiple_of(4) {
            return pad(text, 0).say(" before `").say(field.name).say("`");
        }
        gap -= fields[before].end();
    }
    pad(text, gap + early).say(" before `").say(field.name).say("`")
}

const fn pad(text: &mut Text, bytes: usize) -> &mut Text {
    match bytes {
        // Only marked padding leaves a difference without a gap: its filler is whole words.
        0 => text.say("use unmarked fields for the padding"),
        _ => text.say("add ").bytes(bytes).say(" of padding"),
    }
}

/// Mends a type that takes `gpu` bytes on the GPU, and another number in Rust. `field` names it
/// where the mismatch's path does not.
const fn resize<'a>(
    text: &'a mut Text,
    rules: Rules,
    description: &Description,
    gpu: usize,
    field: Option<&str>,
) -> &'a mut Text {
    match (description.kind, description.shape()) {
        (Kind::Struct { name, fields: [.., last] }, _) => {
            let size = rules.extent(last.description).size;
            if size != last.description.size && !last.padding {
                return resize(text, rules, last.description, size, Some(last.name));
            }
            let missing = max(description.size, gpu) - last.end();
            return pad(text, missing).say(" at the end of ").say(name);
        }
        (Kind::Repeat { element, .. }, None) => {
            let last_element = match rules {
                Rules::Scalar => rules.extent(element).size,
                _ => rules.stride(element),
            };
            return resize(text, rules, element, last_element, field);
        }
        (Kind::AlignTo(value), _) if gpu < description.size => {
            text.say("use ").rust_type(value).say(" in place of ").rust_type(description)
        }
        (_, Some(shape)) if !shape.has_columns() => match in_other_layout(shape, gpu) {
            Some(other) => text.say("use ").shape(other).say(" in place of ").shape(shape),
            None => widen(text, description, gpu),
        },
        _ => widen(text, description, gpu),
    };
    match field {
        Some(name) => text.say(" for `").say(name).say("`"),
        None => text,
    }
}

/// Returns `shape` in its other layout, if a column then takes `bytes`.
const fn in_other_layout(shape: Shape, bytes: usize) -> Option<Shape> {
    let other = Shape { aligned: !shape.aligned, ..shape };
    let exists = matches!(shape.rows, 2..=4);
    if exists && other.column_size(other.aligned) == bytes { Some(other) } else { None }
}

/// Returns the packed vector of `scalar`, or else of a 32-bit scalar, that takes `bytes`.
const fn vector_filling(scalar: ScalarType, bytes: usize) -> Option<Shape> {
    let scalar = match (bytes / scalar.size(), scalar) {
        (2 | 4, _) => scalar,
        _ if bytes != UNIFORM_ALIGN => return None,
        _ if scalar.is_float() => ScalarType::F32,
        _ => ScalarType::U32,
    };
    let rows = bytes / scalar.size();
    Some(Shape { sequence: Sequence::Vector, scalar, columns: 1, rows, aligned: false })
}

const fn widen<'a>(text: &'a mut Text, element: &Description, bytes: usize) -> &'a mut Text {
    text.say("use elements of ").bytes(bytes);
    if let Some(scalar) = element.scalar()
        && let Some(vector) = vector_filling(scalar, bytes)
    {
        text.say(", such as ").shape(vector);
    }
    text
}

const fn restride_elements<'a>(
    text: &'a mut Text,
    rules: Rules,
    array: &Description,
    gpu: usize,
) -> &'a mut Text {
    match array.unwrapped().kind {
        Kind::Repeat { element, .. } => resize(text, rules, element, gpu, None),
        _ => text,
    }
}

const fn restride_columns<'a>(
    text: &'a mut Text,
    matrix: &Description,
    gpu: usize,
) -> &'a mut Text {
    let Some(shape) = matrix.unwrapped().shape() else { return text };
    if let Some(other) = in_other_layout(shape, gpu) {
        return text.say("use ").shape(other);
    }
    match vector_filling(shape.scalar, gpu) {
        Some(column) if column.rows > shape.rows || column.scalar.size() > shape.scalar.size() => {
            let taller = Shape { sequence: Sequence::Matrix, columns: shape.columns, ..column };
            text.say("use ").shape(taller)
        }
        _ => text.say("use columns of ").bytes(gpu),
    }
}

/// Hand-written source can be changed as well as the Rust, so padding goes where it is lacking.
const fn on_either_side<'a>(text: &'a mut Text, path: &Path, problem: Problem) -> &'a mut Text {
    let (rust, gpu) = match (problem, path.last_field()) {
        (Problem::Alignment { gpu, .. }, _) => {
            return text.say("add `#[repr(align(").number(gpu).say("))]`");
        }
        (Problem::Offset { rust, gpu }, Some((parent, index))) => {
            let name = parent.fields()[index].name;
            text.say("give both the same order of fields, or ");
            pad(text, rust.abs_diff(gpu)).say(" before `").say(name).say("`");
            (rust, gpu)
        }
        (Problem::ArrayStride { rust, gpu }, _) => {
            pad(text, rust.abs_diff(gpu)).say(" to each element");
            (rust, gpu)
        }
        (Problem::Size { rust, gpu }, _) => {
            pad(text, rust.abs_diff(gpu)).say(" at the end");
            (rust, gpu)
        }
        _ => return text,
    };
    text.say(if rust < gpu { " in Rust" } else { " in the source" })
}
