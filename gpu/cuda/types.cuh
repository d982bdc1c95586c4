// alinea's layouts in CUDA C++. The sizes and alignments here follow from C++'s own rules; the
// Rust side appends a static_assert of its numbers for each type in use.

template <class T, int N, int BYTES = alignof(T)> struct Vector { T elements[N]; };
template <class T, int BYTES> struct alignas(BYTES) Vector<T, 2, BYTES> { T x, y; };
template <class T, int BYTES> struct alignas(BYTES) Vector<T, 3, BYTES> { T x, y, z; };
template <class T, int BYTES> struct alignas(BYTES) Vector<T, 4, BYTES> { T x, y, z, w; };

// A 3-vector whose fourth lane is a field, so that assignment writes it.
template <class T, int BYTES = 4 * sizeof(T)> struct alignas(BYTES) Padded { T x, y, z, padding; };

template <class T, int N> using Aligned = Vector<T, N, N * sizeof(T)>;

template <class Column, int C> struct Matrix { Column columns[C]; };

template <class V, int BYTES> struct alignas(BYTES) AlignTo { V value; };

// NVRTC has no <cstddef>, and 13.0 has no __builtin_offsetof either.
#define OFFSET(TYPE, FIELD) __INTADDR__(&((TYPE*)0)->FIELD)

#if __CUDACC_VER_MAJOR__ < 13
using double4_32a = Aligned<double, 4>;
using longlong4_32a = Aligned<long long, 4>;
using ulonglong4_32a = Aligned<unsigned long long, 4>;
#endif
