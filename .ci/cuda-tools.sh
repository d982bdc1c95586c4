# Source this file to compile kernels on a machine with no GPU and no CUDA toolkit:
#
#     source .ci/cuda-tools.sh
#
# It installs NVRTC, ptxas and the Rust library's sources if they are missing, and extends
# PATH and LD_LIBRARY_PATH. The downloads go to ~/.cache/alinea.

alinea_tools="${XDG_CACHE_HOME:-$HOME/.cache}/alinea"
alinea_cuda_version=13.0.88
alinea_cuda="$alinea_tools/nvidia-$alinea_cuda_version/nvidia/cu13"

# Installs NVIDIA's wheels into a folder, which gets its name last: an interrupted install starts again.
alinea_install_wheels() {
    local folder="$alinea_tools/$1"
    shift
    [ -d "$folder" ] && return
    python3 -m pip install --quiet --disable-pip-version-check --no-deps --upgrade \
        --target "$folder.part" "$@" && mv "$folder.part" "$folder"
}

alinea_install_cuda() {
    alinea_install_wheels "nvidia-$alinea_cuda_version" \
        "nvidia-cuda-nvrtc==$alinea_cuda_version" "nvidia-cuda-nvcc==$alinea_cuda_version" &&
        # This ptxas reads PTX as the oldest supported driver does.
        alinea_install_wheels nvidia-12.0 nvidia-cuda-nvcc-cu12==12.0.76 &&
        ln -sf "$alinea_tools/nvidia-12.0/nvidia/cuda_nvcc/bin/ptxas" "$alinea_cuda/bin/ptxas-12.0"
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
