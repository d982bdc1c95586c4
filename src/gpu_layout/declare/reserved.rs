//! The words that each language keeps for itself: keywords, built-in types and macros.

use crate::gpu_layout::Rules;

const CUDA: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum explicit export \
    extern false float for friend goto if inline int long mutable namespace new noexcept not \
    not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires \
    restrict return short signed sizeof static static_assert static_cast struct switch template \
    this thread_local throw true try typedef typeid typename typeof union unsigned using virtual \
    void volatile wchar_t while xor xor_eq \
    EOF FILE INFINITY NAN NOMINMAX NULL STD THROWBADALLOC errno linux stderr stdin stdout unix";

const CUDA_VECTOR_STEMS: &str =
    "char uchar short ushort int uint long ulong longlong ulonglong float double";

const WGSL: &str = "\
    NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto await \
    become binding_array break case cast catch class co_await co_return co_yield coherent \
    column_major common compile compile_fragment concept const const_assert const_cast consteval \
    constexpr constinit continue continuing crate debugger decltype default delete demote \
    demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit export extends \
    extern external fallthrough false filter final finally fn for friend from fxgroup get goto \
    groupshared highp if impl implements import inline instanceof interface layout let loop lowp \
    macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept \
    noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator \
    override package packoffset partition pass patch pixelfragment precise precision premerge priv \
    protected pub public readonly ref regardless register reinterpret_cast require requires \
    resource restrict return self set shared sizeof smooth snorm static static_assert static_cast \
    std struct subroutine super switch target template this thread_local throw trait true try type \
    typedef typeid typename typeof union unless unorm unsafe unsized use using var varying virtual \
    volatile wgsl where while with writeonly yield";

/// `length` is no keyword, but glslang reads `.length` as the method of arrays.
const GLSL: &str = "\
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common \
    const continue default demote devicecoherent discard do double else enum extern external false \
    filter fixed flat float for goto half highp if in inline inout input int interface invariant \
    layout length long lowp mediump namespace noinline nonprivate noperspective out output packed \
    partition patch precise precision public queuefamilycoherent readonly resource restrict return \
    sample sampler samplerShadow shadercallcoherent shared short sizeof smooth static struct \
    subgroupcoherent subroutine superp switch template terminateInvocation this true typedef uint \
    uniform union unsigned using varying void volatile while workgroupcoherent writeonly \
    float16_t float32_t float64_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t \
    uint64_t VULKAN";

const GLSL_TYPE_PREFIXES: &str = "b d f h i u f16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64";

#[inline]
pub(super) fn is_word(rules: Rules, name: &str) -> bool {
    let among = |words: &str| words.split(' ').any(|word| word == name);
    match rules {
        Rules::Cuda => among(CUDA) || is_cuda_vector(name),
        Rules::Wgsl | Rules::WgslUniform | Rules::Vertex => among(WGSL),
        Rules::Std140 | Rules::Std430 | Rules::Scalar => among(GLSL) || is_glsl_family(name),
    }
}

/// Tests whether `name` starts in a way that no suffix makes legal.
#[inline]
pub(super) fn has_prefix(rules: Rules, name: &str) -> bool {
    let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
    match rules {
        Rules::Cuda => {
            starts("alinea_ CU_ CUDA_ CUDART NV_")
                || after(name, "_ cuda").any(|rest| rest.starts_with(char::is_uppercase))
                || after(name, "CU CUDA").any(|rest| rest.starts_with(char::is_lowercase))
        }
        Rules::Wgsl | Rules::WgslUniform | Rules::Vertex => false,
        Rules::Std140 | Rules::Std430 | Rules::Scalar => starts("gl_ GL_ spirv_"),
    }
}

/// Returns what follows each of `stems` that `name` starts with.
#[inline]
fn after<'a>(name: &'a str, stems: &'a str) -> impl Iterator<Item = &'a str> {
    stems.split(' ').filter_map(|stem| name.strip_prefix(stem))
}

#[inline]
fn is_cuda_vector(name: &str) -> bool {
    after(name, CUDA_VECTOR_STEMS).any(|rest| matches!(rest, "1" | "2" | "3" | "4" | "4_32a"))
}

/// Tests for the likes of `dmat3x2` and `usampler2DArray`, and for the words of extensions.
#[inline]
fn is_glsl_family(name: &str) -> bool {
    let is_type = |unprefixed: &str| {
        let is_size = |rest: &str| {
            matches!(rest.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4'])
        };
        after(unprefixed, "vec mat").any(is_size)
            || after(unprefixed, "sampler image texture subpass")
                .any(|rest| after(rest, "1D 2D 3D Cube Buffer External Input").next().is_some())
    };
    let of_extension = name.starts_with(char::is_lowercase)
        && ["EXT", "NV", "KHR", "AMD"].iter().any(|vendor| name.ends_with(vendor));
    // No built-in name has an underscore here, so a renamed one is free.
    !name.contains('_')
        && (of_extension || is_type(name) || after(name, GLSL_TYPE_PREFIXES).any(is_type))
}
