// The same GPU work by hand, with CUB's sort or with atomics, and no fused multiply-add. It prints each one's best milliseconds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <random>
#include <vector>

constexpr unsigned SOME = 1 << 20, MANY = 1 << 22, NOTES = 8 * MANY, NODES = 1 << 21, CELLS = 51, SIDE = CELLS + 2;

void check(cudaError_t error) {
    if (error != cudaSuccess) std::puts(cudaGetErrorString(error)), std::exit(1);
}

template <class T> T* allocate(size_t count, const T* contents = nullptr) {
    T* memory;
    check(cudaMalloc(&memory, count * sizeof(T)));
    check(contents ? cudaMemcpy(memory, contents, count * sizeof(T), cudaMemcpyHostToDevice)
                   : cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

template <class Work> void best(const char* name, Work work) {
    double least = 1e30;
    for (int round = 0; round < 10; round++) {
        auto start = std::chrono::steady_clock::now();
        work();
        check(cudaDeviceSynchronize());
        least = std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::printf("%s: %.4f\n", name, least);
}

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned cell_of(float4 p) {
    return (unsigned(p.z * CELLS + 1) * SIDE + unsigned(p.y * CELLS + 1)) * SIDE + unsigned(p.x * CELLS + 1);
}

__global__ void count_up(unsigned* numbers) { numbers[thread()] = thread(); }
__global__ void find_cells(const float4* points, unsigned* keys) { keys[thread()] = cell_of(points[thread()]); }
__global__ void take(const float4* points, const unsigned* order, float4* sorted) { sorted[thread()] = points[order[thread()]]; }

__global__ void find_starts(const unsigned* keys, unsigned len, unsigned* starts) {
    unsigned low = 0, high = len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (keys[middle] < thread()) low = middle + 1; else high = middle;
    }
    starts[thread()] = low;
}

__global__ void density(const float4* __restrict__ points, const unsigned* __restrict__ starts, float* rho) {
    float4 p = points[thread()];
    float sum = 0;
    for (int row = 0; row < 9; row++) {
        unsigned middle = cell_of(p) + ((row / 3 - 1) * SIDE + row % 3 - 1) * SIDE;
        for (unsigned j = starts[middle - 1], end = starts[middle + 2]; j < end; j++) {
            float4 q = points[j];
            float x = p.x - q.x, y = p.y - q.y, z = p.z - q.z, w = 1.f / (CELLS * CELLS) - (x * x + y * y + z * z);
            if (w >= 0) sum += w * w * w;
        }
    }
    rho[thread()] = sum;
}

__global__ void note(const float4* points, unsigned* keys, float4* terms) {
    float4 p = points[thread() / 8];
    float at[3] = {p.x * 127, p.y * 127, p.z * 127}, weight = 1;
    unsigned node = 0;
    for (int axis = 0; axis < 3; axis++) {
        unsigned cell = at[axis], is_upper = thread() >> axis & 1;
        weight *= is_upper ? at[axis] - cell : 1 - (at[axis] - cell);
        node += (cell + is_upper) << 7 * axis;
    }
    keys[thread()] = node;
    terms[thread()] = make_float4(p.x * weight, p.y * weight, p.z * weight, p.w * weight);
}

__global__ void add_runs(const unsigned* __restrict__ starts, const unsigned* __restrict__ order, const float4* __restrict__ terms, float4* nodes) {
    float4 sum = nodes[thread()];
    for (unsigned at = starts[thread()], end = starts[thread() + 1]; at < end; at++) {
        float4 term = terms[order[at]];
        sum = make_float4(sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w);
    }
    nodes[thread()] = sum;
}

__global__ void deposit_atomically(const float4* points, float* nodes) {
    float4 p = points[thread()];
    float at[3] = {p.x * 127, p.y * 127, p.z * 127}, parts[4] = {p.x, p.y, p.z, p.w};
    for (unsigned corner = 0; corner < 8; corner++) {
        float weight = 1;
        unsigned node = 0;
        for (int axis = 0; axis < 3; axis++) {
            unsigned cell = at[axis], is_upper = corner >> axis & 1;
            weight *= is_upper ? at[axis] - cell : 1 - (at[axis] - cell);
            node += (cell + is_upper) << 7 * axis;
        }
        for (int part = 0; part < 4; part++) atomicAdd(nodes + 4 * node + part, parts[part] * weight);
    }
}

__global__ void histogram(const float* samples, unsigned* counts) { atomicAdd(counts + unsigned(samples[thread()] * 256), 1); }

__global__ void pull(const uint2* __restrict__ edges, unsigned len, const float3* __restrict__ x, float* forces) {
    if (thread() >= len) return;
    uint2 ends = edges[thread()];
    float3 from = x[ends.x], to = x[ends.y];
    float along[3] = {to.x - from.x, to.y - from.y, to.z - from.z};
    float share = 1 - 1 / sqrtf(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]);
    for (int axis = 0; axis < 3; axis++) {
        atomicAdd(forces + 3 * ends.x + axis, along[axis] * share);
        atomicAdd(forces + 3 * ends.y + axis, -along[axis] * share);
    }
}

void cloth(const char* name, unsigned side) {
    std::vector<float3> points;
    std::vector<uint2> all;
    for (unsigned i = 0; i < side * side; i++) points.push_back(make_float3(i % side, i / side, i % 7 * 0.1f));
    for (unsigned i = 0; i < (side - 1) * side - 1; i++)
        for (unsigned step : {1u, side, side + 1}) all.push_back(make_uint2(i, i + step));
    float3* x = allocate(points.size(), points.data());
    uint2* edges = allocate(all.size(), all.data());
    float* forces = allocate<float>(3 * points.size());
    best(name, [&] {
        for (int call = 0; call < 10; call++) pull<<<all.size() / 256 + 1, 256>>>(edges, all.size(), x, forces);
    });
}

int main() {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit(0, 0.999f);
    std::vector<float4> all(MANY);
    std::vector<unsigned> random_keys(MANY);
    for (auto& p : all) p = make_float4(unit(random), unit(random), unit(random), unit(random));
    for (auto& key : random_keys) key = random() % NODES;

    float4 *points = allocate(MANY, all.data()), *terms = allocate<float4>(NOTES), *nodes = allocate<float4>(NODES);
    unsigned *given = allocate(MANY, random_keys.data()), *starts = allocate<unsigned>(NODES + 256);
    unsigned *keys = allocate<unsigned>(NOTES), *sorted = allocate<unsigned>(NOTES);
    unsigned *numbers = allocate<unsigned>(NOTES), *order = allocate<unsigned>(NOTES);
    float* rho = allocate<float>(SOME);
    size_t bytes = 0;
    check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, sorted, numbers, order, NOTES, 0, 21));
    char* room = allocate<char>(bytes);
    count_up<<<NOTES / 256, 256>>>(numbers);
    auto sort = [&](unsigned* keys, unsigned len, int bits, unsigned groups) {
        check(cub::DeviceRadixSort::SortPairs(room, bytes, keys, sorted, numbers, order, len, 0, bits));
        if (groups) find_starts<<<groups / 256 + 1, 256>>>(sorted, len, starts);
    };

    best("sort", [&] { sort(given, MANY, 21, 0); });
    best("neighbours", [&] {
        find_cells<<<SOME / 256, 256>>>(points, keys);
        sort(keys, SOME, 18, SIDE * SIDE * SIDE);
        take<<<SOME / 256, 256>>>(points, order, terms);
        density<<<SOME / 128, 128>>>(terms, starts, rho);
    });
    best("deposit", [&] {
        note<<<NOTES / 256, 256>>>(points, keys, terms);
        sort(keys, NOTES, 21, NODES);
        add_runs<<<NODES / 256, 256>>>(starts, order, terms, nodes);
    });
    best("deposit_atomic", [&] { deposit_atomically<<<MANY / 256, 256>>>(points, &nodes->x); });
    best("histogram", [&] { histogram<<<4 * MANY / 256, 256>>>(&points->x, starts); });
    cloth("small_cloth", 256);
    cloth("cloth", 1024);
}
