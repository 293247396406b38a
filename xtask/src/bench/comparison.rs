//! gcnrt's figures beside LLVM 19's: Markdown tables, and a chart.

use std::fmt::Write;

use gcnrt_abi::processor::Processor;

use super::measure::Figures;

/// The workloads in which the runtime does much of the work.
const RUNTIME_BOUND: [&str; 7] =
    ["moments", "row_sums", "fork_join", "barriers", "critical", "dynamic_schedule", "nested"];
/// LLVM's runtime never frees, so here the two do different jobs.
const UNLIKE: &str = "heap_churn";
/// The largest geometric mean of the ratio that gcnrt aims for.
const MAX_MEAN: f64 = 0.70;

pub struct Row {
    pub name: String,
    pub ours: Figures,
    pub peer: Figures,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.ours.instructions as f64 / self.peer.instructions as f64
    }

    /// The resources of which gcnrt takes more.
    fn costlier(&self, processor: &Processor) -> Vec<&'static str> {
        let Self { ours, peer, .. } = self;
        let blocks = |figures: &Figures| processor.lds_blocks(figures.lds_bytes as u32);
        let worse = [
            ("instructions", self.ratio() > 1.01),
            ("atomics", ours.atomics > peer.atomics),
            ("barriers", ours.barriers > peer.barriers),
            ("LDS blocks", blocks(ours) > blocks(peer)),
            ("scratch", ours.stack_bytes > 0 && peer.stack_bytes == 0),
            ("occupancy", ours.occupancy < peer.occupancy),
        ];
        worse.into_iter().filter_map(|(name, worse)| worse.then_some(name)).collect()
    }
}

type Column = (&'static str, fn(&Row) -> String);

macro_rules! both {
    ($field:ident) => {
        |row| format!("{} / {}", row.ours.$field, row.peer.$field)
    };
}

pub fn tables(rows: &[Row], processor: &Processor) -> String {
    let executed: [Column; 5] = [
        ("Instructions", both!(instructions)),
        ("Ratio", |row| format!("{:.3}", row.ratio())),
        ("Memory operations", both!(memory_operations)),
        ("Atomics", both!(atomics)),
        ("Barriers", both!(barriers)),
    ];
    let in_image: [Column; 6] = [
        ("Instructions", both!(static_instructions)),
        ("Calls", both!(calls)),
        ("VGPRs", both!(vgprs)),
        ("LDS bytes", both!(lds_bytes)),
        ("Scratch bytes", both!(stack_bytes)),
        ("Waves per SIMD", both!(occupancy)),
    ];
    let mut text = format!(
        "Executed on {processor} at -O3, gcnrt / LLVM 19. These are counts, not times.\n\n{}\n\
         In the image, gcnrt / LLVM 19.\n\n{}\n",
        table(rows, &executed),
        table(rows, &in_image),
    );
    if let Some(mean) = geometric_mean(rows) {
        let names = RUNTIME_BOUND.join(", ");
        let _ = writeln!(text, "Geometric mean of the ratio over {names}: {mean:.3}");
    }
    text
}

/// Each way in which gcnrt costs more beside LLVM 19's runtime than it aims to.
pub fn shortfalls(rows: &[Row], processor: &Processor) -> Vec<String> {
    let mean = geometric_mean(rows).filter(|&mean| mean > MAX_MEAN);
    let mut found = Vec::from_iter(mean.map(|_| format!("the geometric mean is above {MAX_MEAN}")));
    for row in rows.iter().filter(|row| row.name != UNLIKE) {
        let name = &row.name;
        found.extend(
            row.costlier(processor).iter().map(|what| format!("{name} is worse in {what}")),
        );
    }
    found
}

fn table(rows: &[Row], columns: &[Column]) -> String {
    let header = ["Workload"].into_iter().chain(columns.iter().map(|column| column.0));
    let mut lines: Vec<Vec<String>> = vec![header.map(String::from).collect()];
    for row in rows {
        let cells = columns.iter().map(|(_, cell)| cell(row));
        lines.push([row.name.clone()].into_iter().chain(cells).collect());
    }
    let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..=columns.len()).map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |cells: &Vec<String>| {
        let padded = cells.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        padded.collect::<String>() + "|\n"
    };
    lines.iter().map(line).collect()
}

/// The mean over [`RUNTIME_BOUND`], if all of those were measured.
fn geometric_mean(rows: &[Row]) -> Option<f64> {
    let logarithm = |name| Some(rows.iter().find(|row| row.name == name)?.ratio().ln());
    let sum = RUNTIME_BOUND.into_iter().map(logarithm).sum::<Option<f64>>()?;
    Some((sum / RUNTIME_BOUND.len() as f64).exp())
}

/// The ratios as bars, in SVG.
pub fn chart(rows: &[Row], processor: &Processor) -> String {
    const LEFT: f64 = 150.0;
    const TOP: usize = 52;
    const STEP: usize = 24;
    let mut rows: Vec<_> = rows.iter().filter(|row| row.name != UNLIKE).collect();
    rows.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let scale = 440.0 / rows.last().map_or(1.0, |row| row.ratio().max(1.0));
    let (peer, bottom) = (LEFT + scale, TOP + STEP * rows.len());
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#ffffff"/>
<text x="12" y="22" font-size="15">Instructions executed with gcnrt, as a share of LLVM 19's ({processor}, -O3)</text>
<text x="{peer:.1}" y="44" text-anchor="middle" fill="#666666">LLVM 19</text>
<line x1="{peer:.1}" x2="{peer:.1}" y1="{TOP}" y2="{bottom}" stroke="#999999"/>
"##,
        height = bottom + 12
    );
    for (index, row) in rows.iter().enumerate() {
        let (name, ratio, top) = (&row.name, row.ratio(), TOP + STEP * index + 3);
        let (width, baseline) = (ratio * scale, top + 14);
        let _ = writeln!(
            svg,
            r##"<text x="{}" y="{baseline}" text-anchor="end">{name}</text>
<rect x="{LEFT}" y="{top}" width="{width:.1}" height="18" fill="#2a6fb0"/>
<text x="610" y="{baseline}">{ratio:.2}</text>"##,
            LEFT - 8.0,
        );
    }
    svg + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_geometric_and_over_the_runtime_bound_workloads_alone() {
        let figures = |instructions| Figures { instructions, ..Figures::default() };
        let row =
            |name: &str, ours| Row { name: name.into(), ours: figures(ours), peer: figures(128) };
        let mut rows: Vec<_> = RUNTIME_BOUND.map(|name| row(name, 128)).into();
        rows[0].ours.instructions = 1;
        rows.push(row("saxpy", 999));
        assert!((geometric_mean(&rows).unwrap() - 0.5).abs() < 1e-12);
        assert_eq!(geometric_mean(&rows[1..]), None);

        let gfx90a = Processor::from_name("gfx90a").unwrap();
        assert_eq!(shortfalls(&rows, gfx90a), ["saxpy is worse in instructions"]);
        rows[0].ours.instructions = 64;
        assert_eq!(shortfalls(&rows[..7], gfx90a), ["the geometric mean is above 0.7"]);
    }
}
