//! Keeps llc 23 from putting two 16-bit values into one vector register.
//!
//! One of its patterns for that takes the upper half of a scalar register, which no instruction can name. It matches what
//! the code generator itself has made of the IR, so no form of the IR is safe. A function that names no features gets those of
//! the link, which has a flag for this.

use gcnrt_errata::REGISTER_HALVES;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::Module;

const FEATURES: &str = "target-features";

pub fn run(module: &Module) {
    // Earlier releases lack the pattern, and save registers with the halves.
    if LLVM_MAJOR < REGISTER_HALVES.versions[0] {
        return;
    }
    for attributes in module.definitions().map(|it| it.attributes()) {
        if let Some(features) = attributes.text(FEATURES) {
            attributes.set_text(FEATURES, &format!("{features},-real-true16"));
        }
    }
}
