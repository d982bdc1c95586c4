#!/usr/bin/env bash
# On any number of MPI ranks, examples/ranks gives the checksum of `snow`, and no rank holds much more
# than its share. A halo that is too narrow, or one rank's failure, ends the job with a message.
set -euo pipefail
source .ci/shader-tools.sh
alinea_apt_install openmpi-bin libopenmpi-dev libclang-dev
# Another MPI may be the default one.
export MPICC=mpicc.openmpi

package=(--manifest-path examples/ranks/Cargo.toml)
cargo fmt "${package[@]}" --check
cargo clippy --quiet --release "${package[@]}" --target-dir target -- -D warnings
cargo build --quiet --release "${package[@]}" --target-dir target
# These are the options of simulations.sh, which then finds it built.
cargo build --quiet --release --manifest-path tests/package/standalone/Cargo.toml --bin snow \
    --features threads --target-dir target/simulations

ranks=target/release/ranks
launch() { timeout 120 mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none "$@" </dev/null; }

# Takes a size, the most percent of the particles and of the nodes for one rank, and a job.
agrees() {
    local size=$1 most=$2 expected report
    shift 2
    expected=$(target/simulations/release/snow $size --picture target/simulations/frames.svg 2>/dev/null | grep checksum)
    report=$(launch "$@" $size)
    echo "$report"
    grep --quiet --line-regexp "$expected" <<<"$report"
    grep --only-matching '[0-9.]*%' <<<"$report" | awk -v most="$most" '$1 + 0 > most { bad = 1 } END { exit bad || NR != 2 }'
}

# The snow breaks, falls and spreads from wall to wall. Its slabs are thinner than their halos.
long="--particles 4000 --steps 2000"
agrees "$long" 100 -n 1 $ranks
agrees "$long" 70 -n 2 $ranks
agrees "$long" 52 -n 4 $ranks
agrees "$long" 42 -n 7 $ranks
# With no slack, each particle that passes a half layer has moved too far.
agrees "--particles 4000 --steps 300" 42 -n 4 $ranks --halo 2
# The first rank's halo has everything, so the others hold nothing.
agrees "--particles 200 --steps 300" 100 -n 3 $ranks --halo 40
# Here a halo is small beside a share of 14%.
agrees "--particles 500000 --steps 3" 27 -n 7 $ranks

# Takes a message and a job. The status 1 is that of an abort, and not of a timeout.
fails() {
    local message=$1 status=0 report
    shift
    report=$(launch "$@" 2>&1) || status=$?
    grep --max-count 1 "$message" <<<"$report" && [ $status = 1 ] && ! grep checksum <<<"$report" && return
    echo "expected \"$message\" and the status 1, but got $status: $report"
    return 1
}

fails "the halo is too narrow" -n 4 $ranks --halo 1
fails "rank 3: .* is no option" -n 3 $ranks : -n 1 $ranks --wrong
fails "different options" -n 1 $ranks --steps 5 : -n 2 $ranks
# Printing to a full disk panics, while the others wait for this rank.
fails "rank 0: panicked" -n 1 sh -c "exec $ranks >/dev/full" : -n 3 $ranks
