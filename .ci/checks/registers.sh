#!/usr/bin/env bash
# With debug assertions, single values use plain arrays. This runs the core tests on the registers.
set -euo pipefail

# Without debug assertions every formula is inlined, and unoptimized that takes a deep stack.
RUST_MIN_STACK=$((64 << 20)) cargo test --quiet --workspace --all-features --test core \
    --config profile.dev.package.alinea.debug-assertions=false
