//! Adds the barrier that ends a worksharing loop.

use crate::mlir::{Builder, Module, Op};
use crate::omp::{self, Reduction};

pub fn run(module: &Module) {
    for each in omp::on_device(module, &["omp.wsloop"]) {
        // flang does put one after the reductions that it is left to do.
        let reductions = Reduction::all(each);
        let has_barrier = !reductions.is_empty() && reductions.iter().all(|it| !it.is_by_address);
        if !each.has("nowait") && !has_barrier && !ends_region(omp::whole_loop(each)) {
            // `omp.barrier` would change flang's choice of the kernel's mode.
            let builder = Builder::after(each);
            builder.call("__kmpc_barrier", &[builder.null(), builder.constant("i32", 0)]);
        }
    }
}

fn ends_region(each: Op) -> bool {
    let is_last = each.next().is_some_and(|next| next.is(&["omp.terminator"]));
    each.is(&["omp.distribute"])
        || is_last && each.parent().is_some_and(|it| it.is(&["omp.parallel"]))
}
