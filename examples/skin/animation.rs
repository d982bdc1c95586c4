//! Keyframes, and the pose that they give at a time.

use alinea::{Quat, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::animation::{self, Interpolation, Property};
use gltf::json::validation::Checked;

use crate::Result;
use crate::accessor::{Source, item, known};
use crate::skeleton::Local;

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
                Property::Translation => local.translation = value.xyz(),
                Property::Rotation => local.rotation = Quat::from_vec4(value),
                _ => local.scale = value.xyz(),
            }
        }
    }
}

/// The keys of one node's translation, rotation or scale.
struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// One for each time; in a spline three: the slope before, the value, and the slope after.
    values: Vec<Vec4>,
}

impl Channel {
    /// Returns `None` for a channel that moves no skinned vertex.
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
        let values: Vec<Vec4> = match property {
            Property::MorphTargetWeights => {
                if node.skin.is_some() && output(Type::Scalar)?.view().iter().any(|w: f32| w != 0.0)
                {
                    return Err(format!(
                        "node {index} uses morph targets, which are not supported"
                    ));
                }
                return Ok(None);
            }
            Property::Rotation => output(Type::Vec4)?.view().iter().collect(),
            _ => output(Type::Vec3)?.view().iter().map(|xyz: Vec3| xyz.extend(0.0)).collect(),
        };
        if node.matrix.is_some() {
            return Err(format!("node {index} is animated, so it must not have a matrix"));
        }

        let times = source.open(sampler.input, Type::Scalar, "key times")?;
        let times: Vec<f32> = times.view().iter().collect();
        if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(format!("the key times in accessor {} are not in order", sampler.input));
        }
        let interpolation = known(sampler.interpolation, "interpolation")?;
        let needed = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != needed {
            return Err(format!("{} keys need {needed} values, not {}", times.len(), values.len()));
        }
        Ok(Some(Self { node: index.value(), property, interpolation, times, values }))
    }

    fn value(&self, key: usize) -> Vec4 {
        self.values
            [if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key }]
    }

    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|key| *key <= time);
        let previous = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(previous);
        }
        let (start, end) = (self.value(previous), self.value(next));
        let span = self.times[next] - self.times[previous];
        let t = (time - self.times[previous]) / span;
        match self.interpolation {
            Interpolation::Step => start,
            Interpolation::Linear if self.property == Property::Rotation => {
                // Quantized keys are only near length 1.
                let [start, end] = [start, end].map(|key| Quat::from_vec4(key).normalize());
                start.slerp(end, t).into()
            }
            Interpolation::Linear => start.lerp(end, t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * previous + 2], self.values[3 * next]);
                let bulge = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + bulge
            }
        }
    }
}
