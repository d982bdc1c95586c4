//! Keyframes, and the pose that they give at a time.

use alinea::glm::lerp;
use alinea::{Quat, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::animation::{self, Interpolation, Property};
use gltf::json::validation::Checked;

use super::Result;
use super::accessor::{Source, item, known};
use super::skeleton::Local;

/// One animation.
pub struct Clip {
    pub title: String,
    /// The time of the last key.
    pub end: f32,
    channels: Vec<Channel>,
}

impl Clip {
    pub fn load(source: &Source, index: usize) -> Result<Self> {
        let animations = &source.root.animations;
        let animation = animations.get(index).ok_or_else(|| match animations.len() {
            0 => format!("there is no animation {index}: the file has none"),
            count => format!("there is no animation {index}: the file has 0 to {}", count - 1),
        })?;
        let channels: Vec<Channel> = (animation.channels.iter())
            .filter_map(|channel| Channel::load(source, animation, channel).transpose())
            .collect::<Result<_>>()
            .map_err(|problem| format!("animation {index}: {problem}"))?;
        let title = match &animation.name {
            Some(name) => format!("animation {index} \"{name}\""),
            None => format!("animation {index}"),
        };
        let end = channels.iter().flat_map(|channel| &channel.times).copied().fold(0.0, f32::max);
        Ok(Self { title, end, channels })
    }

    /// Overwrites the animated parts of `pose`.
    pub fn apply(&self, time: f32, pose: &mut [Local]) {
        for channel in &self.channels {
            let (value, local) = (channel.sample(time), &mut pose[channel.node]);
            match channel.property {
                Property::Translation => local.translation = Vec3::from_slice(&value),
                Property::Rotation => local.rotation = Quat::from_slice(&value),
                Property::Scale => local.scale = Vec3::from_slice(&value),
                Property::MorphTargetWeights => local.morph_weights = Some(value),
            }
        }
    }
}

/// The keys of one node's translation, rotation, scale or morph weights.
struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// One for each time; in a spline three: the slope before, the value, and the slope after.
    values: Vec<f32>,
    /// The numbers in one value.
    width: usize,
}

impl Channel {
    /// Returns `None` for a channel that moves no vertex.
    fn load(
        source: &Source,
        animation: &animation::Animation,
        channel: &animation::Channel,
    ) -> Result<Option<Self>> {
        let Checked::Valid(property) = channel.target.path else { return Ok(None) };
        let index = channel.target.node;
        let node = item(&source.root.nodes, index, "node")?;
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let output = |shape| source.open(sampler.output, shape, "key values");
        let (values, element_width): (Vec<f32>, _) = match property {
            Property::MorphTargetWeights if node.mesh.is_none() => return Ok(None),
            Property::MorphTargetWeights => (output(Type::Scalar)?.view().iter().collect(), None),
            _ if node.matrix.is_some() => {
                return Err(format!("node {index} is animated, so it must not have a matrix"));
            }
            Property::Rotation => {
                (output(Type::Vec4)?.view().iter().flat_map(Vec4::to_array).collect(), Some(4))
            }
            _ => (output(Type::Vec3)?.view().iter().flat_map(Vec3::to_array).collect(), Some(3)),
        };

        let times = source.open(sampler.input, Type::Scalar, "key times")?;
        let times: Vec<f32> = times.view().iter().collect();
        if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(format!("the key times in accessor {} are not in order", sampler.input));
        }
        let interpolation = known(sampler.interpolation, "interpolation")?;
        let needed = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = element_width.unwrap_or(values.len().div_ceil(needed));
        if values.len() != needed * width {
            let keys = times.len();
            return Err(match element_width {
                Some(_) => {
                    format!("{keys} keys need {needed} values, not {}", values.len() / width)
                }
                None => {
                    format!("{keys} keys need a multiple of {needed} weights, not {}", values.len())
                }
            });
        }
        Ok(Some(Self { node: index.value(), property, interpolation, times, values, width }))
    }

    fn stored(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    fn value(&self, key: usize) -> &[f32] {
        self.stored(if self.interpolation == Interpolation::CubicSpline {
            3 * key + 1
        } else {
            key
        })
    }

    fn sample(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|key| *key <= time);
        let previous = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(previous).to_vec();
        }
        let (start, end) = (self.value(previous), self.value(next));
        let span = self.times[next] - self.times[previous];
        let t = (time - self.times[previous]) / span;
        match self.interpolation {
            Interpolation::Step => start.to_vec(),
            Interpolation::Linear if self.property == Property::Rotation => {
                // Quantized keys are only near length 1.
                let [start, end] = [start, end].map(|key| Quat::from_slice(key).normalize());
                start.slerp(end, t).to_array().to_vec()
            }
            Interpolation::Linear => (0..self.width).map(|i| lerp(start[i], end[i], t)).collect(),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.stored(3 * previous + 2), self.stored(3 * next));
                let on_curve = |i: usize| {
                    let bulge = (leaving[i] * (1.0 - t) - arriving[i] * t) * (span * t * (1.0 - t));
                    lerp(start[i], end[i], t * t * (3.0 - 2.0 * t)) + bulge
                };
                (0..self.width).map(on_curve).collect()
            }
        }
    }
}
