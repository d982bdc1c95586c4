//! Rewriting the text between `<!-- begin NAME -->` and `<!-- end NAME -->` in a Markdown page.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Returns `page` with `text` between the markers of `name`, and all else as it was.
///
/// Fails unless each marker occurs once, in order, with no other marker between them.
pub fn replace(page: &str, name: &str, text: &str) -> io::Result<String> {
    let find = |edge: &str| {
        let marker = format!("<!-- {edge} {name} -->");
        match page.match_indices(&marker).collect::<Vec<_>>()[..] {
            [(start, _)] => Ok(start..start + marker.len()),
            ref all => Err(io::Error::other(format!("{marker} occurs {} times", all.len()))),
        }
    };
    let (start, end) = (find("begin")?.end, find("end")?.start);
    match page.get(start..end) {
        Some(old) if !old.contains("<!-- begin ") && !old.contains("<!-- end ") => {
            // Without the blank lines, Markdown would join a table with its neighbours.
            Ok(format!("{}\n\n{}\n\n{}", &page[..start], text.trim_matches('\n'), &page[end..]))
        }
        _ => Err(io::Error::other(format!("the markers of {name} are out of order"))),
    }
}

/// Reads the page at `path`, and returns it with each `(name, text)` replaced. Writes nothing.
pub fn rewritten(path: &Path, parts: &[(&str, String)]) -> io::Result<String> {
    let rewrite = |page| parts.iter().try_fold(page, |page: String, (n, t)| replace(&page, n, t));
    fs::read_to_string(path).and_then(rewrite).map_err(|error| about(path, error))
}

/// Writes each `(path, contents)`. None is replaced until all are written out beside their places.
pub fn write_all(files: &[(PathBuf, String)]) -> io::Result<()> {
    let draft = |path: &Path| path.with_added_extension("new");
    let drafted = files.iter().try_for_each(|(path, contents)| {
        let written = match path.is_dir() {
            true => Err(io::ErrorKind::IsADirectory.into()),
            false => fs::write(draft(path), contents),
        };
        written.map_err(|error| about(path, error))
    });
    for (path, _) in files {
        match drafted {
            Ok(()) => fs::rename(draft(path), path).map_err(|error| about(path, error))?,
            Err(_) => drop(fs::remove_file(draft(path))),
        }
    }
    drafted
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
