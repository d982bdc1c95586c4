//! The CPU's tree. It is wide, so that one probe meets a node's 16 boxes, or a leaf's 16 shapes, in SIMD lanes.

mod build;
pub mod layout;
pub mod listing;
pub mod rays;
pub mod search;
mod shadow;
mod split;
mod walk;
