//! The n-body problem of the Computer Language Benchmarks Game, whose energies are published.

use std::f64::consts::PI;

use alinea::{DVec3, dvec3};

struct Body {
    position: DVec3,
    velocity: DVec3,
    mass: f64,
}

/// Jupiter, Saturn, Uranus and Neptune: position in AU, velocity in AU a day, and solar masses.
#[allow(clippy::excessive_precision, reason = "the figures are as published")]
const PLANETS: [(DVec3, DVec3, f64); 4] = [
    (
        dvec3(4.84143144246472082945e0, -1.16032004402742839362e0, -1.03622044471123109494e-1),
        dvec3(1.66007664274403694959e-3, 7.69901118419740425025e-3, -6.90460016972063023554e-5),
        9.54791938424326609124e-4,
    ),
    (
        dvec3(8.34336671824457987790e0, 4.12479856412430479374e0, -4.03523417114321381099e-1),
        dvec3(-2.76742510726862411081e-3, 4.99852801234917238946e-3, 2.30417297573763929463e-5),
        2.85885980666130812119e-4,
    ),
    (
        dvec3(1.28943695621391310164e1, -1.51111514016986312525e1, -2.23307578892655734264e-1),
        dvec3(2.96460137564761618652e-3, 2.37847173959480950187e-3, -2.96589568540237556131e-5),
        4.36624404335156298062e-5,
    ),
    (
        dvec3(1.53796971148509165498e1, -2.59193146099879641146e1, 1.79258772950371181757e-1),
        dvec3(2.68067772490389322511e-3, 1.62824170038242295431e-3, -9.51592254519715870971e-5),
        5.15138902046611451304e-5,
    ),
];

fn solar_system() -> Vec<Body> {
    let solar_mass = 4.0 * PI * PI;
    let mut bodies = Vec::from(PLANETS.map(|(position, velocity, mass)| Body {
        position,
        velocity: velocity * 365.24,
        mass: mass * solar_mass,
    }));
    let momentum: DVec3 = bodies.iter().map(|body| body.velocity * body.mass).sum();
    bodies.push(Body { position: DVec3::ZERO, velocity: -momentum / solar_mass, mass: solar_mass });
    bodies
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..5).flat_map(|i| (0..i).map(move |j| (i, j)))
}

fn energy(bodies: &[Body]) -> f64 {
    let kinetic = bodies.iter().map(|body| 0.5 * body.mass * body.velocity.length_squared());
    let potential = pairs().map(|(i, j)| {
        -bodies[i].mass * bodies[j].mass / bodies[i].position.distance(bodies[j].position)
    });
    kinetic.chain(potential).sum()
}

fn advance(bodies: &mut [Body], dt: f64) {
    for (i, j) in pairs() {
        let [a, b] = bodies.get_disjoint_mut([i, j]).unwrap();
        let (direction, distance) = (b.position - a.position).normalize_and_length();
        let pull = direction * (dt / (distance * distance));
        a.velocity += pull * b.mass;
        b.velocity -= pull * a.mass;
    }
    for body in bodies {
        body.position += body.velocity * dt;
    }
}

#[test]
fn the_energy_is_as_published() {
    let mut bodies = solar_system();
    assert_eq!(format!("{:.9}", energy(&bodies)), "-0.169075164");
    (0..1000).for_each(|_| advance(&mut bodies, 0.01));
    assert_eq!(format!("{:.9}", energy(&bodies)), "-0.169087605");
}
