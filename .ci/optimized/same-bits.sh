#!/usr/bin/env bash
# The core formulas and `fuse!` give the same bits in a default build, a native one, and with plain arrays.
set -euo pipefail

out=target/same-bits
mkdir -p "$out"

digest() {
    local name=$1 flags=$2
    shift 2
    RUSTFLAGS=$flags cargo run --quiet --release --manifest-path tests/package/standalone/Cargo.toml \
        --target-dir "$out/build" --bin digest --features digests "$@" >"$out/$name.txt"
}

digest default "" --features usual
digest native "-C target-cpu=native" --features usual
digest plain ""

test -s "$out/default.txt"
diff "$out/default.txt" "$out/native.txt"
# Batches need the feature `batch`.
grep -v " fuse! " "$out/default.txt" | diff - "$out/plain.txt"
echo "$(wc -l <"$out/default.txt") digests agree in three builds"
