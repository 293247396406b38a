//! Refuses a scalar that a `workdistribute` takes from an array which it has assigned.
//!
//! flang makes a kernel of each array assignment, and leaves the scalars to the host, which has the old array.

use crate::mlir::{Module, Op, refuse_at};

/// What can make a scalar of an array.
const READS: [&str; 9] = [
    "hlfir.all",
    "hlfir.any",
    "hlfir.count",
    "hlfir.designate",
    "hlfir.dot_product",
    "hlfir.maxval",
    "hlfir.minval",
    "hlfir.product",
    "hlfir.sum",
];

pub fn run(module: &Module) {
    let is_offloaded = |it: &Op| it.ancestors().any(|outer| outer.is(&["omp.target"]));
    for construct in module.find(&["omp.workdistribute"]).into_iter().filter(is_offloaded) {
        let mut assigned = Vec::new();
        for op in construct.children() {
            if op.is(&["hlfir.assign"]) && is_array(&op.operands()[1].ty()) {
                let whole = |part: &Op<'_>| part.is(&["hlfir.declare"]);
                let parts = std::iter::successors(op.operands()[1].source(), |it| {
                    it.operands().first()?.source()
                });
                assigned.extend(parts.take(64).find(whole));
            } else if op.is(&READS)
                && !is_array(&op.result().ty())
                && (uses_any(op, &assigned) || uses_temporary(op))
            {
                let fault = "flang would compute this scalar on the host, which lacks what `workdistribute` has computed";
                refuse_at(
                    op,
                    fault,
                    "end the construct before this statement, or write a loop with `reduction`",
                );
            }
        }
    }
}

fn is_array(ty: &str) -> bool {
    ty.contains("!fir.array<") || ty.starts_with("!hlfir.expr<")
}

/// An array expression becomes a kernel too, whose result stays on the device.
fn uses_temporary(op: Op) -> bool {
    op.operands().iter().any(|it| it.ty().starts_with("!hlfir.expr<"))
}

fn uses_any<'m>(op: Op<'m>, variables: &[Op<'m>]) -> bool {
    let (mut seen, mut pending) = (Vec::new(), vec![op]);
    while let Some(op) = pending.pop() {
        if !seen.contains(&op) && !op.is(&["hlfir.declare"]) {
            pending.extend(
                op.operands().into_iter().filter_map(|it| it.source()).chain(op.children()),
            );
        }
        seen.push(op);
    }
    variables.iter().any(|variable| seen.contains(variable))
}
