# Source this file to get glslang, which the layout tests need:
#
#     source .ci/shader-tools.sh

# Installs Debian packages, unless they are there.
alinea_apt_install() {
    # dpkg-query fails on a package that it has never seen, which counts as missing too.
    local states
    states=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>/dev/null) &&
        ! grep -qvx installed <<<"$states" && return 0
    local apt=(apt-get --quiet=2 --option DPkg::Lock::Timeout=300)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    # Checks run side by side, and `update` would fail rather than wait for its turn.
    (flock 9 && "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "$@" >/dev/null) 9</etc/apt
}

command -v glslangValidator >/dev/null || alinea_apt_install glslang-tools
