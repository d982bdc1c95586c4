//! Tumbles boxes in free flight: in a plain loop over structs, and in batches on the CPU and a GPU.
//!
//! `cargo run --release --example rigid_bodies`
//!
//! With `--features cuda`, it uses a GPU too if there is one.

use alinea::batch::{Batch, Soa};
use alinea::device::{Device, Error};
use alinea::{Element, Mat3, Quat, Vec3, formula, fuse, vec3};

const BODIES: u8 = 20;
const STEPS: u32 = 250;
const DT: f32 = 1.0 / 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Body {
    orientation: Quat,
    /// The angular momentum in the world's axes. With no torque, it never changes.
    momentum: Vec3,
    /// In the body's own axes.
    inverse_inertia: Mat3,
}

#[formula]
impl Body {
    fn angular_velocity(self) -> Vec3 {
        let rotation = Mat3::from_quat(self.orientation);
        rotation * (self.inverse_inertia * (rotation.transpose() * self.momentum))
    }

    fn energy(self) -> f32 {
        0.5 * self.momentum.dot(self.angular_velocity())
    }

    /// Turns by the midpoint rule.
    fn step(&mut self, dt: f32) {
        let orientation = self.orientation.integrate(self.angular_velocity(), 0.5 * dt);
        let halfway = Body { orientation, ..*self };
        self.orientation = self.orientation.integrate(halfway.angular_velocity(), dt);
    }
}

/// A box of unit mass that spins almost about its middle axis, which makes it flip over.
fn spinning_box(wobble: f32) -> Body {
    let squares = vec3(1.0, 2.0, 3.0).powf(2.0);
    let inertia = Mat3::from_diagonal((squares.element_sum() - squares) / 12.0);
    let momentum = inertia * vec3(wobble, 3.0, 0.0);
    Body { orientation: Quat::IDENTITY, momentum, inverse_inertia: inertia.inverse() }
}

/// One function serves the CPU and a GPU, and would serve `Aos` and `Blocked` too.
fn tumble(device: &Device, start: &[Body]) -> Result<Vec<Body>, Error> {
    let mut bodies = device.upload(&Batch::<Body, Soa>::from_slice(start))?;
    for _ in 0..STEPS {
        fuse!(|mut body = bodies| body.step(DT))?;
    }
    bodies.to_vec()
}

fn main() -> Result<(), Error> {
    let start: Vec<_> = (1..=BODIES).map(|i| spinning_box(0.01 * f32::from(i))).collect();

    let mut bodies = start.clone();
    for _ in 0..STEPS {
        bodies.iter_mut().for_each(|body| body.step(DT));
    }
    let mut changes =
        bodies.iter().zip(&start).map(|(now, then)| now.energy() / then.energy() - 1.0);
    assert!(changes.all(|change| change.abs() < 1e-3), "the energy has drifted");
    let flipped = bodies.iter().filter(|body| (body.orientation * Vec3::Y).y < 0.0).count();
    assert!(flipped > 0, "no box has flipped");
    println!("plain loop: {flipped} of {BODIES} boxes are upside down, and all kept their energy");

    for device in [Device::cpu()].into_iter().chain(Device::cuda(0)) {
        assert_eq!(tumble(&device, &start)?, bodies);
        println!("{}: the same orientations", device.name()?);
    }
    Ok(())
}

#[test]
fn every_way_gives_the_same_motion() -> Result<(), Error> {
    main()
}
