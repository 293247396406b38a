//! Warns where a task names a function's `static` variable that the host maps.
//!
//! clang does not capture it for the task, and gives the device a variable of its own instead. The
//! kernel may not even get the mapped one, so there is nothing to point the task to.

use crate::ir::{Module, Opcode, Variable};
use crate::shape::{HostFile, array_slot, underlying};

pub fn run(module: &Module, host: &HostFile) {
    if module.calls_of("__kmpc_omp_task_alloc").is_empty() {
        return;
    }
    let mapped = host.consult(module, &["__kmpc_omp_task_alloc"], mapped_statics);
    for variable in module.variables().into_iter().filter(|it| mapped.contains(&it.name().into())) {
        variable.expand_users();
        let mut users = variable.users_through_casts().into_iter();
        let Some(user) = users.find(|it| it.function().name().starts_with(".omp_outlined.")) else {
            continue;
        };
        let place = user.place();
        module.warn(&format!(
            "{place}: this task does not see the mapped copy of the `static` variable `{}`\n\
             help: name the variable in the task's `shared` clause",
            variable.name()
        ));
    }
}

/// clang calls one `FUNCTION.NAME` in C. `_ZZ` starts its name in C++.
fn is_in_function(variable: &Variable) -> bool {
    let name = variable.name();
    !variable.is_read_only() && (name.starts_with("_ZZ") || name.find('.') > Some(0))
}

/// Those whose address is stored in an array, as a launch's items are.
fn mapped_statics(host: &Module) -> Vec<String> {
    let stores = host.definitions().flat_map(|function| function.instructions());
    let items = stores.filter_map(|it| it.matches(Opcode::LLVMStore));
    let addresses = items.filter(|&[value, to]| value.ty().space().and(array_slot(to)).is_some());
    let variables = addresses.filter_map(|[value, _]| underlying(value).as_variable());
    variables.filter(is_in_function).map(|it| it.name().into()).collect()
}
