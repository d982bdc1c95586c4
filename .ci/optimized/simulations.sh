#!/usr/bin/env bash
# The two examples keep to their physics, and give one checksum on every instruction set, with any
# number of threads, and on aarch64. The outside simulation program passes too.
set -euo pipefail

source .ci/shader-tools.sh
alinea_apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
source .ci/cuda-tools.sh
source .ci/outside-data.sh

out=target/simulations
steps=${ALINEA_STEPS:-30}
build=(cargo build --quiet --release --manifest-path tests/package/standalone/Cargo.toml --bin dam_break --bin snow)
"${build[@]}" --features threads --target-dir "$out"
# These are the options of other-cpus.sh, whose standard library then serves.
RUSTC_BOOTSTRAP=1 CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    "${build[@]}" --features usual --target-dir target/other-cpus --target aarch64-unknown-linux-gnu \
    -Zbuild-std=std,panic_abort -Zbuild-std-features= --config 'profile.release.panic="abort"' \
    --config 'profile.release.package."*".opt-level=0'

checksum() { "$@" --particles 3000 --steps "$steps" --picture "$out/frames.svg" 2>/dev/null | grep checksum; }
for example in dam_break snow; do
    program=$out/release/$example
    {
        RAYON_NUM_THREADS=1 checksum "$program" --cpu
        RAYON_NUM_THREADS=3 checksum "$program" --lanes avx2
        RAYON_NUM_THREADS=8 checksum "$program" --lanes sse2
        checksum qemu-aarch64 -L /usr/aarch64-linux-gnu "target/other-cpus/aarch64-unknown-linux-gnu/release/$example"
    } >"$out/$example.txt"
    cat "$out/$example.txt"
    [ "$(sort --unique "$out/$example.txt" | wc -l)" = 1 ]
done

"$out/release/dam_break" --particles 2000 --steps 2600 --picture "$out/frames.svg" | tee "$out/physics.txt"
[ "$(grep --count 'Martin and Moyce' "$out/physics.txt")" = 5 ]
"$out/release/snow" --particles 5000 --steps 1000 --picture "$out/frames.svg"
bash .ci/stays-on-lanes.sh "$out"/release/{dam_break,snow}

alinea_has_outside_data "the outside simulation program" || exit 0
rustc --edition 2024 -O --extern alinea="$(ls -t "$out"/release/deps/libalinea-*.rlib | head -1)" -L "$out/release/deps" \
    "$ALINEA_SHARED/programs/simulation.rs" -o "$out/program"
"$out/program"
bash .ci/stays-on-lanes.sh "$out/program"
