//! Holds gcnrt's archive to the symbols that LLVM's own runtime defines when it is built.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use toolchain::process::output;
use toolchain::{Llvm, Workspace};

use super::peer::Peer;

/// Prints how many there are, and returns a missed aim for each that gcnrt lacks.
pub fn print(workspace: &Workspace) -> Result<Vec<String>> {
    let (ours, mut theirs) = (defined(&workspace.runtime()?)?, defined(&Peer::get()?.archive())?);
    // Its insides have mangled names, or are variables with capitals. Of C++'s own names, it has `new` and `delete`.
    theirs.retain(|name| match name.strip_prefix("_Z") {
        Some(mangled) => mangled.starts_with(['n', 'd']),
        None => !name.starts_with(char::is_uppercase),
    });
    ensure!(theirs.contains("__kmpc_target_init"), "LLVM's runtime defines only {theirs:?}");
    let lacking = Vec::from_iter(theirs.difference(&ours));
    println!(
        "\nLLVM's runtime defines {} symbols, of which gcnrt lacks {}.",
        theirs.len(),
        lacking.len()
    );
    Ok(lacking.iter().map(|name| format!("`{name}` is not defined")).collect())
}

fn defined(archive: &Path) -> Result<BTreeSet<String>> {
    let mut nm = Llvm::find()?.command("llvm-nm")?;
    nm.args(["--defined-only", "--extern-only", "--quiet", "--format=just-symbols"]).arg(archive);
    let is_symbol = |line: &&str| !line.is_empty() && !line.ends_with(':');
    Ok(output(&mut nm)?.lines().filter(is_symbol).map(Into::into).collect())
}
