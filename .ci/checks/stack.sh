#!/usr/bin/env bash
# An unoptimized caller of an optimized alinea inlines long formulas, and shares no stack slots.
set -euo pipefail

cargo run --quiet --manifest-path tests/package/standalone/Cargo.toml --target-dir target/preconditions \
    --config profile.dev.package.alinea.opt-level=3 --bin stack --features usual
