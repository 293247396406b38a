//! Drops the attributes that tie a function to one processor, or that were inferred for one.

use crate::ir::Module;

const PREFIXES: [&str; 4] =
    ["target-cpu", "target-features", "uniform-work-group-size", "amdgpu-no-"];

pub fn run(module: &Module) {
    for function in module.functions() {
        for attributes in
            function.own_calls().map(|call| call.attributes()).chain([function.attributes()])
        {
            let keys = attributes.texts().into_iter().map(|(key, _)| key);
            keys.filter(|key| PREFIXES.iter().any(|it| key.starts_with(it)))
                .for_each(|key| attributes.remove_text(&key));
        }
    }
}
