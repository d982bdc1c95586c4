//! From a program to the text of a shader, which is *hardened*: no compiler's liberties change a bit.
//!
//! - Every number is its bits. Comparisons and casts work on those.
//! - A zero that the compiler cannot know is added to the bits of each float result, so nothing is fused or reordered.
//! - What the hardware may round badly or flush is corrected, or done in integers (`methods`).

mod access;
pub mod arguments;
mod arithmetic;
mod arrays;
mod byte_code;
mod element;
pub mod failure;
pub mod library;
mod methods;
mod printer;
mod reduction;
pub mod slots;
mod staging;
mod statements;
mod text;
mod weights;

pub use access::Half;
pub use arithmetic::{packed, unpacked};
pub use methods::Methods;
pub use printer::Printer;
pub use weights::Weights;
