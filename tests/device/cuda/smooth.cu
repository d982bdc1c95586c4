// Follows alinea.cuh. Replaces each point by the midpoint of it and the next one in its block.
using Points = alinea::View<float, 3>;

extern "C" __global__ void smooth(Points out, Points in) {
    __shared__ alinea::Tile<float, 3, 1, 128> tile;
    Points near = tile.view();
    alinea::Size i = blockIdx.x * alinea::Size(blockDim.x) + threadIdx.x;
    if (i < in.len) near.set(threadIdx.x, in.get(i));
    __syncthreads();
    if (i >= in.len) return;

    unsigned next = threadIdx.x + (threadIdx.x + 1 < blockDim.x && i + 1 < in.len);
    auto point = near.get(threadIdx.x);
    for (int row = 0; row < 3; ++row) point[0][row] = (point[0][row] + near.at(next, 0, row)) * 0.5f;
    out.set(i, point);
}

static_assert(sizeof(Points) == 56, "the size of Rust's KernelView");
