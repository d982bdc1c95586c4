//! A table that reads well in a terminal, and is Markdown too.

use std::fmt::{self, Display, Formatter};

/// Rows of text under headings. Columns of numbers are aligned right.
#[derive(Clone, Debug)]
pub struct Table<const COLUMNS: usize> {
    headings: [&'static str; COLUMNS],
    rows: Vec<[String; COLUMNS]>,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    /// Returns a table with no rows.
    pub fn new(headings: [&'static str; COLUMNS]) -> Self {
        Self { headings, rows: Vec::new() }
    }

    /// Adds a row at the bottom.
    pub fn push(&mut self, row: [String; COLUMNS]) {
        self.rows.push(row);
    }
}

impl<const COLUMNS: usize> Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let cells = |column: usize| self.rows.iter().map(move |row| row[column].as_str());
        let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
            let texts = cells(column).chain([self.headings[column], "--"]);
            texts.map(|text| text.chars().count()).fold(0, usize::max)
        });
        let is_numeric: [bool; COLUMNS] =
            std::array::from_fn(|column| cells(column).all(is_number_or_empty));
        let rule = std::array::from_fn(|column| {
            "-".repeat(widths[column] - 1) + if is_numeric[column] { ":" } else { "-" }
        });

        for row in [&self.headings.map(String::from), &rule].into_iter().chain(&self.rows) {
            for ((cell, width), is_numeric) in row.iter().zip(widths).zip(is_numeric) {
                match is_numeric {
                    true => write!(f, "| {cell:>width$} ")?,
                    false => write!(f, "| {cell:<width$} ")?,
                }
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}

fn is_number_or_empty(cell: &str) -> bool {
    cell.is_empty() || cell.trim_end_matches('%').parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn text_goes_left_and_numbers_right() {
        let mut table = Table::new(["name", "share"]);
        table.push(["packed".into(), "7%".into()]);
        table.push(["on 8".into(), String::new()]);
        let lines = [
            "| name   | share |",
            "| ------ | ----: |",
            "| packed |    7% |",
            "| on 8   |       |",
        ];
        assert_eq!(table.to_string().lines().collect::<Vec<_>>(), lines);
    }
}
