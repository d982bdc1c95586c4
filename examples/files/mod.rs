//! What `skin` and `trace` share: reading a glTF model in a pose, and writing outputs.

#![allow(dead_code, reason = "each example uses a part")]

pub mod accessor;
mod animation;
pub mod asset;
mod buffers;
pub mod builder;
pub mod influences;
pub mod model;
pub mod output;
mod skeleton;

/// An error is the line that the user reads.
pub type Result<T> = std::result::Result<T, String>;

/// Replaces what would break a line, steer a terminal or be illegal in XML.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
