#!/usr/bin/env bash
# Builds the programs among the outside data where they lie, and runs them. Each checks itself.
set -euo pipefail

out=target/shared-programs
mkdir -p "$out"
cargo build --quiet --lib --features cuda
for program in cases/wrong-results programs/formulas; do
    rustc --edition 2024 --extern alinea=target/debug/libalinea.rlib -L target/debug/deps \
        "$ALINEA_SHARED/$program.rs" -o "$out/program"
    "$out/program"
done
