//! Maps `tofrom` the variables that flang takes for firstprivate scalars, although the program is owed
//! their results: one that `do concurrent` reduces, and a string, which is no scalar to OpenMP. A
//! string that is only read is mapped `to`: by value, flang would pass only its first character.
//!
//! OpenMP does discard what a `teams` directive reduces under a separate `target`. Nothing could then
//! read the result, and programs written for AMD's flang count on it, so it comes back, with a warning.

use crate::mlir::{Module, Op, Value, warn_at};
use crate::omp::{self, Reduction, map, target};

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (item, inside) in omp::target_arguments(construct, target::MAPS) {
            let Some(item) = item.source() else { continue };
            let is_copy = ["implicit", "to|implicit"].contains(&&*omp::map_type(item).join("|"));
            let is_string = item.groups()[map::VARIABLE][0].ty().starts_with("!fir.ref<!fir.char<");
            let is_reduced = is_copy && is_reduced_by_teams(inside);
            let is_result = is_reduced || is_string && is_written(item, inside);
            // The maps that flang makes for `do concurrent` have its own names for the variables.
            let name = item.attribute("name").filter(|name| !name.starts_with("_Q"));
            if let Some(name) = name.filter(|_| is_reduced && !module.is_device()) {
                let fault = format!(
                    "`{name}` is reduced but not mapped; gcnrt copies the result back, but OpenMP discards it"
                );
                warn_at(construct, &fault, &format!("add `map(tofrom: {name})` to `target`"));
            }
            if is_copy && (is_result || is_string) {
                omp::add_to_map_type(item, if is_result { &["to", "from"] } else { &["to"] });
                item.set_attribute("map_capture_type", omp::BY_ADDRESS);
            }
        }
    }
}

fn is_reduced_by_teams(inside: Value) -> bool {
    omp::uses_of(inside).iter().any(|&(user, name)| {
        user.is(&["omp.teams"]) && user.groups()[Reduction::group(user)].contains(&name)
    })
}

/// A dummy argument may be a constant, to which nothing can be copied back. So it takes an assignment
/// to show that it is not.
fn is_written(item: Op, inside: Value) -> bool {
    let variable = item.groups()[map::VARIABLE][0];
    let is_own = variable.source().is_some_and(|declaration| {
        let attributes = declaration.attribute("fortran_attrs").unwrap_or_default();
        let is_result = ["intent_out", "intent_inout"].iter().any(|it| attributes.contains(it));
        is_result || !declaration.has("dummy_arg_no") && !attributes.contains("parameter")
    });
    let uses = omp::uses_of(inside);
    uses.iter().any(|it| omp::assigns(it) || is_own && it.0.is(&["fir.call"]))
}
