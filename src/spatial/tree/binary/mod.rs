//! A GPU's tree. It is binary, and each thread walks it alone.

mod search;
mod slab;
pub mod walk;

cfg_select! {
    feature = "__gpu" => {
        mod build;
        mod patches;
        mod ranges;
    }
    _ => {
        mod no_build;
    }
}
