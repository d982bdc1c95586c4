#!/usr/bin/env bash
# In headless Chromium, the page of examples/wgpu gives the CPU's checksum, and no call blocks.
set -euo pipefail
source .ci/shader-tools.sh
command -v chromium >/dev/null || alinea_apt_install chromium
command -v node >/dev/null || alinea_apt_install nodejs
# For the sources of the standard library.
source .ci/cuda-tools.sh

out=target/wgpu
web=examples/wgpu/web
mkdir -p "$out"
# Clippy is the compiler here, since `cargo clippy` would go through every dependency a second time.
build=(env RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings
    cargo build --quiet --manifest-path examples/wgpu/Cargo.toml)
"${build[@]}" -p bindgen --target-dir target
# In the shared folder, `RUSTC_BOOTSTRAP` would outdate proc-macro2 and all that was built with it.
RUSTC_BOOTSTRAP=1 "${build[@]}" --bin live --bin waiting --features browser-test --target-dir "$out" \
    --target wasm32-unknown-unknown -Zbuild-std=std,panic_abort -Zbuild-std-features=
for program in live waiting; do
    target/debug/bindgen "$out/wasm32-unknown-unknown/debug/$program.wasm" "$web/build"
done

node "$web/run.mjs" waiting.html '^passed$'

cargo build --quiet --workspace --all-features --example dam_break
expected=$(target/debug/examples/dam_break --cpu --particles 600 --steps 20 --picture "$out/frames.svg" 2>/dev/null | grep checksum)
node "$web/run.mjs" 'index.html?particles=600&steps=20' '^checksum' "$out/page.png" | tee "$out/page.txt"
grep --quiet --line-regexp "$expected" "$out/page.txt" || { echo "the CPU has the $expected" && false; }
python3 .ci/shows.py "$out/page.png" water
