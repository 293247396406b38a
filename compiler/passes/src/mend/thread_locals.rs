//! Refuses a thread-local variable, on which the code generator would crash.
//!
//! A program cannot name one on the device. clang makes one for the length of a task reduction's array.

use crate::ir::{Instruction, Module};

pub fn run(module: &Module) {
    for variable in module.variables().into_iter().filter(|it| it.is_thread_local()) {
        variable.expand_users();
        let users = variable.users_through_casts();
        if let Some(place) = users.first().map(|it| it.place()) {
            module.error(&format!(
                "{place}: an AMD GPU has no thread-local variables, such as `{}`\n\
                 help: if this is a task reduction over an array, give that a constant length",
                variable.name()
            ));
        }
        // The linker goes on to generate code.
        users.into_iter().for_each(Instruction::erase);
    }
}
