//! Calls. Arguments and results travel in arrays of bytes.

use std::string::String;
use std::vec::Vec;

use super::listing::{Listing, Register, emit};

/// Returns the offset of each value, and the size of them all.
fn lay_out(values: &[Register]) -> (Vec<usize>, usize) {
    let mut end = 0_usize;
    let place = |value: &Register| {
        let size = value.ty.size().max(4);
        end = end.next_multiple_of(size) + size;
        end - size
    };
    (values.iter().map(place).collect(), end.max(1).next_multiple_of(8))
}

pub fn declaration(name: &str, values: &[Register]) -> String {
    std::format!(".param .align 8 .b8 {name}[{}]", lay_out(values).1)
}

pub fn store(listing: &mut Listing, name: &str, values: &[Register]) {
    for (&value, offset) in values.iter().zip(lay_out(values).0) {
        listing.store("param", format_args!("[{name}+{offset}]"), value);
    }
}

pub fn load(listing: &mut Listing, name: &str, values: &[Register]) {
    for (&value, offset) in values.iter().zip(lay_out(values).0) {
        listing.load_stored("param", value, format_args!("[{name}+{offset}]"));
    }
}

pub fn emit_call(listing: &mut Listing, callee: u32, arguments: &[Register], results: &[Register]) {
    listing.line(format_args!("    {{"));
    emit!(listing, "{}", declaration("given", arguments));
    emit!(listing, "{}", declaration("returned", results));
    store(listing, "given", arguments);
    emit!(listing, "call (returned), function_{callee}, (given)");
    load(listing, "returned", results);
    listing.line(format_args!("    }}"));
}
