//! Tells a file which of the variables that it has from a module are `declare target`.
//!
//! flang leaves that out of `NAME.mod`. So the file that defines a module writes `NAME.mod.gcnrt` beside
//! that, if there are any. Each line has a variable's symbol, a space and its attribute.

use std::collections::BTreeMap;
use std::io::ErrorKind::NotFound;
use std::path::PathBuf;

use crate::mlir::{Module, Op, refuse};
use crate::omp::{self, map};

const SHARED: &str = "unified_shared_memory";

pub fn record(module: &Module) {
    let mut records = BTreeMap::<_, String>::new();
    for global in module.find(&["fir.global"]).into_iter().filter(|&it| is_definition(it)) {
        let Some((symbol, owner)) = names(global) else { continue };
        let line =
            global.attribute(omp::DECLARE_TARGET).map(|declared| format!("{symbol} {declared}\n"));
        records.entry(owner).or_default().extend(line);
    }
    let folder = folders("-module-dir").next().unwrap_or_default();
    for (owner, text) in records {
        let path = folder.join(format!("{owner}.mod.gcnrt"));
        let outcome = match text.is_empty() {
            true => std::fs::remove_file(&path),
            false => std::fs::write(&path, text),
        };
        if let Some(error) = outcome.err().filter(|error| error.kind() != NotFound) {
            refuse(&format!("cannot write {}: {error}", path.display()));
        }
    }
}

/// In a file that has no device code but such variables, flang forgets `requires`. The module file has it.
pub fn restore_requirement(module: &Module) {
    let globals = module.find(&["fir.global"]).into_iter().filter(|it| it.has(omp::DECLARE_TARGET));
    let mut files = globals.filter_map(names).filter_map(|(_, owner)| module_file(&owner));
    let requires = |text: String| {
        text.lines().any(|it| it.starts_with("!$omp requires") && it.contains(SHARED))
    };
    if !module.top().has("omp.requires")
        && files.any(|it| std::fs::read_to_string(it).is_ok_and(requires))
    {
        module.top().set_attribute("omp.requires", &format!("#omp<clause_requires {SHARED}>"));
    }
}

pub fn recall(module: &Module) {
    for global in module.find(&["fir.global"]).into_iter().filter(|&it| !is_definition(it)) {
        let Some((symbol, owner)) = names(global) else { continue };
        let path = module_file(&owner).map(|it| it.with_added_extension("gcnrt"));
        let record = path.and_then(|it| std::fs::read_to_string(it).ok());
        let mut lines = record.iter().flat_map(|text| text.lines());
        if let Some(declared) = lines.find_map(|it| it.strip_prefix(&symbol)?.strip_prefix(' ')) {
            global.set_attribute(omp::DECLARE_TARGET, declared);
            map_as_declared(module, &symbol, declared.contains("(link)"));
        }
    }
}

/// Makes a variable's implicit maps those that flang gives a `declare target` variable.
fn map_as_declared(module: &Module, symbol: &str, is_link: bool) {
    for item in module.find(&["omp.map.info"]).into_iter().filter(|&it| omp::is_by_copy(it)) {
        let declaration = item.groups()[map::VARIABLE][0].source();
        if declaration.and_then(|it| it.attribute("uniq_name")).is_some_and(|it| it == symbol) {
            item.set_attribute("map_capture_type", omp::BY_ADDRESS);
            omp::add_to_map_type(item, if is_link { &["to", "from"] } else { &[] });
        }
    }
}

fn is_definition(global: Op) -> bool {
    global.has("initVal") || !global.regions()[0].blocks().is_empty()
}

/// A module variable's symbol, which is `_QM`, the module's name, `E` and its own; and that module's name.
fn names(global: Op) -> Option<(String, String)> {
    let symbol = global.attribute("sym_name").filter(|_| !global.has("linkName"))?;
    let (owner, _) = symbol.strip_prefix("_QM")?.split_once('E')?;
    let owner = (!owner.contains(char::is_uppercase)).then(|| owner.to_owned())?;
    Some((symbol, owner))
}

fn module_file(name: &str) -> Option<PathBuf> {
    let search = folders("-I").chain(folders("-module-dir")).chain([PathBuf::new()]);
    search.map(|it| it.join(format!("{name}.mod"))).find(|it| it.exists())
}

/// The folders that an option of the front end's command line names.
fn folders(option: &'static str) -> impl Iterator<Item = PathBuf> {
    let mut arguments = std::env::args_os();
    std::iter::from_fn(move || {
        let joined =
            arguments.find_map(|it| Some(it.to_str()?.strip_prefix(option)?.to_owned()))?;
        if joined.is_empty() { arguments.next().map(PathBuf::from) } else { Some(joined.into()) }
    })
}
