#!/usr/bin/env bash
# On Mesa's software Vulkan, the examples give the CPU's checksums, `conformance` finds no difference,
# and the programs of examples/wgpu run.
set -euo pipefail
source .ci/lavapipe.sh

out=target/wgpu
mkdir -p "$out"
# With these features, the tests have built all but `trace` already.
cargo build --quiet --workspace --all-features --example dam_break --example snow --example trace --example conformance
examples=target/debug/examples

checksum() { "$@" 2>"$out/log.txt" | grep checksum || { cat "$out/log.txt" >&2 && false; }; }
agrees() {
    local on_cpu on_gpu
    on_cpu=$(checksum "$examples/$1" "${@:2}" --cpu)
    on_gpu=$(checksum "$examples/$1" "${@:2}" --wgpu)
    echo "$1: $on_cpu on the CPU, $on_gpu through wgpu"
    [ "$on_cpu" = "$on_gpu" ]
}

agrees dam_break --particles 5000 --steps 5 --picture "$out/frames.svg"
agrees snow --particles 300 --steps 5 --picture "$out/frames.svg"
agrees trace --size 24x16 --samples 2 --picture "$out/trace.png"
"$examples/conformance"

package=(--manifest-path examples/wgpu/Cargo.toml)
cargo fmt "${package[@]}" --check -p alinea-wgpu-example -p bindgen
# Clippy is the compiler here, since `cargo clippy` would go through wgpu a second time.
RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo build --quiet "${package[@]}" --target-dir target
target/debug/alinea-wgpu-example
# By then the front is fast enough to froth.
water=(--particles 200 --steps 500)
rm -f "$out/live.png"
target/debug/live "${water[@]}" --picture "$out/live.png" | tee "$out/live.txt"
expected=$(checksum "$examples/dam_break" "${water[@]}" --cpu --picture "$out/frames.svg")
grep --quiet --line-regexp "$expected" "$out/live.txt" || { echo "the CPU has the $expected" && false; }
python3 .ci/shows.py "$out/live.png" water foam
