# Source this file to get the release of GLM that the tests compare with. Debian's is older, so it
# comes from conda-forge, through micromamba, into ~/.cache/alinea.
#
#     source .ci/glm-headers.sh

alinea_glm="${XDG_CACHE_HOME:-$HOME/.cache}/alinea/glm-1.0.3"
[ -e "$alinea_glm/include/glm/glm.hpp" ] ||
    micromamba create --quiet --yes --no-deps --channel conda-forge --prefix "$alinea_glm" glm=1.0.3 >/dev/null
export ALINEA_GLM="$alinea_glm/include"
