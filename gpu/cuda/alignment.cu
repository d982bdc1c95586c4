// The alignment benchmark's operations. The Rust side declares TERMS before this file, and a
// KERNEL for each operation and storage after it.

using Index = unsigned long long;

template <class V> __device__ V add(V a, V b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

template <class V> __device__ V scale(V v, float s) {
    return {v.x * s, v.y * s, v.z * s, v.w * s};
}

template <class V> __device__ V times(Matrix<V, 4> m, V v) {
    return add(add(scale(m.columns[0], v.x), scale(m.columns[1], v.y)),
               add(scale(m.columns[2], v.z), scale(m.columns[3], v.w)));
}

// In these two, a fourth lane becomes zero if there is one.
template <class V> __device__ V add3(V a, V b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class V> __device__ V cross3(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class V> __device__ void store(V& out, V value) {
    out = value;
}

// A compiler may or may not write the gap at the end of this struct; here it must not.
__device__ void store(Vector<float, 3, 16>& out, Vector<float, 3, 16> value) {
    out.x = value.x;
    out.y = value.y;
    out.z = value.z;
}

template <class M, class V>
__device__ void transform(M m, const V* v, V* out, Index, Index i) {
    out[i] = times(m, v[i]);
}

// Every partial sum goes to memory, as with `out[i] += ..` when `out` may overlap `v`.
template <class M, class V>
__device__ void transform_sum(M m, const V* v, V* out, Index count, Index i) {
    V sum = {};
#pragma unroll 1
    for (int k = 0; k < TERMS; k++) {
        sum = add(sum, times(m, v[min(i + k, count - 1)]));
        out[i] = sum;
    }
}

template <class M, class V>
__device__ void transform_each(const M* m, const V* v, V* out, Index, Index i) {
    out[i] = times(m[i], v[i]);
}

template <class M>
__device__ void product(const M* a, const M* b, M* out, Index, Index i) {
    M left = a[i], right = b[i];
    out[i] = {times(left, right.columns[0]), times(left, right.columns[1]),
              times(left, right.columns[2]), times(left, right.columns[3])};
}

template <class V>
__device__ void dot(const V* a, const V* b, float* out, Index, Index i) {
    V p = a[i], q = b[i];
    out[i] = (p.x * q.x + p.z * q.z) + (p.y * q.y + p.w * q.w);
}

template <class V>
__device__ void cross(const V* a, const V* b, V* out, Index, Index i) {
    store(out[i], cross3(a[i], b[i]));
}

template <class V>
__device__ void cross_sum(const V* a, const V* b, V* out, Index count, Index i) {
    V left = a[i], sum = {};
#pragma unroll 1
    for (int k = 0; k < TERMS; k++) {
        sum = add3(sum, cross3(left, b[min(i + k, count - 1)]));
        store(out[i], sum);
    }
}

template <class V>
__device__ void gather(const V* v, const unsigned* indices, V* out, Index, Index i) {
    out[i] = v[indices[i]];
}

#define KERNEL(NAME, OPERATION, A, B, OUT)                             \
    extern "C" __global__ void NAME(A a, B b, OUT* out, Index count) { \
        Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;        \
        if (i < count) OPERATION(a, b, out, count, i);                 \
    }
