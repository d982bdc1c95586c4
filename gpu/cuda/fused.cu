// The kernels that `fuse!` is measured against. Follows alinea.cuh and a choice of `Operation`.

using Scalar = Operation::Scalar;
using Array = alinea::View<Scalar, 1>;

template <int Len, int Alignment = sizeof(Scalar)>
struct alignas(Alignment) Numbers {
    Scalar at[Len];
};

__device__ alinea::Size thread_index() {
    return blockIdx.x * alinea::Size(blockDim.x) + threadIdx.x;
}

// Each thread computes straight from its own structs in plain arrays, as through references.
extern "C" __global__ void naive_by_reference(Array out, Array a, Array b) {
    alinea::Size i = thread_index();
    if (i >= out.len) return;
    auto element = [i](Array array, int len) { return reinterpret_cast<Scalar*>(array.base) + i * len; };
    Operation::apply(element(a, Operation::A), element(b, Operation::B), element(out, Operation::Out));
}

// Each thread first copies its own structs to registers.
extern "C" __global__ void naive_by_value(Array out, Array a, Array b) {
    alinea::Size i = thread_index();
    if (i >= out.len) return;
    auto left = reinterpret_cast<const Numbers<Operation::A>*>(a.base)[i];
    auto right = reinterpret_cast<const Numbers<Operation::B>*>(b.base)[i];
    Numbers<Operation::Out> result;
    Operation::apply(left.at, right.at, result.at);
    reinterpret_cast<Numbers<Operation::Out>*>(out.base)[i] = result;
}

// A thread moves `Width` neighbours of each column at once. A column's capacity ends on 128 bytes, so
// the last thread stays within it.
template <int Width>
using Group = Numbers<Width, Width * sizeof(Scalar)>;

template <int Width>
__device__ Group<Width>& own_group(Array array, int component) {
    return reinterpret_cast<Group<Width>*>(array.base + component * array.row_stride)[thread_index()];
}

template <int Width, int Components>
__device__ void load(Array array, Scalar (&into)[Width][Components]) {
#pragma unroll
    for (int c = 0; c < Components; ++c) {
        Group<Width> loaded = own_group<Width>(array, c);
#pragma unroll
        for (int k = 0; k < Width; ++k) into[k][c] = loaded.at[k];
    }
}

template <int Width>
__device__ void over_columns(Array out, Array a, Array b) {
    if (thread_index() * Width >= out.len) return;
    Scalar left[Width][Operation::A], right[Width][Operation::B], result[Width][Operation::Out];
    load(b, right);
    load(a, left);
#pragma unroll
    for (int k = 0; k < Width; ++k) Operation::apply(left[k], right[k], result[k]);
#pragma unroll
    for (int c = 0; c < Operation::Out; ++c) {
        Group<Width> stored;
#pragma unroll
        for (int k = 0; k < Width; ++k) stored.at[k] = result[k][c];
        own_group<Width>(out, c) = stored;
    }
}

extern "C" __global__ void tuned_1(Array out, Array a, Array b) { over_columns<1>(out, a, b); }
extern "C" __global__ void tuned_2(Array out, Array a, Array b) { over_columns<2>(out, a, b); }
extern "C" __global__ void tuned_4(Array out, Array a, Array b) { over_columns<4>(out, a, b); }
