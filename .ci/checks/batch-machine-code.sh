#!/usr/bin/env bash
# Runs the tests of batches where their unsafe code could go wrong unseen: under valgrind, which
# poses as Intel with AVX2, and on an emulated CPU with no AVX, where one instruction of a wider set
# would stop the program.
set -euo pipefail

built=$(cargo test --workspace --all-features --test batch --no-run 2>&1)
batch=$(sed -n 's/.*Executable tests\/batch.*(\(.*\))$/\1/p' <<<"$built")
test -x "$batch"

vast=(--skip more_than_any_memory --skip any_length_and_padding)
# valgrind fills what it allocates, so it cannot run the tests that ask for gigabytes.
valgrind --quiet --error-exitcode=1 --partial-loads-ok=no "$batch" --quiet "${vast[@]}" \
    --skip a_long_sum --skip huge_requests --skip beyond_4_gib --skip structs_beyond_the_cache
qemu-x86_64 -cpu Nehalem "$batch" --quiet "${vast[@]}" --skip a_long_sum
# Large batches take another path on Intel.
qemu-x86_64 -cpu Haswell,check=off "$batch" --quiet beyond_the_cache
