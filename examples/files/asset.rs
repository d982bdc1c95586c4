//! A `.glb` or `.gltf` file: its JSON document and its buffers.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gltf::binary::Glb;
use gltf::json::Root;
use serde_json::Value;

use super::Result;
use super::buffers::{self, MOST_BYTES};

pub struct Asset {
    /// Not validated, because the `gltf` crate would refuse quantized meshes: whoever follows an
    /// index in it must check that index.
    pub root: Root,
    /// The document's list as it stands, which `root` lacks.
    pub materials: Value,
    /// One for each of the document's buffers.
    pub buffers: Vec<Vec<u8>>,
    /// The model's own file, and the buffers and images that it names.
    pub files: Vec<PathBuf>,
}

impl Asset {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_model(path).map_err(|error| format!("cannot read it: {error}"))?;
        let mut asset = Self::parse(&bytes, path.parent().unwrap_or(path))?;
        asset.files.push(path.to_owned());
        Ok(asset)
    }

    pub fn in_memory(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, Path::new(""))
    }

    /// The files that the model names are relative to `folder`.
    fn parse(bytes: &[u8], folder: &Path) -> Result<Self> {
        let (text, chunk) = match glb_length(bytes) {
            Some(length) => {
                let cut_off =
                    || format!("the file is cut off after {} of {length} bytes", bytes.len());
                let glb = Glb::from_slice(bytes.get(..length).ok_or_else(cut_off)?)
                    .map_err(|error| format!("not a valid .glb file: {error}"))?;
                (glb.json, glb.bin)
            }
            None if without_padding(bytes).starts_with(b"{") => (bytes.into(), None),
            None => return Err("neither a .glb nor a .gltf file in UTF-8".into()),
        };
        let invalid = |error| format!("{INVALID}: {error}");
        str::from_utf8(&text).map_err(|error| format!("glTF must be saved as UTF-8: {error}"))?;
        let document: Value = serde_json::from_slice(without_bom(&text)).map_err(invalid)?;
        if document["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
            return Err("glTF 1.0 is not supported; export as glTF 2.0".into());
        }
        let files = (["buffers", "images"].iter())
            .flat_map(|list| document[list].as_array().into_iter().flatten())
            .filter_map(|item| buffers::local_path(item["uri"].as_str()?, folder).ok())
            .collect();

        let materials = document["materials"].clone();
        let root = to_root(&for_posing(document)).map_err(|cause| format!("{INVALID}: {cause}"))?;
        let harmless = ["KHR_mesh_quantization", "material", "texture", "light"];
        let unknown = |name: &&String| !harmless.iter().any(|word| name.contains(word));
        if let Some(name) = root.extensions_required.iter().find(unknown) {
            return Err(format!("the extension {name} is not supported; export without it"));
        }
        let buffers = buffers::load(&root.buffers, chunk.as_deref(), folder)?;
        Ok(Self { root, materials, buffers, files })
    }
}

const INVALID: &str = "not a valid glTF document";

/// Goes through text, for which gltf has a reader: `from_value` would compile one here, slowly.
fn to_root(document: &Value) -> Result<Root> {
    Root::from_str(&document.to_string()).map_err(|error| {
        // The place is in that text, not in the user's file.
        let place = format!(" at line {} column {}", error.line(), error.column());
        error.to_string().replace(&place, "")
    })
}

/// Returns the length that the 12-byte header of a `.glb` file promises.
fn glb_length(bytes: &[u8]) -> Option<usize> {
    let [b'g', b'l', b'T', b'F', _, _, _, _, length @ ..] = *bytes.first_chunk::<12>()? else {
        return None;
    };
    Some(u32::from_le_bytes(length) as usize).filter(|length| *length >= 12)
}

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

fn without_padding(text: &[u8]) -> &[u8] {
    without_bom(text).trim_ascii_start()
}

/// Judges by the first bytes how much to read, so that a huge file of another kind fails at once.
fn read_model(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(12).read_to_end(&mut bytes)?;
    let rest = match glb_length(&bytes) {
        Some(length) => length as u64 - 12,
        None if matches!(without_padding(&bytes), [] | [b'{', ..]) => MOST_BYTES,
        None => 0,
    };
    file.take(rest).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::other("it is over 4 GiB"));
    }
    Ok(bytes)
}

/// Drops what posing does not read, where the `gltf` crate is stricter than the format.
fn for_posing(mut document: Value) -> Value {
    if let Value::Object(lists) = &mut document {
        for unused in ["cameras", "images", "materials", "samplers", "scenes", "textures"] {
            lists.remove(unused);
        }
    }
    let animations = document.get_mut("animations").and_then(Value::as_array_mut);
    for animation in animations.into_iter().flatten() {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    respell_integers(&mut document);
    document
}

/// The format lets an integer be written as `3.0` or `3e0`, and the `gltf` crate does not.
fn respell_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_integers),
        Value::Object(fields) => fields.values_mut().for_each(respell_integers),
        _ => {
            let whole = |number: &f64| f64::from(*number as u32).to_bits() == number.to_bits();
            if let Some(number) = value.as_f64().filter(whole) {
                *value = (number as u32).into();
            }
        }
    }
}
