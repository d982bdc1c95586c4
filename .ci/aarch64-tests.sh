#!/usr/bin/env bash
# Runs the library's tests on aarch64 under qemu. It takes several minutes, so `.ci/run` compares
# only digests (`optimized/other-cpus.sh`, which also installs the cross compiler).
set -euo pipefail
source .ci/cuda-tools.sh

export RUSTC_BOOTSTRAP=1
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"

# Left out: the test that starts a compiler, which is a program for this machine.
cargo test -Zbuild-std --target aarch64-unknown-linux-gnu --no-fail-fast --features rayon,half,rand \
    --test number --test algebra --test geometry --test every_function --test glm --test layout --test batch \
    -- --skip each_public_function "$@"
