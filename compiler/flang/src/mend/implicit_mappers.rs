//! Mends the mappers that flang writes by itself for derived types.
//!
//! | flang | Mend |
//! |---|---|
//! | Maps each component of each element by itself, in a type that has no descriptor too | Such a type has no mapper |
//! | Adds the components that a region names to the object's map, and runs the mapper on the pieces | They get a map of their own |
//! | Follows pointers too, so `target exit data` of one is not its last, and copies nothing | That copies `always` |

use crate::mlir::{Module, Op};
use crate::omp::{self, map, target};

const MAPPER: &str = "mapper_id";

pub fn run(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        let ty = item.groups()[map::VARIABLE][0].ty();
        let components = ty.split_once("!fir.type<").map_or("", |(_, rest)| rest);
        let is_flat = !["!fir.box<", "!fir.class<"].iter().any(|it| components.contains(it));
        if is_flat && has_implicit_mapper(module, item) {
            item.clear_attribute(MAPPER);
        }
    }
    let entered = module.find(&["omp.target_enter_data"]).into_iter().flat_map(omp::maps);
    let deep = entered.filter(|&it| has_implicit_mapper(module, it));
    let deep = Vec::from_iter(deep.map(|it| it.attribute(map::TYPE)));
    let objects = module.find(&["omp.target_exit_data"]).into_iter().flat_map(omp::maps);
    for member in objects.filter(|it| deep.contains(&it.attribute(map::TYPE))).flat_map(omp::maps) {
        let is_pointer =
            member.groups()[map::VARIABLE][0].ty().starts_with("!fir.ref<!fir.box<!fir.ptr<");
        if is_pointer && omp::has_in_map_type(member, "from") {
            omp::add_to_map_type(member, &["always"]);
        }
    }
}

/// Whether it has a mapper, and the program declares neither that nor one that it uses.
fn has_implicit_mapper(module: &Module, item: Op) -> bool {
    item.attribute(MAPPER).is_some_and(|name| {
        let parts = omp::declaration(module, &name).find(&["omp.map.info"]);
        parts.into_iter().all(|part| {
            let is_recursive = part.attribute(MAPPER).is_none_or(|inner| inner == name);
            omp::has_in_map_type(part, "implicit")
                && (is_recursive || has_implicit_mapper(module, part))
        })
    })
}

pub fn part_components(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (index, item) in construct.groups()[target::MAPS].iter().enumerate() {
            let Some(item) = item.source().filter(|it| it.has(MAPPER)) else { continue };
            let is_object =
                item.attribute(map::TYPE).is_some_and(|it| it.starts_with("!fir.type<"));
            if is_object && !item.groups()[map::MEMBERS].is_empty() {
                omp::put_whole_object_first(construct, index);
                item.clear_attribute(MAPPER);
                item.set_attribute("partial_map", "true");
            }
        }
    }
}
