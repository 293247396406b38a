//! Has the lanes of a wave take [turns](crate::mend::turns) in flang's `critical` regions. clang writes
//! such a loop itself.

use crate::ir::{Call, Module};
use crate::mend::turns::Region;
use crate::shape::is_flangs;

const ENTER: &str = "__kmpc_critical";

pub fn run(module: &Module) {
    if !is_flangs(module) {
        return;
    }
    let change =
        |call: Call| i32::from(call.calls(ENTER)) - i32::from(call.calls("__kmpc_end_critical"));
    for enter in module.calls_of_family(ENTER) {
        if let Some(region) = Region::from(enter, change) {
            region.take_turns(None);
        }
    }
}
