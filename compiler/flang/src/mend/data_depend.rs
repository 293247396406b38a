//! Moves the `depend` clauses of a directive that only moves data to an empty task before it, which is not deferred.
//!
//! The directive loses its `nowait`, so it is over before any task that depends on it is made.

use crate::mlir::{Builder, Module, Recipe};
use crate::omp::{DEPEND_KINDS, task};

pub fn run(module: &Module) {
    for directive in
        module.find(&["omp.target_update", "omp.target_enter_data", "omp.target_exit_data"])
    {
        let items = &directive.groups()[..DEPEND_KINDS.len()];
        if items.iter().all(Vec::is_empty) {
            continue;
        }
        let builder = Builder::before(directive);
        let never = [builder.value("arith.constant", "i1", &[], &[("value", "false")])];
        let groups = &mut [&[][..]; task::COUNT];
        groups[task::IF] = &never;
        for (group, variables) in groups[task::DEPEND..].iter_mut().zip(items) {
            *group = variables;
        }
        let wait = builder.add("omp.task", Recipe { groups, regions: 1, ..Recipe::default() });
        Builder::at_end(wait.regions()[0].add_block(), directive).plain("omp.terminator", &[]);
        for (group, name) in DEPEND_KINDS.iter().enumerate() {
            if let Some(kinds) = directive.attribute(name) {
                wait.set_attribute(name, &kinds);
                directive.clear_attribute(name);
                directive.set_group(group, &[]);
            }
        }
        directive.clear_attribute("nowait");
    }
}
