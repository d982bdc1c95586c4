// Eigen: its fixed-size types, and for batches also whole 3xN matrices.

#include <Eigen/Dense>

#include "loops.hpp"

using Vec3 = Eigen::Vector3f;
using Vec4 = Eigen::Vector4f;
using Mat3 = Eigen::Matrix3f;
using Mat4 = Eigen::Matrix4f;
using Quat = Eigen::Quaternionf;
using Affine = Eigen::Affine3f;

template <int ROWS, int COLUMNS> struct Value<Eigen::Matrix<float, ROWS, COLUMNS>> {
    using Matrix = Eigen::Matrix<float, ROWS, COLUMNS>;
    static constexpr int count = ROWS * COLUMNS;
    static Matrix read(const float* numbers) { return Matrix::Map(numbers); }
    static void write(const Matrix& m, float* numbers) { Matrix::Map(numbers) = m; }
};

template <> struct Value<Quat> {
    static constexpr int count = 4;
    static Quat read(const float* numbers) { return Quat(numbers); }
    static void write(const Quat& q, float* numbers) { Vec4::Map(numbers) = q.coeffs(); }
};

template <> struct Value<Affine> {
    using Rows = Eigen::Matrix<float, 3, 4>;
    static constexpr int count = 12;
    static Affine read(const float* numbers) { return Affine(Rows(Rows::Map(numbers))); }
    static void write(const Affine& a, float* numbers) { Rows::Map(numbers) = a.affine(); }
};

// Each lambda names its result's type: `auto` would return an unevaluated expression.
static Job* fixed_size(const Request& request) {
    using std::pair;
    using Transform = decltype([](const Mat4& m, const Vec3& p) -> Vec3 {
        return (m * Vec4(p.x(), p.y(), p.z(), 1)).head<3>();
    });
    auto times = []<class T>(const auto& a, const T& b) -> T { return a * b; };
    auto applied = []<class T>(const T& v, const auto& m) -> T { return m * v; };
    auto scaled = [](float last, const Vec3& a) -> Vec3 { return a * last; };
    auto added = [](const Vec3& last, const Vec3& a) -> Vec3 { return a + last; };
    auto length = [](const Vec3& a, Nothing) { return a.norm(); };

    Offers offers{request};
    offers.single<Vec3, Vec3>("dot", [](const Vec3& a, const Vec3& b) { return a.dot(b); }, scaled);
    offers.single<Vec3, Vec3>("cross", [](const Vec3& a, const Vec3& b) -> Vec3 { return a.cross(b); });
    offers.single<Vec3, pair<Vec3, float>>("lerp", [](const Vec3& a, const auto& b) -> Vec3 {
        return a * (1 - b.second) + b.first * b.second;
    });
    offers.single<Vec3>("length_fast", length, scaled);
    offers.single<Vec3>("length", length, scaled);
    offers.single<Vec3>("normalize_fast", [](const Vec3& a, Nothing) -> Vec3 { return a / a.norm(); }, added);
    offers.single<Vec3>("normalize", [](const Vec3& a, Nothing) -> Vec3 { return a.normalized(); }, added);
    offers.single<Vec3, Mat3>("mat3_vec3", applied);
    offers.single<Mat3, Mat3>("mat3_mat3", times);
    offers.single<Vec4, Mat4>("mat4_vec4", applied);
    offers.single<Mat4, Mat4>("mat4_mat4", times);
    offers.single<Vec3, Mat4>(
        "transform_point", [](const Vec3& p, const Mat4& m) { return Transform{}(m, p); });
    offers.single<Mat4>("inverse_fast", [](const Mat4& m, Nothing) -> Mat4 { return m.inverse(); });
    offers.single<Mat4>("inverse", [](const Mat4& m, Nothing) {
        Mat4 inverse;
        bool invertible;
        m.computeInverseWithCheck(inverse, invertible);
        return invertible ? inverse : m;
    });
    offers.single<Vec3, pair<Quat, Vec3>>(
        "trs",
        [](const Vec3& scale, const auto& pose) -> Mat4 {
            return Affine().fromPositionOrientationScale(pose.second, pose.first, scale).matrix();
        },
        Transform{});
    offers.single<Affine, Affine>("affine_affine", times);
    offers.single<Quat, Quat>("quat_quat", times);
    offers.single<Vec3, Quat>("quat_vec3", applied);
    offers.single<Quat, pair<Quat, float>>(
        "slerp", [](const Quat& a, const auto& b) { return a.slerp(b.second, b.first); });

    offers.map<Vec3, Mat4>("transform_point3", Transform{});
    offers.map<Vec3>("normalize", [](Nothing, const Vec3& p) -> Vec3 { return p / p.norm(); });
    offers.map<Vec3, Quat>("quat * vec3", times);
    offers.map<Vec3, Mat3>("mat3 * vec3", times);
    offers.map<Mat4>("mat4 inverse", [](Nothing, const Mat4& m) -> Mat4 { return m.inverse(); });
    offers.particle_step<Vec3>();
    offers.skinning<Vec3, Mat4>(Transform{});
    return offers.job;
}

