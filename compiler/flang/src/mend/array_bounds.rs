//! Shows the size of a mapped array of fixed shape in the address of each of its elements, as clang
//! does. The pass `short-offsets` needs that.

use crate::mlir::Module;
use crate::omp::{self, target};

/// How `llvm.getelementptr` lists an index that is an operand.
const DYNAMIC: i32 = i32::MIN;

pub fn run(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        for (item, array) in omp::target_arguments(construct, target::MAPS) {
            // It reads like `!llvm.array<512 x array<700 x f64>>`.
            let ty = item.source().and_then(|it| it.attribute(omp::map::TYPE)).unwrap_or_default();
            let Some(ty) = ty.strip_prefix("!llvm.array<") else { continue };
            let mut parts = Vec::from_iter(
                ty.trim_end_matches('>').split(" x ").map(|it| it.trim_start_matches("array<")),
            );
            let element = parts.pop().unwrap_or_default();
            let Ok(count) = parts.iter().map(|it| it.parse::<u64>()).product::<Result<u64, _>>()
            else {
                continue;
            };
            for address in array.users().into_iter().filter(|it| it.is(&["llvm.getelementptr"])) {
                let is_flat = address.list("rawConstantIndices") == [DYNAMIC.to_string()];
                if is_flat && address.attribute("elem_type").is_some_and(|it| it == element) {
                    address
                        .set_attribute("elem_type", &format!("!llvm.array<{count} x {element}>"));
                    address
                        .set_attribute("rawConstantIndices", &format!("array<i32: 0, {DYNAMIC}>"));
                }
            }
        }
    }
}
