//! Random OpenMP programs whose output does not depend on how they are run.
//!
//! ```
//! let program = program_generator::generate(7);
//! assert!(program.source.contains("#pragma omp target"));
//! ```
//!
//! A program is run without arguments, and prints a line for each result of each kernel. Built
//! without OpenMP it is its own reference. Three rules make that so:
//!
//! | Rule | Kept by |
//! |---|---|
//! | Arithmetic wraps, and floating-point values are small integers | `expression`, `types` |
//! | Code reads only what no other thread may be writing | `scope` |
//! | Threads write to elements of their own, or combine values in a way that ignores order | `worksharing`, `accumulator` |
//!
//! `fortran` keeps the same rules with modules of its own, but its arithmetic never overflows.
//!
//! The programs assume one thing that OpenMP does not promise, and that gcnrt and the host's
//! runtime do: `critical` and locks also exclude the threads of other teams.

mod accumulator;
mod clauses;
mod code;
mod construct;
mod dice;
mod expression;
mod fork;
mod fortran;
mod function;
mod generator;
mod grid;
mod kernel;
mod names;
mod nest;
mod program;
mod record;
mod region;
mod scope;
mod statement;
mod task;
mod types;
mod worksharing;

/// The language of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C11.
    C,
    /// C++17, with clang's variable-length arrays.
    Cxx,
    /// Fortran 2023, in free form.
    Fortran,
}

/// A whole program in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The language of `source`.
    pub language: Language,
    /// The file's text.
    pub source: String,
    /// What the compiler needs for it, besides the flags that turn OpenMP on.
    pub openmp_flags: &'static [&'static str],
}

/// The C or C++ program for a seed. It is the same each time, until this crate changes.
pub fn generate(seed: u64) -> Program {
    let mut generator = generator::Generator::new(seed);
    let source = generator.program().to_string();
    Program { language: generator.language, source, openmp_flags: &[] }
}

/// The Fortran program for a seed. It has nothing to do with the seed's C program.
pub fn generate_fortran(seed: u64) -> Program {
    Program {
        language: Language::Fortran,
        source: fortran::Generator::new(seed).program().to_fortran(),
        openmp_flags: &["-fopenmp-version=52", "-fdo-concurrent-to-openmp=device"],
    }
}
