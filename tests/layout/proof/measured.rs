//! The rules against the sizes and alignments that compilers reported, in `layouts.tsv`.

use alinea::layout::{Description, Field, GpuLayout, Kind, Rules, ScalarType, Sequence};

fn leak(size: usize, kind: Kind) -> &'static Description {
    Box::leak(Box::new(Description { size, align: 1, kind }))
}

fn repeat(sequence: Sequence, element: &'static Description, len: usize) -> &'static Description {
    leak(len * element.size, Kind::Repeat { sequence, element, len })
}

#[test]
fn shader_types_have_the_reported_size_and_alignment() {
    use ScalarType::*;
    let Some(path) = support::shared("layouts.tsv") else { return };
    let mut compared = 0;
    for line in std::fs::read_to_string(path).unwrap().lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let rules = match cells[0] {
            "wgsl" => Rules::Wgsl,
            "std140" => Rules::Std140,
            "std430" => Rules::Std430,
            "scalar" => Rules::Scalar,
            _ => continue,
        };
        let scalars = [F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64];
        let scalar = scalars.into_iter().find(|scalar| scalar.name() == cells[2]).unwrap();
        let [columns, rows, size, align] = [3, 4, 5, 6].map(|cell| cells[cell].parse().unwrap());
        let column = repeat(Sequence::Vector, leak(scalar.size(), Kind::Scalar(scalar)), rows);
        let value = if columns == 1 { column } else { repeat(Sequence::Matrix, column, columns) };

        // As they were measured: between two bytes.
        let fields = [u8::LAYOUT, value, u8::LAYOUT].map(|description| Field {
            name: "",
            offset: 0,
            description,
            padding: false,
            normalized: false,
        });
        let block = leak(0, Kind::Struct { name: "Block", fields: fields.to_vec().leak() });
        assert_eq!(rules.offsets(block).collect::<Vec<_>>(), [0, align, align + size], "{line}");
        if columns > 1 {
            assert_eq!(rules.stride(column).to_string(), cells[7], "{line}");
        }
        compared += 1;
    }
    assert!(compared > 200, "{compared}");
}

/// Returns the offset of each scalar of a vector or matrix, by its description alone.
fn described(description: &Description) -> Vec<usize> {
    match description.kind {
        Kind::Repeat { element, len, .. } => (0..len)
            .flat_map(|i| described(element).into_iter().map(move |at| at + i * element.size))
            .collect(),
        Kind::AlignTo(value) => described(value),
        _ => vec![0],
    }
}

#[test]
fn descriptions_put_each_scalar_where_the_methods_find_it() {
    use alinea::*;

    /// Fills a value's bytes with their own offsets, and reads it.
    fn check<T: GpuLayout + bytemuck::Pod, const N: usize>(read: fn(T) -> [f32; N]) {
        let offsets: Vec<f32> = (0..size_of::<T>()).step_by(4).map(|at| at as f32).collect();
        let found = read(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&offsets)));
        assert_eq!(described(T::LAYOUT), found.map(|at| at as usize), "{}", T::LAYOUT);
    }
    check(|v: AlignedVec3| [v.x, v.y, v[2]]);
    check(|v: Vector<f32, 9>| v.to_array());
    check(|q: Quat| [q.x, q.y, q.z, q.w]);
    check(|q: AlignedQuat| q.to_array());
    check(|m: Mat4x3| m.to_cols_array());
    check(|m: AlignedMat4x3| m.to_cols_array());
    check(|a: Affine2| a.to_cols_array());
    check(|a: AlignedAffine3| a.to_cols_array());
    check(|m: AlignTo<Mat3, 64>| m.to_cols_array());
}
