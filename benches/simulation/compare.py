"""Times alinea's simulation kernels and examples beside Taichi, Warp, JAX, glam and CUDA, and prints a table.

    pip install taichi warp-lang jax
    python benches/simulation/compare.py [avx2 | gpu | threads]

It runs on one CPU thread unless told otherwise. A peer that is not installed is left out.
"""

import argparse
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import scenes

HERE = Path(__file__).resolve().parent
EXAMPLES = ["dam_break", "snow"]
# Each row: what it is, alinea's figure, and the peers' figure.
ROWS = [
    ("gravity", "gravity", "gravity"),
    ("gravity with `mul_add` and `rsqrt`", "gravity_tuned", "gravity"),
    ("build a grid, then density", "neighbours", "neighbours"),
    ("deposit on a grid", "deposit", "deposit"),
    ("a step of `dam_break`", "dam_break", "dam_break"),
    ("a step of `snow`", "snow", "snow"),
    ("deposit on a grid, beside `atomicAdd`", "deposit", "deposit_atomic"),
    ("20 iterations of conjugate gradients", "gradients", "gradients"),
    ("a histogram", "histogram", "histogram"),
    ("ten times the springs of a small cloth", "small_cloth", "small_cloth"),
    ("ten times the springs of a large cloth", "cloth", "cloth"),
    ("sort by 21 bits", "sort", "sort"),
    ("cull and compact", "cull", "cull"),
    ("vertex normals", "normals", "normals"),
]


def output(command, threads=1):
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def figures(command, threads=1):
    return {name: float(ms) for name, ms in re.findall(r"^(\w+): ([\d.]+)$", output(command, threads), re.M)}


def build():
    """Returns the path of each program."""
    targets = ["--bench", "simulation", *(word for name in EXAMPLES for word in ("--example", name))]
    command = ["cargo", "build", "--release", "--features", "cuda,rayon", "--message-format", "json", *targets]
    messages = map(json.loads, output([*command, "--manifest-path", HERE.parents[1] / "Cargo.toml"]).splitlines())
    return {message["target"]["name"]: message["executable"] for message in messages if message.get("executable")}


def alinea(programs, mode, threads, scratch):
    on_gpu, found = mode == "gpu", figures([programs["simulation"], mode], threads)
    device = {"gpu": [], "avx2": ["--lanes", "avx2"]}.get(mode, ["--cpu"])
    size = ["--particles", str(scenes.particles(on_gpu)), "--steps", str(scenes.steps(on_gpu))]
    for name in EXAMPLES:
        printed = output([programs[name], *device, *size, "--picture", scratch / "frames.svg"], threads)
        found[name] = float(re.search(r"([\d.]+) ms a step", printed)[1])
    return found


def peers(mode, ours, scratch):
    found = {}
    for name in ("Taichi", "Warp", "JAX"):
        if importlib.util.find_spec(name.lower()) and (name != "JAX" or mode == "gpu"):
            found[name] = figures([sys.executable, HERE / f"with_{name.lower()}.py", mode])
    if mode != "gpu":
        found["plain loop"] = {"deposit": ours["deposit_plain"], "cull": ours["cull_glam"], "normals": ours["normals_glam"]}
    elif shutil.which("nvcc"):
        output(["nvcc", "-O3", "-arch=native", "-fmad=false", HERE / "by_hand.cu", "-o", scratch / "by_hand"])
        found["CUDA"] = figures([scratch / "by_hand"])
    return found


def print_table(heads, rows):
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else cell for cell in row) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", nargs="?", default="cpu", choices=["cpu", "avx2", "gpu", "threads"])
    parser.add_argument("--programs", type=Path, help="a folder with the three programs, built elsewhere")
    options = parser.parse_args()
    programs = {name: options.programs.resolve() / name for name in ["simulation", *EXAMPLES]} if options.programs else build()
    with tempfile.TemporaryDirectory() as folder:
        ours = alinea(programs, options.mode, 1, Path(folder))
        if options.mode == "threads":
            shared = alinea(programs, options.mode, os.cpu_count(), Path(folder))
            rows = [[row, ours[name], shared[name], ours[name] / shared[name]] for row, name, _ in [*ROWS, ("density alone", "density", "")]]
            return print_table(["ms", "one thread", f"{os.cpu_count()} threads", "times as fast"], rows)
        theirs = peers(options.mode, ours, Path(folder))
    rows = []
    for row, own, other in ROWS:
        times = [peer.get(other, "") for peer in theirs.values()]
        if any(times):
            rows.append([row, ours[own], *times, min(filter(None, times)) / ours[own]])
    print_table(["ms", "alinea", *theirs, "times as fast as the best"], rows)


main()
