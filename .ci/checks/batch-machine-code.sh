#!/usr/bin/env bash
# Runs the tests of batches where their unsafe code could go wrong unseen: under valgrind, which
# poses as Intel with AVX2, and on an emulated CPU with no AVX, where one instruction of a wider set
# would stop the program.
set -euo pipefail

executables=$(cargo test --workspace --all-features --test batch --test stress --test structs --no-run 2>&1)
batch=$(sed -n 's/.*Executable tests\/batch.*(\(.*\))$/\1/p' <<<"$executables")
stress=$(sed -n 's/.*Executable tests\/stress.*(\(.*\))$/\1/p' <<<"$executables")
structs=$(sed -n 's/.*Executable tests\/structs.*(\(.*\))$/\1/p' <<<"$executables")
test -x "$batch"
test -x "$stress"
test -x "$structs"

memcheck() { valgrind --quiet --error-exitcode=1 --partial-loads-ok=no "$@" --quiet; }

# valgrind fills what it allocates, so it cannot run the tests that ask for gigabytes.
memcheck "$batch" --skip a_long_sum --skip huge_requests --skip beyond_4_gib
memcheck "$stress" elements:: views:: a_mask_keeps_its_words
memcheck "$structs" on_cpu:: --skip beyond_the_cache
qemu-x86_64 -cpu Nehalem "$batch" --quiet --skip a_long_sum
# Large batches take another path on Intel.
qemu-x86_64 -cpu Haswell,check=off "$batch" --quiet beyond_the_cache
