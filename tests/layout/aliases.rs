//! Every alias against the sizes and alignments that CUDA, GLM and shader compilers report.

use std::any::type_name;

use alinea::number::Scalar;
use alinea::*;

/// A row of the table: what a type holds, and how it lies in memory.
#[derive(Clone, Debug, PartialEq)]
struct Row {
    scalar: String,
    columns: usize,
    rows: usize,
    size: usize,
    align: usize,
    column_stride: usize,
}

trait Measured {
    fn measure() -> Row;
}

macro_rules! measured {
    ($([$($size:ident)*] $Type:ty = $C:expr, $R:tt;)+) => {$(
        impl<T: Scalar, $(const $size: usize,)* L: Layout<T, $R>> Measured for $Type {
            fn measure() -> Row {
                Row {
                    scalar: type_name::<T>().replace("size", &usize::BITS.to_string()),
                    columns: $C,
                    rows: $R,
                    size: size_of::<Self>(),
                    align: align_of::<Self>(),
                    column_stride: size_of::<Vector<T, $R, L>>(),
                }
            }
        }
    )+};
}
measured! {
    [N] Vector<T, N, L> = 1, N;
    [C R] Matrix<T, C, R, L> = C, R;
    [] Quaternion<T, L> = 1, 4;
    [N] Affine<T, N, L> = N + 1, N;
}

/// Lists each name with its packed and its aligned row.
macro_rules! aliases {
    ($($Name:ident)+) => {
        [$((stringify!($Name), $Name::measure(), aligned::$Name::measure())),+]
    };
}

fn aliases() -> Vec<(&'static str, Row, Row)> {
    Vec::from(aliases!(
        Vec2 Vec3 Vec4 DVec2 DVec3 DVec4 BVec2 BVec3 BVec4
        I8Vec2 I8Vec3 I8Vec4 I16Vec2 I16Vec3 I16Vec4 IVec2 IVec3 IVec4 I64Vec2 I64Vec3 I64Vec4
        U8Vec2 U8Vec3 U8Vec4 U16Vec2 U16Vec3 U16Vec4 UVec2 UVec3 UVec4 U64Vec2 U64Vec3 U64Vec4
        ISizeVec2 ISizeVec3 ISizeVec4 USizeVec2 USizeVec3 USizeVec4
        Mat2 Mat2x3 Mat2x4 Mat3x2 Mat3 Mat3x4 Mat4x2 Mat4x3 Mat4
        DMat2 DMat2x3 DMat2x4 DMat3x2 DMat3 DMat3x4 DMat4x2 DMat4x3 DMat4
        IMat2 IMat3 IMat4 UMat2 UMat3 UMat4 Quat DQuat Affine2 Affine3 DAffine2 DAffine3
    ))
}

#[test]
fn each_name_says_its_scalar_and_shape() {
    for (name, packed, aligned) in aliases() {
        let prefix = match packed.scalar.as_str() {
            "f32" => "",
            "f64" => "D",
            "i32" => "I",
            "u32" => "U",
            "bool" => "B",
            _ if name.contains("Size") => &(packed.scalar[..1].to_uppercase() + "Size"),
            other => &other.to_uppercase(),
        };
        let spellings = match (packed.columns, packed.rows) {
            (1, rows) => [format!("Vec{rows}"), "Quat".to_owned()],
            (columns, rows) if columns == rows => [format!("Mat{rows}"), String::new()],
            (columns, rows) => [format!("Mat{columns}x{rows}"), format!("Affine{rows}")],
        };
        assert!(spellings.iter().any(|rest| name == format!("{prefix}{rest}")), "{name}");
        assert_eq!(aligned.scalar, packed.scalar);
        assert_eq!((aligned.columns, aligned.rows), (packed.columns, packed.rows));
    }
}

/// Returns the target, the type's name and the row of each line.
fn read_table() -> Option<Vec<(String, String, Row)>> {
    let text = std::fs::read_to_string(support::shared("layouts.tsv")?).unwrap();
    let lines = text.lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        let [columns, rows, size, align] = [3, 4, 5, 6].map(|i| cells[i].parse().unwrap());
        let column_stride = cells[7].parse().unwrap_or(size);
        let row = Row { scalar: cells[2].to_owned(), columns, rows, size, align, column_stride };
        (cells[0].to_owned(), cells[1].to_owned(), row)
    });
    Some(lines.collect())
}

#[test]
fn every_alias_lies_as_the_compilers_report() {
    let Some(table) = read_table() else { return };
    for (name, packed, aligned) in aliases() {
        // The table has no bool, and no integer matrices: these lie like others of their width.
        let scalar = match (packed.scalar.as_str(), packed.columns) {
            ("bool", _) => "u8",
            ("i32" | "u32", 2..) => "f32",
            (other, _) => other,
        };
        let mut compared = 0;
        for (target, type_name, row) in &table {
            if (row.scalar.as_str(), row.columns, row.rows) != (scalar, packed.columns, packed.rows)
            {
                continue;
            }
            let mut expected = Row { scalar: packed.scalar.clone(), ..row.clone() };
            let ours = match target.as_str() {
                "glm-packed" | "scalar" => &packed,
                "glm-aligned" => &aligned,
                "cuda" if row.rows == 3 => &packed,
                // CUDA has a second 32-byte vector that is aligned to 16 only.
                "cuda" if row.size == 32 && !type_name.ends_with("_32a") => continue,
                "cuda" => &aligned,
                // std140 rounds every matrix column up to 16 bytes.
                "std140" if row.columns > 1 && aligned.column_stride < 16 => continue,
                _ => {
                    // A Rust type's size is its stride in an array.
                    expected.size = row.size.next_multiple_of(row.align);
                    expected.column_stride = row.column_stride.next_multiple_of(row.align);
                    &aligned
                }
            };
            assert_eq!(ours, &expected, "{name} against {type_name} of {target}");
            compared += 1;
        }
        assert!(compared >= 5, "{name} met only {compared} rows");
    }
}
