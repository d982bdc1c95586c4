#!/usr/bin/env bash
# Unoptimized, single values use plain arrays. This runs the basic tests on the registers, without the wait to optimize them.
set -euo pipefail

# Every formula is then inlined, and unoptimized that takes a deep stack.
RUSTFLAGS="--cfg optimized -C debug-assertions=off" RUST_MIN_STACK=$((64 << 20)) \
    cargo test --quiet --target-dir target/registers --test registers
