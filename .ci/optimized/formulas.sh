#!/usr/bin/env bash
# Optimized formulas give the right bits, and none falls off its instruction set: an AVX intrinsic is a
# function of its own only if something calls it from code that lacks that set.
set -euo pipefail

built=$(cargo test --release -p alinea -p alinea-peers --test formulas --no-run 2>&1)
program=$(sed -n 's/.*Executable tests\/formulas.*(\(.*\))$/\1/p' <<<"$built")
"$program" --quiet
symbols=$(nm --demangle "$program")
grep -q with_features <<<"$symbols"
if grep -E '::_mm(256|512)_.*_p[sd]$' <<<"$symbols"; then
    echo "a formula calls these intrinsics"
    exit 1
fi
