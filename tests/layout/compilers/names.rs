//! Awkward names must still give source that each compiler takes.

use alinea::layout::{Description, Field, GpuLayout, Kind, Rules, declarations};
use alinea::{AlignedDVec4, Mat3, Vec3, Vec4};

use crate::{glslang, nvrtc};

/// Added to naga's lists, which hold most of C++'s keywords and many of GLSL's.
const MORE_WORDS: &str = "\
    and bitand char compl double float int long not or short signed unsigned void wchar_t xor \
    char16_t dim3 float3 float4 double4_32a uint3 threadIdx size_t min NULL CUDARTAPI CUuuid cudaStreamDefault __device__ \
    _Float16 _Complex alinea_Mat3 alinea_Mat3_declared buffer centroid flat half in inout input \
    invariant length out output packed sample superp uint dvec3 u8vec4 f16mat2x3 hvec2 mat3 \
    int8_t float16_t atomic_uint sampler2D isampler3D image2D texture2D textureCubeArray \
    subpassInput samplerShadow nonuniformEXT gl_Position GL_core_profile VULKAN __LINE__ main \
    a__b a_b __ _ 0 1 _0 type type_ type_2 größe 質量 Inner";

fn words() -> Vec<&'static str> {
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
    let hostile = ["", "a; } struct X { int b", "*/ #error"];
    let listed = RESERVED.iter().chain(BUILTIN_IDENTIFIERS).chain(&hostile).copied();
    let words: std::collections::BTreeSet<_> = listed.chain(MORE_WORDS.split(' ')).collect();
    words.into_iter().collect()
}

/// Lays fields end to end. Their sizes are multiples of `align`.
fn structure(
    name: &'static str,
    parts: &[(&'static str, &'static Description)],
) -> &'static Description {
    let (mut size, mut fields) = (0, Vec::new());
    for &(name, description) in parts {
        fields.push(Field { name, offset: size, description, padding: false, normalized: false });
        size += description.size;
    }
    let align = parts.iter().map(|(_, description)| description.align).max().unwrap();
    Box::leak(Box::new(Description {
        size,
        align,
        kind: Kind::Struct { name, fields: fields.leak() },
    }))
}

/// Returns `Outer`, where each word names a field and a struct, followed by `last`.
fn outer(last: &[(&'static str, &'static Description)]) -> &'static Description {
    let named = |word| (word, structure(word, &[(word, Vec4::LAYOUT), ("after", Vec4::LAYOUT)]));
    let parts: Vec<_> = words().into_iter().map(named).chain(last.iter().copied()).collect();
    structure("Outer", &parts)
}

/// Returns the name of each member of `Outer`, as it was declared.
fn members(source: &str, name_of: impl Fn(&str) -> &str) -> Vec<&str> {
    let lines = source.lines().skip_while(|line| !line.ends_with(" Outer {")).skip(1);
    let names: Vec<&str> = lines.map_while(|line| line.strip_prefix("    ")).map(name_of).collect();
    assert!(names.len() >= words().len());
    names
}

fn last_word(line: &str) -> &str {
    line.trim_end_matches(';').rsplit(' ').next().unwrap()
}

#[test]
fn cuda_takes_any_name() {
    if !nvrtc::is_present() {
        return support::skip("NVRTC is not on the library path");
    }
    let twins =
        [("wide", AlignedDVec4::LAYOUT), ("point", <[Vec3; 5]>::LAYOUT), ("turn", Mat3::LAYOUT)];
    let source = declarations(Rules::Cuda, &[outer(&twins)]).unwrap();
    let uses: String =
        members(&source, last_word).iter().map(|name| format!("(void)o->{name};\n")).collect();
    nvrtc::compile(&format!("{source}__global__ void touch(Outer* o) {{\n{uses}}}"));
}

#[test]
fn wgsl_takes_any_name() {
    let source = declarations(Rules::Wgsl, &[outer(&[])]).unwrap();
    let names = members(&source, |line| line.split(':').next().unwrap());
    let uses: String = names.iter().map(|name| format!("_ = abs(o.{name}.after);\n")).collect();
    let shader =
        format!("{source}@group(0) @binding(0) var<storage> o: Outer;\nfn main() {{\n{uses}}}");
    let module = naga::front::wgsl::parse_str(&shader)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&shader)));
    naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
}

#[test]
fn glsl_takes_any_name() {
    if !glslang::is_present() {
        return support::skip("glslangValidator is not installed");
    }
    let source = declarations(Rules::Std430, &[outer(&[])]).unwrap();
    let names = members(&source, last_word);
    let uses: String = names.iter().map(|name| format!("o.{name}.after *= sin(1.0);\n")).collect();
    let shader = format!(
        "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n{source}\
         layout(std430, binding = 0) buffer All {{ Outer o; }};\nvoid main() {{\n{uses}}}"
    );
    glslang::compile(&shader).unwrap_or_else(|log| panic!("{log}"));
}
