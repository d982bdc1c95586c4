"""The same work in Taichi, with its defaults: fast math, and atomics. One CPU thread, or with `gpu` a GPU."""

import sys

import numpy as np
import scenes
import taichi as ti
from scenes import HARDENING, LAMBDA, MU, SOUND, TANK, VISCOSITY, WALL

ON_GPU = "gpu" in sys.argv
ti.init(arch=ti.cuda if ON_GPU else ti.cpu, cpu_max_num_threads=1, enable_fallback=False)
FEW, SOME, MANY, CELLS = scenes.sizes(ON_GPU)


def vectors(array):
    field = ti.Vector.field(array.shape[1], ti.f32, len(array))
    field.from_numpy(np.ascontiguousarray(array))
    return field


@ti.data_oriented
class Grid:
    """Taichi has no neighbour search. This is a counting sort into the cells of a known box."""

    def __init__(self, shape, radius, count):
        self.shape, self.scale, self.cells = shape, 1 / radius, int(np.prod(shape))
        self.ends, self.rank = ti.field(ti.i32, self.cells + 1), ti.field(ti.i32, count)
        self.scan = ti.algorithms.PrefixSumExecutor(self.cells + 1) if ON_GPU else None

    @ti.func
    def cell(self, p):
        return ti.math.clamp(ti.cast(p * self.scale, ti.i32) + 1, 1, ti.Vector(self.shape) - 2)

    @ti.func
    def number(self, cell):
        number = 0
        for axis in ti.static(range(len(self.shape) - 1, -1, -1)):
            number = number * self.shape[axis] + cell[axis]
        return number

    @ti.kernel
    def count(self, points: ti.template()):
        for cell in self.ends:
            self.ends[cell] = 0
        for i in points:
            self.rank[i] = ti.atomic_add(self.ends[self.number(self.cell(points[i])) + 1], 1)
        if ti.static(not ON_GPU):
            ti.loop_config(serialize=True)
            for cell in range(self.cells):
                self.ends[cell + 1] += self.ends[cell]

    def build(self, points):
        self.count(points)
        if ON_GPU:
            self.scan.run(self.ends)

    @ti.func
    def place(self, i, p):
        return self.ends[self.number(self.cell(p))] + self.rank[i]

    @ti.func
    def row(self, cell):
        return self.ends[self.number(cell) - 1], self.ends[self.number(cell) + 2]


def gravity():
    bodies, pull = vectors(scenes.points(FEW)), ti.Vector.field(3, ti.f32, FEW)

    @ti.kernel
    def run():
        for i in pull:
            p, total = bodies[i].xyz, ti.Vector([0.0, 0.0, 0.0])
            for j in range(FEW):
                d = bodies[j].xyz - p
                r2 = d.norm_sqr() + 1e-4
                total += d * (bodies[j].w / (r2 * ti.sqrt(r2)))
            pull[i] = total

    scenes.best("gravity", run, ti.sync)


def neighbours():
    h, points = 1 / CELLS, vectors(scenes.points(SOME)[:, :3])
    grid, ordered, rho = Grid((CELLS + 2,) * 3, h, SOME), ti.Vector.field(3, ti.f32, SOME), ti.field(ti.f32, SOME)

    @ti.kernel
    def density():
        for i in points:
            ordered[grid.place(i, points[i])] = points[i]
        for i in ordered:
            p, total = ordered[i], 0.0
            for y, z in ti.static(ti.ndrange((-1, 2), (-1, 2))):
                start, end = grid.row(grid.cell(p) + ti.Vector([0, y, z]))
                for j in range(start, end):
                    w = h * h - (p - ordered[j]).norm_sqr()
                    total += ti.select(w >= 0, w * w * w, 0.0)
            rho[i] = total

    scenes.best("neighbours", lambda: (grid.build(points), density()), ti.sync)


def deposit():
    points, nodes = vectors(scenes.points(MANY)), ti.Vector.field(4, ti.f32, (128, 128, 128))

    @ti.kernel
    def run():
        for i in points:
            p = points[i]
            cell = ti.cast(p.xyz * 127, ti.i32)
            f = p.xyz * 127 - cell
            w = [1 - f, f]
            for z, y, x in ti.static(ti.ndrange(2, 2, 2)):
                nodes[cell.z + z, cell.y + y, cell.x + x] += p * (w[x].x * w[y].y * w[z].z)

    scenes.best("deposit", run, ti.sync)


