//! Writing the output files: all of them, or none.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::Path;

use crate::Result;

/// Writes each file, unless one cannot be opened or would overwrite `model` or another output.
pub fn write_all(files: &[(&Path, Vec<u8>)], model: Option<&Path>) -> Result<()> {
    let new: Vec<_> = files.iter().filter(|(path, _)| path.symlink_metadata().is_err()).collect();
    open_then_write(files, model).inspect_err(|_| {
        for (path, _) in new {
            // It may never have been created.
            let _ = fs::remove_file(path);
        }
    })
}

fn open_then_write(files: &[(&Path, Vec<u8>)], model: Option<&Path>) -> Result<()> {
    let failure = |path: &Path, error: io::Error| format!("cannot write {path:?}: {error}");
    let mut taken = Vec::from_iter(model.and_then(|path| path.canonicalize().ok()));
    // Holding the files open keeps a named pipe's reader from seeing an early end.
    let mut opened = Vec::new();
    for (path, _) in files {
        let file = OpenOptions::new().append(true).create(true).open(path);
        opened.push(file.map_err(|error| failure(path, error))?);
        if let Ok(real) = path.canonicalize() {
            if taken.contains(&real) {
                return Err(format!("{path:?} is named twice, and would be overwritten"));
            }
            taken.push(real);
        }
    }
    files.iter().try_for_each(|(path, bytes)| fs::write(path, bytes).map_err(|e| failure(path, e)))
}
