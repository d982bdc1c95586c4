//! Source text that declares a struct.
//!
//! Every function here is `#[inline]`, so only a crate that calls one waits for its machine code.

pub(crate) mod cuda;
pub(super) mod names;
mod reserved;
mod shader;

use std::string::String;

use super::{Description, Mismatch, Rules};
use names::Names;

/// Returns source text that declares several structs, and once each struct inside them.
///
/// A type that is not a struct needs no declaration in a shader, and adds nothing there.
///
/// ```
/// # #[cfg(feature = "derive")] {
/// use alinea::layout::{GpuLayout, Rules, declarations};
///
/// #[derive(GpuLayout)]
/// #[repr(C)]
/// struct Light { color: alinea::Vec4 }
///
/// #[derive(GpuLayout)]
/// #[repr(C)]
/// struct Scene { sun: Light }
///
/// let glsl = declarations(Rules::Std140, &[Scene::LAYOUT, Light::LAYOUT]).unwrap();
/// assert_eq!(glsl, "struct Light {\n    vec4 color;\n};\n\nstruct Scene {\n    Light sun;\n};\n");
/// # }
/// ```
///
/// # Errors
/// The first mismatch of any of the types.
#[inline]
pub fn declarations(rules: Rules, types: &[&'static Description]) -> Result<String, Mismatch> {
    types.iter().try_for_each(|description| description.check(rules))?;
    let names = Names::new(rules, types);
    let paragraphs = match rules {
        Rules::Cuda => cuda::declare(&names, types),
        Rules::Wgsl | Rules::WgslUniform => shader::declare_wgsl(&names),
        Rules::Vertex => shader::declare_vertex_inputs(&names, types)?,
        Rules::Std140 | Rules::Std430 | Rules::Scalar => shader::declare_glsl(&names),
    };
    Ok(paragraphs.join("\n"))
}
