//! Drops the attributes that tie a function to one processor, or that were inferred for one.

use crate::ir::Module;

const PREFIXES: [&str; 4] =
    ["target-cpu", "target-features", "uniform-work-group-size", "amdgpu-no-"];

pub fn run(module: &Module) {
    for function in module.functions() {
        function.attributes().remove_texts(&PREFIXES);
        function.own_calls().for_each(|call| call.attributes().remove_texts(&PREFIXES));
    }
}
