//! A file's meshes in one pose, checked so that nothing after loading can go out of bounds.

use alinea::batch::Encoding;
use alinea::{Mat4, Vec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::Result;
use super::accessor::{Accessor, Source, item, known};
use super::animation::Clip;
use super::asset::Asset;
use super::influences::Influences;
use super::skeleton::{Skeleton, Skin};

/// Nodes can share a mesh, so a small file can have very many primitives.
const MOST_PARTS: usize = 100_000;

pub struct Model<'a> {
    /// The primitives of each node that has a mesh, in the file's order.
    pub parts: Vec<Part<'a>>,
    /// Each skin's joint matrices. Last comes one whose joints are all the nodes, for rigid parts.
    pub skins: Vec<Vec<Mat4>>,
    pub clip: Option<Clip>,
}

impl<'a> Model<'a> {
    /// Loads the meshes at `time` in one animation: by default the first, if there is any.
    pub fn load(asset: &'a Asset, animation: Option<usize>, time: f32) -> Result<Self> {
        let (source, root) = (&Source::new(asset), &asset.root);
        let skeleton = Skeleton::load(&root.nodes)?;
        let animation = animation.or((!root.animations.is_empty()).then_some(0));
        let clip = animation.map(|index| Clip::load(source, index)).transpose()?;
        let mut pose = skeleton.rest.clone();
        if let Some(clip) = &clip {
            clip.apply(time, &mut pose);
        }
        let globals = skeleton.globals(&pose);
        let skins = root.skins.iter().map(|skin| Ok(Skin::load(source, skin)?.matrices(&globals)));
        let mut skins: Vec<_> = skins.collect::<Result<_>>()?;
        let rigid_skin = skins.len();
        skins.push(globals.into_iter().map(Mat4::from).collect());

        let (mut parts, mut primitives) = (Vec::new(), 0);
        for (node_index, (node, local)) in root.nodes.iter().zip(&pose).enumerate() {
            let Some(index) = node.mesh else { continue };
            let mesh = item(&root.meshes, index, "mesh")?;
            let skinned = |skin| {
                let joints = item(&root.skins, skin, "skin")?.joints.len();
                Result::Ok(Binding::Skinned { skin: skin.value(), joints })
            };
            let skinned = node.skin.map(skinned).transpose()?;
            let morph_weights = local.morph_weights.as_deref().or(mesh.weights.as_deref());
            primitives += mesh.primitives.len();
            if primitives > MOST_PARTS {
                return Err(format!("the model is too large: it has over {MOST_PARTS} primitives"));
            }
            for primitive in mesh.primitives.iter().filter(|own| has(own, Semantic::Positions)) {
                let has_influences =
                    has(primitive, Semantic::Joints(0)) || has(primitive, Semantic::Weights(0));
                let rigid = Binding::Rigid { skin: rigid_skin, node: node_index as u32 };
                let binding = skinned.filter(|_| has_influences).unwrap_or(rigid);
                let part =
                    Part::load(source, primitive, binding, morph_weights.unwrap_or_default());
                parts.push(part.map_err(|problem| format!("mesh {index}: {problem}"))?);
            }
        }
        Ok(Self { parts, skins, clip })
    }

    pub fn has_skinned_part(&self) -> bool {
        self.parts.iter().any(|part| part.skin + 1 < self.skins.len())
    }

    /// Returns the number of joints in the file's own skins.
    pub fn joint_count(&self) -> usize {
        self.skins.iter().rev().skip(1).map(Vec::len).sum()
    }
}

fn has(primitive: &Primitive, attribute: Semantic) -> bool {
    primitive.attributes.contains_key(&Checked::Valid(attribute))
}

/// What moves a primitive.
#[derive(Clone, Copy)]
enum Binding {
    /// Each vertex follows some of a skin's `joints`.
    Skinned { skin: usize, joints: usize },
    /// Every vertex follows `node`, as a joint of `skin`.
    Rigid { skin: usize, node: u32 },
}

/// One primitive.
pub struct Part<'a> {
    pub skin: usize,
    /// With the morph targets applied.
    pub positions: Accessor<'a>,
    pub influences: Vec<Influences<'a>>,
    /// Empty for points and lines.
    pub triangles: Vec<[u32; 3]>,
    /// Not checked against the file's list.
    pub material: Option<usize>,
}

impl<'a> Part<'a> {
    fn load(
        source: &Source<'a>,
        primitive: &Primitive,
        binding: Binding,
        morph_weights: &[f32],
    ) -> Result<Self> {
        let attribute = |name: Semantic, shape: Type| {
            let what = name.to_string();
            let index = primitive.attributes.get(&Checked::Valid(name));
            source.open(*index.ok_or_else(|| format!("a primitive has no {what}"))?, shape, &what)
        };
        let positions = attribute(Semantic::Positions, Type::Vec3)?;
        let positions = morph(source, primitive, positions, morph_weights)?;
        let (skin, influences) = match binding {
            Binding::Skinned { skin, joints } => {
                let sets =
                    (0..).take_while(|set| *set == 0 || has(primitive, Semantic::Joints(*set)));
                let sets = sets.map(|set| {
                    Ok(Influences {
                        joints: attribute(Semantic::Joints(set), Type::Vec4)?
                            .for_indices("joints")?,
                        weights: attribute(Semantic::Weights(set), Type::Vec4)?,
                    })
                });
                (
                    skin,
                    Influences::normalized(sets.collect::<Result<_>>()?, positions.count, joints)?,
                )
            }
            Binding::Rigid { skin, node } => {
                // These cost as much as stored joints and weights would.
                source.count_read(8 * positions.count)?;
                (skin, vec![Influences::rigid(node, positions.count)])
            }
        };
        let triangles = triangles(source, primitive, positions.count as u32)?;
        let material = primitive.material.map(|index| index.value());
        Ok(Self { skin, positions, influences, triangles, material })
    }
}

/// Adds each morph target's offsets, times its weight. A target with no weight is not read.
fn morph<'a>(
    source: &Source<'a>,
    primitive: &Primitive,
    positions: Accessor<'a>,
    weights: &[f32],
) -> Result<Accessor<'a>> {
    source.count_read(weights.len())?;
    let targets = primitive.targets.as_deref().unwrap_or_default();
    if targets.is_empty() || weights.iter().all(|weight| *weight == 0.0) {
        return Ok(positions);
    }
    if targets.len() != weights.len() {
        return Err(format!("{} morph targets have {} weights", targets.len(), weights.len()));
    }
    let mut points: Vec<Vec3> = positions.view().iter().collect();
    for (target, &weight) in targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        let Some(index) = target.positions else { continue };
        let offsets = source.open(index, Type::Vec3, "a morph target")?;
        if offsets.count != points.len() {
            return Err(format!(
                "the morph target in accessor {index} and its positions differ in count"
            ));
        }
        for (point, offset) in points.iter_mut().zip(offsets.view::<Vec3>().iter()) {
            *point += offset * weight;
        }
    }
    Ok(Accessor::of(&points, Encoding::F32))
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
