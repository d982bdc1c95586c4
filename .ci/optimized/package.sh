#!/usr/bin/env bash
# Installs the skin example from what `cargo package` would publish, and runs it on a real model.
set -euo pipefail
source .ci/outside-data.sh

# Outside the repository, so that a file which the package lacks cannot be found there.
unpacked=$(mktemp --directory)
trap 'rm -rf "$unpacked"' EXIT

rm -rf target/package
cargo package --quiet --allow-dirty --no-verify -p alinea-macros -p alinea
for archive in target/package/*.crate; do
    tar --extract --file "$archive" --directory "$unpacked"
done
macros=$(echo "$unpacked"/alinea-macros-*)

cargo install --quiet --path "$unpacked"/alinea-[0-9]* --example skin --features aligned,derive \
    --config "patch.crates-io.alinea-macros.path='$macros'" --root "$unpacked" --target-dir target
"$unpacked/bin/skin"
alinea_has_outside_data "the skin example on a real model" || exit 0
"$unpacked/bin/skin" "$ALINEA_SHARED/models/Fox.glb" --time 0.4 --svg "$unpacked/fox.svg"
test -s "$unpacked/fox.svg"
