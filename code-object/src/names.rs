//! Symbol names as their authors wrote them.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use crate::limits::{DEMANGLED_BYTES, demangling_time};

/// Unoptimised, the C++ parser overflows a default stack before it reaches its own depth limit.
const PARSER_STACK_BYTES: usize = 64 << 20;

/// The source name of a C++, Fortran or Rust symbol or of an OpenMP target region; `None` for other names.
///
/// ```
/// use code_object::demangle;
///
/// assert_eq!(demangle("_Z4axpyIfEvPT_").unwrap(), "void axpy<float>(float*)");
/// assert_eq!(
///     demangle("__omp_offloading_fd01_2a6f__Z5solvev_l12").unwrap(),
///     "target region in solve(), line 12"
/// );
/// assert_eq!(demangle("_QMheatPstep").unwrap(), "heat::step");
/// assert_eq!(demangle("saxpy"), None);
/// ```
pub fn demangle(name: &str) -> Option<String> {
    demangle_all([name]).remove(name)
}

/// The source names of those symbols that have one.
///
/// The C++ parser backtracks, takes exponential time on some names that no compiler writes, and
/// cannot be stopped. So it runs on a thread that is left behind after [`demangling_time`], until
/// the process ends, and the names that it has not reached stay as they are.
pub fn demangle_all<'a>(names: impl IntoIterator<Item = &'a str>) -> HashMap<String, String> {
    let names: BTreeSet<_> = names
        .into_iter()
        .filter(|name| name.starts_with('_') || region_in(name).is_some())
        .map(String::from)
        .collect();
    if names.is_empty() {
        return HashMap::new();
    }
    let deadline = Instant::now() + demangling_time(names.iter().map(String::len).sum());
    let (sender, results) = mpsc::channel();
    // Without a thread the sender is dropped, and there are no results.
    let _ = thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn(move || {
        let mut found =
            names.into_iter().filter_map(|name| source_name(&name).map(|text| (name, text)));
        found.try_for_each(|pair| sender.send(pair))
    });
    let next = || results.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
    std::iter::from_fn(next).collect()
}

fn source_name(name: &str) -> Option<String> {
    let Some(region) = name.strip_prefix("__omp_offloading_") else {
        let Some(parent) = region_in(name) else { return function(name) };
        return Some(format!(
            "region in {}",
            function(parent).unwrap_or_else(|| parent.to_owned())
        ));
    };
    // What follows is the source file's device and inode, the function, and the line.
    let (parent, line) = region.splitn(3, '_').nth(2)?.rsplit_once("_l")?;
    let line: u32 = line.split(['_', '.']).next()?.parse().ok()?;
    let parent = function(parent).unwrap_or_else(|| parent.to_owned());
    Some(format!("target region in {parent}, line {line}"))
}

/// The function that flang, or the plugin after it, has outlined this one from.
fn region_in(name: &str) -> Option<&str> {
    let endings = ["..omp_par", "_omp_task", "_omp_outlined"].into_iter();
    let parent = endings.filter_map(|it| name.split_once(it)).next()?.0;
    (parent.starts_with("_Q") || parent.ends_with('_')).then_some(parent)
}

/// flang spells names in lower case, each after a capital for what it is: a module, a submodule, the
/// procedure that contains the next, or a procedure.
fn procedure(name: &str) -> Option<String> {
    let path = name.strip_prefix("_Q")?.split('.').next()?;
    if path == "Qmain" {
        return Some("the main program".into());
    }
    let parts = Vec::from_iter(path.split(['M', 'S', 'F', 'P']).filter(|part| !part.is_empty()));
    let is_name = |part: &&str| !part.contains(|it: char| it.is_ascii_uppercase());
    (path.contains('P') && !parts.is_empty() && parts.iter().all(is_name)).then(|| parts.join("::"))
}

fn function(name: &str) -> Option<String> {
    if name.len() > DEMANGLED_BYTES {
        return None;
    }
    let mut text = Bounded(String::new());
    if let Ok(rust) = rustc_demangle::try_demangle(name) {
        write!(text, "{rust:#}").ok()?;
    } else if name.starts_with("_Z") {
        let symbol = cpp_demangle::Symbol::new(name).ok()?;
        symbol.structured_demangle(&mut text, &Default::default()).ok()?;
    } else {
        return procedure(name);
    }
    Some(text.0)
}

/// Back references let a short name stand for one of any length.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}
