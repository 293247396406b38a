//! Passes the name of every mapped variable on to libomptarget. It is taken from a map's location, which has one only
//! if a clause names the variable.

use crate::mlir::Module;

pub fn run(module: &Module) {
    for map in module.find(&["omp.map.info"]) {
        let name = map.attribute("name").unwrap_or_default();
        let name = name.trim_matches('"');
        if !name.is_empty() {
            map.name_location(name.split(".implicit_map").next().unwrap_or(name));
        }
    }
}
