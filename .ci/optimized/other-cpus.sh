#!/usr/bin/env bash
# Optimized builds for aarch64 (NEON), i686 (plain lanes) and wasm32 (SIMD128) give the bits of a debug build for this machine.
# So do calls that ask for threads: from a thread that flushes subnormals, and on wasm32, which has neither threads nor a clock.
set -euo pipefail

source .ci/shader-tools.sh
alinea_apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-i686-linux-gnu libc6-dev-i386-cross qemu-user
command -v node >/dev/null || alinea_apt_install nodejs
# For the sources of the standard library.
source .ci/cuda-tools.sh

out=target/other-cpus
programs=(--quiet --manifest-path tests/package/standalone/Cargo.toml --bin extremes --bin threads --features digests,threads --target-dir "$out")
mkdir -p "$out"

cargo build "${programs[@]}" --config profile.dev.debug=false

# The formulas are generic, so they are compiled in the program, and only that needs optimizing.
RUSTC_BOOTSTRAP=1 \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc \
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128" \
    cargo build "${programs[@]}" --release \
    --target aarch64-unknown-linux-gnu --target i686-unknown-linux-gnu --target wasm32-unknown-unknown \
    -Zbuild-std=std,panic_abort -Zbuild-std-features= --config 'profile.release.panic="abort"' \
    --config 'profile.release.package."*".opt-level=0'

for program in extremes threads; do
    "$out/debug/$program" >"$out/here.txt"
    test -s "$out/here.txt"
    qemu-aarch64 -L /usr/aarch64-linux-gnu "$out/aarch64-unknown-linux-gnu/release/$program" >"$out/aarch64.txt"
    qemu-i386 -L /usr/i686-linux-gnu "$out/i686-unknown-linux-gnu/release/$program" >"$out/i686.txt"
    node tests/package/standalone/run-wasm.mjs "$out/wasm32-unknown-unknown/release/$program.wasm" >"$out/wasm32.txt"

    diff --unified=0 --from-file "$out/here.txt" "$out"/{aarch64,i686,wasm32}.txt
    echo "$program: $(wc -l <"$out/here.txt") digests agree on aarch64, i686 and wasm32"
done
