"""The conjugate gradients of `solver.rs` in JAX, compiled as one function."""

import jax
import jax.numpy as jnp
import scenes

SIDE, ITERATIONS = 512, 20


def laplacian(u):
    wide = jnp.pad(u, 1)
    return 4 * u - (wide[1:-1, :-2] + wide[1:-1, 2:]) - (wide[:-2, 1:-1] + wide[2:, 1:-1])


def iterate(_, state):
    x, r, p, old = state
    q = laplacian(p)
    step = old / jnp.sum(p * q)
    x, r = x + p * step, r - q * step
    new = jnp.sum(r * r)
    return x, r, r + p * (new / old), new


def solver(unroll):
    return jax.jit(lambda b: jax.lax.fori_loop(0, ITERATIONS, iterate, (0 * b, b, b, jnp.sum(b * b)), unroll=unroll))


sources = jnp.asarray(scenes.points(SIDE * SIDE // 4).reshape(SIDE, SIDE))
for name, solve in [("gradients", solver(False)), ("gradients_unrolled", solver(True))]:
    scenes.best(name, lambda: jax.block_until_ready(solve(sources)), lambda: None)
