//! What wgpu's OpenGL and Direct3D back ends read, from the text that naga gives their compilers.
//!
//! SPIR-V, Metal and Direct3D's storage buffers get WGSL's offsets as numbers.

use std::collections::{BTreeMap, HashMap};

use naga::back::{glsl, hlsl};

use crate::laid_out::{LaidOut, repeat, vector};
use crate::model::FILLER;
use crate::wgsl;

/// Has glslang lay out the structs of naga's GLSL, all in one run. Leaves out each shader with a
/// scalar that OpenGL lacks.
pub fn opengl(shaders: &BTreeMap<usize, String>, qualifier: &str) -> BTreeMap<usize, LaidOut> {
    let (mut indices, mut declarations) = (Vec::new(), String::new());
    for (&index, shader) in shaders {
        let Some(text) = as_glsl(shader) else { continue };
        assert!(text.contains(&format!("layout({qualifier}, ")), "{text}");
        for rest in text.split("struct ").skip(1) {
            let declaration = format!("struct {}}};\n", rest.split_once("};").unwrap().0);
            if !declarations.contains(&declaration) {
                declarations += &declaration;
            }
        }
        // naga ends a name with `_` where it ended with a digit.
        declarations += &format!("#define S{index} S{index}_\n");
        indices.push(index);
    }
    let judged = crate::glsl::lay_out(&declarations, &indices, qualifier);
    indices.into_iter().zip(judged).collect()
}

fn as_glsl(shader: &str) -> Option<String> {
    let (module, info) = wgsl::compile(shader).unwrap();
    let (_, pair) = module.global_variables.iter().next().unwrap();
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        binding_map: [(pair.binding.unwrap(), 0)].into(),
        ..Default::default()
    };
    let pipeline = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Compute,
        entry_point: "main".into(),
        multiview: None,
    };
    let mut text = String::new();
    let writer =
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default());
    match writer.and_then(|mut writer| writer.write()) {
        Ok(_) => Some(text),
        Err(glsl::Error::UnsupportedScalar(_)) => None,
        Err(error) => panic!("{error}"),
    }
}

/// Packs struct `index` of naga's HLSL by Direct3D's rules for a constant buffer.
pub fn direct3d_uniform(shader: &str, index: usize) -> LaidOut {
    let (module, info) = wgsl::compile(shader).unwrap();
    let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();

    let mut structs: HashMap<&str, Packed> = HashMap::new();
    for declaration in text.split("struct ").skip(1) {
        let (name, rest) = declaration.split_once('{').unwrap();
        let (members, rest) = rest.split_once('}').unwrap();
        // A `typedef` has its name last.
        let name = if name.is_empty() { rest.split(';').next().unwrap() } else { name };
        structs.insert(name.trim().trim_end_matches('_'), pack_struct(members, &structs));
    }
    let Packed { scalars, size, .. } = structs.remove(&*format!("S{index}")).unwrap();
    LaidOut { members: Vec::new(), scalars, stride: size.next_multiple_of(REGISTER) }
}

/// Structs, matrices and the elements of arrays start a register, and no vector straddles two.
const REGISTER: usize = 16;

#[derive(Clone)]
struct Packed {
    scalars: Vec<usize>,
    /// Up to the end of the last scalar: the next member may share its register.
    size: usize,
    align: usize,
}

impl Packed {
    fn repeated(self, len: usize) -> Self {
        let stride = self.size.next_multiple_of(REGISTER);
        let size = (len - 1) * stride + self.size;
        Self { scalars: repeat(&self.scalars, len, stride), size, align: REGISTER }
    }
}

fn pack_struct(members: &str, structs: &HashMap<&str, Packed>) -> Packed {
    let mut whole = Packed { scalars: Vec::new(), size: 0, align: REGISTER };
    for line in members.split(';').map(str::trim).filter(|line| !line.is_empty()) {
        let (ty, name) = line.trim_start_matches("row_major ").split_once(' ').unwrap();
        let base = structs.get(ty.trim_end_matches('_')).cloned().unwrap_or_else(|| built_in(ty));
        let lengths = name.rsplit(['[', ']']).filter_map(|len| len.parse().ok());
        let member = lengths.fold(base, Packed::repeated);

        let mut offset = whole.size.next_multiple_of(member.align);
        if offset % REGISTER + member.size > REGISTER {
            offset = offset.next_multiple_of(REGISTER);
        }
        whole.size = offset + member.size;
        if !["_pad", "_end_pad", FILLER].iter().any(|padding| name.starts_with(padding)) {
            whole.scalars.extend(member.scalars.iter().map(|at| offset + at));
        }
    }
    whole
}

/// Reads a name such as `half`, `uint2` or `float4x3`.
fn built_in(ty: &str) -> Packed {
    let scalar = if ty.starts_with("half") { 2 } else { 4 };
    let digits = ty.chars().filter_map(|c| c.to_digit(10)).map(|digit| digit as usize);
    let row = |len| Packed { scalars: vector(len, scalar), size: len * scalar, align: scalar };
    match digits.collect::<Vec<_>>()[..] {
        [] => row(1),
        [len] => row(len),
        [count, len] => row(len).repeated(count),
        _ => panic!("naga wrote the type {ty}"),
    }
}
