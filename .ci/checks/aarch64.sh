#!/usr/bin/env bash
# An optimized build for aarch64, run under qemu, gives the bits of a debug build for this machine.
set -euo pipefail

source .ci/shader-tools.sh
alinea_apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
# For the sources of the standard library.
source .ci/cuda-tools.sh

out=target/aarch64
mkdir -p "$out"
extremes=(cargo run --quiet --manifest-path tests/standalone/Cargo.toml --bin extremes --features usual)

"${extremes[@]}" --target-dir "$out/here" --config profile.dev.debug=false >"$out/here.txt" &
here=$!

# The formulas are generic, so they are compiled in the program, and only that needs optimizing.
RUSTC_BOOTSTRAP=1 \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
    "${extremes[@]}" --target-dir "$out/cross" --release --target aarch64-unknown-linux-gnu \
    -Zbuild-std=std,panic_abort -Zbuild-std-features= --config 'profile.release.panic="abort"' \
    --config 'profile.release.package."*".opt-level=0' >"$out/aarch64.txt"
wait "$here"

test -s "$out/here.txt"
diff "$out/here.txt" "$out/aarch64.txt"
echo "$(wc -l <"$out/here.txt") digests agree on aarch64"
