//! Each operation once, from an array of arguments to an array of results, over any `Real`.

use alinea::camera::{ClipSpace, DepthRange};
use alinea::geometry::{Aabb, Capsule, Cubic, Frustum, Obb, Plane, Ray, Segment, Sphere, Triangle};
use alinea::number::{Mask, Number};
use alinea::transform::{Isometry2, Isometry3, Rotation2, ScaleRotationTranslation};
use alinea::{
    DualQuaternion, EulerRot, Layout, Matrix, Quaternion, Real, SmallLayout, Vector, glm,
};

/// How many arguments and results an operation may have. The rest are zero.
pub const SLOTS: usize = 24;
pub type Numbers<T> = Vector<T, SLOTS>;
/// The result that is 1 where a fallible operation has no answer.
pub const NO_ANSWER: usize = SLOTS - 1;

pub struct Operation<T: Real> {
    pub name: &'static str,
    pub run: fn(&[T; SLOTS]) -> Numbers<T>,
}

/// A value that can be laid out among the results.
trait Outcome<T: Real> {
    fn write(self, results: &mut Vec<T>);
}

impl<T: Real> Outcome<T> for T {
    fn write(self, results: &mut Vec<T>) {
        results.push(self);
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Outcome<T> for Vector<T, N, L> {
    fn write(self, results: &mut Vec<T>) {
        results.extend(self.to_array());
    }
}

impl<T: Real, L: Layout<T, 4>> Outcome<T> for Quaternion<T, L> {
    fn write(self, results: &mut Vec<T>) {
        results.extend(self.to_array());
    }
}

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Outcome<T> for Matrix<T, C, R, L> {
    fn write(self, results: &mut Vec<T>) {
        results.extend(self.to_cols_array_2d().as_flattened());
    }
}

macro_rules! results {
    ($($value:expr),+ $(; if $exists:expr)?) => {{
        let mut results: Vec<T> = Vec::new();
        $(Outcome::write($value, &mut results);)+
        assert!(results.len() <= NO_ANSWER);
        results.resize(SLOTS, T::ZERO);
        $(results[NO_ANSWER] = flag::<T>(!$exists);)?
        Numbers::from_slice(&results)
    }};
}

#[inline(always)]
fn flag<T: Real>(mask: T::Mask) -> T {
    mask.select(T::ONE, T::ZERO)
}

/// A function pointer is never inlined, so `outlined` gives each body the lanes' instruction set.
macro_rules! operations {
    (|$x:ident| $($name:ident => $body:expr,)+) => {
        vec![$(Operation {
            name: stringify!($name),
            run: |$x| T::Mask::outlined(#[inline(always)] || $body),
        }),+]
    };
}

/// Reads values of one scalar and layout from the arguments.
struct Read<T, L>(std::marker::PhantomData<(T, L)>);

impl<T: Real, L: SmallLayout<T>> Read<T, L> {
    fn vec2(x: &[T], at: usize) -> Vector<T, 2, L> {
        Vector::from_slice(&x[at..])
    }

    fn vec3(x: &[T], at: usize) -> Vector<T, 3, L> {
        Vector::from_slice(&x[at..])
    }

    fn vec4(x: &[T], at: usize) -> Vector<T, 4, L> {
        Vector::from_slice(&x[at..])
    }

    fn quat(x: &[T], at: usize) -> Quaternion<T, L> {
        Quaternion::from_slice(&x[at..])
    }

    #[inline(always)]
    fn pose(x: &[T], at: usize) -> DualQuaternion<T, L> {
        let rotation = Self::quat(x, at).normalize();
        DualQuaternion::from_rotation_translation(rotation, Self::vec3(x, at + 4))
    }

    fn mat3(x: &[T]) -> Matrix<T, 3, 3, L> {
        Matrix::from_cols_slice(x)
    }

    fn mat4(x: &[T]) -> Matrix<T, 4, 4, L> {
        Matrix::from_cols_slice(x)
    }

    #[inline(always)]
    fn projection(x: &[T]) -> Matrix<T, 4, 4, L> {
        glm::perspective_rh_zo(x[0], x[1], x[2], x[3]).to_layout()
    }

    /// The operations that the outside cases name. Results past those expected are extras.
    fn of_the_cases() -> Vec<Operation<T>> {
        operations! {
            |x|
            normalize => results!(Self::vec3(x, 0).normalize()),
            try_normalize => {
                let (direction, exists) = Self::vec3(x, 0).checked_normalize();
                results!(direction; if exists)
            },
            length => results!(Self::vec3(x, 0).length()),
            min_element => results!(Self::vec3(x, 0).min_element()),
            angle_between => results!(Self::vec3(x, 0).angle_between(Self::vec3(x, 3))),
            refract => results!(Self::vec3(x, 0).refract(Self::vec3(x, 3), x[6])),
            vector_slerp => results!(Self::vec3(x, 0).slerp(Self::vec3(x, 3), x[6])),
            vector_slerp_length => {
                let between = Self::vec3(x, 0).slerp(Self::vec3(x, 3), x[6]);
                results!(between.length(), between.dot(Self::vec3(x, 0)))
            },
            lerp => results!(Vector::<T, 3, L>::splat(x[0]).lerp(Vector::splat(x[1]), x[2])),
            slerp => results!(Self::quat(x, 0).slerp(Self::quat(x, 4), x[8])),
            quat_angle_between => results!(Self::quat(x, 0).angle_between(Self::quat(x, 4))),
            to_scaled_axis => results!(Self::quat(x, 0).to_scaled_axis()),
            from_scaled_axis => results!(Quaternion::from_scaled_axis(Self::vec3(x, 0))),
            quat_from_mat3 => results!(Quaternion::from_mat3(&Self::mat3(x))),
            rotation_arc_applied => {
                let from = Self::vec3(x, 0);
                results!(Quaternion::from_rotation_arc(from, Self::vec3(x, 3)) * from)
            },
            euler_round_trip => {
                let (a, b, c) = Self::quat(x, 0).to_euler(EulerRot::ZYX);
                results!(Quaternion::<T, L>::from_euler(EulerRot::ZYX, a, b, c), a, b, c)
            },
            decompose_round_trip => {
                let ((s, r, t), fits) = Self::mat4(x).checked_to_scale_rotation_translation();
                results!(Matrix::<T, 4, 4, L>::from_scale_rotation_translation(s, r, t); if fits)
            },
            mat3_try_inverse => {
                let (inverse, exists) = Self::mat3(x).checked_inverse();
                results!(inverse; if exists)
            },
            mat4_try_inverse => {
                let (inverse, exists) = Self::mat4(x).checked_inverse();
                results!(inverse; if exists)
            },
            look_at_rh_applied => {
                let center = Self::vec3(x, 3);
                let view = glm::look_at_rh(Self::vec3(x, 0), center, Self::vec3(x, 6));
                results!(view.transform_point3(center), view.resize::<3, 3>())
            },
            perspective_depth => {
                let point = Vector::<T, 3, L>::ZERO.with_z(x[4]);
                results!(Self::projection(x).project_point3(point).z)
            },
            unproject_ndc => results!(Self::projection(x).inverse().project_point3(Self::vec3(x, 4))),
            round => results!(glm::round(x[0])),
            floor => results!(glm::floor(x[0])),
            fract => results!(glm::fract(x[0])),
            modulo => results!(glm::modulo(x[0], x[1])),
            min => results!(glm::min(x[0], x[1])),
            max => results!(glm::max(x[0], x[1])),
            pack_half => word(glm::pack_half1x16(x[0].cast::<f32>()).cast::<u32>()),
            pack_unorm4x8 => word(glm::pack_unorm4x8(Self::vec4(x, 0))),
            pack_snorm4x8 => word(glm::pack_snorm4x8(Self::vec4(x, 0))),
            symmetric_eigenvalues => {
                let (values, vectors) = Self::mat3(x).symmetric_eigen();
                results!(values, vectors)
            },
            singular_values => {
                let (u, values, v) = Self::mat3(x).svd();
                results!(values, u, v)
            },
        }
    }

    /// The other formulas that take a layout, for comparing bits.
    fn others() -> Vec<Operation<T>> {
        operations! {
            |x|
            directions => {
                let (a, b) = (Self::vec3(x, 0), Self::vec3(x, 3));
                results!(
                    a.reject_from(b), a.move_towards(b, x[6]), a.clamp_length(x[6], x[7]),
                    a.reflect(b), a.rotate_towards(b, x[6]), a.midpoint(b), a.angle_to(b, a.zxy()),
                    a.to_spherical().1
                )
            },
            flat_and_four => {
                let (a, b) = (Self::vec2(x, 0), Self::vec2(x, 2));
                let (c, d) = (Self::vec4(x, 4), Self::vec4(x, 8));
                results!(
                    a.rotate_towards(b, x[4]), a.div_euclid(b), a.rem_euclid(b), c.angle_between(d),
                    c.orthonormalize(d.normalize()), c.min_position().cast_into::<T>(),
                    c.max(-T::MAX).is_negative_bitmask().cast_into::<T>()
                )
            },
            turns => {
                let (p, q) = (Self::quat(x, 0).normalize(), Self::quat(x, 4).normalize());
                let (axis, angle) = p.to_axis_angle();
                let (a, b, c) = q.to_euler(EulerRot::YXYEx);
                results!(p.rotate_towards(q, x[8]), p.slerp_long(q, x[8]), axis, angle, a, b, c)
            },
            exponentials => {
                let q = Self::quat(x, 0);
                results!(q.exp(), q.ln(), q.integrate(Self::vec3(x, 4), x[7]))
            },
            screws => {
                let (a, b) = (Self::pose(x, 0), Self::pose(x, 7));
                let (screw, blend) = (a.sclerp(b, x[14]), a.lerp(b, x[14]));
                results!(screw.real, screw.dual, blend.transform_point3(Self::vec3(x, 15)))
            },
            qr => {
                let (q, r) = Self::mat3(x).qr();
                results!(q, r)
            },
            polar => {
                let (rotation, stretch) = Self::mat3(x).polar();
                results!(rotation, stretch)
            },
            solve => {
                let (solution, exists) = Self::mat4(x).checked_solve(Self::vec4(x, 16));
                results!(solution; if exists)
            },
        }
    }
}

/// Splits a packed word into halves, which an `f32` holds exactly.
#[inline(always)]
fn word<T: Real>(word: <T::Mask as Mask>::Integer<u32>) -> Numbers<T> {
    let base = Number::from_i64(1 << 16);
    results!((word % base).cast_into::<T>(), (word / base).cast_into::<T>())
}

/// The formulas that have only the packed layout, or none.
fn without_layout<T: Real>() -> Vec<Operation<T>> {
    fn point<T: Real>(x: &[T], index: usize) -> Vector<T, 3> {
        Vector::from_slice(&x[3 * index..])
    }
    #[inline(always)]
    fn pose<T: Real>(x: &[T], at: usize) -> Isometry3<T> {
        Isometry3::new(Quaternion::from_slice(&x[at..]).normalize(), point(&x[at + 4..], 0))
    }
    operations! {
        |x|
        rigid_poses => {
            let (a, b) = (pose(x, 0), pose(x, 7));
            let node = ScaleRotationTranslation::new(point(x, 5), a.rotation, a.translation);
            let child = node.inv_mul(b.into());
            let [first, second] = [0, 2].map(|at| Vector::from_slice(&x[at..]));
            let flat = Isometry2::new(Rotation2::from_direction(first), second);
            let blend = flat.lerp(flat.inverse(), x[18]);
            let product = a * b;
            results!(
                product.rotation, product.translation, child.scale, child.translation,
                blend.rotation.direction(), blend.translation
            )
        },
        solids => {
            let Isometry3 { rotation, translation } = pose(x, 0);
            let obb = Obb::new(translation, Matrix::<T, 3, 3>::from_quat(rotation), point(x, 3).abs());
            let (a, b, c) = (point(x, 4), point(x, 5), point(x, 6));
            let (capsule, ray) = (Capsule::new(a, b, x[7].abs()), Ray::new(c, point(x, 7)));
            let (through_box, _) = ray.checked_intersect_obb(obb);
            let (through_capsule, _) = ray.checked_intersect_capsule(capsule);
            results!(
                through_box.0, through_box.1, through_capsule.0, through_capsule.1,
                obb.closest_point(a), obb.signed_distance(a), obb.surface_area(),
                flag::<T>(obb.intersects_aabb(capsule.aabb())), flag::<T>(capsule.intersects_obb(obb))
            )
        },
        picking => {
            let (pixel, size) = (Vector::from_slice(&x[16..]), Vector::from_slice(&x[18..]));
            let projection = Matrix::<T, 4, 4>::from_cols_slice(x);
            let ray = Ray::through_pixel(pixel, size, pose(x, 17).into(), projection, ClipSpace::WGPU);
            results!(ray.origin, ray.direction)
        },
        octahedral_normals => {
            let flat = point(x, 0).to_octahedral();
            results!(flat, Vector::<T, 3>::from_octahedral(flat))
        },
        rays => {
            let ray = Ray::new(point(x, 0), point(x, 1));
            let (a, b, c) = (point(x, 2), point(x, 3), point(x, 4));
            let ((t, weights), hit) = ray.checked_intersect_triangle(Triangle::new(a, b, c));
            let (ball, _) = ray.checked_intersect_sphere(Sphere::new(a, x[15]));
            let (aabb, _) = ray.checked_intersect_aabb(Aabb::from_points([a, b]));
            let (plane, _) = ray.checked_intersect_plane(Plane::new(a, x[15]));
            results!(t, weights, ball.0, ball.1, aabb.0, aabb.1, plane; if hit)
        },
        closest_points => {
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| point(x, index));
            let (first, second) = Segment::new(a, b).closest_points(Segment::new(c, d));
            let curve = Cubic::from_catmull_rom([a, b, c, d]);
            results!(first, second, Triangle::new(a, b, c).closest_point(d), curve.position(x[12]))
        },
        culling => {
            let matrix = Matrix::<T, 4, 4>::from_cols_slice(x);
            let frustum = Frustum::from_matrix(matrix, DepthRange::ZeroToOne);
            let ball = Sphere::new(point(x, 6), x[21]);
            let kept = [frustum.intersects_sphere(ball), frustum.intersects_aabb(ball.aabb())];
            results!(flag::<T>(kept[0]), flag::<T>(kept[1]), frustum.planes[5].offset)
        },
        large_solve => {
            let matrix = Matrix::<T, 6, 6>::from_fn(|c, r| x[(c * 5 + r * (c + 1)) % 23]);
            let (solution, exists) = matrix.checked_solve(Vector::from_slice(&x[18..]));
            results!(solution; if exists)
        },
        trigonometry => {
            let (a, b) = (x[0], x[1]);
            results!(a.sin(), a.cos(), a.tan(), a.asin(), a.acos(), a.atan(), a.atan2(b), a.hypot(b))
        },
        powers => {
            let (a, b) = (x[0], x[1]);
            results!(
                a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.ln_1p(), a.log2(), a.log10(), a.powf(b),
                a.powi(-3), a.cbrt(), a % b
            )
        },
        hyperbolics => {
            let a = x[0];
            results!(a.sinh(), a.cosh(), a.tanh(), a.asinh(), a.acosh(), a.atanh())
        },
    }
}

/// Returns every operation, in one order for all `T` and `L`.
pub fn all<T: Real, L: SmallLayout<T>>() -> Vec<Operation<T>> {
    [Read::<T, L>::of_the_cases(), Read::<T, L>::others(), without_layout()]
        .into_iter()
        .flatten()
        .collect()
}
