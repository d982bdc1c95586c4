//! Writing a glTF file in memory.

use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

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
