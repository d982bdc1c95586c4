#!/usr/bin/env bash
# Projects that bring their own cudarc or Rust-CUDA build with alinea.
set -euo pipefail
source .ci/cuda-tools.sh

# With NVRTC but no toolkit: no `nvcc`, and no `libnvrtc.so`.
PATH=${PATH//"$alinea_cuda/bin:"/}
export CARGO_TARGET_DIR=$PWD/target/consumers
consumer=(--quiet --manifest-path tests/consumer/Cargo.toml)
cp Cargo.lock tests/consumer/

cargo check "${consumer[@]}"
for features in pinned candle cubecl; do
    cargo check "${consumer[@]}" --features "$features"
done
# The oldest bindings, with which cudarc itself would not find NVRTC 13.
CUDARC_CUDA_VERSION=11040 cargo run "${consumer[@]}"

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
echo "six projects build"
