//! Seeded shapes that are hard in different ways, and probes that are hard for them.

use alinea::geometry::{Ray, Triangle};
use alinea::{DVec3, Float, UVec3, Vector, dvec3, uvec3};
use fastrand::Rng;

pub type Point<T> = Vector<T, 3>;

pub struct Scene<T: Float> {
    pub name: String,
    pub triangles: Vec<Triangle<T>>,
    /// The size of its details.
    pub unit: f64,
}

fn spot(random: &mut Rng) -> DVec3 {
    DVec3::from_fn(|_| random.f64() * 2.0 - 1.0)
}

fn rounded<T: Float>(point: DVec3) -> Point<T> {
    point.map(T::from_f64)
}

pub fn scenes<T: Float>(len: usize) -> Vec<Scene<T>> {
    let (epsilon, most) = (T::epsilon().convert::<f64>(), T::MAX.convert::<f64>());
    let mut random = Rng::with_seed(len as u64);
    let mut scene =
        |name: &str, unit: f64, corners: &dyn Fn(usize, [DVec3; 3], DVec3) -> [DVec3; 3]| {
            let triangle = |i| {
                let [a, b, c] = corners(i, [(); 3].map(|()| spot(&mut random)), spot(&mut random));
                Triangle::new(rounded(a), rounded(b), rounded(c))
            };
            Scene {
                name: format!("{name} of {len}"),
                triangles: (0..len).map(triangle).collect(),
                unit,
            }
        };
    let soup = |own: [DVec3; 3], centre: DVec3| own.map(|corner| centre + corner * 0.2);
    let side = (len as f64 / 2.0).sqrt().ceil() as usize;
    let sheet = |i: usize| {
        let cell = dvec3((i / 2 % side) as f64, (i / 2 / side) as f64, 0.0);
        let corners = [DVec3::X, DVec3::Y, dvec3(1.0, 1.0, 0.0) * (i % 2) as f64];
        corners.map(|step| (cell + step) / side as f64)
    };
    vec![
        scene("soup", 1.0, &|_, own, centre| soup(own, centre)),
        scene("lattice", 1.0, &|_, own, centre| {
            own.map(|own| (centre * 3.0).round() + own.round())
        }),
        scene("hills", 1.0, &|i, _, _| sheet(i).map(|p| p.with_z((p.x * 9.0).sin() * p.y * 0.3))),
        scene("slope", 1.0, &|i, _, _| sheet(i).map(|p| p.with_z(p.x * 0.3 + p.y * 0.7))),
        scene("no area", 1.0, &|i, [a, b, c], _| {
            [a, [a, b, b][i % 3], [a, a * 2.0 - b, a + c * epsilon][i % 3]]
        }),
        scene("one spot", 1.0, &|_, _, _| [DVec3::X, DVec3::Y, DVec3::Z]),
        scene("two spots", 1.0, &|i, _, _| [DVec3::X, DVec3::Y, DVec3::Z * (i % 2) as f64]),
        scene("floor", 1e-3, &|i, own, centre| match i {
            0 | 1 => own.map(|corner| corner.with_y(0.0) * 1e6),
            _ => soup(own, centre).map(|corner| corner * 1e-3),
        }),
        scene("far", 1.0, &|_, own, centre| {
            soup(own, centre).map(|corner| corner + 0.01 / epsilon)
        }),
        scene("every scale", 1.0, &|i, own, _| {
            soup(own, DVec3::ONE)
                .map(|corner| corner * most.powf(1.9 * i as f64 / len as f64 - 1.0))
        }),
        scene("tiny", 1e5 / most, &|_, own, centre| {
            soup(own, centre).map(|corner| corner * 1e5 / most)
        }),
        scene("huge", most * 0.4, &|_, own, centre| {
            soup(own, centre).map(|corner| corner * 0.8 * most)
        }),
    ]
}

impl<T: Float> Scene<T> {
    pub fn vertices(&self) -> Vec<Point<T>> {
        self.triangles.iter().flat_map(|one| [one.a, one.b, one.c]).collect()
    }

    pub fn corners(&self) -> Vec<UVec3> {
        (0..self.triangles.len() as u32).map(|i| uvec3(0, 1, 2) + 3 * i).collect()
    }

    /// Returns a corner, a point of an edge or a face, or one nearby.
    fn place(&self, random: &mut Rng) -> Point<T> {
        let Some(&Triangle { a, b, c }) = random.choice(&self.triangles) else {
            return rounded(spot(random));
        };
        match random.u8(..5) {
            0 => a,
            1 => b.midpoint(c),
            2 => a.midpoint(b.midpoint(c)),
            _ => c + rounded::<T>(spot(random) * self.unit),
        }
    }

    pub fn points(&self, len: usize) -> Vec<Point<T>> {
        let mut random = Rng::with_seed(1);
        let strays = [Point::ZERO, Point::NAN, Point::INFINITY, Point::MAX];
        strays.into_iter().chain((4..len).map(|_| self.place(&mut random))).collect()
    }

    /// Returns 16 rays that run side by side twice, and then some that have nothing in common.
    pub fn rays(&self, len: usize) -> Vec<Ray<T>> {
        let mut random = Rng::with_seed(2);
        let (eye, sweep) = (self.place(&mut random), rounded::<T>(spot(&mut random) * 0.01));
        let ahead = rounded::<T>(dvec3(0.3, -0.4, 0.5));
        let behind = eye - ahead * T::from_f64(self.unit);
        let step = |i: usize| sweep * T::from_i64(i as i64 - 8);
        let fan = (0..16).map(|i| Ray::new(behind, ahead + step(i)));
        let comb =
            (0..16).map(|i| Ray::new(eye + step(i) * T::from_f64(self.unit * 9.0), Point::NEG_Z));
        let strays = [Point::ZERO, Point::NAN, Point::INFINITY, Point::MAX];
        let strays = strays.into_iter().flat_map(|odd| [Ray::new(eye, odd), Ray::new(odd, -ahead)]);
        let others = (40..len).map(|i| {
            let (from, to) = (self.place(&mut random), self.place(&mut random));
            let axis = Point::AXES[i % 3] * T::from_f64(if random.bool() { 1.0 } else { -1.0 });
            match random.u8(..6) {
                0 => Ray::new(to - axis * T::from_f64(self.unit), axis),
                1 => Ray::new(from, axis + (to - from) * T::MIN_POSITIVE),
                2 => Ray::new(from - (to - from), to - from),
                _ => Ray::new(from, to - from),
            }
        });
        fan.chain(comb).chain(strays).chain(others).collect()
    }
}

/// Returns limits of every kind, in turn. Some are exactly the cost of the best.
pub fn limit<T: Float>(turn: usize, best: Option<T>) -> T {
    let best = best.unwrap_or(T::ONE);
    match turn % 11 {
        1 | 2 => best,
        3 => best * (T::ONE - T::epsilon()),
        4 => best * T::from_f64(3.0),
        5 => [-T::ZERO, T::NEG_ONE, T::NAN][turn % 3],
        _ => T::INFINITY,
    }
}
