"""The same queries in Warp, on the device that the argument names. `src/warp.rs` sends the requests."""

import os
import struct
import sys
import time

# Whatever Warp prints must stay out of the replies.
REPLIES = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)

import numpy as np
import warp as wp

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False})
wp.set_device(sys.argv[1])
CLOCK = time.process_time if sys.argv[1] == "cpu" else time.perf_counter
FAR = 1e18
Floats, Integers, Vectors = (wp.array(dtype=kind) for kind in (float, int, wp.vec3))


@wp.kernel
def cast(mesh: wp.uint64, origins: Vectors, directions: Vectors, t: Floats, triangle: Integers):
    i = wp.tid()
    hit = wp.mesh_query_ray(mesh, origins[i], directions[i], FAR)
    t[i] = wp.where(hit.result, hit.t, wp.inf)
    triangle[i] = wp.where(hit.result, hit.face, -1)


@wp.kernel
def any_hit(mesh: wp.uint64, origins: Vectors, directions: Vectors, is_hit: Floats):
    i = wp.tid()
    is_hit[i] = wp.where(wp.mesh_query_ray_anyhit(mesh, origins[i], directions[i], FAR), 1.0, 0.0)


@wp.kernel
def closest(mesh: wp.uint64, points: Vectors, on_surface: Vectors):
    i = wp.tid()
    found = wp.mesh_query_point_no_sign(mesh, points[i], FAR)
    on_surface[i] = wp.mesh_eval_position(mesh, found.face, found.u, found.v)


def prepare(stored, kind, tree, leaf_size):
    """Returns the work to time, and a function that gives its answers."""
    vertices = wp.array(np.frombuffer(stored["vertices"], np.float32).reshape(-1, 3), dtype=wp.vec3)
    triangles = wp.array(np.frombuffer(stored["triangles"], np.int32), dtype=int)
    options = {} if tree == "default" else {"bvh_constructor": tree}
    options |= {} if leaf_size == "default" else {"bvh_leaf_size": int(leaf_size)}
    mesh = wp.Mesh(vertices, triangles, **options)
    if kind == "build":
        return lambda: wp.Mesh(vertices, triangles, **options), list
    if kind == "refit":
        return mesh.refit, list

    queries = np.frombuffer(stored["queries"], np.float32).reshape(-1, 3)
    inputs = [queries] if kind == "closest" else [queries[0::2], queries[1::2]]
    kernel, types = {"cast": (cast, [float, int]), "any_hit": (any_hit, [float]), "closest": (closest, [wp.vec3])}[kind]
    outputs = [wp.zeros(len(inputs[0]), dtype=one) for one in types]
    arrays = [wp.array(np.ascontiguousarray(one), dtype=wp.vec3) for one in inputs] + outputs
    recorded = wp.launch(kernel, len(inputs[0]), [mesh.id, *arrays], record_cmd=True)

    # Its default argument keeps alive what the recorded launch points to.
    def answers(_kept=(mesh, arrays)):
        first = outputs[0].numpy()
        return np.linalg.norm(first - queries, axis=1) if kind == "closest" else first

    return recorded.launch, answers


def seconds(work):
    wp.synchronize_device()
    start = CLOCK()
    work()
    wp.synchronize_device()
    return CLOCK() - start


def serve():
    stored, jobs = {}, {}
    while line := sys.stdin.buffer.readline():
        request, *words, length = line.decode().split()
        data, job, reply = sys.stdin.buffer.read(int(length)), tuple(words), b""
        if request == "version":
            reply = wp.__version__.encode()
        elif request == "store":
            stored[words[0]] = data
            jobs.clear()
        elif request == "prepare":
            try:
                jobs[job] = prepare(stored, *job)
            except RuntimeError as error:
                reply = repr(error).encode()
        elif request == "run":
            reply = struct.pack("<d", seconds(jobs[job][0]))
        elif request == "answers":
            reply = np.asarray(jobs[job][1](), np.float32).tobytes()
        REPLIES.write(struct.pack("<Q", len(reply)) + reply)
        REPLIES.flush()


serve()
