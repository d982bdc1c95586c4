//! The elementary functions, built from operations that every back end rounds alike.

pub mod inverse_trigonometric;
mod polynomial;
mod precision;
pub mod trigonometric;
