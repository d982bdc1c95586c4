"""Times alinea's queries beside Embree, obvhs, parry, kiddo and Warp, checks their answers, and prints tables.

    pip install warp-lang
    micromamba create -p DIR -c conda-forge embree
    EMBREE_DIR=DIR python benches/queries/compare.py [WORD ...]

It runs on one CPU thread. A peer that is not installed is left out, and so is the Bunny unless
$ALINEA_SHARED/meshes holds bunny.vertices.f32 and bunny.triangles.u32. Words choose a part:

    meshes   bunny small terrain room soup
    rows     build refit camera tiles random any closest far points nearest nearest8
    peers    embree obvhs parry kiddo warp, or alinea for none
    gpu      on a GPU, beside Warp
    avx2     keeps alinea and Embree to AVX2
    side=N   N * N queries: 512 on a CPU and 2048 on a GPU unless given
    variants also lists each packet width, tree and leaf size, of which a column shows the best

`tiles` is the camera's rays in squares of 4 by 4, `any` asks the random rays for any hit, `far` is closest points
from all around the mesh, and `points` builds a tree of its vertices. The column `plain` is alinea with one query
at a time, and `packets` is Embree's. On a CPU the times are CPU time. A ratio in bold misses its aim.

For a machine with no cargo, build the program elsewhere and pass it as --program:

    cargo build --release --no-default-features --features cuda --manifest-path benches/queries/Cargo.toml
"""

import argparse
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--program", type=Path, help="alinea-queries, built elsewhere")
    options = parser.parse_intermixed_args()
    features = ["--no-default-features", "--features", "cuda"] if "gpu" in options.words else []
    cargo = ["cargo", "run", "--release", "--manifest-path", HERE / "Cargo.toml", *features, "--"]
    warp = {"WARP_PYTHON": sys.executable, "WARP_SCRIPT": str(HERE / "with_warp.py")}
    environment = {**os.environ, **(warp if importlib.util.find_spec("warp") else {})}
    command = [options.program.resolve()] if options.program else cargo
    try:
        sys.exit(subprocess.run([*command, *options.words], env=environment).returncode)
    except OSError as error:
        sys.exit(f"error: {error}")


main()
