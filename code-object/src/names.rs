//! Symbol names as their authors wrote them.

use std::fmt::{self, Write};

use crate::limits::DEMANGLED_BYTES;

/// The source name of a C++ or Rust symbol or of an OpenMP target region; `None` for other names.
///
/// ```
/// use code_object::demangle;
///
/// assert_eq!(demangle("_Z4axpyIfEvPT_").unwrap(), "void axpy<float>(float*)");
/// assert_eq!(
///     demangle("__omp_offloading_fd01_2a6f__Z5solvev_l12").unwrap(),
///     "target region in solve(), line 12"
/// );
/// assert_eq!(demangle("saxpy"), None);
/// ```
pub fn demangle(name: &str) -> Option<String> {
    let Some(region) = name.strip_prefix("__omp_offloading_") else { return function(name) };
    // What follows is the source file's device and inode, the function, and the line.
    let (parent, line) = region.splitn(3, '_').nth(2)?.rsplit_once("_l")?;
    let line: u32 = line.split('_').next()?.parse().ok()?;
    let parent = function(parent).unwrap_or_else(|| parent.to_owned());
    Some(format!("target region in {parent}, line {line}"))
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
        return None;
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
