// GLM, in its packed and its aligned types. It guards nothing, and has no affine type.

#define GLM_FORCE_INTRINSICS
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "loops.hpp"

template <int N, glm::qualifier Q> struct Value<glm::vec<N, float, Q>> {
    static constexpr int count = N;
    static auto read(const float* numbers) {
        glm::vec<N, float, Q> v(0);
        for (int i = 0; i < N; i++) v[i] = numbers[i];
        return v;
    }
    static void write(const glm::vec<N, float, Q>& v, float* numbers) {
        for (int i = 0; i < N; i++) numbers[i] = v[i];
    }
};

template <int N, glm::qualifier Q> struct Value<glm::mat<N, N, float, Q>> {
    using Column = Value<glm::vec<N, float, Q>>;
    static constexpr int count = N * N;
    static auto read(const float* numbers) {
        glm::mat<N, N, float, Q> m;
        for (int c = 0; c < N; c++) m[c] = Column::read(numbers + c * N);
        return m;
    }
    static void write(const glm::mat<N, N, float, Q>& m, float* numbers) {
        for (int c = 0; c < N; c++) Column::write(m[c], numbers + c * N);
    }
};

template <glm::qualifier Q> struct Value<glm::qua<float, Q>> {
    static constexpr int count = 4;
    static glm::qua<float, Q> read(const float* n) { return {n[3], n[0], n[1], n[2]}; }
    static void write(const glm::qua<float, Q>& q, float* numbers) {
        std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, numbers);
    }
};

template <glm::qualifier Q> static Job* job_in(const Request& request) {
    using Vec3 = glm::vec<3, float, Q>;
    using Vec4 = glm::vec<4, float, Q>;
    using Mat3 = glm::mat<3, 3, float, Q>;
    using Mat4 = glm::mat<4, 4, float, Q>;
    using Quat = glm::qua<float, Q>;
    using std::pair;

    using Transform = decltype([](const Mat4& m, const Vec3& p) { return Vec3(m * Vec4(p, 1)); });
    auto times = [](const auto& a, const auto& b) { return a * b; };
    auto applied = [](const auto& v, const auto& m) { return m * v; };
    auto scaled = [](float last, const Vec3& a) { return a * last; };
    auto length = [](const Vec3& a, Nothing) { return glm::length(a); };

    Offers offers{request};
    offers.single<Vec3, Vec3>("dot", [](const Vec3& a, const Vec3& b) { return glm::dot(a, b); }, scaled);
    offers.single<Vec3, Vec3>("cross", [](const Vec3& a, const Vec3& b) { return glm::cross(a, b); });
    offers.single<Vec3, pair<Vec3, float>>(
        "lerp", [](const Vec3& a, const auto& b) { return glm::mix(a, b.first, b.second); });
    offers.single<Vec3>("length_fast", length, scaled);
    offers.single<Vec3>("length", length, scaled);
    offers.single<Vec3>(
        "normalize_fast", [](const Vec3& a, Nothing) { return glm::normalize(a); }, std::plus{});
    offers.single<Vec3, Mat3>("mat3_vec3", applied);
    offers.single<Mat3, Mat3>("mat3_mat3", times);
    offers.single<Vec4, Mat4>("mat4_vec4", applied);
    offers.single<Mat4, Mat4>("mat4_mat4", times);
    offers.single<Vec3, Mat4>(
        "transform_point", [](const Vec3& p, const Mat4& m) { return Transform{}(m, p); });
    offers.single<Mat4>("inverse_fast", [](const Mat4& m, Nothing) { return glm::inverse(m); });
    offers.single<Vec3, pair<Quat, Vec3>>(
        "trs",
        [](const Vec3& scale, const auto& pose) {
            Mat4 m = glm::scale(glm::mat4_cast(pose.first), scale);
            m[3] = Vec4(pose.second, 1);
            return m;
        },
        Transform{});
    offers.single<Quat, Quat>("quat_quat", times);
    offers.single<Vec3, Quat>("quat_vec3", applied);
    offers.single<Quat, pair<Quat, float>>(
        "slerp", [](const Quat& a, const auto& b) { return glm::slerp(a, b.first, b.second); });

    offers.map<Vec3, Mat4>("transform_point3", Transform{});
    offers.map<Vec3>("normalize", [](Nothing, const Vec3& p) { return glm::normalize(p); });
    offers.map<Vec3, Quat>("quat * vec3", times);
    offers.map<Vec3, Mat3>("mat3 * vec3", times);
    offers.map<Mat4>("mat4 inverse", [](Nothing, const Mat4& m) { return glm::inverse(m); });
    offers.particle_step<Vec3>();
    offers.skinning<Vec3, Mat4>(Transform{});
    return offers.job;
}

Job* glm_job(std::string_view library, const Request& request) {
    if (library == "GLM packed") return job_in<glm::packed_highp>(request);
    if (library == "GLM aligned") return job_in<glm::aligned_highp>(request);
    return nullptr;
}
