//! A file's skinned meshes, checked so that nothing after loading can go out of bounds.

use alinea::{Mat4, UVec4, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use crate::accessor::{Accessor, Source, item, known};
use crate::animation::Clip;
use crate::skeleton::{Skeleton, Skin};
use crate::{Result, glb};

/// Nodes can share a mesh, so a small file can have very many primitives.
const MOST_PARTS: usize = 100_000;

pub struct Model<'a> {
    /// The primitives of each node that has a mesh and a skin, in the file's order.
    pub parts: Vec<Part<'a>>,
    pub skins: Vec<Skin>,
    pub clip: Option<Clip>,
    skeleton: Skeleton,
}

impl<'a> Model<'a> {
    /// Loads the meshes and one animation: by default the first, if there is any.
    pub fn load(bytes: &'a [u8], animation: Option<usize>) -> Result<Self> {
        let (root, buffer) = glb::split(bytes)?;
        let source = &Source::new(root, buffer);
        let root = &source.root;
        let skeleton = Skeleton::load(&root.nodes)?;
        let skins: Vec<Skin> =
            root.skins.iter().map(|skin| Skin::load(source, skin)).collect::<Result<_>>()?;

        let mut parts = Vec::new();
        for node in &root.nodes {
            let (Some(index), Some(skin)) = (node.mesh, node.skin) else { continue };
            let mesh = item(&root.meshes, index, "mesh")?;
            let joints = item(&root.skins, skin, "skin")?.joints.len();
            let morph_weights = node.weights.as_ref().or(mesh.weights.as_ref());
            if morph_weights.is_some_and(|weights| weights.iter().any(|weight| *weight != 0.0)) {
                return Err(format!("mesh {index} uses morph targets, which are not supported"));
            }
            if parts.len() + mesh.primitives.len() > MOST_PARTS {
                return Err(format!("the model is too large: it has over {MOST_PARTS} primitives"));
            }
            for primitive in &mesh.primitives {
                let part = Part::load(source, primitive, skin.value(), joints);
                parts.push(part.map_err(|problem| format!("mesh {index}: {problem}"))?);
            }
        }
        if parts.is_empty() {
            return Err("there is no skinned mesh".into());
        }

        let animation = animation.or((!root.animations.is_empty()).then_some(0));
        let clip = animation.map(|index| Clip::load(source, index)).transpose()?;
        Ok(Self { parts, skins, clip, skeleton })
    }

    /// Returns each skin's joint matrices at `time`.
    pub fn joint_matrices(&self, time: f32) -> Vec<Vec<Mat4>> {
        let mut pose = self.skeleton.rest.clone();
        if let Some(clip) = &self.clip {
            clip.apply(time, &mut pose);
        }
        let globals = self.skeleton.globals(&pose);
        self.skins.iter().map(|skin| skin.matrices(&globals)).collect()
    }
}

/// One skinned primitive.
pub struct Part<'a> {
    pub skin: usize,
    pub positions: Accessor<'a>,
    pub influences: Vec<Influences<'a>>,
    /// Empty for points and lines.
    pub triangles: Vec<[u32; 3]>,
}

/// Four joints and their weights for each vertex. A joint with no weight may be out of range.
pub struct Influences<'a> {
    pub joints: Accessor<'a>,
    pub weights: Accessor<'a>,
}

impl<'a> Part<'a> {
    fn load(
        source: &Source<'a>,
        primitive: &Primitive,
        skin: usize,
        joints: usize,
    ) -> Result<Self> {
        let has = |name: Semantic| primitive.attributes.contains_key(&Checked::Valid(name));
        let attribute = |name: Semantic, shape: Type| {
            let what = name.to_string();
            let index = primitive.attributes.get(&Checked::Valid(name));
            source.open(*index.ok_or_else(|| format!("a primitive has no {what}"))?, shape, &what)
        };
        let positions = attribute(Semantic::Positions, Type::Vec3)?;
        let mut influences = Vec::new();
        for set in (0..).take_while(|set| *set == 0 || has(Semantic::Joints(*set))) {
            let four = Influences {
                joints: attribute(Semantic::Joints(set), Type::Vec4)?.for_indices("joints")?,
                weights: attribute(Semantic::Weights(set), Type::Vec4)?,
            };
            four.check(positions.count, joints)?;
            influences.push(four);
        }
        let triangles = triangles(source, primitive, positions.count as u32)?;
        Ok(Self { skin, positions, influences, triangles })
    }
}

impl Influences<'_> {
    /// Returns each vertex's joints and weights.
    pub fn each(&self) -> impl Iterator<Item = (UVec4, Vec4)> {
        self.joints.view().iter().zip(self.weights.view().iter())
    }

    fn check(&self, vertices: usize, joint_count: usize) -> Result<()> {
        if [self.joints.count, self.weights.count] != [vertices; 2] {
            return Err("positions, joints and weights differ in count".into());
        }
        let mut pairs =
            self.each().flat_map(|(joints, weights)| [0, 1, 2, 3].map(|k| (joints[k], weights[k])));
        match pairs.find(|&(joint, weight)| joint as usize >= joint_count && weight != 0.0) {
            Some((joint, _)) => Err(format!("a vertex uses joint {joint} of only {joint_count}")),
            None => Ok(()),
        }
    }
}

fn triangles(source: &Source, primitive: &Primitive, vertices: u32) -> Result<Vec<[u32; 3]>> {
    let corners: Vec<u32> = match primitive.indices {
        None => (0..vertices).collect(),
        Some(index) => source
            .open(index, Type::Scalar, "indices")?
            .for_indices("indices")?
            .view()
            .iter()
            .collect(),
    };
    if let Some(corner) = corners.iter().find(|corner| **corner >= vertices) {
        return Err(format!("an index names vertex {corner} of only {vertices}"));
    }
    Ok(match known(primitive.mode, "primitive mode")? {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let wind = |(i, &[a, b, c]): (usize, &[u32; 3])| {
                if i % 2 == 0 { [a, b, c] } else { [a, c, b] }
            };
            corners.array_windows().enumerate().map(wind).collect()
        }
        Mode::TriangleFan => corners.array_windows().map(|&[_, b, c]| [corners[0], b, c]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}
