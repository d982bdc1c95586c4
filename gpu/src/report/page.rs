//! A section's share of the manual.

use std::path::Path;

use alinea_report::chart::Chart;
use alinea_report::markers;
use anyhow::Result;

/// What a section measured, for one page of the manual.
#[derive(Clone, Debug)]
pub struct Page {
    /// The page's file name.
    pub file: &'static str,
    /// The name in each pair of markers, and the text that goes between them.
    pub parts: Vec<(&'static str, String)>,
    /// Each chart, with its file name.
    pub charts: Vec<(&'static str, Chart)>,
}

/// Rewrites the pages and their charts in `folder`: all of them, or on failure none.
pub fn rewrite(folder: &Path, pages: &[Page]) -> Result<()> {
    let mut files = Vec::new();
    for page in pages {
        let path = folder.join(page.file);
        files.push((path.clone(), markers::rewritten(&path, &page.parts)?));
        files.extend(page.charts.iter().map(|(file, svg)| (folder.join(file), svg.to_string())));
    }
    markers::write_all(&files)?;
    files.iter().for_each(|(path, _)| println!("Rewrote {}", path.display()));
    Ok(())
}
