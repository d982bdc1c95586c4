//! The binary glTF container: a JSON document and one buffer.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gltf::binary::{Glb, Header};
use gltf::json::Root;
use serde_json::{Value, json};

use crate::Result;

/// Returns the length that a file's 12-byte header promises.
fn promised_length(bytes: &[u8]) -> Option<usize> {
    let [b'g', b'l', b'T', b'F', _, _, _, _, length @ ..] = *bytes.first_chunk::<12>()? else {
        return None;
    };
    Some(u32::from_le_bytes(length) as usize).filter(|length| *length >= 12)
}

/// Reads no more than the header promises, so that a huge file of another kind fails at once.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(12).read_to_end(&mut bytes)?;
        let rest = promised_length(&bytes).map_or(0, |length| length - 12);
        file.take(rest as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| format!("cannot read it: {error}"))
}

/// Returns the document and the buffer. The document is not validated, because the `gltf` crate
/// would refuse quantized meshes: whoever follows an index in it must check that index.
pub fn split(bytes: &[u8]) -> Result<(Root, &[u8])> {
    let length = promised_length(bytes).ok_or("not a binary glTF (.glb) file")?;
    let cut_off = || format!("the file is cut off after {} of {length} bytes", bytes.len());
    let glb = Glb::from_slice(bytes.get(..length).ok_or_else(cut_off)?)
        .map_err(|error| format!("not a valid .glb file: {error}"))?;
    let root = parse(&glb.json).map_err(|error| format!("not a valid glTF document: {error}"))?;

    let harmless = ["KHR_mesh_quantization", "material", "texture", "light"];
    let unknown = |name: &&String| !harmless.iter().any(|word| name.contains(word));
    if let Some(name) = root.extensions_required.iter().find(unknown) {
        return Err(format!("the extension {name} is not supported; export without it"));
    }
    Ok((root, if let Some(Cow::Borrowed(buffer)) = glb.bin { buffer } else { &[] }))
}

/// Drops what skinning does not read, where the `gltf` crate is stricter than the format.
fn parse(text: &[u8]) -> serde_json::Result<Root> {
    let mut document: serde_json::Map<String, Value> = serde_json::from_slice(text)?;
    for unused in ["cameras", "images", "materials", "samplers", "scenes", "textures"] {
        document.remove(unused);
    }
    let animations = document.get_mut("animations").and_then(Value::as_array_mut);
    for animation in animations.into_iter().flatten() {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    serde_json::from_value(document.into())
}

/// A file being built.
#[derive(Clone)]
pub struct Builder {
    pub document: Value,
    pub buffer: Vec<u8>,
}

impl Builder {
    pub fn new() -> Self {
        let document = json!({ "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [] });
        Self { document, buffer: Vec::new() }
    }

    /// Appends `item` to one of the document's lists, and returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.document[list].as_array_mut().expect("the document has this list");
        items.push(item);
        items.len() - 1
    }

    /// Stores `elements` under a new accessor, and returns its index.
    pub fn accessor<E: bytemuck::Pod>(
        &mut self,
        shape: &str,
        component: u32,
        elements: &[E],
    ) -> usize {
        let (offset, length) = (self.buffer.len(), size_of_val(elements));
        self.buffer.extend(bytemuck::cast_slice::<E, u8>(elements));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.document["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": length });
        let accessor = json!({
            "bufferView": self.push("bufferViews", view),
            "type": shape,
            "componentType": component,
            "count": elements.len(),
        });
        self.push("accessors", accessor)
    }

    pub fn to_glb(&self) -> Vec<u8> {
        let glb = Glb {
            // The writer works out the length.
            header: Header { magic: *b"glTF", version: 2, length: 0 },
            json: self.document.to_string().into_bytes().into(),
            bin: Some(self.buffer.as_slice().into()),
        };
        glb.to_vec().expect("writing to memory cannot fail")
    }
}
