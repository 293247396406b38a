//! Gives each `reduce` clause of `do concurrent` a declaration of its own.
//!
//! flang finds a declaration by its name, and has one name for `min`, `max`, `iand`, `ior` and `ieor`. It
//! finds none that has been renamed, and so writes a new one.

use crate::mlir::{Module, Op};

const MARK: &str = ".clause.";

/// Called as flang starts on a region of `owner`.
pub fn rename(module: &Module, owner: Op) {
    let is_declaration = owner.is(&["fir.declare_reduction"]);
    let name = owner.attribute("sym_name").filter(|name| is_declaration && !name.contains(MARK));
    if let Some(name) = name {
        let number = module.top().children().len();
        owner.set_attribute("sym_name", &format!("\"{name}{MARK}{number}\""));
    }
}
