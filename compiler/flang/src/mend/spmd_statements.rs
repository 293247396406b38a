//! Keeps flang from calling a kernel SPMD when its threads must share what comes before the region.
//!
//! In such a kernel every thread runs the statements round the region, on variables of its own. flang
//! looks only for another OpenMP operation beside the region, so it gets a barrier there, which does
//! nothing outside a region. The OpenMP optimiser makes the kernel SPMD again if that is safe.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::{self, target};

/// What flang makes of the program's own statements, and not of a directive's clauses.
const STATEMENTS: [&str; 9] = [
    "hlfir.assign",
    "hlfir.region_assign",
    "hlfir.where",
    "hlfir.forall",
    "fir.call",
    "fir.dispatch",
    "fir.do_loop",
    "fir.do_concurrent",
    "fir.allocmem",
];

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        let (teams, regions) = omp::teams_and_regions(construct);
        let [region] = regions[..] else { continue };
        let is_outside = |op: &Op| !op.ancestors().any(|it| it == region);
        let is_shared = |&variable: &Value| omp::uses_of(variable).iter().any(is_synchronised);
        if construct.find(&STATEMENTS).iter().any(is_outside)
            || own_variables(construct, teams).iter().any(is_shared)
        {
            match construct.has(target::MODE) {
                true => omp::make_generic(construct),
                false => _ = Builder::before(region).plain("omp.barrier", &[]),
            }
        }
    }
}

/// The variables that lie on the stack of the thread that runs a team.
fn own_variables<'m>(construct: Op<'m>, teams: Option<Op<'m>>) -> Vec<Value<'m>> {
    let is_copied =
        |item: Op| item.attribute("map_capture_type").is_some_and(|it| it.contains("ByCopy"));
    let maps = omp::target_arguments(construct, target::MAPS).into_iter();
    let copies = maps.filter(|(item, _)| item.source().is_some_and(is_copied));
    let arguments = copies.chain(omp::target_arguments(construct, target::PRIVATES)).map(|it| it.1);
    let locals = [Some(construct), teams].into_iter().flatten().flat_map(Op::children);
    arguments.chain(locals.filter(|op| op.is(&["fir.alloca"])).map(Op::result)).collect()
}

/// Whether a use writes in a way that other threads may rely on. The region is one loop, with no barrier.
fn is_synchronised(access: &(Op, Value)) -> bool {
    let is_exclusive = |outer: Op| outer.is(&["omp.critical", "omp.ordered.region"]);
    access.0.is(&["omp.atomic.update", "omp.atomic.write"])
        || (omp::assigns(access) || access.0.is(&["fir.call"]))
            && access.0.ancestors().any(is_exclusive)
}
