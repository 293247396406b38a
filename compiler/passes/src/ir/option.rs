//! The `-mllvm` options of the tool that has loaded the plugin.

use super::bridge::{gcnrt_give_option, gcnrt_has_option};
use super::c_string;

pub fn is_given(name: &str) -> bool {
    llvm!(gcnrt_has_option(c_string(name).as_ptr()))
}

/// As if the command line had it. One that LLVM lacks is ignored.
pub fn give(name: &str, value: &str) {
    llvm!(gcnrt_give_option(c_string(name).as_ptr(), c_string(value).as_ptr()));
}
