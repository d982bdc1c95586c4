//! A time step of a robot arm by Featherstone's articulated-body algorithm, beside CUDA C++.
#![allow(unsafe_code)]

use std::array;
use std::f32::consts::PI;

use alinea::batch::{Aos, Batch};
use alinea::cuda::{DeviceBatch, Error, Gpu, HEADER};
use alinea::{Element, Mat3, Vec3, formula, fuse, vec3};
use anyhow::{Context, Result, ensure};
use cudarc::driver::{DeviceRepr, PushKernelArg};
use fastrand::Rng;

use super::spatial::{Inertia, Spatial};
use super::{CHECKED, FirstCall, Listings, signed};
use crate::compile::{self, MultiplyAdd};
use crate::device::{self, Device};
use crate::report::Table;

const LINKS: usize = 12;
const MOST_ROBOTS: u32 = 1 << 19;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);
const DT: f32 = 1e-3;
/// The size of the CUDA kernel's blocks.
const THREADS: u32 = 128;
/// How far the CUDA kernel may be from the formula, as a share of a step's largest change of speed.
const TOLERANCE: f32 = 1e-3;

/// A rigid body on a revolute joint. Its frame has its origin at the joint.
#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Link {
    /// Of any length.
    axis: Vec3,
    /// Where the joint lies in the parent's frame.
    offset: Vec3,
    mass: f32,
    /// The mass times its centre.
    first_moment: Vec3,
    /// About the joint.
    inertia: Mat3,
}

// SAFETY: it is `repr(C)`, and holds only floats.
unsafe impl DeviceRepr for Link {}

#[formula]
impl Link {
    fn momentum(self, velocity: Spatial) -> Spatial {
        Spatial {
            angular: self.inertia * velocity.angular + self.first_moment.cross(velocity.linear),
            linear: velocity.linear * self.mass + velocity.angular.cross(self.first_moment),
        }
    }

