"""The same work in Warp, with its defaults. One CPU thread, or with `gpu` a GPU."""

import sys

import numpy as np
import scenes
import warp as wp
from scenes import HARDENING, LAMBDA, MU, SOUND, TANK, VISCOSITY, WALL

ON_GPU = "gpu" in sys.argv
wp.set_module_options({"enable_backward": False})
wp.set_device("cuda:0" if ON_GPU else "cpu")
FEW, SOME, MANY, CELLS = scenes.sizes(ON_GPU)
Floats, Vectors, Quads, Matrices = (wp.array(dtype=kind) for kind in (float, wp.vec3, wp.vec4, wp.mat33))


@wp.func
def xyz(v: wp.vec4):
    return wp.vec3(v[0], v[1], v[2])


@wp.kernel
def gravity(bodies: Quads, pull: Vectors):
    p, total = xyz(bodies[wp.tid()]), wp.vec3()
    for j in range(bodies.shape[0]):
        d = xyz(bodies[j]) - p
        r2 = wp.length_sq(d) + 1e-4
        total += d * (bodies[j][3] / (r2 * wp.sqrt(r2)))
    pull[wp.tid()] = total


@wp.kernel
def density(grid: wp.uint64, points: Vectors, h: float, rho: Floats):
    i = wp.hash_grid_point_id(grid, wp.tid())
    p, total = points[i], float(0.0)
    for j in wp.hash_grid_query(grid, p, h):
        w = h * h - wp.length_sq(p - points[j])
        total += wp.where(w >= 0.0, w * w * w, 0.0)
    rho[i] = total


@wp.kernel
def deposit(points: Quads, nodes: Quads):
    p = points[wp.tid()]
    at = xyz(p) * 127.0
    cell = wp.vec3i(at)
    f = at - wp.vec3(cell)
    w = wp.matrix_from_rows(wp.vec3(1.0) - f, f)
    for z in range(2):
        for y in range(2):
            for x in range(2):
                node = ((cell[2] + z) * 128 + cell[1] + y) * 128 + cell[0] + x
                wp.atomic_add(nodes, node, p * (w[x, 0] * w[y, 1] * w[z, 2]))


@wp.kernel
def measure(grid: wp.uint64, p: Vectors, v: Vectors, radius: float, weight: float, measures: Quads):
    i = wp.hash_grid_point_id(grid, wp.tid())
    total = float(0.0)
    for j in wp.hash_grid_query(grid, p[i], radius):
        square = wp.length_sq(p[i] - p[j])
        if square <= radius * radius:
            rest = 1.0 - wp.sqrt(square) / radius
            total += rest * rest * rest * rest * (5.0 - 4.0 * rest)
    rho = total * weight
    measures[i] = wp.vec4(v[i][0], v[i][1], SOUND * SOUND * wp.max(rho - 1.0, 0.0) / (rho * rho), 1.0 / rho)


@wp.kernel
def accelerate(grid: wp.uint64, p: Vectors, v: Vectors, radius: float, weight: float, measures: Quads, dt: float):
    i = wp.hash_grid_point_id(grid, wp.tid())
    own, push = measures[i], wp.vec3()
    for j in wp.hash_grid_query(grid, p[i], radius):
        gap = p[i] - p[j]
        if wp.length_sq(gap) <= radius * radius:
            other, rest = measures[j], 1.0 - wp.length(gap) / radius
            closing = wp.dot(xyz(own - other), gap) / (wp.length_sq(gap) + 0.0025 * radius * radius)
            friction = VISCOSITY * SOUND * radius * 0.25 * (own[3] + other[3]) * closing
            push += gap * ((own[2] + other[2] - friction) * rest * rest * rest)
    margin = radius / 6.0
    inside = wp.vec3(wp.clamp(p[i][0], margin, TANK - margin), wp.max(p[i][1], margin), 0.0)
    walls = (inside - p[i]) * (SOUND * SOUND * 9.0 / (radius * radius))
    v[i] = v[i] + (push * (20.0 * weight / (radius * radius)) + walls - wp.vec3(0.0, 1.0, 0.0)) * dt


@wp.kernel
def drift(p: Vectors, v: Vectors, dt: float):
    p[wp.tid()] = p[wp.tid()] + v[wp.tid()] * dt


@wp.func
def stencil(position: wp.vec3, side: int):
    cell = wp.vec3i(position * float(side) - wp.vec3(0.5))
    f = position * float(side) - wp.vec3(cell)
    a, b, c = wp.vec3(1.5) - f, f - wp.vec3(1.0), f - wp.vec3(0.5)
    w = wp.matrix_from_rows(wp.cw_mul(a, a) * 0.5, wp.vec3(0.75) - wp.cw_mul(b, b), wp.cw_mul(c, c) * 0.5)
    return (cell[2] * side + cell[1]) * side + cell[0], f, w


