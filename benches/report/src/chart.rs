//! A bar chart of percentages, as SVG.

use std::fmt::{self, Display, Formatter};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const MARGIN: f64 = 20.0;
const HEADER_HEIGHT: f64 = 96.0;
const PANELS_ACROSS: usize = 2;
const PANEL_WIDTH: f64 = 470.0;
const PANEL_TITLE_HEIGHT: f64 = 22.0;
const LABEL_WIDTH: f64 = 170.0;
const LONGEST_BAR: f64 = 245.0;
const BAR_HEIGHT: f64 = 11.0;
const ROW_GAP: f64 = 7.0;

/// Panels of horizontal bars on one scale, with a line at 100%. It displays as SVG.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The first line.
    pub title: String,
    /// The second line: what the bars measure.
    pub subtitle: String,
    /// The names in the legend, one for each bar of a row.
    pub series: Vec<&'static str>,
    /// Drawn left to right, then downwards.
    pub panels: Vec<Panel>,
}

/// The bars of one operation.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The line above the bars.
    pub title: String,
    /// Each row's label, and its percentages in the order of the series; later ones may be missing.
    pub rows: Vec<(String, Vec<f64>)>,
}

impl Chart {
    /// Writes the file, making its folder if need be, and says where it is.
    pub fn save(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, self.to_string()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("The chart is in {}\n", path.display());
        Ok(())
    }

    fn write_header(&self, f: &mut Formatter<'_>) -> fmt::Result {
        text(f, MARGIN, 30.0, r#"font-size="17" font-weight="bold""#, &self.title)?;
        text(f, MARGIN, 50.0, r##"fill="#555""##, &self.subtitle)?;
        let mut x = MARGIN;
        for (series, name) in self.series.iter().enumerate() {
            bar(f, x, 64.0, BAR_HEIGHT, series)?;
            text(f, x + 16.0, 74.0, "", name)?;
            x += 40.0 + 7.0 * name.len() as f64;
        }
        Ok(())
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bands = || self.panels.chunks(PANELS_ACROSS);
        let band_height =
            |band: &[Panel]| MARGIN + band.iter().map(Panel::height).fold(0.0, f64::max);
        let width = 2.0 * MARGIN + PANEL_WIDTH * PANELS_ACROSS as f64;
        let height = HEADER_HEIGHT + bands().map(band_height).sum::<f64>();
        let rows = self.panels.iter().flat_map(|panel| &panel.rows);
        let largest = rows.flat_map(|(_, percents)| percents).copied().fold(100.0, f64::max);

        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#)?;
        writeln!(f, r#"width="{width}" font-family="sans-serif" font-size="12">"#)?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        self.write_header(f)?;
        let mut top = HEADER_HEIGHT;
        for band in bands() {
            for (across, panel) in band.iter().enumerate() {
                panel.write(f, MARGIN + PANEL_WIDTH * across as f64, top, LONGEST_BAR / largest)?;
            }
            top += band_height(band);
        }
        writeln!(f, "</svg>")
    }
}

impl Panel {
    fn height(&self) -> f64 {
        PANEL_TITLE_HEIGHT + self.rows.iter().map(|(_, bars)| row_height(bars)).sum::<f64>()
    }

    /// `scale` is the length of one percent.
    fn write(&self, f: &mut Formatter<'_>, left: f64, top: f64, scale: f64) -> fmt::Result {
        text(f, left, top + 12.0, r#"font-size="13" font-weight="bold""#, &self.title)?;
        let (zero, mut y) = (left + LABEL_WIDTH, top + PANEL_TITLE_HEIGHT);
        let (full, bottom) = (zero + 100.0 * scale, top + self.height());
        write!(f, r#"<path d="M{full:.1} {y}V{bottom}" "#)?;
        writeln!(f, r##"stroke="#ccc" stroke-dasharray="3"/>"##)?;
        for (label, percents) in &self.rows {
            let middle = y + (row_height(percents) - ROW_GAP) / 2.0;
            text(f, zero - 8.0, middle + 4.0, r#"text-anchor="end""#, label)?;
            for (series, percent) in percents.iter().enumerate() {
                let (y, length) = (y + BAR_HEIGHT * series as f64, percent * scale);
                bar(f, zero, y, length, series)?;
                let figure = format!("{percent:.0}%");
                text(f, zero + length + 4.0, y + 9.0, r#"font-size="10""#, &figure)?;
            }
            y += row_height(percents);
        }
        Ok(())
    }
}

fn row_height(bars: &[f64]) -> f64 {
    ROW_GAP + BAR_HEIGHT * bars.len() as f64
}

fn bar(f: &mut Formatter<'_>, x: f64, y: f64, length: f64, series: usize) -> fmt::Result {
    let (height, color) = (BAR_HEIGHT - 1.0, COLORS[series % COLORS.len()]);
    writeln!(f, r#"<rect x="{x}" y="{y}" width="{length:.1}" height="{height}" fill="{color}"/>"#)
}

fn text(f: &mut Formatter<'_>, x: f64, y: f64, style: &str, words: &str) -> fmt::Result {
    let escaped = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(f, r#"<text x="{x:.1}" y="{y}" {style}>{escaped}</text>"#)
}

#[cfg(test)]
mod tests {
    use super::{Chart, Panel};

    fn svg(label: &str, percents: Vec<f64>) -> String {
        let panels = vec![Panel { title: "dot".into(), rows: vec![(label.into(), percents)] }];
        Chart { title: "a".into(), subtitle: "b".into(), series: vec!["c", "d"], panels }
            .to_string()
    }

    #[test]
    fn labels_stay_text() {
        assert!(svg("AlignTo<Vec3, 8> &", vec![1.0]).contains(">AlignTo&lt;Vec3, 8&gt; &amp;<"));
    }

    #[test]
    fn bars_are_to_scale_and_the_longest_fits() {
        let svg = svg("packed", vec![200.0, 40.0]);
        assert!(svg.contains(r#"width="245.0""#) && svg.contains(r#"width="49.0""#), "{svg}");
    }
}
