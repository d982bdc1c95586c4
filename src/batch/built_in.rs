//! The library's own types as elements of batches.

use super::{Element, InLanes};
use crate::layout::Layout;
use crate::number::{Backend, Kind, Lanes, Primitive, Scalar};
use crate::records::*;
use crate::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

macro_rules! elements {
    ($(
        $Type:ident [$($N:ident),*] $(in $L:ident<$rows:tt>)? is $C:tt x $R:tt $(and $flag:ident)?, $zero:expr,
        |$value:ident, $index:ident| $component:expr;
    )+) => {$(
        impl<P: Primitive $(, const $N: usize)* $(, $L: Layout<P, $rows>)?> Element
            for $Type<P $(, $N)* $(, $L)?>
        {
            type Scalar = P;
            type In<B: Backend> = $Type<Lanes<P, B> $(, $N)*>;

            #[allow(unused_parens)]
            const COLUMNS: usize = $C;
            #[allow(unused_parens)]
            const ROWS: usize = $R;
            $(const $flag: bool = matches!(P::KIND, Kind::Float);)?
        }

        impl<P: Primitive, B: Backend $(, const $N: usize)*> InLanes<B>
            for $Type<Lanes<P, B> $(, $N)*>
        {
            type Scalar = P;
            type Plain = $Type<P $(, $N)*>;

            const ZERO: Self = $zero;

            #[inline(always)]
            fn component(&mut self, $index: usize) -> &mut Lanes<P, B> {
                let $value = self;
                $component
            }
        }
    )+};
}
elements! {
    Vector [N] in L<N> is 1 x N and IS_FLOATS, Self::ZERO, |v, i| &mut v[i];
    Matrix [C, R] in L<R> is C x R, Self::ZERO, |m, i| &mut m[i / R][i % R];
    Quaternion [] in L<4> is 1 x 4, Self::ZERO, |q, i| &mut q[i];
    Affine [N] in L<N> is (N + 1) x N, Self::ZERO,
        |a, i| if i < N * N { &mut a.matrix[i / N][i % N] } else { &mut a.translation[i % N] };
    Aabb [N] is 2 x N, Self { min: Vector::ZERO, max: Vector::ZERO },
        |aabb, i| if i < N { &mut aabb.min[i] } else { &mut aabb.max[i - N] };
    Ray [N] is 2 x N, Self { origin: Vector::ZERO, direction: Vector::ZERO },
        |ray, i| if i < N { &mut ray.origin[i] } else { &mut ray.direction[i - N] };
    Segment [N] is 2 x N, Self { start: Vector::ZERO, end: Vector::ZERO },
        |line, i| if i < N { &mut line.start[i] } else { &mut line.end[i - N] };
    Sphere [N] is 1 x (N + 1), Self { center: Vector::ZERO, radius: Scalar::ZERO },
        |ball, i| if i < N { &mut ball.center[i] } else { &mut ball.radius };
    Cubic [N] is 4 x N, Self { controls: [Vector::ZERO; 4] },
        |curve, i| &mut curve.controls[i / N][i % N];
    Plane [] is 1 x 4, Self { normal: Vector::ZERO, offset: Scalar::ZERO },
        |plane, i| if i < 3 { &mut plane.normal[i] } else { &mut plane.offset };
    Frustum [] is 6 x 4, Self { planes: [InLanes::ZERO; 6] },
        |frustum, i| frustum.planes[i / 4].component(i % 4);
    Triangle [] is 3 x 3, Self { a: Vector::ZERO, b: Vector::ZERO, c: Vector::ZERO },
        |face, i| match i / 3 {
            0 => &mut face.a[i % 3],
            1 => &mut face.b[i % 3],
            _ => &mut face.c[i % 3],
        };
    Capsule [N] is 1 x (2 * N + 1), Self { start: Vector::ZERO, end: Vector::ZERO, radius: Scalar::ZERO },
        |capsule, i| match i / N {
            0 => &mut capsule.start[i % N],
            1 => &mut capsule.end[i % N],
            _ => &mut capsule.radius,
        };
    Obb [N] is (N + 2) x N, Self { center: Vector::ZERO, axes: Matrix::ZERO, half_size: Vector::ZERO },
        |obb, i| match i / N {
            0 => &mut obb.center[i % N],
            column if column <= N => &mut obb.axes[column - 1][i % N],
            _ => &mut obb.half_size[i % N],
        };
    Rotation2 [] is 1 x 2, Self { cos: Scalar::ZERO, sin: Scalar::ZERO },
        |turn, i| if i == 0 { &mut turn.cos } else { &mut turn.sin };
    Isometry2 [] is 1 x 4, Self { rotation: InLanes::ZERO, translation: Vector::ZERO },
        |pose, i| if i < 2 { pose.rotation.component(i) } else { &mut pose.translation[i - 2] };
    Isometry3 [] is 1 x 7, Self { rotation: Quaternion::ZERO, translation: Vector::ZERO },
        |pose, i| if i < 4 { &mut pose.rotation[i] } else { &mut pose.translation[i - 4] };
    ScaleRotationTranslation [] is 1 x 10,
        Self { scale: Vector::ZERO, rotation: Quaternion::ZERO, translation: Vector::ZERO },
        |node, i| match i {
            ..3 => &mut node.scale[i],
            3..7 => &mut node.rotation[i - 3],
            _ => &mut node.translation[i - 7],
        };
    Rng [] is 1 x 3, Self { seed: Scalar::ZERO, stream: Scalar::ZERO, position: Scalar::ZERO },
        |rng, i| match i {
            0 => &mut rng.seed,
            1 => &mut rng.stream,
            _ => &mut rng.position,
        };
    DualQuaternion [] in L<4> is 2 x 4, Self::ZERO,
        |motion, i| if i < 4 { &mut motion.real[i] } else { &mut motion.dual[i - 4] };
}
