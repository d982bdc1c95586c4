# Source this file to find the outside data, which a plain clone lacks:
#
#     source .ci/outside-data.sh
#
# It is in the folder that ALINEA_SHARED names, or else in ../shared. A file that is missing there is a failure.

if [ -n "${ALINEA_SHARED:-}" ]; then
    export ALINEA_SHARED
elif [ -e ../shared ] || [ -L ../shared ]; then
    ALINEA_SHARED=$(realpath ../shared)
    export ALINEA_SHARED
else
    unset ALINEA_SHARED
fi

# Tests for the folder. Without it, says that the work which the argument names is skipped.
alinea_has_outside_data() {
    [ -n "${ALINEA_SHARED:-}" ] && return
    echo "SKIPPED $1: there is no ../shared, and ALINEA_SHARED is not set"
    return 1
}
