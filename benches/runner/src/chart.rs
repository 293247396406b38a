//! The five kernels as bars, in SVG.

use std::fmt::Write;

use super::comparison::{Comparison, Row};

const SERIES: [(&str, &str); 3] =
    [("hand-written", "#4c9a5b"), ("gcnrt", "#2a6fb0"), ("LLVM 22", "#aaaaaa")];

const LEFT: usize = 96;
const TOP: usize = 64;
const BAR: usize = 16;
const GROUP: usize = BAR * SERIES.len() + 12;
const LONGEST_BAR: f64 = 500.0;

/// Each series' instructions, as a multiple of the hand-written kernel's.
fn multiples(row: &Row) -> Option<[f64; 3]> {
    let figures = [row.hand_written?, row.ours, row.peer.ok()?];
    Some(figures.map(|it| it.instructions as f64 / figures[0].instructions as f64))
}

pub fn draw(comparison: &Comparison) -> String {
    let groups: Vec<_> =
        comparison.kernels().filter_map(|row| Some((&row.name, multiples(row)?))).collect();
    let scale = LONGEST_BAR / groups.iter().flat_map(|(_, bars)| *bars).fold(1.0, f64::max);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#ffffff"/>
<text x="12" y="22" font-size="15">Instructions executed, relative to hand-written ({comparison})</text>
"##,
        height = TOP + GROUP * groups.len()
    );
    for (index, (name, colour)) in SERIES.into_iter().enumerate() {
        svg += &labelled_bar(LEFT + 130 * index, 36, 14.0, colour, name);
    }
    for (index, (name, bars)) in groups.into_iter().enumerate() {
        let top = TOP + GROUP * index;
        let (x, y) = (LEFT - 8, top + BAR + 12);
        let _ = writeln!(svg, r#"<text x="{x}" y="{y}" text-anchor="end">{name}</text>"#);
        for (place, (multiple, (_, colour))) in bars.into_iter().zip(SERIES).enumerate() {
            let label = format!("{multiple:.2}");
            svg += &labelled_bar(LEFT, top + BAR * place, multiple * scale, colour, &label);
        }
    }
    svg + "</svg>\n"
}

fn labelled_bar(x: usize, y: usize, width: f64, colour: &str, label: &str) -> String {
    let (height, end, baseline) = (BAR - 2, x as f64 + width + 6.0, y + 12);
    format!(
        r#"<rect x="{x}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"/>
<text x="{end:.1}" y="{baseline}">{label}</text>
"#
    )
}