    fn spatial_inertia(self) -> Inertia {
        let h = self.first_moment;
        Inertia {
            angular: self.inertia,
            coupling: Mat3::from_cols(
                vec3(0.0, h.z, -h.y),
                vec3(-h.z, 0.0, h.x),
                vec3(h.y, -h.x, 0.0),
            ),
            linear: Mat3::from_diagonal(Vec3::splat(self.mass)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Robot {
    angles: [f32; LINKS],
    speeds: [f32; LINKS],
    torques: [f32; LINKS],
}

macro_rules! step {
    ($name:ident, $links:tt) => {
        /// Forward dynamics, then semi-implicit Euler.
        #[formula]
        fn $name(mut robot: Robot, links: &[Link], dt: f32) -> Robot {
            let mut axes = [Vec3::ZERO; LINKS];
            let mut rotations = [Mat3::ZERO; LINKS];
            let mut velocities = [Spatial::ZERO; LINKS];
            let mut velocity = Spatial::ZERO;
            for i in 0..$links {
                axes[i] = links[i].axis.normalize();
                rotations[i] = Mat3::from_axis_angle(axes[i], robot.angles[i]);
                velocity = velocity.motion_in_child(rotations[i], links[i].offset);
                velocity.angular += axes[i] * robot.speeds[i];
                velocities[i] = velocity;
            }

            // A joint accelerates by its drive, less its gain times what reaches it from its parent.
            let mut drives = [0.0; LINKS];
            let mut gains = [Spatial::ZERO; LINKS];
            let (mut inertia, mut bias) = (Inertia::ZERO, Spatial::ZERO);
            for i in (0..$links).rev() {
                let (link, axis, velocity) = (links[i], axes[i], velocities[i]);
                inertia = inertia.plus(link.spatial_inertia());
                bias = bias.plus(velocity.cross_force(link.momentum(velocity)));
                let response = inertia.times_spin(axis);
                let mobility = 1.0 / axis.dot(response.angular);
                drives[i] = (robot.torques[i] - axis.dot(bias.angular)) * mobility;
                gains[i] = response.scaled(mobility);
                if i > 0 {
                    let coriolis = velocity.cross_spin(axis * robot.speeds[i]);
                    inertia = inertia.minus_outer_product(response, gains[i]);
                    bias = bias.plus(inertia.times(coriolis)).plus(response.scaled(drives[i]));
                    inertia = inertia.in_parent(rotations[i], link.offset);
                    bias = bias.force_in_parent(rotations[i], link.offset);
                }
            }

            // A base that accelerates upwards stands for gravity on every link.
            let mut acceleration = Spatial { angular: Vec3::ZERO, linear: -GRAVITY };
            for i in 0..$links {
                let coriolis = velocities[i].cross_spin(axes[i] * robot.speeds[i]);
                acceleration = acceleration.motion_in_child(rotations[i], links[i].offset);
                acceleration = acceleration.plus(coriolis);
                let of_joint = drives[i] - gains[i].dot(acceleration);
                acceleration.angular += axes[i] * of_joint;
                robot.speeds[i] += of_joint * dt;
                robot.angles[i] += robot.speeds[i] * dt;
            }
            robot
        }
    };
}
// A GPU keeps a loop up to a constant, and gets a copy of the body for each number up to a literal.
step!(step, LINKS);
step!(step_unrolled, 12);
const _: () = assert!(LINKS == 12);

type StepAll = fn(&mut DeviceBatch<Robot>, &DeviceBatch<Link, Aos>, f32) -> Result<(), Error>;

const FORMULAS: [(&str, StepAll); 2] = [
    (
        "formula, loops",
        |robots, links, dt| fuse!(|mut robots, table links, dt| robots = step(robots, links, dt)),
    ),
    (
        "formula, unrolled",
        |robots, links, dt| fuse!(|mut robots, table links, dt| robots = step_unrolled(robots, links, dt)),
    ),
];

/// Returns solid boxes that get lighter towards the hand, on axes in every direction.
fn random_arm(random: &mut Rng) -> [Link; LINKS] {
    array::from_fn(|i| {
        let [axis, offset, center, size] = [(); 4].map(|()| Vec3::from_fn(|_| signed(random)));
        let (mass, center, size) = (4.0 - 0.25 * i as f32, center * 0.1, size * 0.1 + 0.3);
        let of_box = Mat3::from_diagonal((size.length_squared() - size * size) / 12.0);
        let shift = Mat3::IDENTITY * center.length_squared() - center.outer_product(center);
        let (first_moment, inertia) = (center * mass, (of_box + shift) * mass);
        Link { axis, offset: offset * 0.2, mass, first_moment, inertia }
    })
}

fn random_robot(random: &mut Rng) -> Robot {
    let mut within = |limit: f32| array::from_fn(|_| signed(random) * limit);
    Robot { angles: within(PI), speeds: within(2.0), torques: within(2.0) }
}

/// A way to compile the step in CUDA C++.
struct Peer {
    name: &'static str,
    /// How many iterations of each loop over the links are written out.
    unrolled: usize,
    multiply_add: MultiplyAdd,
}

/// Those without fused multiply-add show what it costs to round as a formula does.
const PEERS: [Peer; 4] = [
    Peer { name: "CUDA, loops", unrolled: 1, multiply_add: MultiplyAdd::Fused },
    Peer { name: "CUDA, unrolled", unrolled: LINKS, multiply_add: MultiplyAdd::Fused },
    Peer { name: "CUDA, loops, no FMA", unrolled: 1, multiply_add: MultiplyAdd::Separate },
    Peer { name: "CUDA, unrolled, no FMA", unrolled: LINKS, multiply_add: MultiplyAdd::Separate },
];

impl Peer {
    /// Returns PTX with the kernel `step_all`.
    fn compile(&self) -> Result<String> {
        let (unrolled, link_bytes, [x, y, z]) =
            (self.unrolled, size_of::<Link>(), GRAVITY.to_array());
        let source = format!(
            "{HEADER}
            constexpr int LINKS = {LINKS}, UNROLLED = {unrolled}, LINK_BYTES = {link_bytes};
            #define GRAVITY float3{{{x:?}f, {y:?}f, {z:?}f}}
            {}",
            include_str!("../../cuda/featherstone.cu")
        );
        compile::cuda(&source, self.multiply_add)
    }
}

pub fn ptx(gpu: &Gpu) -> Result<Listings> {
    let (mut robots, links, mut listings) = (gpu.zeros(0)?, gpu.zeros(LINKS)?, Vec::new());
    for (name, step_all) in FORMULAS {
        let first = FirstCall::of(gpu, || step_all(&mut robots, &links, DT))?;
        listings.push((format!("featherstone {name}"), first.kernel.ptx().to_owned()));
    }
    match compile::require_nvrtc() {
        Ok(()) => {
            for peer in PEERS {
                listings.push((format!("featherstone {}", peer.name), peer.compile()?));
            }
        }
        Err(reason) => println!("The CUDA C++ was not compiled: {reason}."),
    }
    Ok(listings)
}

pub fn measure(device: &Device, elements: u32) -> Result<String> {
    let (count, mut random) = (elements.min(MOST_ROBOTS), Rng::with_seed(1));
    let arm = random_arm(&mut random);
    let start = (0..count).map(|_| random_robot(&mut random)).collect();
    let bench = Bench { device, arm, start };

    // CUDA goes first, so that no first call waits for the driver's compiler to load.
    let mut rows = Vec::new();
    for peer in PEERS {
        rows.push((peer.name, bench.by_hand(&peer).context(peer.name)?));
    }
    let fastest = rows.iter().map(|&(_, (ms, _))| ms).fold(f64::INFINITY, f64::min);
    for (name, step_all) in FORMULAS {
        rows.push((name, bench.fused(step_all).context(name)?));
    }

    let mut table =
        Table::new(["step", "ms", "registers", "local bytes", "first call s", "over fastest CUDA"]);
    for (name, (ms, [registers, local, seconds])) in rows {
        let (ms, ratio) = (format!("{ms:.3}"), format!("{:.2}", ms / fastest));
        table.push([name.into(), ms, registers, local, seconds, ratio]);
    }
    Ok(format!("Featherstone's algorithm on {LINKS} links. {}\n\n{table}", device.describe(count)?))
}

struct Bench<'a> {
    device: &'a Device,
    arm: [Link; LINKS],
    start: Batch<Robot>,
}

/// The milliseconds of a step, and the cells of [`FirstCall::cells`].
type Figures = (f64, [String; 3]);

impl Bench<'_> {
    fn fused(&self, step_all: StepAll) -> Result<Figures> {
        let gpu = &self.device.gpu;
        let (mut robots, links) = (gpu.upload(&self.start)?, gpu.upload(&self.arm)?);
        let first = FirstCall::of(gpu, || step_all(&mut robots, &links, DT))?;
        self.check(&robots, 0.0)?;
        let ms = device::time(&self.device.stream, || Ok(step_all(&mut robots, &links, DT)?))?;
        Ok((ms, first.cells()))
    }

    fn by_hand(&self, peer: &Peer) -> Result<Figures> {
        let kernel = self.device.load(&peer.compile()?)?.load_function("step_all")?;
        let stream = &self.device.stream;
        let mut robots = self.device.gpu.upload(&self.start)?;
        let links = stream.clone_htod(&self.arm)?;
        let shape = device::thread_per_element(self.start.len() as u32, THREADS);
        let launch = |robots: &mut DeviceBatch<Robot>| -> Result<()> {
            let robots = robots.view_mut().lend_mut();
            // SAFETY: the kernel takes these arguments, reads `LINKS` links, and checks its index.
            unsafe {
                stream.launch_builder(&kernel).arg(&*robots).arg(&links).arg(&DT).launch(shape)
            }?;
            Ok(())
        };
        launch(&mut robots)?;
        self.check(&robots, TOLERANCE)?;
        let ms = device::time(stream, || launch(&mut robots))?;
        let (registers, local) = (kernel.num_regs()?, kernel.local_size_bytes()?);
        Ok((ms, [registers.to_string(), local.to_string(), String::new()]))
    }

    /// Compares a sample of `stepped` with one step of the plain function.
    fn check(&self, stepped: &DeviceBatch<Robot>, tolerance: f32) -> Result<()> {
        let stepped = stepped.download()?;
        for i in (0..stepped.len()).step_by(CHECKED) {
            let (start, found) =
                self.start.get(i).zip(stepped.get(i)).context("a robot is lost")?;
            let expected = step(start, &self.arm, DT);
            let change = gaps(start.speeds, expected.speeds).fold(0.0, f32::max);
            let mut errors =
                gaps(found.speeds, expected.speeds).chain(gaps(found.angles, expected.angles));
            ensure!(
                errors.all(|error| error <= tolerance * change),
                "robot {i} is {found:?}, and not {expected:?}"
            );
        }
        Ok(())
    }
}

fn gaps(a: [f32; LINKS], b: [f32; LINKS]) -> impl Iterator<Item = f32> {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs())
}

#[cfg(test)]
mod tests {
    use alinea::{DMat3, DVec3};

