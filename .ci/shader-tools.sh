# Source this file to get glslang, which the layout tests need:
#
#     source .ci/shader-tools.sh

# Installs Debian packages, unless they are there.
alinea_apt_install() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | grep -qvx installed || return 0
    local apt=(apt-get --quiet=2 --option DPkg::Lock::Timeout=300)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

command -v glslangValidator >/dev/null || alinea_apt_install glslang-tools
