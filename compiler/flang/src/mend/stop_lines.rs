//! Has `error stop` name its line.
//!
//! flang tells its runtime the place of most errors, but not of that statement. The device's library has
//! a routine of its own for the place, which is called first.

use crate::mlir::{Builder, Module};

/// Both end with the arguments `is_error` and `is_quiet`.
const STOPS: [&str; 2] = ["@_FortranAStopStatement", "@_FortranAStopStatementText"];

pub fn run(module: &Module) {
    let mut files = Vec::new();
    for call in module.find(&["llvm.call"]) {
        let is_stop = call.attribute("callee").is_some_and(|callee| STOPS.contains(&&*callee));
        let (true, Some(place), &[.., is_error, is_quiet]) =
            (is_stop, call.place(), &call.operands()[..])
        else {
            continue;
        };
        let number = files.iter().position(|file| *file == place.file).unwrap_or_else(|| {
            files.push(place.file.clone());
            files.len() - 1
        });
        let add = Builder::before(call);
        let file = add.string(&format!("gcnrt.stop.file.{number}"), &place.file, 1);
        let line = add.constant("i32", place.line as i64);
        add.call("__gcnrt_fortran_stop_at", &[file, line, is_error, is_quiet]);
    }
}