    use super::*;

    /// Newton and Euler's equations in the world's frame, which share no code with the step.
    fn inverse_dynamics(robot: &Robot, arm: &[Link], accelerations: [f64; LINKS]) -> [f64; LINKS] {
        let (mut rotation, mut origin) = (DMat3::IDENTITY, DVec3::ZERO);
        let (mut omega, mut alpha, mut a) = (DVec3::ZERO, DVec3::ZERO, -GRAVITY.as_dvec3());
        let (mut joints, mut torques) = (Vec::new(), [0.0; LINKS]);
        for (i, link) in arm.iter().enumerate() {
            let reach = rotation * link.offset.as_dvec3();
            let axis = rotation * link.axis.as_dvec3().normalize();
            let spin = axis * f64::from(robot.speeds[i]);
            origin += reach;
            a += alpha.cross(reach) + omega.cross(omega.cross(reach));
            alpha += axis * accelerations[i] + omega.cross(spin);
            omega += spin;
            rotation = DMat3::from_axis_angle(axis, f64::from(robot.angles[i])) * rotation;

            let h = rotation * link.first_moment.as_dvec3();
            let inertia = rotation * link.inertia.as_dmat3() * rotation.transpose();
            let force = a * f64::from(link.mass) + alpha.cross(h) + omega.cross(omega.cross(h));
            let moment = inertia * alpha + omega.cross(inertia * omega) + h.cross(a);
            joints.push((axis, origin));
            for (torque, &(axis, pivot)) in torques.iter_mut().zip(&joints) {
                *torque += axis.dot(moment + (origin - pivot).cross(force));
            }
        }
        torques
    }

