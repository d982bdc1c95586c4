#!/usr/bin/env bash
# Runs the batch tests where their unsafe code could go wrong unseen: under valgrind, and on an
# emulated CPU with no AVX, where one instruction of a wider set would stop the program.
set -euo pipefail

program=$(cargo test --workspace --all-features --test batch --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))$/\1/p')
test -x "$program"

valgrind --quiet --error-exitcode=1 --partial-loads-ok=no "$program" --quiet --skip a_long_sum --skip huge_requests --skip beyond_4_gib
qemu-x86_64 -cpu Nehalem "$program" --quiet --skip a_long_sum
# Large batches take another path on Intel.
qemu-x86_64 -cpu Haswell,check=off "$program" --quiet beyond_the_cache
