//! Brings back a scalar that only some iterations of `do concurrent` assign.
//!
//! In Fortran it keeps its value if one iteration assigns it, and it is each iteration's own if several do.
//! So each thread keeps its copy, and each assignment is repeated on a mapped twin.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::{self, map, target};

const MARK: &str = "gcnrt.result";

/// Runs before `do concurrent` becomes a `target`, while the rest of the procedure is there on both sides.
pub fn mark(module: &Module) {
    for body in module.find(&["fir.do_concurrent.loop"]) {
        for assignment in body.find(&["hlfir.assign"]) {
            let variable = assignment.operands()[1];
            let Some(declaration) = variable.source().filter(|it| it.is(&["hlfir.declare"])) else {
                continue;
            };
            let is_scratch = omp::uses_of(variable)
                .iter()
                .any(|it| omp::assigns(it) && it.0.parent() == Some(body));
            if !is_scratch && is_seen_outside(declaration) {
                assignment.set_attribute(MARK, "unit");
            }
        }
    }
}

fn is_seen_outside(declaration: Op) -> bool {
    let is_inside = |op: Op| op.ancestors().any(|outer| outer.is(&["fir.do_concurrent.loop"]));
    let is_local = declaration.operands()[0].source().is_some_and(|it| it.is(&["fir.alloca"]));
    let mut uses = declaration.results().into_iter().flat_map(omp::uses_of);
    !is_inside(declaration) && (!is_local || uses.any(|it| !omp::assigns(&it) && !is_inside(it.0)))
}

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (item, inside) in omp::target_arguments(construct, target::MAPS) {
            let Some(item) = item.source().filter(|&it| omp::is_by_copy(it)) else { continue };
            let uses = omp::uses_of(inside).into_iter().filter(omp::assigns);
            let marked = Vec::from_iter(uses.map(|it| it.0).filter(|it| it.has(MARK)));
            if !marked.is_empty() {
                let twin = add_twin(construct, item);
                for assignment in marked {
                    let repeated = Builder::before(assignment).duplicate(assignment);
                    repeated.set_operands(&[assignment.operands()[0], twin]);
                }
            }
        }
    }
}

fn add_twin<'m>(construct: Op<'m>, item: Op<'m>) -> Value<'m> {
    let add = Builder::before(item);
    let twin = add.duplicate(item);
    // Two maps of one address would be one argument of the kernel.
    let ty = omp::mapped_type(item);
    let (value, copy) =
        (add.value("fir.load", &ty, &item.groups()[map::VARIABLE], &[]), add.on_stack(&ty));
    add.plain("fir.store", &[value, copy]);
    item.set_group(map::VARIABLE, &[copy]);
    omp::add_to_map_type(twin, &["to", "from"]);
    twin.set_attribute("map_capture_type", omp::BY_ADDRESS);
    omp::add_map(construct, twin.result())
}
