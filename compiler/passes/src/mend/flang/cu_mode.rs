//! Does for flang's functions what `-mcumode` does for clang's.

use crate::ir::Module;
use crate::shape::is_flangs;

const FEATURES: &str = "target-features";

pub fn run(module: &Module) {
    for function in module.definitions().filter(|_| is_flangs(module)) {
        let attributes = function.attributes();
        let features = attributes.text(FEATURES).unwrap_or_default();
        let others = features.split(',').filter(|it| !it.is_empty() && !it.ends_with("cumode"));
        attributes.set_text(FEATURES, &Vec::from_iter(others.chain(["+cumode"])).join(","));
    }
}
