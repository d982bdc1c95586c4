#!/usr/bin/env bash
# Optimized formulas give the right bits, and none falls off its instruction set.
set -euo pipefail

built=$(cargo test --release -p alinea -p alinea-peers --test formulas --no-run 2>&1)
program=$(sed -n 's/.*Executable tests\/formulas.*(\(.*\))$/\1/p' <<<"$built")
"$program" --quiet
bash .ci/stays-on-lanes.sh "$program"
