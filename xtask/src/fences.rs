//! `cargo xtask fences`: shows that a test needs each of the runtime's fences and barriers, by
//! removing one at a time from a copy of the runtime.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use harness::gcnrt::{Gcnrt, target_dir};
use toolchain::process::output;
use toolchain::{At, Workspace};

/// The files of `device-rtl/src` behind reductions, fork and join, locks and the heap, each with the
/// cases of `tests/openmp/check/runtime` that guard it.
const GUARDED: [(&str, &[&str]); 12] = [
    ("reduction.rs", &["reductions.c"]),
    ("critical.rs", &["locks.c"]),
    ("lock.rs", &["locks.c"]),
    ("wave_lock.rs", &["heap.c"]),
    ("memory/heap/slab.rs", &["heap.c"]),
    ("kernel.rs", &["fork_join.c"]),
    ("workers.rs", &["fork_join.c"]),
    ("parallel.rs", &["fork_join.c"]),
    ("barrier.rs", &["fork_join.c", "lanes.c"]),
    ("arch/sync.rs", &["fork_join.c", "lanes.c"]),
    ("exports/kernel.rs", &["fork_join.c"]),
    ("exports/synchronisation.rs", &["lanes.c"]),
];

/// The calls that order memory, as those files spell them.
const OPERATIONS: [&str; 9] = [
    "sync::aligned_barrier()",
    "sync::block_barrier()",
    "sync::wave_barrier()",
    "acquire_block()",
    "release_block()",
    "acquire_device()",
    "release_device()",
    "A::acquire()",
    "A::release()",
];

pub fn run(workspace: &Workspace) -> Result<()> {
    let gcnrt = Gcnrt::get(workspace)?;
    let copy = copy_of(workspace)?;
    let first_failure = |cases: &[&str]| first_failure(&gcnrt, &copy, cases);
    if let Some(failure) = first_failure(&[""])? {
        anyhow::bail!("with nothing removed, {failure}");
    }
    let (mut tried, mut unguarded) = (0, 0);
    for (file, cases) in GUARDED {
        let path = copy.root.join("device-rtl/src").join(file);
        let whole = fs::read_to_string(&path).at(&path)?;
        for (line, operation, text) in removals(&whole) {
            fs::write(&path, text).at(&path)?;
            let failure = first_failure(cases)?;
            (tried, unguarded) = (tried + 1, unguarded + usize::from(failure.is_none()));
            println!(
                "{file}:{line} {operation}: {}",
                failure.as_deref().unwrap_or("NOTHING FAILS")
            );
        }
        fs::write(&path, whole).at(&path)?;
    }
    ensure!(unguarded == 0, "no test needs {unguarded} of the {tried} fences and barriers");
    println!("a test needs each of the {tried} fences and barriers");
    Ok(())
}

/// A workspace with the sources that `git` knows.
fn copy_of(workspace: &Workspace) -> Result<Workspace> {
    let root = target_dir(workspace).join("fences/sources");
    let files = output(Command::new("git").args(["ls-files", "-z"]).current_dir(&workspace.root))?;
    for file in files.split_terminator('\0').map(Path::new) {
        let to = root.join(file);
        fs::create_dir_all(to.with_file_name("")).at(&to)?;
        fs::copy(workspace.root.join(file), &to).at(file)?;
    }
    Ok(Workspace { target_dir: root.with_file_name("nested"), root })
}

/// For each call of an operation in `source`: its line's number, its name, and the text without it.
fn removals(source: &str) -> Vec<(usize, &'static str, String)> {
    let mut found = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let is_code = !line.trim_start().starts_with("//") && !line.contains("fn ");
        let operation = OPERATIONS.into_iter().find(|name| is_code && line.contains(name));
        if let Some(operation) = operation {
            let without =
                line.replace(&format!("sync::{operation}"), "()").replace(operation, "()");
            let mut lines: Vec<_> = source.lines().collect();
            lines[index] = &without;
            found.push((index + 1, operation, lines.join("\n")));
        }
    }
    found
}

/// Builds the copy's runtime, and runs `cases` with it. Only a case that runs counts as failing.
fn first_failure(gcnrt: &Gcnrt, copy: &Workspace, cases: &[&str]) -> Result<Option<String>> {
    let mut suite = Command::new(std::env::current_exe()?);
    suite.args(["gpu-test", "--simulate", "--timeout=20"]);
    suite.args(cases.iter().map(|case| format!("check/runtime/{case}")));
    suite.env("GCNRT", &gcnrt.0).env("GCNRT_RUNTIME", copy.build_runtime(false)?);
    let ran = suite.output()?;
    let summary = String::from_utf8_lossy(&ran.stdout);
    let counts = summary.lines().last();
    let counts = counts.with_context(|| String::from_utf8_lossy(&ran.stderr).into_owned())?;
    ensure!(!counts.contains("did not"), "a case cannot be built:\n{summary}");
    Ok(summary.lines().find_map(|line| Some(line.strip_prefix("FAILED")?.trim().to_owned())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_calls_are_removed_and_one_at_a_time() {
        let source =
            "fn release_block();\n// A::acquire()\nsync::release_block();\n0 => A::acquire(),";
        let found = super::removals(source);
        let ends = found.iter().map(|(line, _, text)| (*line, text.split_once("()\n").unwrap().1));
        let expected = [(3, "();\n0 => A::acquire(),"), (4, "sync::release_block();\n0 => (),")];
        assert_eq!(Vec::from_iter(ends), expected);
    }
}
