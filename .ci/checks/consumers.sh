#!/usr/bin/env bash
# Projects that bring their own cudarc or Rust-CUDA build with alinea.
set -euo pipefail
source .ci/cuda-tools.sh

# With NVRTC but no toolkit: no `nvcc`, and no `libnvrtc.so`.
PATH=${PATH//"$alinea_cuda/bin:"/}
export CARGO_TARGET_DIR=$PWD/target/consumers
consumer=(--quiet --manifest-path tests/package/standalone/Cargo.toml --bin consumer --features cuda)

cargo check "${consumer[@]}"
for features in pinned candle cubecl; do
    cargo check "${consumer[@]}" --features "$features"
done
# The oldest bindings, with which cudarc itself would not find NVRTC 13.
CUDARC_CUDA_VERSION=11040 cargo run "${consumer[@]}"

# With an nvcc that cudarc does not know, the README's remedy serves, and a project that names a version needs none.
remedy=$(grep --only-matching 'CUDARC_CUDA_VERSION=[0-9]*' README.md)
toolkit=$CARGO_TARGET_DIR/toolkit
mkdir -p "$toolkit"
for release in 13.5 14.0; do
    printf '#!/bin/sh\nprintf "\\n\\n\\nCuda compilation tools, release %s, V%s.0\\n"\n' "$release" "$release" >"$toolkit/nvcc"
    chmod +x "$toolkit/nvcc"
    # cudarc asks nvcc again only when a variable such as CUDA_HOME changes.
    newer=(env "PATH=$toolkit:$PATH" "CUDA_HOME=$toolkit/$release")
    if errors=$("${newer[@]}" cargo check "${consumer[@]}" 2>&1); then
        echo "cudarc now takes nvcc $release: update the README's remedy, or drop it"
        exit 1
    fi
    grep --quiet "Unsupported cuda toolkit version: .$release" <<<"$errors"
    "${newer[@]}" "$remedy" cargo check "${consumer[@]}"
done
"${newer[@]}" cargo check "${consumer[@]}" --features pinned
for features in candle cubecl; do
    "${newer[@]}" "$remedy" cargo check "${consumer[@]}" --features "$features"
done

# The manual's patch for Rust-CUDA, with a local repository standing in for it.
project=$(mktemp --directory)
trap 'rm -rf "$project"' EXIT
mkdir -p "$project"/{rust-cuda,user}/src
cat >"$project/rust-cuda/Cargo.toml" <<END
package = { name = "cust_core", version = "0.1.1", edition = "2024" }
END
echo 'pub unsafe trait DeviceCopy: Copy {} unsafe impl DeviceCopy for f32 {}' >"$project/rust-cuda/src/lib.rs"
git=(git -C "$project/rust-cuda" -c user.name=test -c user.email=test@localhost)
"${git[@]}" init --quiet
"${git[@]}" add .
"${git[@]}" commit --quiet --message "Add DeviceCopy"
cat >"$project/user/Cargo.toml" <<END
package = { name = "user", edition = "2024" }
dependencies.alinea = { path = "$PWD", default-features = false, features = ["cust"] }
dependencies.cust_core = { git = "file://$project/rust-cuda" }
patch.crates-io.cust_core = { git = "file://$project/rust-cuda" }
END
echo 'pub fn copied() -> impl cust_core::DeviceCopy { alinea::Vec3::X }' >"$project/user/src/lib.rs"
cargo check --quiet --manifest-path "$project/user/Cargo.toml"
echo "six projects build, and four of them with a newer nvcc"
