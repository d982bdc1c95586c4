//! The random structs in GLSL, as glslang lays them out.

use std::collections::HashMap;

use crate::laid_out::{LaidOut, repeat, vector};
use crate::model::{Base, FILLER, Family, Leaf, Struct};

pub fn declare(structs: &[Struct]) -> String {
    let mut source = String::from(
        "#extension GL_EXT_scalar_block_layout : require\n\
         #extension GL_EXT_shader_explicit_arithmetic_types : require\n",
    );
    for (index, of) in structs.iter().enumerate() {
        source += &format!("struct S{index} {{\n");
        for field in &of.fields {
            let (ty, inner_lengths) = match field.base {
                Base::Leaf(leaf) => leaf_type(leaf),
                Base::Struct(inner) => (format!("S{inner}"), Vec::new()),
            };
            let lengths = field.lengths.iter().chain(&inner_lengths);
            let lengths: String = lengths.map(|len| format!("[{len}]")).collect();
            source += &format!("    {ty} {}{lengths};\n", field.name);
        }
        source += "};\n";
    }
    source
}

fn leaf_type(leaf @ Leaf { scalar, columns, rows, .. }: Leaf) -> (String, Vec<usize>) {
    let (letter, bits) = scalar.split_at(1);
    let word = HashMap::from([("f", "float"), ("i", "int"), ("u", "uint")])[letter];
    let (one, column) = (format!("{word}{bits}_t"), format!("{scalar}vec{rows}"));
    match (leaf.family, leaf.has_columns(), rows) {
        (Family::Scalar, ..) => (one, vec![]),
        (_, false, ..=4) => (column, vec![]),
        (_, false, _) => (one, vec![rows]),
        (_, true, ..=4) if letter == "f" => (format!("{scalar}mat{columns}x{rows}"), vec![]),
        (_, true, ..=4) => (column, vec![columns]),
        (_, true, _) => (one, vec![columns, rows]),
    }
}

/// Lays out an array of each of these structs, all in one buffer.
pub fn lay_out(declarations: &str, indices: &[usize], qualifier: &str) -> Vec<LaidOut> {
    let pairs: String = indices.iter().map(|i| format!("    S{i} pair{i}[2];\n")).collect();
    let words = crate::glslang::compile(&format!(
        "#version 460\n{declarations}layout({qualifier}, binding = 0) buffer All {{\n{pairs}}};\n\
         void main() {{}}\n"
    ));
    let module = SpirV::read(&words.unwrap_or_else(|log| panic!("{log}")));
    let of_pair = |array: &u32| {
        let id = module.types[array].1[0];
        let members = (0..module.types[&id].1.len() as u32).map(|i| module.offsets[&(id, i)]);
        let stride = module.array_strides[array];
        LaidOut { members: members.collect(), scalars: module.scalars(id, 0), stride }
    };
    module.types[&module.block].1.iter().map(of_pair).collect()
}

const MEMBER_NAME: u32 = 6;
const INT: u32 = 21;
const FLOAT: u32 = 22;
const VECTOR: u32 = 23;
const MATRIX: u32 = 24;
const ARRAY: u32 = 28;
const STRUCT: u32 = 30;
const CONSTANT: u32 = 43;
const DECORATE: u32 = 71;
const MEMBER_DECORATE: u32 = 72;

const BLOCK: u32 = 2;
const ARRAY_STRIDE: u32 = 6;
const MATRIX_STRIDE: u32 = 7;
const OFFSET: u32 = 35;

/// The types of a SPIR-V module. Members are keyed by their struct and their position.
#[derive(Default)]
struct SpirV {
    block: u32,
    /// The opcode and the operands of each type.
    types: HashMap<u32, (u32, Vec<u32>)>,
    constants: HashMap<u32, usize>,
    array_strides: HashMap<u32, usize>,
    offsets: HashMap<(u32, u32), usize>,
    matrix_strides: HashMap<(u32, u32), usize>,
    is_filler: HashMap<(u32, u32), bool>,
}

impl SpirV {
    fn read(words: &[u32]) -> Self {
        let (mut module, mut rest) = (Self::default(), &words[5..]);
        while let Some(first) = rest.first() {
            let (instruction, after) = rest.split_at((first >> 16) as usize);
            rest = after;
            match (first & 0xffff, &instruction[1..]) {
                (
                    opcode @ (INT | FLOAT | VECTOR | MATRIX | ARRAY | STRUCT),
                    [id, operands @ ..],
                ) => {
                    module.types.insert(*id, (opcode, operands.to_vec()));
                }
                (CONSTANT, &[_, id, value]) => _ = module.constants.insert(id, value as usize),
                (DECORATE, &[id, BLOCK]) => module.block = id,
                (DECORATE, &[id, ARRAY_STRIDE, bytes]) => {
                    module.array_strides.insert(id, bytes as usize);
                }
                (MEMBER_DECORATE, &[id, member, OFFSET, bytes]) => {
                    module.offsets.insert((id, member), bytes as usize);
                }
                (MEMBER_DECORATE, &[id, member, MATRIX_STRIDE, bytes]) => {
                    module.matrix_strides.insert((id, member), bytes as usize);
                }
                (MEMBER_NAME, [id, member, name @ ..]) => {
                    let name: Vec<u8> = name.iter().flat_map(|word| word.to_le_bytes()).collect();
                    module.is_filler.insert((*id, *member), name.starts_with(FILLER.as_bytes()));
                }
                _ => {}
            }
        }
        module
    }

    fn scalars(&self, id: u32, matrix_stride: usize) -> Vec<usize> {
        let (opcode, operands) = &self.types[&id];
        match (*opcode, operands.as_slice()) {
            (VECTOR, &[scalar, len]) => vector(len as usize, self.types[&scalar].1[0] as usize / 8),
            (MATRIX, &[column, len]) => {
                repeat(&self.scalars(column, 0), len as usize, matrix_stride)
            }
            (ARRAY, &[element, len]) => {
                let one = self.scalars(element, matrix_stride);
                repeat(&one, self.constants[&len], self.array_strides[&id])
            }
            (STRUCT, members) => (0..)
                .zip(members)
                .filter(|(position, _)| !self.is_filler[&(id, *position)])
                .flat_map(|(position, &member)| {
                    let stride = self.matrix_strides.get(&(id, position)).copied().unwrap_or(0);
                    let offset = self.offsets[&(id, position)];
                    self.scalars(member, stride).into_iter().map(move |at| at + offset)
                })
                .collect(),
            _ => vec![0],
        }
    }
}
