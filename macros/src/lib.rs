//! alinea's procedural macros. Use them through alinea, as in `alinea::layout::GpuLayout`.

mod element;
mod formula;
mod gpu_layout;
mod twin;

use proc_macro::TokenStream;
use syn::{Error, parse_macro_input};

/// Makes a struct or an enum an element: of batches, of tables, and of `fuse!` as a single value.
///
/// The type is `Copy`, and each field is an element. An enum with fields needs `#[repr(u32)]` or its like.
/// The trait `Element` has an example. `#[element(crate = path)]` on the struct names alinea, where it has been renamed.
#[proc_macro_derive(Element, attributes(element))]
pub fn derive_element(input: TokenStream) -> TokenStream {
    element::expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// Describes a `repr(C)` or `repr(transparent)` struct, so that it can be checked and declared.
///
/// | Attribute | On | Meaning |
/// | --- | --- | --- |
/// | `#[gpu_layout(cuda, wgsl, wgsl_uniform, std140, std430, scalar)]` | the struct | Fails the build unless each of the listed rules holds. |
/// | `#[gpu_layout(crate = path)]` | the struct | Names alinea, where it has been renamed. |
/// | `#[gpu_layout(padding)]` | a field | The field holds no data, and is declared as plain filler. |
#[proc_macro_derive(GpuLayout, attributes(gpu_layout))]
pub fn derive_gpu_layout(input: TokenStream) -> TokenStream {
    gpu_layout::expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a function, the methods of an `impl` block or an operator callable in `fuse!` as well as on
/// plain values, with the same bits. On a struct or an enum, it lets formulas hold that type.
///
/// The manual's chapter on formulas lists what they may hold. `#[formula(crate = path)]` names
/// alinea, where it has been renamed.
#[proc_macro_attribute]
pub fn formula(options: TokenStream, item: TokenStream) -> TokenStream {
    formula::item::forward(options.into(), &item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn lower_item(input: TokenStream) -> TokenStream {
    formula::item::expand(&parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn lower_body(input: TokenStream) -> TokenStream {
    formula::fused::expand(&parse_macro_input!(input))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

#[doc(hidden)]
#[proc_macro]
pub fn method_name(input: TokenStream) -> TokenStream {
    formula::hiding::name_type(&parse_macro_input!(input)).into()
}
