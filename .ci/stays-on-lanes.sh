#!/usr/bin/env bash
# Fails if an optimized program falls off its instruction set: an AVX intrinsic is a function of its
# own only if something calls it from code that lacks that set.
set -euo pipefail

for program; do
    symbols=$(nm --demangle "$program")
    grep -q with_features <<<"$symbols"
    if grep -E '::_mm(256|512)_' <<<"$symbols"; then
        echo "$program calls these intrinsics"
        exit 1
    fi
done
