//! Lets a region reach the other components of an object whose allocatable component is mapped.
//!
//! flang's implicit map of such an object has only the allocatable components that the region names. A
//! second map, of the whole object, goes before it. Being implicit, that accepts an object of which only
//! a part is present. The same is done where the clauses name some components, and the region others.
//!
//! Under unified shared memory, flang maps a component's descriptor `close`. The region then gets a
//! copy of the descriptor alone, in place of the object.

use crate::mlir::{Module, Op, Value};
use crate::omp::{self, map, target};

pub fn run(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        if is_partial(item) && !omp::has_in_map_type(item, "close") {
            for member in omp::maps(item) {
                let words = omp::map_type(member);
                omp::set_map_type(member, words.iter().map(|it| &**it).filter(|&it| it != "close"));
            }
        }
    }
    for construct in module.find(&["omp.target"]) {
        let maps = omp::target_arguments(construct, target::MAPS);
        for (index, (item, inside)) in maps.into_iter().enumerate() {
            let Some(item) = item.source().filter(|&it| is_partial(it)) else { continue };
            if omp::has_in_map_type(item, "implicit") {
                omp::put_whole_object_first(construct, index);
            } else if names_other_component(item, inside) {
                let whole = omp::put_whole_object_first(construct, index);
                omp::set_map_type(whole, ["implicit", "to", "from"].into_iter());
            }
        }
    }
}

/// Whether a region names a component that is in none of the clauses, which have names such as `a%b(1)%c`.
fn names_other_component(item: Op, inside: Value) -> bool {
    let clauses = Vec::from_iter(omp::maps(item).into_iter().filter_map(|it| it.attribute("name")));
    let is_mapped =
        |name: &String| clauses.iter().any(|it| it.split(['%', '(']).nth(1) == Some(name));
    let names = inside.users().into_iter().flat_map(Op::results);
    let mut components = names.flat_map(Value::users).filter_map(|it| it.attribute("component"));
    components.any(|name| !is_mapped(&name))
}

fn is_partial(item: Op) -> bool {
    item.attribute("partial_map").is_some_and(|it| it == "true")
        && item.groups()[map::VARIABLE][0].ty().starts_with("!fir.ref<!fir.type<")
}
