// The alignment benchmark's types. The sizes and alignments here follow from C++'s own rules; the
// Rust side appends a static_assert of its numbers for each type in use.

template <class T, int N, int BYTES = alignof(T)> struct Vector;
template <class T, int BYTES> struct alignas(BYTES) Vector<T, 3, BYTES> { T x, y, z; };
template <class T, int BYTES> struct alignas(BYTES) Vector<T, 4, BYTES> { T x, y, z, w; };

// A 3-vector whose fourth lane is a field, so that assignment writes it.
template <class T, int BYTES = 4 * sizeof(T)> struct alignas(BYTES) Padded { T x, y, z, padding; };

template <class T, int N> using Aligned = Vector<T, N, N * sizeof(T)>;

template <class Column, int C> struct Matrix { Column columns[C]; };
