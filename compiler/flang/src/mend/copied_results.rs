//! Maps `tofrom` the variables that flang takes for firstprivate scalars, although the program is owed
//! their results: one that `do concurrent` reduces, and a string, which is no scalar to OpenMP. A
//! string that is only read is mapped `to`: by value, flang would pass only its first character.

use crate::mlir::{Module, Op, Value};
use crate::omp::{self, map, target};

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (item, inside) in omp::target_arguments(construct, target::MAPS) {
            let Some(item) = item.source() else { continue };
            let is_copy = ["implicit", "to|implicit"].contains(&&*omp::map_type(item).join("|"));
            let is_string = item.groups()[map::VARIABLE][0].ty().starts_with("!fir.ref<!fir.char<");
            let is_result =
                is_concurrent_sum(item, inside) || is_string && is_written(item, inside);
            if is_copy && (is_result || is_string) {
                omp::add_to_map_type(item, if is_result { &["to", "from"] } else { &["to"] });
                item.set_attribute("map_capture_type", "#omp<variable_capture_kind(ByRef)>");
            }
        }
    }
}

/// The maps that flang makes for `do concurrent` have its own names for the variables.
fn is_concurrent_sum(item: Op, inside: Value) -> bool {
    item.attribute("name").is_some_and(|name| name.starts_with("_Q"))
        && omp::uses_of(inside).iter().any(|(user, _)| user.is(&["omp.teams"]))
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
