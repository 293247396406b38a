//! Takes `norecurse` off the functions that can in fact be entered again.
//!
//! A function leads to each function that it names, whether it calls it or hands it to the runtime.
//! One that calls what this file cannot see leads to every function that the outside can call. A
//! region that only kernels lead to is on no cycle, and keeps the attribute: the OpenMP optimiser
//! needs it to tell a thread's variables from a team's.

use std::collections::{HashMap, HashSet};

use crate::ir::{Function, Module, Value};
use crate::shape::is_entry_point;

/// A function of this file, or with `None`, all code outside it.
type Node<'m> = Option<Function<'m>>;

pub fn run(module: &Module) {
    let mut graph =
        HashMap::from([(None, module.definitions().filter(|&it| is_open(it)).map(Some).collect())]);
    graph.extend(module.definitions().map(|function| (Some(function), leads_to(function))));
    for function in module.definitions().filter(|it| it.attributes().has("norecurse")) {
        if is_on_cycle(&graph, Some(function)) {
            function.attributes().remove("norecurse");
        }
    }
}

/// Whether code that this file cannot see, or a call through a pointer, may call it.
fn is_open(function: Function) -> bool {
    let is_known_use = |user: Value| {
        let callee = user.as_call().and_then(|call| call.callee());
        callee.is_some_and(|callee| callee == function || is_entry_point(callee))
    };
    let is_users = !is_compilers(function) && !function.users().into_iter().all(is_known_use);
    !function.is_kernel() && (!function.is_local() || is_users)
}

/// Whether clang made it for a task, which passes such functions on to each other.
fn is_compilers(function: Function) -> bool {
    function.name().starts_with("_omp_task_")
}

fn leads_to(function: Function<'_>) -> HashSet<Node<'_>> {
    let mut nodes = HashSet::new();
    for call in function.own_calls() {
        nodes.extend(call.is_indirect().then_some(None));
        for named in call.operands().into_iter().filter_map(Value::as_function) {
            match named.is_declaration() {
                false => _ = nodes.insert(Some(named)),
                true if named.is_intrinsic() || is_entry_point(named) => {}
                true => _ = nodes.insert(None),
            }
        }
    }
    nodes
}

fn is_on_cycle<'m>(graph: &HashMap<Node<'m>, HashSet<Node<'m>>>, start: Node<'m>) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![start]);
    while let Some(node) = pending.pop() {
        pending.extend(graph[&node].iter().filter(|&&next| seen.insert(next)));
    }
    seen.contains(&start)
}
