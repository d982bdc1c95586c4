# Source this file to run wgpu's shaders on a machine with no GPU:
#
#     source .ci/lavapipe.sh
#
# It installs Mesa's software Vulkan in ~/.cache/alinea if it is missing, and makes that the only driver.
# This is conda-forge's build, since Debian's silently ends a shader's loops after 65,535 rounds.

source "$(dirname "${BASH_SOURCE[0]}")/shader-tools.sh"

alinea_tools="${XDG_CACHE_HOME:-$HOME/.cache}/alinea"
alinea_lavapipe_version=26.2.3
alinea_lavapipe="$alinea_tools/lavapipe-$alinea_lavapipe_version"

# The driver's manifest holds its path, so the folder cannot be renamed. A last file says that it is whole.
alinea_install_lavapipe() {
    [ -f "$alinea_lavapipe/installed" ] && return
    command -v micromamba >/dev/null || { echo "installing lavapipe needs micromamba on the PATH" >&2; return 1; }
    rm -rf "$alinea_lavapipe"
    micromamba create --quiet --yes --channel conda-forge --prefix "$alinea_lavapipe" \
        "mesa-lavapipe=$alinea_lavapipe_version" >/dev/null && touch "$alinea_lavapipe/installed"
}

alinea_apt_install libvulkan1 && mkdir -p "$alinea_tools" &&
    (flock 9 && alinea_install_lavapipe) 9>"$alinea_tools/lock" &&
    export VK_DRIVER_FILES="$alinea_lavapipe/share/vulkan/icd.d/lvp_icd.$(uname -m).json" &&
    export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}"
