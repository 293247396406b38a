//! Figures in words, and tables for a terminal.

/// To three digits, with the prefix that suits it.
fn scaled(value: f64, step: f64, units: &[&str]) -> String {
    let (mut value, mut unit) = (value, 0);
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / step, unit + 1);
    }
    let decimals = if value >= 99.95 || value.fract() == 0.0 && unit == 0 {
        0
    } else {
        1 + usize::from(value < 9.995)
    };
    format!("{value:.decimals$}{}", units[unit])
}

pub fn time(seconds: f64) -> String {
    scaled(seconds * 1e9, 1e3, &[" ns", " µs", " ms", " s"])
}

pub fn size(bytes: u64) -> String {
    scaled(bytes as f64, 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB"])
}

pub fn amount(count: f64) -> String {
    scaled(count, 1e3, &["", " k", " M", " G", " T", " P"])
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A dash stands for nothing.
pub fn or_dash<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| "-".into(), show)
}

/// Spells out what would steer a terminal, or reorder a line there or in a browser.
pub fn plain(text: &str) -> String {
    let spell = |c: char| if "\"'\\".contains(c) { c.into() } else { c.escape_debug().to_string() };
    text.chars().map(spell).collect()
}

/// The first row holds the headings. The last column is a name, and all others are set to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows[0].len() - 1).map(width));
    let line = |row: &Vec<String>| {
        let figures = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}"));
        format!("{}  {}\n", figures.collect::<String>(), row[widths.len()])
    };
    rows.iter().map(line).collect()
}

pub fn headings(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|&title| title.into()).collect()
}

#[test]
fn figures_have_three_digits() {
    assert_eq!(
        [2.1e-6, 0.0009996, 0.05123, 4000.0].map(time),
        ["2.10 µs", "1.00 ms", "51.2 ms", "4000 s"]
    );
    assert_eq!([0, 48, 1000, 1 << 19].map(size), ["0 B", "48 B", "0.98 KiB", "512 KiB"]);
    assert_eq!(plain("a\"é\x1b[2J\u{202e}"), r#"a"é\u{1b}[2J\u{202e}"#);
}
