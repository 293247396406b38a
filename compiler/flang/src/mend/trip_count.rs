//! Keeps flang from asking the host for the length of a `distribute` whose bounds the host lacks.
//!
//! It asks if the loop is the only OpenMP operation in `teams`, but only gives the host the bounds if it
//! is the only statement. So the host's version of the region gets a `flush` beside the loop.

use crate::mlir::{Builder, Module};

pub fn run(module: &Module) {
    for teams in module.find(&["omp.teams"]) {
        let Some(target) = teams.parent().filter(|it| it.is(&["omp.target"])) else { continue };
        let nest = teams.find(&["omp.distribute"]).first().map(|it| it.find(&["omp.loop_nest"])[0]);
        if nest.is_some_and(|nest| !target.body().arguments().contains(&nest.operands()[0])) {
            Builder::before(teams.body().ops()[0]).plain("omp.flush", &[]);
        }
    }
}
