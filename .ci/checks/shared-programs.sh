#!/usr/bin/env bash
# Builds the programs among the outside data where they lie, and runs them. Each checks itself.
set -euo pipefail
source .ci/outside-data.sh
alinea_has_outside_data "the outside programs" || exit 0

out=target/shared-programs
mkdir -p "$out"
# Cargo names the files of this very build, among older ones of the same crates.
built=$(cargo build --quiet --lib --features aligned,cuda,rayon --message-format json)
rayon=$(grep -o '[^"]*/librayon-[^"]*\.rlib' <<<"$built")

for source in "$ALINEA_SHARED"/{cases/{wrong-results,geometry,formulas/*},programs/{formulas,language}}.rs; do
    echo "${source#"$ALINEA_SHARED"/}"
    if rustc --edition 2024 --extern alinea=target/debug/libalinea.rlib --extern rayon="$rayon" \
        -L target/debug/deps "$source" -o "$out/program" 2>"$out/errors"; then
        "$out/program"
    # Some allow a compile error, if it is ours and so names the cause.
    elif grep -q 'may refuse this' "$source" && grep -m1 '^error' "$out/errors" | grep formula; then
        continue
    else
        cat "$out/errors"
        exit 1
    fi
done

# Two of them once more, with nothing changed but their device. The tests have built this library.
source .ci/lavapipe.sh
built=$(cargo build --quiet --workspace --all-features --example conformance --message-format json)
library=$(grep -o '[^"]*/libalinea-[^"]*\.rlib' <<<"$built")
for program in formulas language; do
    echo "programs/$program.rs through wgpu"
    sed 's/Device::best()/Device::wgpu(alinea::device::Subnormals::Keep).unwrap()/' "$ALINEA_SHARED/programs/$program.rs" >"$out/program.rs"
    grep --quiet Device::wgpu "$out/program.rs"
    rustc --edition 2024 --extern alinea="$library" -L target/debug/deps "$out/program.rs" -o "$out/program"
    "$out/program"
done
