// The loops of `benches/single/job.rs` and `benches/batch/peers.rs`, for any library's types.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "job.hpp"

// A library's operations are lambdas, and `flatten` inlines them with all that they call.
#define LOOP [[gnu::noinline, gnu::flatten]]

constexpr size_t BATCH = 128, CHAIN = 1024, JOINTS = 65;

// Every array starts a page, so that all libraries meet the same cache conflicts.
template <class A, class B, class F, class Fed, size_t LEN> struct Single : Job {
    using R = std::invoke_result_t<F, A, B>;
    static constexpr size_t OUT = LEN == CHAIN ? 1 : LEN;

    alignas(4096) A a[LEN];
    alignas(4096) B b[LEN];
    alignas(4096) R out[OUT];

    explicit Single(const Request& request) {
        if (request.len != LEN) throw std::length_error("the loops differ from Rust's in length");
        std::ranges::copy(read_all<A>(request.inputs[0], LEN), a);
        std::ranges::copy(read_all<B>(request.inputs[1], LEN), b);
    }

    LOOP void run() override {
        if constexpr (LEN == CHAIN) {
            R last = F{}(a[0], b[0]);
            for (size_t i = 1; i < LEN; i++) last = F{}(Fed{}(last, a[i]), b[i]);
            out[0] = last;
        } else {
            for (size_t i = 0; i < LEN; i++) out[i] = F{}(a[i], b[i]);
        }
    }

    std::vector<float> results() const override { return write_all(out, OUT); }
};

struct Last {
    template <class A> const A& operator()(const A& last, const A&) const { return last; }
};

// Keeps the job that the request names, among those that a library offers.
struct Offers {
    const Request& request;
    Job* job = nullptr;

    // In a chain, `a` is what `Fed` makes of the last result and a fresh `a`.
    template <class A, class B = Nothing, class F, class Fed = Last>
    void single(const std::string& name, F, Fed = {}) {
        if (request.is("throughput/" + name)) job = new Single<A, B, F, Fed, BATCH>(request);
        if (request.is("chain/" + name)) job = new Single<A, B, F, Fed, CHAIN>(request);
    }

    template <class T> T uniform() const { return Value<T>::read(request.inputs[1]); }
    template <class T> std::vector<T> all(int input) const {
        return read_all<T>(request.inputs[input], request.len);
    }

    // `out[i] = function(uniform, input[i])`, where `prepare` converts the uniform beforehand.
    template <class T, class U = Nothing, class F, class Prepare = std::identity>
    void map(std::string_view name, F, Prepare prepare = {}) {
        if (!request.is(name)) return;
        update(all<T>(0), all<T>(0), prepare(uniform<U>()),
               [](T& out, const T& input, const auto& uniform) { out = F{}(uniform, input); });
    }

    template <class Vec3> void particle_step() {
        if (!request.is("particle step")) return;
        update(all<Vec3>(0), all<Vec3>(2), uniform<float>(),
               [](Vec3& position, const Vec3& velocity, float dt) { position += velocity * dt; });
    }

    template <class Vec3, class Mat4, class Transform> void skinning(Transform) {
        if (!request.is("skinning")) return;
        struct Vertex {
            Vec3 point;
            std::array<uint16_t, 4> joints;
            std::array<float, 4> weights;
        };
        std::vector<Vertex> vertices;
        for (const Vec3& point : all<Vec3>(0)) {
            size_t first = 4 * vertices.size();
            Vertex& vertex = vertices.emplace_back(Vertex{point, {}, {}});
            std::copy_n(request.inputs[2] + first, 4, vertex.joints.begin());
            std::copy_n(request.inputs[3] + first, 4, vertex.weights.begin());
        }
        update(all<Vec3>(0), vertices, read_all<Mat4>(request.inputs[1], JOINTS),
               [](Vec3& out, const Vertex& vertex, const std::vector<Mat4>& poses) {
                   auto part = [&](int k) { return poses[vertex.joints[k]] * vertex.weights[k]; };
                   out = Transform{}(Mat4(part(0) + part(1) + part(2) + part(3)), vertex.point);
               });
    }

  private:
    template <class T, class B, class U, class Step> struct Update : Job {
        std::vector<T> out;
        std::vector<B> input;
        U uniform;

        Update(std::vector<T> out, std::vector<B> input, U uniform)
            : out(out), input(input), uniform(uniform) {}

        // Like Rust's references, `__restrict` tells the compiler that nothing overlaps.
        LOOP static void sweep(T* __restrict out, const B* __restrict input,
                               const U& __restrict uniform, size_t len) {
            for (size_t i = 0; i < len; i++) Step{}(out[i], input[i], uniform);
        }

        void run() override { sweep(out.data(), input.data(), uniform, out.size()); }
        std::vector<float> results() const override { return write_all(out.data(), out.size()); }
    };

    template <class T, class B, class U, class Step>
    void update(std::vector<T> out, std::vector<B> input, U uniform, Step) {
        job = new Update<T, B, U, Step>(out, input, uniform);
    }
};
