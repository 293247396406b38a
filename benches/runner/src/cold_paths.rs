//! What a kernel pays for code that seldom or never runs.

use anyhow::Result;
use rayon::prelude::*;
use toolchain::Workspace;

use super::DEFAULT_UNITS;
use super::measure::{Builder, Figures};
use super::programs::Program;

/// The processor for which the aims are stated.
pub const PROCESSOR: &str = "gfx90a";

/// What the kernel holds, its source, and the macro that selects it there.
const KERNELS: [(&str, &str, Option<&str>); 5] = [
    ("nothing", "cold_path", None),
    ("assert", "cold_path", Some("WITH_ASSERT")),
    ("printf", "cold_path", Some("WITH_PRINTF")),
    ("malloc", "cold_path", Some("WITH_MALLOC")),
    ("task", "task", None),
];

pub struct ColdPath {
    pub name: &'static str,
    pub figures: Figures,
    pub dynamic_stack: bool,
}

pub fn measure(workspace: &Workspace, builder: &Builder) -> Result<Vec<ColdPath>> {
    let measured = KERNELS.par_iter().with_max_len(1).map(|&(name, source, define)| {
        let built = builder.build(&Program {
            name: format!("cold_{name}"),
            flags: Vec::from_iter(define.map(|define| format!("-D{define}"))),
            ..Program::new(workspace, source)
        })?;
        let figures = built.measure(DEFAULT_UNITS)?.figures;
        Ok(ColdPath { name, figures, dynamic_stack: built.resources.dynamic_stack })
    });
    measured.collect()
}
