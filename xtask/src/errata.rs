//! Generates `docs/errata.md` from the list in `gcnrt-errata`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use toolchain::Workspace;
use toolchain::errata::{ALL, Erratum, OPTIMISATIONS, Remedy, Tool};

const REPRODUCERS: &str = "tests/openmp/errata";

const INTRODUCTION: &str = "<!-- Generated from compiler/errata by `cargo xtask codegen`. -->
# Compiler faults

These are the faults of LLVM that gcnrt knows, and what it does about each. A name links to the fault's reproducer, and is the word
for [`--disable-pass`](passes.md#switching-a-pass-off). A remedy is a *pass* of [the plugin](passes.md), a pass that gives a
*diagnostic*, a mend of flang's [*MLIR*](passes.md#flangs-mlir), a work-round in the *runtime*, or one in the *driver*: the commands that run the compilers. The rest are *left*.
The column *LLVM* has the [releases](releases.md) in which the reproducer shows the fault.
";

const TOOLS: [(Tool, &str); 5] = [
    (Tool::Clang, "clang"),
    (Tool::Optimiser, "The OpenMP optimiser"),
    (Tool::Llc, "The code generator"),
    (Tool::Libomptarget, "libomptarget"),
    (Tool::Flang, "flang"),
];

fn path(workspace: &Workspace) -> PathBuf {
    workspace.root.join("docs/errata.md")
}

/// The name of the erratum's file in [`REPRODUCERS`].
fn reproducer(workspace: &Workspace, erratum: &Erratum) -> Result<String> {
    let mut names =
        ["c", "cpp", "f90"].into_iter().map(|extension| format!("{}.{extension}", erratum.name));
    let found = names.find(|name| workspace.root.join(REPRODUCERS).join(name).exists());
    found.with_context(|| format!("{} has no reproducer in {REPRODUCERS}", erratum.name))
}

fn page(workspace: &Workspace) -> Result<String> {
    let mut page = INTRODUCTION.to_owned();
    for (tool, heading) in TOOLS {
        writeln!(
            page,
            "\n## {heading}\n\n| Name | LLVM | Fault | Remedy | Outcome |\n|---|---|---|---|---|"
        )?;
        for erratum @ Erratum { name, fault, outcome, .. } in
            ALL.iter().filter(|it| it.tool == tool)
        {
            let versions = Vec::from_iter(erratum.versions.iter().map(u32::to_string)).join(", ");
            let remedy = match erratum.remedy {
                Remedy::Pass => "Pass",
                Remedy::Mlir => "MLIR",
                Remedy::Diagnostic => "Diagnostic",
                Remedy::Runtime => "Runtime",
                Remedy::Driver => "Driver",
                Remedy::Left => "**Left**",
            };
            let file = reproducer(workspace, erratum)?;
            writeln!(
                page,
                "| [`{name}`](../{REPRODUCERS}/{file}) | {versions} | {fault} | {remedy} | {outcome} |"
            )?;
        }
    }
    writeln!(
        page,
        "\n## Optimisations\n\nThese passes mend no fault. They only make a program [leaner](performance.md).\n\n| Name | Effect |\n|---|---|"
    )?;
    for optimisation in OPTIMISATIONS {
        writeln!(page, "| `{}` | {} |", optimisation.name, optimisation.effect)?;
    }
    Ok(page)
}

pub fn write_page(workspace: &Workspace) -> Result<()> {
    let path = path(workspace);
    std::fs::write(&path, page(workspace)?)
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_page_is_current() {
        let workspace = Workspace::here();
        let committed = std::fs::read_to_string(path(&workspace)).unwrap();
        assert!(committed == page(&workspace).unwrap(), "run `cargo xtask codegen`");
    }

    /// The conformance suite runs them, so it says when an LLVM has lost a fault.
    #[test]
    fn each_remedy_has_a_reproducer_that_switches_it_off() {
        let workspace = Workspace::here();
        for erratum in ALL.iter().filter(|it| it.remedy != Remedy::Left) {
            let file =
                workspace.root.join(REPRODUCERS).join(reproducer(&workspace, erratum).unwrap());
            let text = std::fs::read_to_string(file).unwrap();
            let (_, unmended) = text.split_once("@variant unmended").expect(erratum.name);
            assert!(
                unmended.contains(&format!("--disable-pass={}", erratum.name)),
                "{}",
                erratum.name
            );
        }
    }
}
