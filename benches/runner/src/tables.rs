//! The figures as Markdown, for `docs/performance.md`.

use super::cold_paths::{ColdPath, PROCESSOR};
use super::comparison::{Comparison, Row};
use super::fortran::Pair;
use super::markdown::{Column, count, ratio, section};

macro_rules! peer {
    ($row:ident.$field:ident) => {
        count($row.peer.ok().map(|peer| peer.$field))
    };
}

/// A cell of gcnrt / LLVM 22 / the release.
macro_rules! three {
    ($field:ident) => {
        |row| {
            let release = count(row.release.map(|release| release.$field));
            format!("{} / {} / {release}", count(row.ours.$field), peer!(row.$field))
        }
    };
}

const OURS: Column<Row> = ("gcnrt", |row| count(row.ours.instructions));
const PEER: Column<Row> = ("LLVM 22", |row| peer!(row.instructions));
const TO_PEER: Column<Row> = ("To LLVM 22", |row| ratio(row.to_peer()));
const WORKLOAD: Column<Row> = ("Workload", |row| row.name.clone());
const MEMORY: Column<Row> = ("Memory operations", three!(memory_operations));
const OCCUPANCY: Column<Row> = ("Waves per SIMD", three!(occupancy));

pub const LEGEND: &str = "Instructions executed at -O3. These are counts, not times. \
    A cell of three figures is gcnrt / LLVM 22 / gcnrt's release.\n\n";

pub fn comparison(comparison: &Comparison) -> String {
    let kernels: [Column<Row>; 6] = [
        ("Kernel", WORKLOAD.1),
        OURS,
        ("Hand-written", |row| count(row.hand_written.map(|figures| figures.instructions))),
        ("To hand-written", |row| ratio(row.to_hand_written())),
        PEER,
        TO_PEER,
    ];
    let reason: Column<Row> = ("LLVM 22's runtime", |row| row.set_apart().unwrap_or("").into());
    let (apart, alike): (Vec<_>, Vec<_>) =
        comparison.rows.iter().partition(|row| row.set_apart().is_some());
    [
        format!("### {comparison}\n\n"),
        section("Against hand-written kernels:", comparison.kernels(), &kernels),
        section("Against LLVM 22:", alike, &[WORKLOAD, OURS, PEER, TO_PEER, MEMORY, OCCUPANCY]),
        section("In no mean:", apart, &[WORKLOAD, reason, OURS, PEER, MEMORY, OCCUPANCY]),
    ]
    .concat()
}

/// One line for each device, with the geometric means.
pub fn summary(comparisons: &[Comparison]) -> String {
    let columns: [Column<Comparison>; 5] = [
        ("Processor", |it| it.processor.to_string()),
        ("Compute units", |it| it.units.to_string()),
        ("Four loops to hand-written", |it| ratio(it.mean_to_hand_written())),
        ("row_sums to hand-written", |it| {
            ratio(it.kernels().find(|row| row.name == "row_sums").and_then(Row::to_hand_written))
        }),
        ("All five to LLVM 22", |it| ratio(it.mean_to_peer())),
    ];
    let with_means = comparisons.iter().filter(|it| it.mean_to_hand_written().is_some());
    section("### Geometric means", with_means, &columns)
}

/// What `benches/short_loop.c` printed on one device.
pub struct ShortLoop {
    pub processor: &'static str,
    pub units: u32,
    pub ours: String,
    pub peer: String,
}

pub fn short_loop(rows: &[ShortLoop]) -> String {
    let columns: [Column<ShortLoop>; 4] = [
        ("Processor", |row| row.processor.into()),
        ("Compute units", |row| row.units.to_string()),
        ("gcnrt", |row| row.ours.clone()),
        ("LLVM 22", |row| row.peer.clone()),
    ];
    section("### Teams with work in a short loop", rows, &columns)
}

pub fn fortran(pairs: &[Pair]) -> String {
    let columns: [Column<Pair>; 6] = [
        ("Processor", |pair| pair.processor.into()),
        ("Kernel", |pair| pair.name.into()),
        ("Compute units", |pair| pair.units.to_string()),
        ("Fortran", |pair| count(pair.fortran)),
        ("C", |pair| count(pair.c)),
        ("To C", |pair| ratio(Some(pair.ratio()))),
    ];
    section("### Fortran against C", pairs, &columns)
}

pub fn cold_paths(paths: &[ColdPath]) -> String {
    let columns: [Column<ColdPath>; 5] = [
        ("A loop with", |path| path.name.into()),
        ("VGPRs", |path| count(path.figures.vgprs)),
        ("Scratch bytes", |path| {
            let dynamic = if path.dynamic_stack { " and a dynamic stack" } else { "" };
            count(path.figures.stack_bytes) + dynamic
        }),
        ("LDS bytes", |path| count(path.figures.lds_bytes)),
        ("Waves per SIMD", |path| count(path.figures.occupancy)),
    ];
    section(format_args!("### Cold paths on {PROCESSOR}"), paths, &columns)
}
