//! Seeded arguments. All those of one case share a style, so that they are awkward together.

use std::array::from_fn;
use std::marker::PhantomData;

use alinea::{Matrix, Quaternion, Vector};
use fastrand::Rng;

use super::value::Width;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Ordinary,
    /// Small whole numbers, which line up and touch exactly.
    Whole,
    /// Each vector repeats or negates an earlier one, or lies on a line with two, or is zero.
    Repeated,
    /// The same, but off by a little.
    NearlyRepeated,
    /// Each vector has a size of its own.
    Uneven,
    /// Each element has.
    Ragged,
}

pub struct Draw<T> {
    pub random: Rng,
    pub style: Style,
    /// The exponent that the case's lengths are near.
    pub scale: i32,
    /// The exponents that they stay within.
    reach: (i32, i32),
    earlier: Vec<Vec<f64>>,
    width: PhantomData<T>,
}

pub fn two_to_the(power: i32) -> f64 {
    2_f64.powi(power / 2) * 2_f64.powi(power - power / 2)
}

impl<T: Width> Draw<T> {
    pub fn new(case: usize) -> Self {
        use Style::*;
        let mut random = Rng::with_seed(case as u64);
        let reach = (1 - T::MAX_EXPONENT - T::FRACTION_BITS as i32, T::MAX_EXPONENT);
        let scale = match case / 6 % 6 {
            0 | 1 => 0,
            2 => random.i32(-30..30),
            3 => random.i32(reach.0..=reach.1),
            4 => reach.1,
            _ => reach.0 + random.i32(2..T::FRACTION_BITS as i32 + 20),
        };
        let style = [Ordinary, Whole, Repeated, NearlyRepeated, Uneven, Ragged][case % 6];
        Self { random, style, scale, reach, earlier: Vec::new(), width: PhantomData }
    }

    /// Keeps lengths so near 1 that a product of `factors` of them stays in range.
    pub fn tame(&mut self, factors: i32) -> &mut Self {
        let limit = T::MAX_EXPONENT / factors - 4;
        (self.reach, self.scale) = ((-limit, limit), self.scale.clamp(-limit, limit));
        self
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + self.random.f64() * (high - low)
    }

    /// Returns a size between 1 and less than an ulp of it.
    pub fn little(&mut self) -> f64 {
        two_to_the(-self.random.i32(1..T::FRACTION_BITS as i32 + 4))
    }

    /// Returns elements of magnitude below 2.
    fn shape<const N: usize>(&mut self) -> [f64; N] {
        let fresh: [f64; N] = from_fn(|_| match self.style {
            Style::Whole => f64::from(self.random.i32(-7..=7) * self.random.i32(0..4).min(1)) / 4.0,
            Style::Ragged if self.random.u8(..5) == 0 => 0.0,
            _ => self.uniform(-1.999, 1.999),
        });
        let alike: Vec<_> = self.earlier.iter().filter(|v| v.len() == N).cloned().collect();
        let repeats = matches!(self.style, Style::Repeated | Style::NearlyRepeated);
        let shape = if repeats && !alike.is_empty() && self.random.u8(..4) > 0 {
            let [a, b] = [(); 2].map(|()| &alike[self.random.usize(..alike.len())]);
            let t = self.random.f64();
            let (p, q) =
                [(1.0, 0.0), (-1.0, 0.0), (t, 0.0), (t, 1.0 - t), (t, 1.0 - t), (0.0, 0.0)]
                    [self.random.usize(..6)];
            let off = if self.style == Style::Repeated { 0.0 } else { self.little() };
            from_fn(|i| (p * a[i] + q * b[i] + off * fresh[i]).clamp(-1.999, 1.999))
        } else {
            fresh
        };
        self.earlier.push(shape.to_vec());
        shape
    }

    fn exponent(&mut self, spread: bool) -> i32 {
        let reach = [4, 30, 70][self.random.usize(..3)] * i32::from(spread);
        (self.scale + self.random.i32(-reach..=reach)).clamp(self.reach.0, self.reach.1)
    }

    pub fn vector<const N: usize>(&mut self) -> Vector<T, N> {
        let (shape, shared) = (self.shape::<N>(), self.exponent(self.style == Style::Uneven));
        Vector::from_fn(|i| {
            let exponent = if self.style == Style::Ragged { self.exponent(true) } else { shared };
            T::from_f64(shape[i] * two_to_the(exponent))
        })
    }

    pub fn points<const K: usize>(&mut self) -> [Vector<T, 3>; K] {
        from_fn(|_| self.vector())
    }

    pub fn matrix<const N: usize>(&mut self) -> Matrix<T, N, N> {
        Matrix::from_columns(from_fn(|_| self.vector()))
    }

    pub fn number(&mut self) -> T {
        self.vector::<1>()[0]
    }

    pub fn length(&mut self) -> T {
        self.number().abs()
    }

    /// Returns a vector of length 1, to within the rounding of its elements.
    pub fn unit<const N: usize>(&mut self) -> Vector<T, N> {
        let mut shape = alinea_exact::Exacts(self.shape::<N>().map(Into::into));
        if matches!(self.style, Style::Uneven | Style::Ragged) {
            shape.0 = shape.0.map(|x| x.ldexp(-self.random.i64(0..70) * self.random.i64(0..2)));
        }
        if shape.largest().is_zero() {
            return Vector::AXES[self.random.usize(..N)];
        }
        Vector::from_array(shape.unit().0.map(|x| T::from_f64(x.to_f64())))
    }

    pub fn rotation(&mut self) -> Quaternion<T> {
        Quaternion::from_vec4(self.unit())
    }

    /// Returns an angle: any, or at or near a whole number of quarter turns, or a large one.
    pub fn angle(&mut self) -> T {
        let quarters = f64::from(self.random.i32(-4..=4)) * std::f64::consts::FRAC_PI_2;
        T::from_f64(match self.style {
            Style::Ordinary | Style::Uneven => self.uniform(-7.0, 7.0),
            Style::Whole | Style::Repeated => quarters,
            Style::NearlyRepeated => quarters + self.uniform(-1.0, 1.0) * self.little(),
            Style::Ragged => self.uniform(-1.0, 1.0) * two_to_the(self.random.i32(-60..14)),
        })
    }

    /// Returns a parameter from 0 to 1, often at or near an end.
    pub fn between(&mut self) -> T {
        let (any, little) = (self.random.f64(), self.little());
        T::from_f64([any, any, any, 0.0, 0.5, 1.0, little, 1.0 - little][self.random.usize(..8)])
    }

    /// Returns a parameter that may extrapolate.
    pub fn parameter(&mut self) -> T {
        if self.random.u8(..4) == 0 { T::from_f64(self.uniform(-2.0, 3.0)) } else { self.between() }
    }
}
