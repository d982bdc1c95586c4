// Prints what GLM gives. For each line of standard input (a word and 24 numbers) it evaluates
// the expressions in cases.inc, first with float and then with double.
#include <cstdio>
#include <glm/ext.hpp>
using namespace glm;

template <class T> void put(T value) { std::printf("%.17g ", double(value)); }
void put(uint64 value) { put(uint32(value)), put(uint32(value >> 32)); }
void put(int64 value) { put(uint64(value)); }
template <length_t N, class T> void put(vec<N, T> v) { for (int i = 0; i < N; i++) put(v[i]); }
template <length_t C, length_t R, class T> void put(mat<C, R, T> m) { for (int i = 0; i < C; i++) put(m[i]); }
template <class T> void put(qua<T> q) { put(vec<4, T>(q.x, q.y, q.z, q.w)); }

template <class T> void evaluate(uint64 w, const double* numbers) {
    T n[24];
    for (int i = 0; i < 24; i++) n[i] = T(numbers[i]);
    T x = n[0], y = n[1], z = n[2], fov = x * T(0.5) + T(1.5), left = x - 2, right = y + 2, bottom = z - 2, top = n[3] + 2;
    T near = n[4] + 2, far = n[5] + 50, far_out = 300;
    vec<2, T> v2 = make_vec2(n);
    vec<3, T> v3 = make_vec3(n), u3 = make_vec3(n + 4), t3 = make_vec3(n + 7);
    vec<4, T> v4 = make_vec4(n), u4 = make_vec4(n + 4);
    mat<4, 4, T> m4 = make_mat4(n + 8) + mat<4, 4, T>(6), lens = perspective(fov, top, near, far);
    mat<4, 4, T> mirror = scale(mat<4, 4, T>(1), vec<3, T>(1, 1, -1));
    qua<T> q = normalize(qua<T>(n[3], x, y, z)), r = normalize(qua<T>(n[7], n[4], n[5], n[6]));
    ivec4 viewport(10, 20, 640, 480);
#define BOX left, right, bottom, top, near, far
#define PICTURE fov, right, top, near, far
#define CASE(...) put(__VA_ARGS__), std::puts("");
#include "cases.inc"
}

int main() {
    unsigned long long word;
    double numbers[24];
    while (std::scanf("%llu", &word) == 1) {
        for (double& number : numbers) if (std::scanf("%lf", &number) != 1) return 1;
        evaluate<float>(word, numbers);
        evaluate<double>(word, numbers);
    }
}
