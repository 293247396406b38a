//! The Fortran versions of four workloads, against the C ones.

use anyhow::Result;
use rayon::prelude::*;
use toolchain::Workspace;

use super::UNITS;
use super::measure::Builder;
use super::programs::Program;

const KERNELS: [&str; 4] = ["saxpy", "dot", "stencil", "row_sums"];

/// The instructions that one kernel executes in each language.
pub struct Pair {
    pub name: &'static str,
    pub processor: &'static str,
    pub units: u32,
    pub fortran: u64,
    pub c: u64,
}

impl Pair {
    pub fn ratio(&self) -> f64 {
        self.fortran as f64 / self.c as f64
    }
}

pub fn programs(workspace: &Workspace) -> [Program; 4] {
    KERNELS.map(|name| Program::fortran(workspace, name))
}

pub fn measure(workspace: &Workspace, builder: &Builder) -> Result<Vec<Pair>> {
    let pairs = KERNELS.par_iter().with_max_len(1).map(|&name| {
        let fortran = builder.build(&Program::fortran(workspace, name))?;
        let c = builder.build(&Program::new(workspace, &format!("workloads/{name}")))?;
        let pair = |units| {
            let (fortran, c) = (
                fortran.measure(units)?.figures.instructions,
                c.measure(units)?.figures.instructions,
            );
            Ok(Pair { name, processor: builder.target.processor.name, units, fortran, c })
        };
        UNITS.into_iter().map(pair).collect::<Result<Vec<_>>>()
    });
    Ok(pairs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
