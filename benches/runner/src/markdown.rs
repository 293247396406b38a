//! Markdown tables that also read well in a terminal.

use std::fmt::Display;

/// A heading, and how to fill a cell below it.
pub type Column<T> = (&'static str, fn(&T) -> String);

/// A table under its title, or nothing if it has no rows.
pub fn section<'a, T: 'a>(
    title: impl Display,
    rows: impl IntoIterator<Item = &'a T>,
    columns: &[Column<T>],
) -> String {
    let mut lines = vec![Vec::from_iter(columns.iter().map(|(heading, _)| heading.to_string()))];
    lines.extend(rows.into_iter().map(|row| columns.iter().map(|(_, cell)| cell(row)).collect()));
    if lines.len() == 1 {
        return String::new();
    }
    let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |cells: &Vec<String>| {
        let padded = cells.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        padded.collect::<String>() + "|\n"
    };
    format!("{title}\n\n{}\n", lines.iter().map(line).collect::<String>())
}

/// A count with commas between its thousands, or a dash.
pub fn count(value: impl Into<Option<u64>>) -> String {
    match value.into() {
        None => "-".into(),
        Some(value @ ..1000) => value.to_string(),
        Some(value) => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

pub fn ratio(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.3}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_aligned_and_an_empty_one_vanishes() {
        let columns: [Column<u64>; 1] = [("N", |&n| count(n))];
        assert_eq!(
            section("Title", &[999, 1_002_030], &columns),
            "Title\n\n| N         |\n| --------- |\n| 999       |\n| 1,002,030 |\n\n"
        );
        assert_eq!(section("Title", &[], &columns), "");
    }
}
