#!/bin/bash
# Builds the layout proof, serde and mint for nvptx64, with `core` and no allocator.
set -euo pipefail
source .ci/cuda-tools.sh

RUSTC_BOOTSTRAP=1 cargo build --quiet --manifest-path tests/package/standalone/Cargo.toml --example no_std --features no-std \
    --target-dir target/no-std --target nvptx64-nvidia-cuda -Zbuild-std=core
