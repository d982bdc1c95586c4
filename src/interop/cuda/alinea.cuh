// Views of alinea's batches for CUDA C++ kernels. It needs no other header, so NVRTC takes it.
#ifndef ALINEA_CUH
#define ALINEA_CUH

namespace alinea {

using Size = unsigned long long;

// One element: `value[column][row]`. A vector is one column, and a quaternion is x, y, z, w.
template <typename T, int Rows, int Columns = 1>
struct Value {
    T columns[Columns][Rows];

    __device__ T* operator[](int column) { return columns[column]; }
    __device__ const T* operator[](int column) const { return columns[column]; }
};

// Elements in Aos, Soa or Blocked storage, in global or shared memory. As a kernel's parameter it
// takes Rust's `KernelView`. Indices are not checked, and padding is left as it is.
template <typename T, int Rows, int Columns = 1>
struct View {
    static constexpr Size block_len = 16;

    char* base;
    Size len;
    Size first;  // The position of element 0 within its block.
    Size element_stride, block_stride, row_stride, column_stride;  // In bytes.

    __device__ T& at(Size index, int column, int row) const {
        Size position = first + index;
        Size start = position / block_len * block_stride + position % block_len * element_stride;
        return *reinterpret_cast<T*>(base + start + column * column_stride + row * row_stride);
    }

    __device__ Value<T, Rows, Columns> get(Size index) const {
        Value<T, Rows, Columns> value;
        for (int column = 0; column < Columns; ++column)
            for (int row = 0; row < Rows; ++row) value[column][row] = at(index, column, row);
        return value;
    }

    __device__ void set(Size index, const Value<T, Rows, Columns>& value) const {
        for (int column = 0; column < Columns; ++column)
            for (int row = 0; row < Rows; ++row) at(index, column, row) = value[column][row];
    }
};

// Storage for `Len` elements, to declare `__shared__`. It is Soa, so neighbouring threads that use
// neighbouring elements are in different banks.
template <typename T, int Rows, int Columns, int Len>
struct Tile {
    T components[Columns][Rows][Len];

    __device__ View<T, Rows, Columns> view() {
        Size size = sizeof(T), row = Len * size, block = View<T, Rows, Columns>::block_len * size;
        return {reinterpret_cast<char*>(components), Len, 0, size, block, row, Rows * row};
    }
};

}  // namespace alinea

#endif
