//! Passes `do concurrent` the address of a scalar that does not fit a kernel's argument.
//!
//! Each thread then makes its own copy, as it would have had of the value.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::{self, target};

const WIDE: [&str; 2] = ["complex<f64>", "i128"];

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (item, inside) in omp::target_arguments(construct, target::MAPS) {
            let Some(item) = item.source().filter(|&it| omp::is_by_copy(it)) else { continue };
            let Some(ty) = item.attribute(omp::map::TYPE).filter(|it| WIDE.contains(&&**it)) else {
                continue;
            };
            item.set_attribute("map_capture_type", omp::BY_ADDRESS);
            omp::add_to_map_type(item, &["to"]);
            if let Some(region) = construct.find(&["omp.parallel"]).first() {
                copy_in(*region, inside, &ty);
            }
        }
    }
}

fn copy_in<'m>(region: Op<'m>, shared: Value<'m>, ty: &str) {
    let names = Vec::from_iter(shared.users().into_iter().flat_map(Op::results));
    let add = Builder::before(region.body().ops()[0]);
    let own = add.on_stack(ty);
    for user in
        names.iter().flat_map(|it| it.users()).filter(|it| it.ancestors().any(|it| it == region))
    {
        let operands =
            user.operands().into_iter().map(|it| if names.contains(&it) { own } else { it });
        user.set_operands(&Vec::from_iter(operands));
    }
    add.plain("fir.store", &[add.value("fir.load", ty, &[shared], &[]), own]);
}
