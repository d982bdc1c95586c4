//! CUDA's compiler agrees with Rust on every layout.

use alinea::layout::SourceError;
use alinea_gpu::catalog;

use crate::{ptx, support};

#[test]
fn every_proof_compiles_with_rusts_numbers_asserted() {
    for entry in catalog::entries() {
        match (entry.compile)() {
            Ok(compiled) => ptx::assemble("layout", &compiled),
            Err(SourceError::Unavailable(reason)) => return support::skip(&reason),
            Err(error) => panic!("{}: {error}", entry.name),
        }
    }
}
