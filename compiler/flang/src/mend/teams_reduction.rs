//! Has a reduction across teams happen once, at the end of `teams`.
//!
//! If the variables are only used in one `distribute`, flang reduces at the end of every `distribute`,
//! each time that it runs. A load of one of them in `teams` itself rules that out.

use crate::mlir::{Builder, Module};
use crate::omp::{self, Reduction};

pub fn run(module: &Module) {
    for teams in omp::on_device(module, &["omp.teams"]) {
        let body = teams.body();
        let runs_once = match teams.find(&["omp.distribute"])[..] {
            [only] => only
                .ancestors()
                .chain([only])
                .any(|op| op.parent() == Some(teams) && op.block() == body),
            _ => false,
        };
        if !runs_once && !Reduction::all(teams).is_empty() {
            let variable = *body.arguments().last().expect("it has a reduction");
            Builder::before(body.ops()[0]).value("llvm.load", "i8", &[variable], &[]);
        }
    }
}
