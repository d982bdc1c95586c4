// Reports how the device lays out a type, and passes values through its named fields.

// Finds element `r` of a vector of R.
template <int R, class V> __device__ auto& in_column(V& v, int r) {
    if constexpr (R == 2) return r == 0 ? v.x : v.y;
    else if constexpr (R == 3) return r == 0 ? v.x : r == 1 ? v.y : v.z;
    else if constexpr (R == 4) return r == 0 ? v.x : r == 1 ? v.y : r == 2 ? v.z : v.w;
    else return v.elements[r];
}

// Finds element `k` of a value, counting down each column of R in turn.
template <int R, class V> __device__ auto& element(V& v, int k) {
    return in_column<R>(v, k);
}
template <int R, class Column, int C> __device__ auto& element(Matrix<Column, C>& m, int k) {
    return in_column<R>(m.columns[k / R], k % R);
}
template <int R, class V, int BYTES> __device__ auto& element(AlignTo<V, BYTES>& wrapper, int k) {
    return element<R>(wrapper.value, k);
}

// Writes the size, the alignment and each element's offset to `report`. Then reads the elements of
// `count` values into the flat array `marks`, and writes them into `copies`.
template <class V, class T, int C, int R>
__device__ void probe(unsigned* report, V* values, T* marks, V* copies, int count) {
    report[0] = sizeof(V);
    report[1] = alignof(V);
#pragma unroll 1
    for (int n = 0; n < count * C * R; n++) {
        int i = n / (C * R), k = n % (C * R);
        T& source = element<R>(values[i], k);
        report[2 + k] = (char*)&source - (char*)&values[i];
        marks[n] = source;
        element<R>(copies[i], k) = source;
    }
}

#define PROBE(NAME, V, T, C, R)                                                                    \
    extern "C" __global__ void NAME(unsigned* report, V* values, T* marks, V* copies, int count) { \
        probe<V, T, C, R>(report, values, marks, copies, count);                                   \
    }
