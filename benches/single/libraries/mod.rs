//! Each operation as each library spells it. A library that lacks one has no entry for it.

/// Gives 2 if a ray meets a box, and else 1. `$scale` is the reciprocal of its direction.
macro_rules! slab {
    ($origin:ident, $scale:ident, $low:ident, $high:ident: $min:ident $max:ident $least:ident $greatest:ident) => {{
        let (a, b) = (($low - $origin) * $scale, ($high - $origin) * $scale);
        let (enter, exit) = (a.$min(b).$greatest(), a.$max(b).$least());
        1.0 + f32::from((enter <= exit) & (exit >= 0.0))
    }};
}

mod alinea;
pub mod cpp;
mod glam;
mod nalgebra;
mod ultraviolet;

use crate::job::Entry;

pub const PACKED: &str = "packed";
pub const ALIGNED: &str = "aligned";
pub const GLAM_PACKED: &str = "glam packed";
pub const GLAM_ALIGNED: &str = "glam aligned";
pub const NALGEBRA: &str = "nalgebra";
pub const ULTRAVIOLET: &str = "ultraviolet";

pub fn all() -> [(&'static str, &'static [Entry]); 6] {
    [
        (PACKED, alinea::packed::ENTRIES),
        (ALIGNED, alinea::aligned::ENTRIES),
        (GLAM_PACKED, glam::packed::ENTRIES),
        (GLAM_ALIGNED, glam::aligned::ENTRIES),
        (NALGEBRA, nalgebra::ENTRIES),
        (ULTRAVIOLET, ultraviolet::ENTRIES),
    ]
}
