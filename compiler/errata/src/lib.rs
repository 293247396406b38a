//! The faults of the compilers that gcnrt knows, and what it does about each.
//!
//! An erratum's name is that of its pass, of its work-round in `device-rtl/src/errata.rs` or of its
//! flags in `compiler/toolchain/src/errata.rs`; of its reproducer in `tests/openmp/errata`; and the word for
//! `--disable-pass`. `docs/errata.md` is generated from [`ALL`], and from [`OPTIMISATIONS`], which
//! names the plugin's other passes.
//!
//! ```
//! let erratum = gcnrt_errata::find("debug-noalias").unwrap();
//! assert_eq!(erratum.remedy, gcnrt_errata::Remedy::Pass);
//! ```

#![no_std]

mod list;
mod speed;

pub use list::*;
pub use speed::*;

/// The file beside the plugin that names the passes to leave out, one on each line.
pub const DISABLED_FILE: &str = "disabled-passes";

/// A line of that file which switches the pass for `--check-host` on.
pub const CHECK_HOST: &str = "+host-accesses";

/// The function that flang's plugin calls before a loop, for the pass of [`FLANG_SCHEDULE`]. It takes
/// clang's number for the schedule, its chunk size, and that of `dist_schedule`; 0 for any that is
/// not given.
pub const SCHEDULE_MARK: &str = "gcnrt.schedule";

/// A fault of a compiler.
#[derive(Debug, PartialEq, Eq)]
pub struct Erratum {
    /// Its name, in lower case with hyphens.
    pub name: &'static str,
    /// What has it.
    pub tool: Tool,
    /// The major versions of LLVM in which its reproducer shows it. A mend runs in all, since a reproducer that
    /// passes does not prove that every form of the fault has gone.
    pub versions: &'static [u32],
    /// What goes wrong, in Markdown.
    pub fault: &'static str,
    /// Where it is dealt with.
    pub remedy: Remedy,
    /// What happens instead; or for one that is left, why, and what to write.
    pub outcome: &'static str,
}

/// The part of LLVM that has a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// The front end for C and C++.
    Clang,
    /// The front end for Fortran.
    Flang,
    /// The OpenMP optimiser.
    Optimiser,
    /// The code generator.
    Llc,
    /// The host's offloading library.
    Libomptarget,
}

/// Where a fault is dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// A pass of the plugin mends it.
    Pass,
    /// The plugin for flang mends it in MLIR, or refuses it.
    Mlir,
    /// The runtime works round it, with or without the plugin.
    Runtime,
    /// The commands that drive the compilers work round it.
    Driver,
    /// A pass of the plugin stops the build, or warns, with the line and the cause.
    Diagnostic,
    /// Nowhere.
    Left,
}

/// The erratum called `name`.
pub fn find(name: &str) -> Option<&'static Erratum> {
    ALL.iter().copied().find(|erratum| erratum.name == name)
}
