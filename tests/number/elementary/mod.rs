//! The elementary functions: accuracy, special values, and equal bits in lanes.

mod accuracy;
mod exact;
mod functions;
mod inputs;
mod reciprocal_root;
mod reference;