    #[test]
    fn inverse_dynamics_gives_the_torques_back() {
        let mut random = Rng::with_seed(2);
        for _ in 0..20 {
            let (arm, start) = (random_arm(&mut random), random_robot(&mut random));
            // So long a step keeps the digits of each acceleration.
            let end = step(start, &arm, 1.0);
            let accelerations = array::from_fn(|i| f64::from(end.speeds[i] - start.speeds[i]));
            let torques = inverse_dynamics(&start, &arm, accelerations).map(|torque| torque as f32);
            assert!(gaps(torques, start.torques).all(|gap| gap < 2e-3), "{torques:?}, {start:?}");
            assert_eq!(end.angles, array::from_fn(|i| start.angles[i] + end.speeds[i]));
        }
    }

    #[test]
    fn a_simulated_gpu_gives_the_bits_of_the_plain_step() -> Result<()> {
        let (gpu, mut random) = (Gpu::simulated(), Rng::with_seed(3));
        let (arm, start) = (random_arm(&mut random), [(); 3].map(|()| random_robot(&mut random)));
        for (name, step_all) in FORMULAS {
            let mut robots = gpu.upload(&Batch::from_slice(&start))?;
            step_all(&mut robots, &gpu.upload(&arm)?, DT)?;
            assert_eq!(robots.to_vec()?, start.map(|robot| step(robot, &arm, DT)), "{name}");
        }
        Ok(())
    }
}
