#!/usr/bin/env bash
# Compiles every GPU kernel, and checks the two crates that lie outside the workspace.
set -euo pipefail
source .ci/cuda-tools.sh

ALINEA_STRICT=1 cargo test --workspace --all-features --test kernels

(
    cd gpu/kernels
    cargo fmt --check
    RUSTC_BOOTSTRAP=1 cargo clippy --release -- -D warnings
)

# DOCS_RS keeps cust from looking for a CUDA toolkit, which only linking needs.
(
    cd gpu/cust
    cargo fmt --check
    DOCS_RS=1 cargo clippy --target-dir target/no-toolkit -- -D warnings
)
