#!/bin/bash
# Builds the layout proof, serde and mint for nvptx64, with `core` and no allocator.
set -euo pipefail
source .ci/cuda-tools.sh

RUSTC_BOOTSTRAP=1 cargo build --quiet --manifest-path tests/no_std/Cargo.toml \
    --target nvptx64-nvidia-cuda -Zbuild-std=core
