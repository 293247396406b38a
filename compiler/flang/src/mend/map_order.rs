//! Gives each map of a variable the directions of all its maps in the directive.
//!
//! libomptarget only copies for the map that makes a variable present, and for the one that ends that.
//! OpenMP has those be the ones with `to` and `from`, whatever the order of the clauses.

use crate::mlir::{Module, Op};
use crate::omp::{self, map};

pub fn run(module: &Module) {
    for directive in module.find(&omp::MAPPING) {
        let maps = omp::maps(directive);
        for (&one, &other) in maps.iter().flat_map(|one| maps.iter().map(move |it| (one, it))) {
            if one != other && is_same_item(one, other) && !directive.is(&["omp.target_update"]) {
                let theirs = omp::map_type(other);
                let shared = ["to", "from"].into_iter().filter(|&it| theirs.contains(&it.into()));
                omp::add_to_map_type(one, &Vec::from_iter(shared));
            }
        }
    }
}

fn is_same_item<'m>(one: Op<'m>, other: Op<'m>) -> bool {
    let variable = |item: Op<'m>| item.groups()[map::VARIABLE][0];
    variable(one) == variable(other) && one.attribute("name") == other.attribute("name")
}