def dam_break():
    start, spacing, weight, dt = scenes.water(scenes.particles(ON_GPU))
    radius, count = 3 * spacing, len(start)
    grid = Grid((int(TANK / radius) + 3, int(3 / radius) + 3), radius, count)
    position, velocity, p, v = (vectors(array) for array in (start, 0 * start, start, start))
    measures = ti.Vector.field(4, ti.f32, count)

    @ti.kernel
    def advance():
        for i in position:
            place = grid.place(i, position[i])
            p[place], v[place] = position[i], velocity[i]
        for i in p:
            total = 0.0
            for y in ti.static(range(-1, 2)):
                first, end = grid.row(grid.cell(p[i]) + ti.Vector([0, y]))
                for j in range(first, end):
                    square = (p[i] - p[j]).norm_sqr()
                    if square <= radius * radius:
                        q = ti.sqrt(square) / radius
                        total += (1 - q) ** 4 * (1 + 4 * q)
            density = total * weight
            measures[i] = ti.math.vec4(v[i], SOUND**2 * ti.max(density - 1, 0) / density**2, 1 / density)
        for i in p:
            own, push = measures[i], ti.Vector([0.0, 0.0])
            for y in ti.static(range(-1, 2)):
                first, end = grid.row(grid.cell(p[i]) + ti.Vector([0, y]))
                for j in range(first, end):
                    gap = p[i] - p[j]
                    if gap.norm_sqr() <= radius * radius:
                        other = measures[j]
                        closing = (own - other).xy.dot(gap) / (gap.norm_sqr() + 0.0025 * radius**2)
                        friction = VISCOSITY * SOUND * radius / 4 * (own.w + other.w) * closing
                        push += gap * ((own.z + other.z - friction) * (1 - gap.norm() / radius) ** 3)
            inside = ti.math.clamp(p[i], spacing / 2, ti.Vector([TANK - spacing / 2, 1e30]))
            walls = (inside - p[i]) * (SOUND / spacing) ** 2
            velocity[i] = v[i] + (push * (20 * weight / radius**2) + walls - ti.Vector([0.0, 1.0])) * dt
            position[i] = p[i] + velocity[i] * dt

    scenes.mean_step("dam_break", lambda: (grid.build(position), advance()), ti.sync, scenes.steps(ON_GPU))
    assert np.all(np.abs(velocity.to_numpy()) < 3)


def snow():
    start, speeds, side, dt = scenes.snow(scenes.particles(ON_GPU))
    position, velocity, count = vectors(start), vectors(speeds), len(start)
    affine, deformation = (ti.Matrix.field(3, 3, ti.f32, count) for _ in range(2))
    plastic, nodes = ti.field(ti.f32, count), ti.Vector.field(4, ti.f32, (side,) * 3)
    deformation.from_numpy(np.tile(np.eye(3, dtype=np.float32), (count, 1, 1)))
    plastic.fill(1)

    @ti.func
    def stencil(i):
        cell = ti.cast(position[i] * side - 0.5, ti.i32)
        f = position[i] * side - cell
        return cell, f, ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2])

    @ti.kernel
    def step():
        for node in ti.grouped(nodes):
            nodes[node] = ti.Vector.zero(ti.f32, 4)
        for i in position:
            u, sigma, v = ti.svd((ti.Matrix.identity(ti.f32, 3) + affine[i] * dt) @ deformation[i])
            stretches = ti.Vector([sigma[0, 0], sigma[1, 1], sigma[2, 2]])
            elastic = ti.math.clamp(stretches, 0.975, 1.0075)
            volume = elastic.x * elastic.y * elastic.z
            plastic[i] = ti.math.clamp(plastic[i] * stretches.x * stretches.y * stretches.z / volume, 0.6, 20)
            hardness = ti.min(ti.exp(HARDENING * (1 - plastic[i])), 5)
            principal = ((elastic - 1) * elastic * 2 * MU + LAMBDA * (volume - 1) * volume) * hardness
            deformation[i] = (u * ti.Matrix.rows([elastic, elastic, elastic])) @ v.transpose()
            stress = (u * ti.Matrix.rows([principal, principal, principal])) @ u.transpose()
            per_cell = affine[i] / side - stress * (4 * dt * side)
            cell, f, w = stencil(i)
            at_first = velocity[i] - per_cell @ f
            for z, y, x in ti.static(ti.ndrange(3, 3, 3)):
                momentum = ti.math.vec4(at_first + per_cell @ ti.Vector([x, y, z]), 1)
                nodes[cell.z + z, cell.y + y, cell.x + x] += momentum * (w[z, 2] * w[y, 1] * w[x, 0])
        for z, y, x in nodes:
            node, at = nodes[z, y, x], ti.Vector([x, y, z])
            if node.w > 0:
                moved = node.xyz / node.w + ti.Vector([0, -9.81 * dt, 0])
                sticks = (((at < WALL) & (moved < 0)) | ((at > side - WALL) & (moved > 0))).any()
                nodes[z, y, x] = ti.math.vec4(ti.select(sticks, 0.0, moved), node.w)
        for i in position:
            cell, f, w = stencil(i)
            total, moments = ti.Vector.zero(ti.f32, 3), ti.Matrix.zero(ti.f32, 3, 3)
            for z, y, x in ti.static(ti.ndrange(3, 3, 3)):
                share = nodes[cell.z + z, cell.y + y, cell.x + x].xyz * (w[z, 2] * w[y, 1] * w[x, 0])
                total += share
                moments += share.outer_product(ti.Vector([x, y, z]))
            affine[i], velocity[i] = (moments - total.outer_product(f)) * (4 * side), total
            position[i] += total * dt

    scenes.mean_step("snow", step, ti.sync, scenes.steps(ON_GPU))
    assert np.all(np.abs(velocity.to_numpy()) < 10)


for work in (gravity, neighbours, deposit, dam_break, snow):
    work()