// Row-major, so that each coordinate is contiguous and Eigen's packets run along the points.
using Points = Eigen::Matrix<float, 3, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::Array<float, 1, Eigen::Dynamic>;

template <class Step> struct Whole : Job {
    Points out, input;
    Step step;

    Whole(const Request& request, int input, Step step)
        : out(Eigen::Matrix3Xf::Map(request.inputs[0], 3, request.len)),
          input(Eigen::Matrix3Xf::Map(request.inputs[input], 3, request.len)),
          step(step) {}

    LOOP void run() override { step(out, input); }

    std::vector<float> results() const override {
        std::vector<float> numbers(out.size());
        Eigen::Matrix3Xf::Map(numbers.data(), 3, out.cols()) = out;
        return numbers;
    }
};

static auto combined_rows(const Mat3& m, int r, const Points& p) {
    return m(r, 0) * p.row(0).array() + m(r, 1) * p.row(1).array() + m(r, 2) * p.row(2).array();
}

// A product is one matrix expression, or else an array expression for each row.
template <bool BY_ROWS> static void multiply(Points& out, const Mat3& m, const Points& p) {
    if constexpr (BY_ROWS) {
        for (int r = 0; r < 3; r++) out.row(r) = combined_rows(m, r, p);
    } else {
        out.noalias() = m.lazyProduct(p);
    }
}

template <bool BY_ROWS> static Job* whole(const Request& request) {
    const float* uniform = request.inputs[1];
    if (request.is("transform_point3")) {
        Mat4 m = Value<Mat4>::read(uniform);
        Mat3 linear = m.topLeftCorner<3, 3>();
        Vec3 offset = m.col(3).head<3>();
        return new Whole(request, 0, [=](Points& out, const Points& p) {
            if constexpr (BY_ROWS) {
                for (int r = 0; r < 3; r++) out.row(r) = combined_rows(linear, r, p) + offset[r];
            } else {
                out.noalias() = linear.lazyProduct(p).colwise() + offset;
            }
        });
    }
    if (request.is("mat3 * vec3")) {
        return new Whole(request, 0, [m = Value<Mat3>::read(uniform)](Points& out, const Points& p) {
            multiply<BY_ROWS>(out, m, p);
        });
    }
    // For more than one vector, Eigen's manual advises making a matrix of the quaternion.
    if (request.is("quat * vec3")) {
        return new Whole(request, 0, [q = Quat(uniform)](Points& out, const Points& p) {
            multiply<BY_ROWS>(out, q.toRotationMatrix(), p);
        });
    }
    if (request.is("normalize")) {
        return new Whole(request, 0, [scale = Row(request.len)](Points& out, const Points& p) mutable {
            if constexpr (BY_ROWS) {
                auto square = [&](int r) { return p.row(r).array().square(); };
                scale = (square(0) + square(1) + square(2)).rsqrt();
                for (int r = 0; r < 3; r++) out.row(r) = p.row(r).array() * scale;
            } else {
                out = p.colwise().normalized();
            }
        });
    }
    if (request.is("particle step") && !BY_ROWS) {
        return new Whole(request, 2, [dt = *uniform](Points& positions, const Points& velocities) {
            positions += velocities * dt;
        });
    }
    return nullptr;
}

Job* eigen_job(std::string_view library, const Request& request) {
    if (library == "Eigen") return fixed_size(request);
    if (library == "Eigen 3xN") return whole<false>(request);
    if (library == "Eigen 3xN rows") return whole<true>(request);
    return nullptr;
}
