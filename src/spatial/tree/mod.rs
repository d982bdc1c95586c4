//! The one tree of boxes behind a mesh, a tree of points and a hierarchy of users' boxes.
//!
//! `probe` defines each search, so that its result does not depend on the tree. The CPU's is `wide`, and a
//! GPU's is `binary`.
#![allow(missing_docs, reason = "only the macros use what is public here")]

mod binary;
pub mod lanes;
pub mod plain;
pub mod probe;
mod shapes;
pub mod storage;
pub mod update;
pub mod wide;