@wp.kernel
def to_nodes(p: Vectors, v: Vectors, affine: Matrices, nodes: Quads, side: int, dt: float, strain: Matrices, plastic: Floats):
    i = wp.tid()
    left, stretches, right = wp.svd3((wp.identity(n=3, dtype=float) + affine[i] * dt) @ strain[i])
    elastic = wp.min(wp.max(stretches, wp.vec3(0.975)), wp.vec3(1.0075))
    volume = elastic[0] * elastic[1] * elastic[2]
    plastic[i] = wp.clamp(plastic[i] * stretches[0] * stretches[1] * stretches[2] / volume, 0.6, 20.0)
    strain[i] = left @ wp.diag(elastic) @ wp.transpose(right)
    hardness = wp.min(wp.exp(HARDENING * (1.0 - plastic[i])), 5.0)
    principal = wp.cw_mul(elastic - wp.vec3(1.0), elastic) * (2.0 * MU) + wp.vec3(LAMBDA * (volume - 1.0) * volume)
    stress = left @ wp.diag(principal * hardness) @ wp.transpose(left)
    per_cell = affine[i] / float(side) - stress * (4.0 * dt * float(side))
    first, f, w = stencil(p[i], side)
    at_first = v[i] - per_cell @ f
    for z in range(3):
        for y in range(3):
            for x in range(3):
                moved = at_first + per_cell @ wp.vec3(float(x), float(y), float(z))
                term = wp.vec4(moved[0], moved[1], moved[2], 1.0) * (w[z, 2] * w[y, 1] * w[x, 0])
                wp.atomic_add(nodes, first + (z * side + y) * side + x, term)


@wp.kernel
def on_nodes(nodes: Quads, side: int, dt: float):
    i = wp.tid()
    if nodes[i][3] > 0.0:
        moved = xyz(nodes[i]) / nodes[i][3] + wp.vec3(0.0, -9.81 * dt, 0.0)
        at, free = wp.vec3i(i % side, i / side % side, i / (side * side)), float(1.0)
        for axis in range(3):
            if (at[axis] < WALL and moved[axis] < 0.0) or (at[axis] > side - WALL and moved[axis] > 0.0):
                free = 0.0
        nodes[i] = wp.vec4(moved[0], moved[1], moved[2], 0.0) * free


@wp.kernel
def from_nodes(p: Vectors, v: Vectors, affine: Matrices, nodes: Quads, side: int, dt: float):
    i = wp.tid()
    first, f, w = stencil(p[i], side)
    total, moments = wp.vec3(), wp.mat33()
    for z in range(3):
        for y in range(3):
            for x in range(3):
                share = xyz(nodes[first + (z * side + y) * side + x]) * (w[z, 2] * w[y, 1] * w[x, 0])
                total += share
                moments += wp.outer(share, wp.vec3(float(x), float(y), float(z)))
    affine[i] = (moments - wp.outer(total, f)) * (4.0 * float(side))
    v[i] = total
    p[i] = p[i] + total * dt


def kernels():
    bodies, pull = wp.array(scenes.points(FEW), dtype=wp.vec4), wp.zeros(FEW, dtype=wp.vec3)
    scenes.best("gravity", lambda: wp.launch(gravity, FEW, [bodies, pull]), wp.synchronize)

    points, rho = wp.array(scenes.points(SOME)[:, :3].copy(), dtype=wp.vec3), wp.zeros(SOME)
    grid, h = wp.HashGrid(CELLS + 2, CELLS + 2, CELLS + 2), 1 / CELLS
    scenes.best("neighbours", lambda: (grid.build(points, h), wp.launch(density, SOME, [grid.id, points, h, rho])), wp.synchronize)

    points, nodes = wp.array(scenes.points(MANY), dtype=wp.vec4), wp.zeros(128**3, dtype=wp.vec4)
    scenes.best("deposit", lambda: wp.launch(deposit, MANY, [points, nodes]), wp.synchronize)


def dam_break():
    start, spacing, weight, dt = scenes.water(scenes.particles(ON_GPU))
    radius, count = 3 * spacing, len(start)
    p, v = wp.array(np.pad(start, ((0, 0), (0, 1))), dtype=wp.vec3), wp.zeros(count, dtype=wp.vec3)
    grid, measures = wp.HashGrid(int(2 / radius), int(3 / radius), 1), wp.zeros(count, dtype=wp.vec4)

    def step():
        grid.build(p, radius)
        wp.launch(measure, count, [grid.id, p, v, radius, weight, measures])
        wp.launch(accelerate, count, [grid.id, p, v, radius, weight, measures, dt])
        wp.launch(drift, count, [p, v, dt])

    scenes.mean_step("dam_break", step, wp.synchronize, scenes.steps(ON_GPU))
    assert np.all(np.abs(v.numpy()) < 3)


def snow():
    start, speeds, side, dt = scenes.snow(scenes.particles(ON_GPU))
    count, nodes = len(start), wp.zeros(side**3, dtype=wp.vec4)
    p, v, affine = wp.array(start, dtype=wp.vec3), wp.array(speeds, dtype=wp.vec3), wp.zeros(count, dtype=wp.mat33)
    strain, plastic = wp.array(np.tile(np.eye(3), (count, 1, 1)), dtype=wp.mat33), wp.ones(count)

    def step():
        nodes.zero_()
        wp.launch(to_nodes, count, [p, v, affine, nodes, side, dt, strain, plastic])
        wp.launch(on_nodes, side**3, [nodes, side, dt])
        wp.launch(from_nodes, count, [p, v, affine, nodes, side, dt])

    scenes.mean_step("snow", step, wp.synchronize, scenes.steps(ON_GPU))
    assert np.all(np.abs(v.numpy()) < 10)


for work in (kernels, dam_break, snow):
    work()
