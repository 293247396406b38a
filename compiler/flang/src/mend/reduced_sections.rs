//! Maps the whole of an array if a section of it is reduced, since flang reduces the whole.
//!
//! The other elements are combined with the operator's identity, and so keep their values.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::bounds::{EXTENT, LOWER, UPPER};
use crate::omp::{self, Reduction, target};

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        let reducing = construct.find(&["omp.teams", "omp.parallel", "omp.wsloop", "omp.loop"]);
        let reduced =
            Vec::from_iter(reducing.into_iter().flat_map(reduced_copies).filter_map(name));
        for (item, inside) in omp::target_arguments(construct, target::MAPS) {
            if name(inside).is_some_and(|name| reduced.contains(&name)) {
                item.source().into_iter().flat_map(omp::dimensions).for_each(widen);
            }
        }
    }
}

fn reduced_copies(construct: Op<'_>) -> Vec<Value<'_>> {
    let mut arguments = construct.body().arguments();
    arguments.split_off(arguments.len() - Reduction::all(construct).len())
}

/// The name of the variable that a block's argument stands for.
fn name(argument: Value) -> Option<String> {
    argument.users().into_iter().find_map(|user| user.attribute("uniq_name"))
}

fn widen(dimension: Op) {
    let add = Builder::before(dimension);
    if let [extent] = dimension.groups()[EXTENT][..] {
        dimension.set_group(LOWER, &[add.index(0)]);
        dimension
            .set_group(UPPER, &[add.value("arith.subi", "index", &[extent, add.index(1)], &[])]);
    }
}
