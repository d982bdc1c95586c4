// What the benchmarks ask of a C++ library. `benches/support/cpp.rs` is the other side.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

struct Request {
    const char* job;
    // How many elements, or steps of a chain.
    size_t len;
    // Arrays of plain numbers: matrices by columns, quaternions as x, y, z, w.
    const float* const* inputs;

    bool is(std::string_view name) const { return name == job; }
};

// One loop with its data.
struct Job {
    virtual ~Job() = default;
    virtual void run() = 0;
    virtual std::vector<float> results() const = 0;
};

// A type as plain numbers: `count`, `read` and `write`.
template <class T> struct Value;

struct Nothing {};

template <> struct Value<Nothing> {
    static constexpr int count = 0;
    static Nothing read(const float*) { return {}; }
};

template <> struct Value<float> {
    static constexpr int count = 1;
    static float read(const float* numbers) { return *numbers; }
    static void write(float value, float* numbers) { *numbers = value; }
};

template <class A, class B> struct Value<std::pair<A, B>> {
    static constexpr int count = Value<A>::count + Value<B>::count;
    static std::pair<A, B> read(const float* numbers) {
        return {Value<A>::read(numbers), Value<B>::read(numbers + Value<A>::count)};
    }
};

template <class T> std::vector<T> read_all(const float* numbers, size_t len) {
    std::vector<T> values;
    for (size_t i = 0; i < len; i++) values.push_back(Value<T>::read(numbers + i * Value<T>::count));
    return values;
}

template <class T> std::vector<float> write_all(const T* values, size_t len) {
    std::vector<float> numbers(len * Value<T>::count);
    for (size_t i = 0; i < len; i++) Value<T>::write(values[i], &numbers[i * Value<T>::count]);
    return numbers;
}

// Each returns null where the library lacks the job.
Job* glm_job(std::string_view library, const Request&);
Job* eigen_job(std::string_view library, const Request&);
