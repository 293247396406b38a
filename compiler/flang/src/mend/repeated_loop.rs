//! Makes a kernel generic if it does not begin with a `parallel`.
//!
//! flang 23 decides that `target teams loop` is SPMD from the directive alone. A later pass looks at the body, and may then
//! share the loop among teams only.

use crate::mlir::Module;
use crate::omp;

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        let (_, regions) = omp::teams_and_regions(construct);
        if regions.is_empty() {
            omp::make_generic(construct);
        }
    }
}
