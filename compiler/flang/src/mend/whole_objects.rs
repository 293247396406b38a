//! Lets a region reach the other components of an object whose allocatable component is mapped.
//!
//! flang's implicit map of such an object has only the allocatable components that the region names. A
//! second map, of the whole object, goes before it. Being implicit, that accepts an object of which only
//! a part is present.
//!
//! Under unified shared memory, flang maps a component's descriptor `close`. The region then gets a
//! copy of the descriptor alone, in place of the object.

use crate::mlir::{Builder, Module, Op};
use crate::omp::{self, map, target};

pub fn run(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        if is_partial(item) && !omp::map_type(item).contains(&"close".into()) {
            for member in omp::maps(item) {
                let words = omp::map_type(member);
                omp::set_map_type(member, words.iter().map(|it| &**it).filter(|&it| it != "close"));
            }
        }
    }
    for construct in module.find(&["omp.target"]) {
        for (index, partial) in construct.groups()[target::MAPS].iter().enumerate() {
            let is_implicit = |item: &Op| omp::map_type(*item).contains(&"implicit".into());
            let Some(item) = partial.source().filter(|&it| is_partial(it)).filter(is_implicit)
            else {
                continue;
            };
            let whole = Builder::before(item).duplicate(item);
            whole.set_group(map::MEMBERS, &[]);
            whole.clear_attribute("members_index");
            whole.set_attribute("partial_map", "false");
            let mut maps = construct.groups().swap_remove(target::MAPS);
            maps[index] = whole.result();
            construct.set_group(target::MAPS, &maps);
            omp::add_map(construct, *partial);
        }
    }
}

fn is_partial(item: Op) -> bool {
    item.attribute("partial_map").is_some_and(|it| it == "true")
        && item.groups()[map::VARIABLE][0].ty().starts_with("!fir.ref<!fir.type<")
}
