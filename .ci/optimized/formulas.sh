#!/usr/bin/env bash
# Optimized formulas give the right bits, and no code falls off its instruction set: an AVX intrinsic on floats
# is a function of its own only if something calls it from code that lacks that set.
set -euo pipefail

built=$(cargo test --release -p alinea -p alinea-peers --test formulas --test hard --no-run 2>&1)
"$(sed -n 's/.*Executable tests\/formulas.*(\(.*\))$/\1/p' <<<"$built")" --quiet
for program in $(sed -n 's/.*Executable .*(\(.*\))$/\1/p' <<<"$built"); do
    symbols=$(nm --demangle "$program")
    grep -q with_features <<<"$symbols"
    if grep -E '::_mm(256|512)_.*_p[sd]$' <<<"$symbols"; then
        echo "$program calls these intrinsics"
        exit 1
    fi
done
