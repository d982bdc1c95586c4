//! The random structs in CUDA C++, as NVRTC lays them out.

use crate::laid_out::{self, LaidOut};
use crate::model::{self, Base, Family, Field, Leaf, Repr, Struct};

pub fn is_present() -> bool {
    // SAFETY: this only loads NVRTC.
    unsafe { cudarc::nvrtc::sys::is_culib_present() }
}

pub fn compile(source: &str) -> String {
    cudarc::nvrtc::compile_ptx(source).unwrap_or_else(|error| panic!("{error}")).to_src()
}

/// Returns each struct's layout, and each struct's alignment.
pub fn lay_out(structs: &[Struct]) -> (Vec<LaidOut>, Vec<usize>) {
    let leaves = model::leaves(structs);
    let leaf_index = |leaf| leaves.binary_search(&leaf).unwrap();
    let mut source = String::new();
    let mut questions: Vec<Vec<String>> = Vec::new();

    for (index, of) in structs.iter().enumerate() {
        let base = |field: &Field| match field.base {
            Base::Leaf(leaf) => format!("Leaf{}", leaf_index(leaf)),
            Base::Struct(inner) => format!("S{inner}"),
        };
        let align = match of.repr {
            Repr::Align(bytes) => at_least(bytes, of.fields.iter().map(base)),
            Repr::Plain | Repr::Packed(_) => String::new(),
        };
        source += &format!("struct {align} S{index} {{\n");
        let mut asked = vec![format!("sizeof(S{index})"), format!("alignof(S{index})")];
        for field in &of.fields {
            let lengths: String = field.lengths.iter().map(|len| format!("[{len}]")).collect();
            source += &format!("    {} {}{lengths};\n", base(field), field.name);
            asked.push(format!("__INTADDR__(&((S{index}*)0)->{})", field.name));
        }
        source += "};\n";
        questions.push(asked);
    }
    let twins: String = leaves.iter().enumerate().map(twin).collect();
    questions.extend(
        (0..leaves.len()).map(|i| vec![format!("sizeof(Leaf{i})"), format!("sizeof(Column{i})")]),
    );

    let answers = evaluate(&(twins + &source), &questions);
    let (of_structs, of_leaves) = answers.split_at(structs.len());
    let laid_out = laid_out::from_sizes(
        structs,
        |index| (of_structs[index][0], of_structs[index][2..].to_vec()),
        |leaf| (of_leaves[leaf_index(leaf)][0], of_leaves[leaf_index(leaf)][1]),
    );
    (laid_out, of_structs.iter().map(|answers| answers[1]).collect())
}

/// Aligns as `repr(align)` does, which never goes below what the members need.
fn at_least(bytes: usize, members: impl IntoIterator<Item = String>) -> String {
    let members: String = members.into_iter().map(|ty| format!(" alignas({ty})")).collect();
    format!("alignas({bytes}){members}")
}

/// Declares `Leaf{index}` and `Column{index}`, with CUDA's own vector wherever one is promised.
fn twin((index, leaf): (usize, &Leaf)) -> String {
    let (scalar, stem) = match leaf.scalar {
        "f32" => ("float", "float"),
        "f64" => ("double", "double"),
        "i8" => ("signed char", "char"),
        "u8" => ("unsigned char", "uchar"),
        "i16" => ("short", "short"),
        // NVRTC alone has no `half`, whose layout is that of this.
        "u16" | "f16" => ("unsigned short", "ushort"),
        "i32" => ("int", "int"),
        "u32" => ("unsigned", "uint"),
        "i64" => ("long long", "longlong"),
        _ => ("unsigned long long", "ulonglong"),
    };
    let column = match (leaf.rows, leaf.aligned) {
        _ if leaf.family == Family::Scalar => scalar.to_string(),
        (2, true) | (3, false) => format!("{stem}{}", leaf.rows),
        (_, true) if leaf.scalar_size() == 8 => format!("{stem}4_32a"),
        (_, true) => format!("{stem}4"),
        (rows, false) => format!("struct {{ {scalar} elements[{rows}]; }}"),
    };
    let align = leaf.align_to.map_or(String::new(), |to| at_least(to, [format!("Column{index}")]));
    format!(
        "typedef {column} Column{index};\nstruct {align} Leaf{index} {{ Column{index} columns[{}]; }};\n",
        leaf.columns
    )
}

/// Has the compiler write the value of each constant into a comment of the PTX.
fn evaluate(source: &str, questions: &[Vec<String>]) -> Vec<Vec<usize>> {
    let statement = |group: &Vec<String>| {
        let slots: String = (0..group.len()).map(|slot| format!(" %{slot}")).collect();
        let operands: Vec<String> = group.iter().map(|value| format!("\"n\"({value})")).collect();
        format!("asm volatile(\"// answers{slots}\" :: {});\n", operands.join(", "))
    };
    let statements: String = questions.iter().map(statement).collect();
    let ptx = compile(&format!("{source}__global__ void ask() {{\n{statements}}}\n"));
    let lines = ptx.lines().filter_map(|line| line.trim().strip_prefix("// answers "));
    let answers: Vec<Vec<usize>> =
        lines.map(|line| line.split(' ').map(|number| number.parse().unwrap()).collect()).collect();
    assert_eq!(answers.len(), questions.len());
    answers
}
