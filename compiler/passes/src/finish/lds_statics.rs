//! Moves the statics of two sections to LDS, where they have no initial value.
//!
//! | Section | For | A read before any write |
//! |---|---|---|
//! | `llvm:lds` | Programs | Gives some fixed value, so that safe Rust may make one |
//! | `llvm:lds-state` | The runtime | Is undefined, so that the optimiser can forward stores to loads |

use crate::ir::{Module, space};

pub fn run(module: &Module) {
    for old in module.variables() {
        let is_state = match old.section().as_deref() {
            Some("llvm:lds") => false,
            Some("llvm:lds-state") => true,
            _ => continue,
        };
        let (name, mut ty) = (old.name(), old.content_type());
        if !old.initial_value().is_some_and(|value| value.is_null()) {
            module.error(&format!("the static `{name}` is in LDS, so it must be all zeros"));
            continue;
        }
        // rustc calls everything an array of bytes. The optimiser does more for a plain number.
        if is_state && ty.size() == old.alignment().into() && ty.size() <= 8 {
            ty = module.integer(ty.size_in_bits());
        }
        old.set_name("");
        let new = module.add_variable(&name, ty.undefined(), space::LDS);
        new.set_alignment(old.alignment());
        if !is_state {
            new.set_externally_initialised();
        }
        // rustc only uses a static through a cast to the flat address space, and two casts fold.
        old.supersede_with(new.constant_in(old.ty().space().unwrap_or(space::GLOBAL)));
    }
}
