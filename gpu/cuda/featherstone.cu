// The step that the formula in src/long_bodies/featherstone.rs is measured against, name for name.
// Follows alinea.cuh, and the Rust side's LINKS, UNROLLED, LINK_BYTES and GRAVITY.

#define INLINE __device__ __forceinline__

INLINE float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE float3 operator*(float3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
INLINE float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE float3 normalize(float3 v) { return v * rsqrtf(dot(v, v)); }

INLINE float3 cross(float3 a, float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// By columns.
struct Mat3 { float3 x, y, z; };

INLINE Mat3 operator+(Mat3 a, Mat3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Mat3 operator-(Mat3 a, Mat3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE float3 operator*(Mat3 m, float3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
INLINE Mat3 operator*(Mat3 a, Mat3 b) { return {a * b.x, a * b.y, a * b.z}; }
INLINE Mat3 outer_product(float3 a, float3 b) { return {a * b.x, a * b.y, a * b.z}; }
INLINE Mat3 cross_columns(float3 v, Mat3 m) { return {cross(v, m.x), cross(v, m.y), cross(v, m.z)}; }

INLINE Mat3 transpose(Mat3 m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

// Rodrigues' formula.
INLINE Mat3 from_axis_angle(float3 axis, float angle) {
    float sine, cosine;
    sincosf(angle, &sine, &cosine);
    float3 s = axis * sine;
    Mat3 turn = {{cosine, s.z, -s.y}, {-s.z, cosine, s.x}, {s.y, -s.x, cosine}};
    return turn + outer_product(axis, axis * (1.0f - cosine));
}

// A motion, or a moment and a force.
struct Spatial { float3 angular, linear; };

INLINE Spatial operator+(Spatial a, Spatial b) { return {a.angular + b.angular, a.linear + b.linear}; }
INLINE Spatial operator*(Spatial v, float s) { return {v.angular * s, v.linear * s}; }
INLINE float dot(Spatial a, Spatial b) { return dot(a.angular, b.angular) + dot(a.linear, b.linear); }
INLINE Spatial cross_spin(Spatial v, float3 spin) { return {cross(v.angular, spin), cross(v.linear, spin)}; }

INLINE Spatial cross_force(Spatial v, Spatial force) {
    return {cross(v.angular, force.angular) + cross(v.linear, force.linear), cross(v.angular, force.linear)};
}

INLINE Spatial motion_in_child(Spatial motion, Mat3 rotation, float3 offset) {
    Mat3 back = transpose(rotation);
    return {back * motion.angular, back * (motion.linear + cross(motion.angular, offset))};
}

INLINE Spatial force_in_parent(Spatial force, Mat3 rotation, float3 offset) {
    float3 linear = rotation * force.linear;
    return {rotation * force.angular + cross(offset, linear), linear};
}

// A symmetric 6x6 matrix. Its lower left block is the transpose of `coupling`.
struct Inertia { Mat3 angular, coupling, linear; };

INLINE Inertia operator+(Inertia a, Inertia b) {
    return {a.angular + b.angular, a.coupling + b.coupling, a.linear + b.linear};
}

INLINE Inertia minus_outer_product(Inertia m, Spatial a, Spatial b) {
    return {m.angular - outer_product(a.angular, b.angular), m.coupling - outer_product(a.angular, b.linear),
            m.linear - outer_product(a.linear, b.linear)};
}

INLINE Spatial operator*(Inertia m, Spatial motion) {
    return {m.angular * motion.angular + m.coupling * motion.linear,
            transpose(m.coupling) * motion.angular + m.linear * motion.linear};
}

INLINE Spatial times_spin(Inertia m, float3 spin) { return {m.angular * spin, transpose(m.coupling) * spin}; }

INLINE Inertia in_parent(Inertia m, Mat3 rotation, float3 offset) {
    Mat3 back = transpose(rotation);
    Mat3 turned = rotation * m.coupling * back, linear = rotation * m.linear * back;
    Mat3 coupling = turned + cross_columns(offset, linear);
    Mat3 angular = rotation * m.angular * back + transpose(cross_columns(offset, transpose(turned))) +
                   cross_columns(offset, transpose(coupling));
    return {angular, coupling, linear};
}

struct Link {
    float3 axis, offset;
    float mass;
    float3 first_moment;
    Mat3 inertia;
};
static_assert(sizeof(Link) == LINK_BYTES, "Rust's Link has another size");

INLINE Spatial momentum(Link link, Spatial velocity) {
    return {link.inertia * velocity.angular + cross(link.first_moment, velocity.linear),
            velocity.linear * link.mass + cross(velocity.angular, link.first_moment)};
}

INLINE Inertia spatial_inertia(Link link) {
    float3 h = link.first_moment;
    float m = link.mass;
    return {link.inertia, {{0, h.z, -h.y}, {-h.z, 0, h.x}, {h.y, -h.x, 0}}, {{m, 0, 0}, {0, m, 0}, {0, 0, m}}};
}

// In Soa, each number of a robot has a column: the angles, then the speeds, then the torques.
extern "C" __global__ void step_all(alinea::View<float, 3 * LINKS> robots, const Link* __restrict__ links, float dt) {
    alinea::Size robot = blockIdx.x * alinea::Size(blockDim.x) + threadIdx.x;
    if (robot >= robots.len) return;
    float* __restrict__ angles = &robots.at(robot, 0, 0);
    alinea::Size pitch = robots.row_stride / sizeof(float);
    float* __restrict__ speeds = angles + LINKS * pitch;
    const float* __restrict__ torques = speeds + LINKS * pitch;

    float3 axes[LINKS];
    Mat3 rotations[LINKS];
    Spatial velocities[LINKS], velocity = {};
#pragma unroll UNROLLED
    for (int i = 0; i < LINKS; i++) {
        axes[i] = normalize(links[i].axis);
        rotations[i] = from_axis_angle(axes[i], angles[i * pitch]);
        velocity = motion_in_child(velocity, rotations[i], links[i].offset);
        velocity.angular = velocity.angular + axes[i] * speeds[i * pitch];
        velocities[i] = velocity;
    }

    float drives[LINKS];
    Spatial gains[LINKS], bias = {};
    Inertia inertia = {};
#pragma unroll UNROLLED
    for (int i = LINKS - 1; i >= 0; i--) {
        Link link = links[i];
        float3 axis = axes[i];
        velocity = velocities[i];
        inertia = inertia + spatial_inertia(link);
        bias = bias + cross_force(velocity, momentum(link, velocity));
        Spatial response = times_spin(inertia, axis);
        float mobility = 1.0f / dot(axis, response.angular);
        drives[i] = (torques[i * pitch] - dot(axis, bias.angular)) * mobility;
        gains[i] = response * mobility;
        if (i > 0) {
            Spatial coriolis = cross_spin(velocity, axis * speeds[i * pitch]);
            inertia = minus_outer_product(inertia, response, gains[i]);
            bias = bias + inertia * coriolis + response * drives[i];
            inertia = in_parent(inertia, rotations[i], link.offset);
            bias = force_in_parent(bias, rotations[i], link.offset);
        }
    }

    Spatial acceleration = {{}, GRAVITY * -1.0f};
#pragma unroll UNROLLED
    for (int i = 0; i < LINKS; i++) {
        float angle = angles[i * pitch], speed = speeds[i * pitch];
        Spatial coriolis = cross_spin(velocities[i], axes[i] * speed);
        acceleration = motion_in_child(acceleration, rotations[i], links[i].offset) + coriolis;
        float of_joint = drives[i] - dot(gains[i], acceleration);
        acceleration.angular = acceleration.angular + axes[i] * of_joint;
        speed += of_joint * dt;
        speeds[i * pitch] = speed;
        angles[i * pitch] = angle + speed * dt;
    }
}
