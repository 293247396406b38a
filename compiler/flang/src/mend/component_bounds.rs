//! Has flang map a component of fixed shape as the plain array that it is.
//!
//! If its lower bounds are not 1, its address comes from a descriptor on the stack, and flang takes
//! that descriptor for the component. A conversion that changes nothing hides where the address is from.

use crate::mlir::{Builder, Module, Op};
use crate::omp::map;

pub fn run(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        let address = item.groups()[map::VARIABLE][0];
        let descriptor =
            address.source().filter(|it| it.is(&["fir.box_addr"])).map(|it| it.operands()[0]);
        let is_component = |source: Op| source.is(&["hlfir.designate"]) && source.has("component");
        if descriptor.is_some_and(|it| {
            it.ty().starts_with("!fir.box<!fir.array<") && it.source().is_some_and(is_component)
        }) {
            let hidden = Builder::before(item).value("fir.convert", &address.ty(), &[address], &[]);
            item.set_group(map::VARIABLE, &[hidden]);
        }
    }
}
