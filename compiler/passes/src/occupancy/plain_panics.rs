//! Sends calls of `core`'s commonest ways to panic to `gcnrt-device`'s, which need no formatter.
//!
//! It must see rustc's bitcode before any optimisation has changed those functions' parameters.

use crate::ir::{Function, Module};

/// The start of a stand-in's name. The rest is the name of `core`'s function.
const STAND_IN: &str = "gcnrt.plain.";

/// The module of `core` that holds each function, as it is mangled.
const FUNCTIONS: [(&str, &str); 4] = [
    ("9panicking", "panic"),
    ("9panicking", "panic_bounds_check"),
    ("9panicking", "panic_fmt"),
    ("5slice5index", "slice_index_fail"),
];

/// Functions of `core` that only pass a constant message to one of those.
const FORWARDERS: [&str; 2] = ["4core9panicking11panic_const", "4core6option13unwrap_failed"];

pub fn run(module: &Module) {
    // The runtime has no stand-ins: its own panics only trap.
    if !module.definitions().any(|function| function.name().starts_with(STAND_IN)) {
        return;
    }
    for (path, name) in FUNCTIONS {
        let Some(stand_in) = module.function(&format!("{STAND_IN}{name}")) else { continue };
        let ending = format!("_4core{path}{}{name}", name.len());
        let originals = module.functions().into_iter().filter(|function| {
            function.name().ends_with(&ending) && function.content_type() == stand_in.content_type()
        });
        // A stand-in may fall back on the original.
        let calls = originals.flat_map(|it| it.calls()).filter(|call| call.function() != stand_in);
        for call in calls {
            call.set_callee(stand_in);
        }
    }
    // As calls they would not be `norecurse`, and the stack would be dynamic.
    let forwards = |function: &Function| FORWARDERS.iter().any(|it| function.name().contains(it));
    for function in module.definitions().filter(forwards) {
        function.attributes().remove("noinline");
        function.attributes().add("alwaysinline");
    }
}
