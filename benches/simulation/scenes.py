"""The sizes and first states that the peers share with `main.rs` and the two examples."""

import math
import time

import numpy as np

TANK, SOUND, VISCOSITY = 5.5, 20.0, 0.02
MU, LAMBDA, HARDENING, WALL = 42.0, 28.0, 10.0, 3


def sizes(on_gpu):
    """The bodies, the points to search, the points to deposit, and the cells along a side."""
    return (1 << 17, 1 << 20, 1 << 22, 51) if on_gpu else (1 << 12, 1 << 17, 1 << 20, 25)


def particles(on_gpu):
    return 1_000_000 if on_gpu else 100_000


def steps(on_gpu):
    return 200 if on_gpu else 20


def points(count):
    return (np.random.default_rng(1).random((count, 4)) * 0.999).astype(np.float32)


def best(name, work, wait):
    times = []
    for _ in range(10):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    print(f"{name}: {min(times) * 1e3:.4f}", flush=True)


def mean_step(name, step, wait, count):
    step()
    wait()
    start = time.perf_counter()
    for _ in range(count - 1):
        step()
    wait()
    print(f"{name}: {(time.perf_counter() - start) * 1e3 / (count - 1):.4f}", flush=True)


def water(count):
    """The positions, the spacing, the kernel's weight and the time step."""
    across = math.isqrt(count // 2)
    index, spacing = np.arange(2 * across * across), 1 / across
    q = np.hypot(*np.mgrid[-3:4, -3:4]) / 3
    weight = 1 / np.sum(np.where(q < 1, (1 - q) ** 4 * (1 + 4 * q), 0))
    positions = (np.stack([index % across, index // across], 1) + 0.5) * spacing
    return positions.astype(np.float32), spacing, float(weight), 0.6 * spacing / SOUND


def snow(count):
    """The positions in the order of their cells, the velocities, the nodes along a side and the time step."""
    side = max(40, math.ceil((count / (8 * 8.38 * 0.2**3)) ** (1 / 3)))
    offsets = np.random.default_rng(1).random((3 * count, 3)) * 2 - 1
    offsets, ball = offsets[np.sum(offsets**2, 1) < 1][:count], np.arange(count) % 2
    positions = np.array([[0.29, 0.48, 0.46], [0.71, 0.64, 0.54]])[ball] + offsets * 0.2
    velocities = np.array([[3.5, 1, 0], [-2.5, 0, 0]])[ball]
    order = np.argsort((positions * side - 0.5).astype(int) @ [1, side, side * side], kind="stable")
    return positions[order].astype(np.float32), velocities[order].astype(np.float32), side, 0.012 / side
