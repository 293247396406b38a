//! Gives a function in the section `llvm:ATTRIBUTES` those attributes, in place of the section.
//!
//! They are written as in IR text, such as `llvm:noinline "frame-pointer"="all"`.

use crate::ir::Module;

pub fn run(module: &Module) {
    for function in module.definitions() {
        let Some(section) = function.section() else { continue };
        let Some(words) = section.strip_prefix("llvm:") else { continue };
        function.clear_section();
        let attributes = function.attributes();
        for word in words.split_whitespace() {
            match word.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')) {
                Some(pair) => {
                    let (key, text) = pair.split_once("\"=\"").unwrap_or((pair, ""));
                    attributes.set_text(key, text);
                }
                None if attributes.try_add(word) => {}
                None => module.error(&format!(
                    "`{word}`, in the section of `{}`, is no attribute that gcnrt knows",
                    function.name()
                )),
            }
        }
    }
}
