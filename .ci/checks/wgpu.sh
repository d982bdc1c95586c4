#!/bin/bash
# Runs the wgpu example on Mesa's software Vulkan.
set -euo pipefail
source .ci/shader-tools.sh
alinea_apt_install libvulkan1 mesa-vulkan-drivers

export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}"
VK_ICD_FILENAMES="/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json" \
    cargo run --quiet --manifest-path examples/wgpu/Cargo.toml
