// The operations of the `fuse!` benchmark, written by hand.
// An operation maps arrays of `A` and `B` numbers to one of `Out`; matrices go column by column.

template <typename T, int A_, int B_, int Out_>
struct Shape {
    using Scalar = T;
    static constexpr int A = A_, B = B_, Out = Out_;
};

template <typename T, int N>
struct Dot : Shape<T, N, N, 1> {
    __device__ static void apply(const T* a, const T* b, T* out) {
        T sum = 0;
#pragma unroll
        for (int i = 0; i < N; ++i) sum += a[i] * b[i];
        out[0] = sum;
    }
};

template <typename T, int N>
struct Distance : Shape<T, N, N, 1> {
    __device__ static void apply(const T* a, const T* b, T* out) {
        T sum = 0;
#pragma unroll
        for (int i = 0; i < N; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
        out[0] = sqrt(sum);
    }
};

// An N x N matrix times `Columns` columns.
template <typename T, int N, int Columns>
struct Product : Shape<T, N * N, N * Columns, N * Columns> {
    __device__ static void apply(const T* a, const T* b, T* out) {
#pragma unroll
        for (int i = 0; i < N * Columns; ++i) {
            T sum = 0;
#pragma unroll
            for (int k = 0; k < N; ++k) sum += a[k * N + i % N] * b[i / N * N + k];
            out[i] = sum;
        }
    }
};

struct Cross : Shape<float, 3, 3, 3> {
    __device__ static void apply(const float* a, const float* b, float* out) {
#pragma unroll
        for (int i = 0; i < 3; ++i)
            out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
};

struct Rotate : Shape<float, 4, 3, 3> {
    __device__ static void apply(const float* q, const float* v, float* out) {
        float once[3], twice[3];
        Cross::apply(q, v, once);
        Cross::apply(q, once, twice);
#pragma unroll
        for (int i = 0; i < 3; ++i) out[i] = v[i] + 2 * (q[3] * once[i] + twice[i]);
    }
};
