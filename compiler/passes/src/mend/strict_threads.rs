//! Checks `num_threads(strict: n)` before the region starts.
//!
//! The modifier and the `severity` and `message` clauses are only in the host's IR. Both versions of
//! a region name the place of its directive.

use std::collections::HashMap;

use crate::ir::{Builder, Call, Location, Module, Value, space};
use crate::shape::{HostFile, Parallel, source_place};

const PUSH: &str = "__kmpc_push_num_threads_strict";
const FORK: &str = "__kmpc_fork_call";

#[derive(Clone, PartialEq)]
struct Strict {
    severity: i64,
    /// Empty unless the `message` clause is a constant.
    message: Vec<u8>,
}

pub fn run(module: &Module, host: &HostFile) {
    let mut by_place = HashMap::new();
    for (place, strict) in host.consult(module, &[PUSH], regions) {
        // A macro may put several directives in one place. They count only if they all agree.
        let agreed = by_place.entry(place).or_insert_with(|| strict.clone());
        *agreed = agreed.take().filter(|it| Some(it) == strict.as_ref());
    }
    for Parallel { call, .. } in Parallel::all(module) {
        let Some(place) = source_place(call) else { continue };
        let Some(Some(strict)) = by_place.get(&place) else { continue };
        let [context, condition, threads] =
            [Parallel::CONTEXT, Parallel::CONDITION, Parallel::THREADS]
                .map(|it| call.arguments()[it]);
        let [place, message] =
            [place.to_string().as_bytes(), &strict.message].map(|it| text(module, it));
        let arguments =
            [context, condition, threads, module.int(32, strict.severity), place, message];
        let check = Builder::before(*call).call_runtime(
            "__gcnrt_require_threads",
            module.void(),
            &arguments,
        );
        check.attributes().set_text("llvm.assume", "ompx_spmd_amenable,omp_no_parallelism");
    }
}

/// The place of each of the host's regions, and its clauses if it is strict.
fn regions(host: &Module) -> Vec<(Location, Option<Strict>)> {
    let mut found = Vec::new();
    for function in host.definitions() {
        let mut pushed = None;
        for call in function.own_calls() {
            if call.calls(PUSH) {
                pushed = clauses(call);
            } else if call.calls(FORK) {
                found.extend(source_place(call).map(|place| (place, pushed.take())));
            } else if call.calls("__kmpc_serialized_parallel") {
                // Its `if` clause is false, so there is no fork, or that has come already.
                pushed = None;
            }
        }
    }
    found
}

fn clauses(push: Call) -> Option<Strict> {
    let [_, _, _, severity, message] = push.arguments()[..] else { return None };
    let message = message.as_variable().and_then(|it| it.as_c_string()).unwrap_or_default();
    Some(Strict { severity: severity.as_int()?, message })
}

fn text<'m>(module: &'m Module, bytes: &[u8]) -> Value<'m> {
    let variable = module.add_variable("gcnrt.text", module.c_string(bytes), space::CONSTANT);
    variable.set_read_only();
    variable.constant_in(space::FLAT)
}
