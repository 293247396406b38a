//! Makes a kernel generic if it does not begin with a `parallel`.
//!
//! flang 23 decides that `target teams loop` is SPMD from the directive alone. A later pass looks at the body, and may then
//! share the loop among teams only.

use crate::mlir::{Module, Op};
use crate::omp;

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        if child(child(construct, "omp.teams").unwrap_or(construct), "omp.parallel").is_none() {
            omp::make_generic(construct);
        }
    }
}

fn child<'m>(outer: Op<'m>, name: &str) -> Option<Op<'m>> {
    outer.children().into_iter().find(|op| op.is(&[name]))
}
