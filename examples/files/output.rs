//! Writing the output files: all of them, or none.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use super::Result;

/// What has been done to the outputs. Dropping it undoes that, unless it is kept.
#[derive(Default)]
#[must_use]
pub struct Changes {
    created: Vec<PathBuf>,
    /// Each replaced file, and where its old contents wait.
    replaced: Vec<(PathBuf, TempPath)>,
}

impl Changes {
    pub fn keep(mut self) {
        self.created.clear();
        self.replaced.clear();
    }

    /// Opens an output and leaves its contents alone. A new one is created, because only the file
    /// system knows which names and links mean one file.
    fn open(&mut self, path: &Path) -> io::Result<Handle> {
        let is_new = !path.try_exists()?;
        let file = OpenOptions::new().append(true).create(true).open(path)?;
        if is_new {
            self.created.push(path.canonicalize()?);
        }
        Handle::from_file(file)
    }

    /// Swaps in a complete file for the one at `path`, or the one that it links to.
    fn replace(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = path.canonicalize()?;
        let folder = path.parent().expect("a file has a folder");
        let mut new = NamedTempFile::new_in(folder)?;
        new.as_file_mut().write_all(bytes)?;
        new.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
        new.as_file().sync_all()?;
        let old = NamedTempFile::new_in(folder)?.into_temp_path();
        fs::rename(&path, &old)?;
        self.replaced.push((path.clone(), old));
        new.persist(path)?;
        Ok(())
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for (path, old) in self.replaced.drain(..) {
            if let Err(mut failure) = old.persist(path) {
                // Better under a strange name than lost.
                failure.path.disable_cleanup(true);
            }
        }
        for path in &self.created {
            // The error that is being reported matters more.
            let _ = fs::remove_file(path);
        }
    }
}

/// Writes each file, unless one fails or is, under any name, one of `inputs` or another output.
pub fn write_all(files: &[(&Path, Vec<u8>)], inputs: &[PathBuf]) -> Result<Changes> {
    let failure = |path: &Path, error: io::Error| format!("cannot write {path:?}: {error}");
    let (mut changes, mut opened) = (Changes::default(), Vec::new());
    for (path, _) in files {
        let output = changes.open(path).map_err(|error| failure(path, error))?;
        if opened.contains(&output) {
            return Err(format!("{path:?} is named twice, and would be overwritten"));
        }
        let is_output = |input: &&PathBuf| {
            input.is_file() && Handle::from_path(input).is_ok_and(|input| input == output)
        };
        if let Some(input) = inputs.iter().find(is_output) {
            return Err(format!("{path:?} is the model's {input:?}, which would be overwritten"));
        }
        opened.push(output);
    }

    // What goes into a pipe or a device cannot be taken back, so it goes last.
    let (plain, streams): (Vec<_>, Vec<_>) =
        files.iter().zip(opened).partition(|((path, _), _)| path.is_file());
    for ((path, bytes), _) in plain {
        changes.replace(path, bytes).map_err(|error| failure(path, error))?;
    }
    for ((path, bytes), stream) in streams {
        let mut stream: &File = stream.as_file();
        stream.write_all(bytes).map_err(|error| failure(path, error))?;
    }
    Ok(changes)
}
