#!/usr/bin/env bash
# Meshes and trees give what the plain loop gives at ten times the usual size, and stay on their instruction
# set. The outside program passes, and the benchmark still builds.
set -euo pipefail
source .ci/outside-data.sh

built=$(cargo test --release -p alinea -p alinea-peers --test queries --no-run 2>&1)
program=$(sed -n 's/.*Executable tests\/device\/queries.*(\(.*\))$/\1/p' <<<"$built")
ALINEA_SCALE=10 "$program" --quiet
bash .ci/stays-on-lanes.sh "$program"

benchmark=(--manifest-path benches/queries/Cargo.toml)
cargo fmt "${benchmark[@]}" --check
cargo clippy --quiet "${benchmark[@]}" --target-dir target/queries -- -D warnings

alinea_has_outside_data "the outside program of queries" || exit 0
library=$(cargo build --quiet --release --lib --target-dir target/queries --message-format json | grep -o '[^"]*/libalinea\.rlib')
rustc --edition 2024 -O --extern alinea="$library" -L target/queries/release/deps \
    "$ALINEA_SHARED/programs/queries.rs" -o target/queries/program
target/queries/program "$ALINEA_SHARED/meshes"
