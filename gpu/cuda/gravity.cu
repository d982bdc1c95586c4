// The kernels that the gravity formulas are measured against. Compiled with no implicit fusing.

constexpr int TILE = 256;

// The operations of the formula `gravity`.
struct Exact {
    static __device__ void add(float3 d, float mass, float3& sum) {
        float r2 = d.x * d.x + d.y * d.y + d.z * d.z + 1e-4f;
        float pull = mass / (r2 * sqrtf(r2));
        sum = {sum.x + d.x * pull, sum.y + d.y * pull, sum.z + d.z * pull};
    }
};

// What fast math makes of it: fused, and with the hardware's approximate root. Its bits differ.
struct Fast {
    static __device__ void add(float3 d, float mass, float3& sum) {
        float r2 = fmaf(d.x, d.x, fmaf(d.y, d.y, fmaf(d.z, d.z, 1e-4f))), r;
        asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(r2));
        float pull = mass * r * (r * r);
        sum = {fmaf(d.x, pull, sum.x), fmaf(d.y, pull, sum.y), fmaf(d.z, pull, sum.z)};
    }
};

// `count` is a multiple of the tile, which is the block's size. `pull` has three columns.
template <typename Force>
__device__ void tiled(float* pull, const float4* bodies, unsigned count) {
    __shared__ float4 tile[TILE];
    unsigned i = blockIdx.x * TILE + threadIdx.x;
    float4 p = bodies[i];
    float3 sum = {};
    for (unsigned start = 0; start < count; start += TILE) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 16
        for (int j = 0; j < TILE; j++) {
            float4 body = tile[j];
            Force::add({body.x - p.x, body.y - p.y, body.z - p.z}, body.w, sum);
        }
        __syncthreads();
    }
    pull[i] = sum.x;
    pull[count + i] = sum.y;
    pull[2 * count + i] = sum.z;
}

extern "C" __global__ void exact(float* pull, const float4* bodies, unsigned count) {
    tiled<Exact>(pull, bodies, count);
}

extern "C" __global__ void fast(float* pull, const float4* bodies, unsigned count) {
    tiled<Fast>(pull, bodies, count);
}
