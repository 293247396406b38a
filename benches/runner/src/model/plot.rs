//! Estimates over measured times, in SVG.

use std::fmt::Write;

use simulator_timing::Accuracy;

use super::published::Validated;

const COLOURS: [&str; 8] =
    ["#0072b2", "#56b4e9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000", "#888888"];
/// Both axes go from 10 µs to 10 ms.
const DECADE: f64 = 130.0;
const LEFT: f64 = 70.0;
const BOTTOM: f64 = 450.0;

fn at(measured: f64, estimate: f64) -> (f64, f64) {
    (LEFT + DECADE * (measured.log10() - 1.0), BOTTOM - DECADE * (estimate.log10() - 1.0))
}

pub fn draw(points: &[Validated], accuracy: Accuracy) -> String {
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="500" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#ffffff"/>
<text x="12" y="22" font-size="15">Estimates against MI300A timings by the MGPUSim project</text>
<text x="12" y="42">The median error is {:.0}%. The shaded band is a factor of two.</text>
<text x="265" y="490" text-anchor="middle">measured</text>
<text transform="translate(16 255) rotate(-90)" text-anchor="middle">estimated</text>
"##,
        100.0 * accuracy.median_error
    );
    let path = |corners: &[(f64, f64)]| {
        Vec::from_iter(
            corners.iter().map(|&(x, y)| at(x, y)).map(|(x, y)| format!("{x:.0} {y:.0}")),
        )
        .join("L")
    };
    let band = path(&[(10., 10.), (20., 10.), (1e4, 5e3), (1e4, 1e4), (5e3, 1e4), (10., 20.)]);
    _ = writeln!(
        svg,
        r##"<path d="M{band}Z" fill="#eef1f4"/><path d="M{}" stroke="#555555"/>"##,
        path(&[(10., 10.), (1e4, 1e4)])
    );
    for (tick, label) in [(1e1, "10 µs"), (1e2, "100 µs"), (1e3, "1 ms"), (1e4, "10 ms")] {
        let ((x, y), lines) = (
            at(tick, tick),
            [[(tick, 10.), (tick, 1e4)], [(10., tick), (1e4, tick)]].map(|it| path(&it)),
        );
        _ = writeln!(
            svg,
            r##"<path d="M{}M{}" stroke="#cccccc"/><text x="{x}" y="468" text-anchor="middle">{label}</text><text x="64" y="{}" text-anchor="end">{label}</text>"##,
            lines[0],
            lines[1],
            y + 4.0
        );
    }
    for ((kernel, colour), row) in
        points.chunk_by(|a, b| a.point.kernel == b.point.kernel).zip(COLOURS).zip(0..)
    {
        let y = 70.0 + 22.0 * f64::from(row);
        _ = writeln!(svg, r#"<text x="500" y="{}">{}</text>"#, y + 4.0, kernel[0].point.kernel);
        for (x, y) in kernel
            .iter()
            .map(|it| at(it.point.measured, it.estimate.microseconds))
            .chain([(488.0, y)])
        {
            _ = writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#);
        }
    }
    svg + "</svg>\n"
}
