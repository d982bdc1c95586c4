//! Writes the random structs as Rust, so that the real derive describes what rustc really does.

mod model;

use model::{Base, Family, Leaf, Repr, Struct};

fn main() {
    let structs = model::structs();
    let mut source: String = structs.iter().enumerate().map(definition).collect();
    let measured: String = structs.iter().enumerate().map(measure_struct).collect();
    source += &format!("pub static STRUCTS: &[RustStruct] = &[\n{measured}];\n");
    let measured: String = model::leaves(&structs).into_iter().map(measure_leaf).collect();
    source += &format!("pub static LEAVES: &[RustLeaf] = &[\n{measured}];\n");

    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{folder}/structs.rs"), source).unwrap();
    println!("cargo::rerun-if-changed=layout/compilers/model.rs");
}

fn definition((index, of): (usize, &Struct)) -> String {
    let repr = match of.repr {
        Repr::Plain => String::new(),
        Repr::Align(bytes) => format!(", align({bytes})"),
        Repr::Packed(bytes) => format!(", packed({bytes})"),
    };
    let fields = of.fields.iter().map(|field| {
        let base = match field.base {
            Base::Leaf(leaf) => leaf.in_rust(),
            Base::Struct(index) => format!("S{index}"),
        };
        let ty = field.lengths.iter().rev().fold(base, |ty, len| format!("[{ty}; {len}]"));
        let mark = if field.is_marked_padding { "#[gpu_layout(padding)] " } else { "" };
        format!("{mark}{}: {ty}, ", field.name)
    });
    let fields: String = fields.collect();
    format!("#[derive(GpuLayout)] #[repr(C{repr})] struct S{index} {{ {fields}}}\n")
}

fn measure_struct((index, of): (usize, &Struct)) -> String {
    let offsets = of.fields.iter().map(|field| format!("offset_of!(S{index}, {}), ", field.name));
    format!(
        "RustStruct {{ layout: S{index}::LAYOUT, check_wgsl: S{index}::check_wgsl, \
         size: size_of::<S{index}>(), align: align_of::<S{index}>(), offsets: &[{}] }},\n",
        offsets.collect::<String>()
    )
}

/// Measures where the second column starts from the Rust types alone.
fn measure_leaf(leaf: Leaf) -> String {
    let column = Leaf { family: Family::Vector, align_to: None, ..leaf };
    let column = if leaf.has_columns() { column } else { leaf };
    let [whole, column] = [leaf, column].map(Leaf::in_rust);
    format!("RustLeaf {{ size: size_of::<{whole}>(), column_stride: size_of::<{column}>() }},\n")
}
