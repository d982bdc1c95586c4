#!/usr/bin/env bash
# The other tests break preconditions on purpose, so this feature has a program of its own.
set -euo pipefail

cargo run --quiet --manifest-path tests/package/standalone/Cargo.toml --target-dir target/preconditions \
    --bin preconditions --features alinea/check-preconditions
