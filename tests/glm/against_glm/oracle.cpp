// Prints what GLM gives. Each line of standard input names a table, and holds four words and the
// bits of 24 doubles. Each .inc file lists the expressions of the Rust file of its name.
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/ext.hpp>
#include <glm/ext/scalar_common.hpp>
#include <glm/ext/scalar_ulp.hpp>
#include <glm/gtx/compatibility.hpp>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>
using namespace glm;

template <class T> void put(T value) { std::printf("%.17g ", double(value)); }
void put(uint64 value) { put(uint32(value)), put(uint32(value >> 32)); }
void put(int64 value) { put(uint64(value)); }
template <length_t N, class T> void put(vec<N, T> v) { for (int i = 0; i < N; i++) put(v[i]); }
template <length_t C, length_t R, class T> void put(mat<C, R, T> m) { for (int i = 0; i < C; i++) put(m[i]); }
template <class T> void put(qua<T> q) { put(vec<4, T>(q.x, q.y, q.z, q.w)); }
// The comma orders a call that writes through a reference before the read of what it wrote.
#define BOTH(first, second) (put(first), second)
#define CASE(...) put((__VA_ARGS__)), std::puts("");

uint64 words[4];
double numbers[24];

template <class T> void shapes() {
    T n[24];
    for (int i = 0; i < 24; i++) n[i] = T(numbers[i]);
    T x = n[0], y = n[1], z = n[2], fov = x * T(0.5) + T(1.5), left = x - 2, right = y + 2, bottom = z - 2, top = n[3] + 2;
    T near = n[4] + 2, far = n[5] + 50, far_out = 300;
    vec<2, T> v2 = make_vec2(n), u2 = make_vec2(n + 4), t2 = make_vec2(n + 7);
    vec<3, T> v3 = make_vec3(n), u3 = make_vec3(n + 4), t3 = make_vec3(n + 7);
    vec<4, T> v4 = make_vec4(n), u4 = make_vec4(n + 4);
    mat<4, 4, T> m4 = make_mat4(n + 8) + mat<4, 4, T>(6), lens = perspective(fov, top, near, far);
    mat<4, 4, T> model = row(m4, 3, vec<4, T>(0, 0, 0, 1));
    qua<T> raw = make_quat(n), q = normalize(raw), r = normalize(make_quat(n + 4));
    // A rotation, with the same bits on both sides.
    mat<3, 3, T> turn = make_mat3(n + 15);
    vec<3, T> ahead = turn[0], normal = turn[1];
    ivec4 viewport(10, 20, 640, 480);
#define BOX left, right, bottom, top, near, far
#define PICTURE fov, right, top, near, far
#include "shapes.inc"
}

template <class T> void scalars() {
    T x = T(numbers[0]), y = T(numbers[1]), z = T(numbers[2]), whole;
    vec<2, T> v(x, y), u(z, x);
    int steps = words[0] % 5, power = int(words[1] % 700) - 350, exponent;
    T nearby = T(numbers[3]);
#include "scalars.inc"
}

void packing() {
    typedef float T;
    uint64 w = words[0];
    u64vec4 w4(words[0], words[1], words[2], words[3]);
    vec4 v4(numbers[0], numbers[1], numbers[2], numbers[3]);
    vec3 v3(v4);
    vec2 v2(v4);
    T x = v4.x;
    uint a = words[0], b = words[1], high, low;
    int upper, lower;
#include "packing.inc"
}

template <class T> void integers() {
    T x = T(words[0]), y = T(words[1]), half = x / 2, step = T(words[2] % 50 + 1);
    int width = 8 * sizeof(T), offset = words[2] % width, count = words[3] % (width - offset + 1);
    vec<2, T> v(x, y);
#include "integers.inc"
}

int main() {
    std::string table;
    while (std::cin >> table) {
        uint64 bits[24];
        for (uint64& word : words) std::cin >> word;
        for (uint64& word : bits) std::cin >> word;
        std::memcpy(numbers, bits, sizeof bits);
#define TABLE(...) if (table == #__VA_ARGS__) __VA_ARGS__();
#include "tables.inc"
    }
}
