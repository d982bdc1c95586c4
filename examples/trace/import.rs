//! A glTF model as a scene: at the start of its first animation, with the nearest of our materials.

use alinea::{Mat4, UVec3, Vec3, vec3};
use serde_json::Value;

use crate::files::Result;
use crate::files::asset::Asset;
use crate::files::model::{Model, Part};
use crate::light::Material;
use crate::scene::{Scene, Shape};

/// For a part that has no material, or takes its colour from a texture.
pub const CLAY: Material = Material::Diffuse(vec3(0.7, 0.22, 0.07));

pub fn scene(asset: &Asset) -> Result<Scene> {
    let model = Model::load(asset, None, 0.0)?;
    let shape = |part: &Part| {
        let listed =
            |index| asset.materials.get(index).ok_or(format!("there is no material {index}"));
        Ok(Shape {
            vertices: posed(part, &model.skins[part.skin])?,
            triangles: part.triangles.iter().copied().map(UVec3::from_array).collect(),
            material: part.material.map(listed).transpose()?.map_or(CLAY, material),
        })
    };
    let shapes = model.parts.iter().map(shape).collect::<Result<_>>()?;
    Scene::new(shapes).ok_or_else(|| "there are no triangles to see".into())
}

fn posed(part: &Part, joints: &[Mat4]) -> Result<Vec<Vec3>> {
    let mut world = vec![Vec3::ZERO; part.positions.count];
    for set in &part.influences {
        for ((sum, position), (indices, weights)) in
            world.iter_mut().zip(part.positions.view().iter()).zip(set.each())
        {
            for k in (0..4).filter(|&k| weights[k] != 0.0) {
                *sum += joints[indices[k] as usize].transform_point3(position) * weights[k];
            }
        }
    }
    match world.iter().position(|position| !position.is_finite()) {
        Some(vertex) => Err(format!("vertex {vertex} of a primitive has no finite position")),
        None => Ok(world),
    }
}

/// What the file leaves out has glTF's default.
pub fn material(file: &Value) -> Material {
    let number = |value: &Value, default: f64, most: f64| {
        value.as_f64().unwrap_or(default).clamp(0.0, most) as f32
    };
    let colour =
        |list: &Value, default| Vec3::from_array([0, 1, 2].map(|k| number(&list[k], default, 1.0)));
    let extension = |name: &str| &file["extensions"][format!("KHR_materials_{name}")];
    let surface = &file["pbrMetallicRoughness"];
    let (base, glow) =
        (colour(&surface["baseColorFactor"], 1.0), colour(&file["emissiveFactor"], 0.0));

    if glow != Vec3::ZERO && file["emissiveTexture"].is_null() {
        Material::Light(
            glow * number(&extension("emissive_strength")["emissiveStrength"], 1.0, 1e6),
        )
    } else if number(&extension("transmission")["transmissionFactor"], 0.0, 1.0) > 0.5 {
        Material::Glass {
            tint: base,
            refractive_index: number(&extension("ior")["ior"], 1.5, 10.0).max(1.0),
        }
    } else if !surface["baseColorTexture"].is_null() {
        CLAY
    } else if number(&surface["metallicFactor"], 1.0, 1.0) > 0.5 {
        Material::Metal { colour: base, roughness: number(&surface["roughnessFactor"], 1.0, 1.0) }
    } else {
        Material::Diffuse(base)
    }
}
