//! Tumbles boxes in free flight: in a plain loop over structs, in `Soa` batches, and on a GPU.
//!
//! `cargo run --release --example rigid_bodies`
//!
//! `--features cuda` adds a simulated GPU, and `--features cuda -- --gpu` a real one.

use alinea::batch::{Batch, Soa};
use alinea::{Mat3, Matrix3, Quat, Quaternion, Real, Vec3, Vector3, fuse, vec3};

type Error = Box<dyn std::error::Error>;

const BODIES: u8 = 20;
const STEPS: u32 = 250;
const DT: f32 = 1.0 / 50.0;

#[derive(Clone, Copy)]
struct Body {
    orientation: Quat,
    /// The angular momentum in the world's axes. With no torque, it never changes.
    momentum: Vec3,
    /// In the body's own axes.
    inverse_inertia: Mat3,
}

impl Body {
    /// A box of unit mass that spins almost about its middle axis, which makes it flip over.
    fn spinning_box(wobble: f32) -> Self {
        let squares = vec3(1.0, 2.0, 3.0).powf(2.0);
        let inertia = Mat3::from_diagonal((squares.element_sum() - squares) / 12.0);
        let momentum = inertia * vec3(wobble, 3.0, 0.0);
        Self { orientation: Quat::IDENTITY, momentum, inverse_inertia: inertia.inverse() }
    }

    fn energy(self) -> f32 {
        0.5 * self.momentum.dot(spin(self.orientation, self.momentum, self.inverse_inertia))
    }
}

/// The angular velocity. `T` is `f32` in the plain loop, and lanes or a GPU's number in `fuse!`.
#[inline(always)]
fn spin<T: Real>(q: Quaternion<T>, momentum: Vector3<T>, inverse: Matrix3<T>) -> Vector3<T> {
    let rotation = Matrix3::from_quat(q);
    rotation * (inverse * (rotation.transpose() * momentum))
}

/// The orientation after `dt`, by the midpoint rule.
#[inline(always)]
fn turn<T: Real>(
    q: Quaternion<T>,
    momentum: Vector3<T>,
    inverse: Matrix3<T>,
    dt: T,
) -> Quaternion<T> {
    let halfway = q.integrate(spin(q, momentum, inverse), dt * T::from_f64(0.5));
    q.integrate(spin(halfway, momentum, inverse), dt)
}

fn main() -> Result<(), Error> {
    let start: Vec<_> = (1..=BODIES).map(|i| Body::spinning_box(0.01 * f32::from(i))).collect();

    let mut bodies = start.clone();
    for _ in 0..STEPS {
        for body in &mut bodies {
            body.orientation = turn(body.orientation, body.momentum, body.inverse_inertia, DT);
        }
    }
    let mut changes =
        bodies.iter().zip(&start).map(|(now, then)| now.energy() / then.energy() - 1.0);
    assert!(changes.all(|change| change.abs() < 1e-3), "the energy has drifted");
    let expected: Vec<Quat> = bodies.iter().map(|body| body.orientation).collect();
    let flipped = expected.iter().filter(|&&q| (q * Vec3::Y).y < 0.0).count();
    assert!(flipped > 0, "no box has flipped");
    println!("plain loop: {flipped} of {BODIES} boxes are upside down, and all kept their energy");

    // One batch for each field. `fuse!` is the same for `Aos`, `Blocked` or aligned elements.
    let orientation: Batch<Quat, Soa> = start.iter().map(|body| body.orientation).collect();
    let momentum: Batch<Vec3, Soa> = start.iter().map(|body| body.momentum).collect();
    let inverse: Batch<Mat3, Soa> = start.iter().map(|body| body.inverse_inertia).collect();

    let mut q = orientation.clone();
    for _ in 0..STEPS {
        fuse!(|mut q, momentum, inverse, dt = DT| q = turn(q, momentum, inverse, dt))?;
    }
    assert_eq!(q.to_vec(), expected);
    println!("Soa: the same orientations");

    #[cfg(feature = "cuda")]
    {
        use alinea::cuda::Gpu;

        let real = std::env::args().any(|word| word == "--gpu");
        let gpu = if real { Gpu::new(0)? } else { Gpu::simulated() };
        let mut q = gpu.upload(&orientation)?;
        let (momentum, inverse) = (gpu.upload(&momentum)?, gpu.upload(&inverse)?);
        for _ in 0..STEPS {
            fuse!(|mut q, momentum, inverse, dt = DT| q = turn(q, momentum, inverse, dt))?;
        }
        assert_eq!(q.to_vec()?, expected);
        println!("{}: the same orientations", gpu.name()?);
    }
    Ok(())
}

#[test]
fn every_way_gives_the_same_motion() -> Result<(), Error> {
    main()
}
