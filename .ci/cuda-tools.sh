# Source this file to compile kernels on a machine with no GPU and no CUDA toolkit:
#
#     source .ci/cuda-tools.sh
#
# It installs NVRTC, ptxas and the Rust library's sources if they are missing, and extends
# PATH and LD_LIBRARY_PATH. The downloads go to ~/.cache/alinea.

alinea_tools="${XDG_CACHE_HOME:-$HOME/.cache}/alinea"
alinea_cuda_version=13.0.88
alinea_cuda="$alinea_tools/cuda-$alinea_cuda_version/nvidia/cu13"

alinea_install_cuda() {
    # Made last, so an interrupted install starts again.
    [ -e "$alinea_cuda/lib/libnvrtc.so" ] && return
    python3 -m pip install --quiet --disable-pip-version-check --no-deps --upgrade \
        --target "$alinea_tools/cuda-$alinea_cuda_version" \
        "nvidia-cuda-nvrtc==$alinea_cuda_version" "nvidia-cuda-nvcc==$alinea_cuda_version" || return
    # cudarc tries libnvrtc.so and versions up to .so.12. A toolkit has the first; the wheel has only .so.13.
    ln -sf libnvrtc.so.13 "$alinea_cuda/lib/libnvrtc.so"
}

# Kernels written in Rust build `core` for nvptx64 from its sources.
alinea_install_rust_src() {
    local rustlib version
    rustlib="$(rustc --print sysroot)/lib/rustlib"
    [ -d "$rustlib/src/rust/library" ] && return
    if command -v micromamba >/dev/null; then
        version="$(rustc --version | cut -d' ' -f2)"
        micromamba create --quiet --yes --no-deps --channel conda-forge \
            --prefix "$alinea_tools/rust-src-$version" "rust-src=$version" >/dev/null &&
            ln -sfnT "$alinea_tools/rust-src-$version/lib/rustlib/src" "$rustlib/src"
    else
        rustup component add rust-src
    fi
}

mkdir -p "$alinea_tools" &&
    (flock 9 && alinea_install_cuda && alinea_install_rust_src) 9>"$alinea_tools/lock" &&
    export PATH="$alinea_cuda/bin:$PATH" &&
    export LD_LIBRARY_PATH="$alinea_cuda/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
