//! A model's buffers: the binary chunk of a `.glb`, data URIs, and files beside the model.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use data_url::DataUrl;
use gltf::json::Buffer;
use percent_encoding::percent_decode_str;

use super::Result;

/// The most that a `.glb` can hold, and so the limit for a `.gltf` and for all its buffers.
pub const MOST_BYTES: u64 = 1 << 32;

/// Returns the bytes of each buffer. Only the first may be the `chunk`.
pub fn load(buffers: &[Buffer], mut chunk: Option<&[u8]>, folder: &Path) -> Result<Vec<Vec<u8>>> {
    if buffers.iter().map(|buffer| buffer.byte_length.0).fold(0, u64::saturating_add) > MOST_BYTES {
        return Err("the model is too large: its buffers hold over 4 GiB".into());
    }
    let load_one = |(index, buffer): (usize, &Buffer)| {
        let bytes = match (&buffer.uri, chunk.take()) {
            (Some(uri), _) => fetch(uri, buffer.byte_length.0, folder),
            (None, Some(chunk)) => Ok(chunk.to_vec()),
            (None, None) => Err("it has no URI, and the file no data for it".into()),
        };
        bytes.map_err(|problem| format!("buffer {index}: {problem}"))
    };
    buffers.iter().enumerate().map(load_one).collect()
}

fn fetch(uri: &str, length: u64, folder: &Path) -> Result<Vec<u8>> {
    let (bytes, name) = match DataUrl::process(uri) {
        Ok(data) => {
            let decoded = data.decode_to_vec();
            (
                decoded.map_err(|error| format!("bad base64 in its data URI: {error}"))?.0,
                "its data URI".into(),
            )
        }
        Err(_) => {
            let bytes = read_start(&local_path(uri, folder)?, length);
            (bytes.map_err(|error| format!("cannot read {}: {error}", quoted(uri)))?, quoted(uri))
        }
    };
    if (bytes.len() as u64) < length {
        return Err(format!("{name} is cut off after {} of {length} bytes", bytes.len()));
    }
    Ok(bytes)
}

/// Returns the file that a relative URI names, and refuses any other URI.
pub fn local_path(uri: &str, folder: &Path) -> Result<PathBuf> {
    let decoded = percent_decode_str(uri).decode_utf8();
    // Some exporters on Windows write its separator.
    let path = decoded.map_err(|_| format!("{} is not UTF-8", quoted(uri)))?.replace('\\', "/");
    let has_scheme = uri.split('/').next().is_some_and(|start| start.contains(':'));
    if has_scheme || Path::new(&path).has_root() {
        let advice = "nothing is fetched, so put the file beside the model";
        return Err(format!("{} is not a relative URI; {advice}", quoted(uri)));
    }
    Ok(folder.join(path))
}

fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A broken data URI can be megabytes long.
fn quoted(uri: &str) -> String {
    format!("\"{uri:.200}\"")
}
