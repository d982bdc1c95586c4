//! The tree of nodes, and the skins that name some of them as joints.

use alinea::{Affine3, Mat4, Quat, Vec3};
use gltf::json::{self, accessor::Type};

use super::Result;
use super::accessor::{Source, item};

/// A node's transform within its parent, and the shape of its mesh.
#[derive(Clone)]
pub struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Stands in for the other three, in a node that is not animated.
    pub matrix: Option<Affine3>,
    /// Stand in for the mesh's own.
    pub morph_weights: Option<Vec<f32>>,
}

impl Local {
    fn of(node: &json::Node) -> Self {
        Self {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| rotation.0.into()),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            matrix: node
                .matrix
                .map(|elements| Affine3::from_mat4(Mat4::from_cols_array(&elements))),
            morph_weights: node.weights.clone(),
        }
    }

    fn to_affine(&self) -> Affine3 {
        let Self { translation, rotation, scale, matrix, .. } = *self;
        matrix.unwrap_or_else(|| {
            Affine3::from_scale_rotation_translation(scale, rotation.normalize(), translation)
        })
    }
}

pub struct Skeleton {
    /// Each node's transform when nothing animates it.
    pub rest: Vec<Local>,
    /// Each node with its parent, parents first.
    descent: Vec<(usize, Option<usize>)>,
}

impl Skeleton {
    pub fn load(nodes: &[json::Node]) -> Result<Self> {
        let children = |node: usize| nodes[node].children.iter().flatten().copied();
        let mut has_parent = vec![false; nodes.len()];
        for child in (0..nodes.len()).flat_map(children) {
            item(nodes, child, "node")?;
            if std::mem::replace(&mut has_parent[child.value()], true) {
                return Err(format!("node {child} has two parents"));
            }
        }
        let roots = (0..nodes.len()).filter(|node| !has_parent[*node]);
        let mut descent: Vec<_> = roots.map(|root| (root, None)).collect();
        for visited in 0..nodes.len() {
            // With one parent each, only a cycle keeps nodes out of every root's reach.
            let (parent, _) = *descent.get(visited).ok_or("the nodes form a cycle")?;
            descent.extend(children(parent).map(|child| (child.value(), Some(parent))));
        }
        Ok(Self { rest: nodes.iter().map(Local::of).collect(), descent })
    }

    /// Returns each node's transform to the world.
    pub fn globals(&self, pose: &[Local]) -> Vec<Affine3> {
        let mut globals = vec![Affine3::IDENTITY; pose.len()];
        for &(node, parent) in &self.descent {
            let local = pose[node].to_affine();
            globals[node] = parent.map_or(local, |parent| globals[parent] * local);
        }
        globals
    }
}

pub struct Skin {
    /// Each joint's node and inverse bind matrix.
    joints: Vec<(usize, Affine3)>,
}

impl Skin {
    pub fn load(source: &Source, skin: &json::Skin) -> Result<Self> {
        let count = skin.joints.len();
        let mut inverse_binds = vec![Affine3::IDENTITY; count];
        if let Some(index) = skin.inverse_bind_matrices {
            let matrices = source.open(index, Type::Mat4, "inverse bind matrices")?;
            if matrices.count < count {
                return Err(format!(
                    "{count} joints have {} inverse bind matrices",
                    matrices.count
                ));
            }
            for (inverse_bind, matrix) in inverse_binds.iter_mut().zip(matrices.view().iter()) {
                *inverse_bind = Affine3::from_mat4(matrix);
            }
        }
        let joints = skin.joints.iter().zip(inverse_binds).map(|(node, inverse_bind)| {
            item(&source.root.nodes, *node, "node").map(|_| (node.value(), inverse_bind))
        });
        Ok(Self { joints: joints.collect::<Result<_>>()? })
    }

    /// Returns each joint's transform from the mesh as stored to the world.
    pub fn matrices(&self, globals: &[Affine3]) -> Vec<Mat4> {
        let posed = self.joints.iter().map(|(node, inverse_bind)| globals[*node] * inverse_bind);
        posed.map(Mat4::from).collect()
    }
}
