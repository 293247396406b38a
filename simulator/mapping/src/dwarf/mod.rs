//! The types of the host's variables, from its debug information.

mod layout;
mod read;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use simulator_report::{Line, lock};

use layout::Shape;
pub use layout::Type;
use read::{Declaration, Program};

use crate::process;

/// The declarations of `name` in the source file of `line`, or if that is unknown in any.
fn declarations<T>(
    home: u64,
    line: &Line,
    name: &str,
    look: impl FnOnce(&Program, &[Declaration]) -> Option<T>,
) -> Option<T> {
    /// The program or library at each address that has been asked about, and what has been read of each.
    type Known = (BTreeMap<u64, PathBuf>, BTreeMap<PathBuf, Option<Arc<Program>>>);
    static KNOWN: Mutex<Known> = Mutex::new((BTreeMap::new(), BTreeMap::new()));
    let program = {
        let (files, programs) = &mut *lock(&KNOWN);
        // A variable that starts as zeros lies behind its file's own pages.
        let named_before = || {
            process::areas()
                .into_iter()
                .rfind(|it| it.addresses.start <= home && it.name.is_absolute())
        };
        let file = files
            .entry(home)
            .or_insert_with(|| named_before().map(|area| area.name).unwrap_or_default());
        programs.entry(file.clone()).or_insert_with(|| Program::open(file).map(Arc::new)).clone()?
    };
    look(&program, program.unit(Path::new(&line.file).file_name()).get(name)?)
}

/// The type of the variable that `name` most likely means at `line`: the last one that is declared before it.
pub fn likeliest(home: u64, line: &Line, name: &str) -> Option<Type> {
    declarations(home, line, name, |program, all| {
        let own = line.function.rsplit("::").next().unwrap_or_default();
        let rank = |it: &&Declaration| match &it.function {
            Some(function) if function == own && it.line <= line.number => (3, it.line),
            None => (2, 0),
            Some(_) => ((it.line <= line.number).into(), it.line),
        };
        Some(program.layout(all.iter().max_by_key(rank)?))
    })
}

/// The size of the largest variable of this name in the file, if every one is an array of its own, of constant size.
pub fn largest_array(home: u64, line: &Line, name: &str) -> Option<u64> {
    line.is_known().then_some(())?;
    declarations(home, line, name, |program, all| {
        let size = |it: &Declaration| match program.layout(it) {
            // A reference in C++ has the size that it says. An old program's dummy `a(1)` has any.
            Type::Array { shape: Shape::Fortran { .. }, .. } if it.is_parameter => None,
            array @ Type::Array { .. } if !array.has_pointers_as_elements() => array.bytes(),
            _ => None,
        };
        all.iter().try_fold(0, |largest, it| Some(size(it)?.max(largest)))
    })
}
