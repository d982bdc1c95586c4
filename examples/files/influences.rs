//! The joints that move each vertex, and their weights.

use alinea::batch::Encoding;
use alinea::{UVec4, Vec4};

use super::Result;
use super::accessor::Accessor;

/// Weights whose sum is this near to 1 are off only by rounding, and are read in place.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// Four joints and their weights for each vertex. A joint with no weight may be out of range.
pub struct Influences<'a> {
    pub joints: Accessor<'a>,
    pub weights: Accessor<'a>,
}

impl Influences<'_> {
    /// Binds each of so many `vertices` wholly to one joint.
    pub fn rigid(joint: u32, vertices: usize) -> Self {
        Self {
            joints: Accessor::of(&vec![UVec4::splat(joint); vertices], Encoding::U32),
            weights: Accessor::of(&vec![Vec4::X; vertices], Encoding::F32),
        }
    }

    /// Checks a primitive's sets, and scales each vertex's weights in all of them to add up to 1.
    /// A vertex with no weight follows its first joint.
    pub fn normalized(
        mut sets: Vec<Self>,
        vertices: usize,
        joint_count: usize,
    ) -> Result<Vec<Self>> {
        let mut sums = vec![0.0; vertices];
        for Self { joints, weights } in &sets {
            if [joints.count, weights.count] != [vertices; 2] {
                return Err("positions, joints and weights differ in count".into());
            }
            for (sum, weights) in sums.iter_mut().zip(weights.view::<Vec4>().iter()) {
                *sum += weights.cast::<f64>().abs().element_sum();
            }
        }
        let is_normalized = sums.iter().all(|sum| (sum - 1.0).abs() <= ROUNDING);
        for (index, set) in sets.iter_mut().enumerate() {
            if !is_normalized {
                set.divide(&sums, if index == 0 { Vec4::X } else { Vec4::ZERO });
            }
            set.check_range(joint_count)?;
        }
        Ok(sets)
    }

    /// Returns each vertex's joints and weights.
    pub fn each(&self) -> impl Iterator<Item = (UVec4, Vec4)> {
        self.joints.view().iter().zip(self.weights.view().iter())
    }

    fn divide(&mut self, sums: &[f64], if_zero: Vec4) {
        let share = |(weights, &sum): (Vec4, &f64)| {
            if sum == 0.0 { if_zero } else { (weights.cast::<f64>() / sum).cast::<f32>() }
        };
        let shares: Vec<Vec4> = self.weights.view().iter().zip(sums).map(share).collect();
        self.weights = Accessor::of(&shares, Encoding::F32);
    }

    fn check_range(&self, joint_count: usize) -> Result<()> {
        let mut pairs =
            self.each().flat_map(|(joints, weights)| [0, 1, 2, 3].map(|k| (joints[k], weights[k])));
        match pairs.find(|&(joint, weight)| joint as usize >= joint_count && weight != 0.0) {
            Some((joint, _)) => Err(format!("a vertex uses joint {joint} of only {joint_count}")),
            None => Ok(()),
        }
    }
}
