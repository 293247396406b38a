//! A runtime that is built once, and lacks whichever site a constant in the final link names.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use toolchain::process::{output, run};
use toolchain::workspace::{ARCHIVE_MEMBERS, RUNTIME_FILE};
use toolchain::{At, DeviceCrate, Llvm, Role, Rust, Workspace};

use super::sites::{self, Site};

/// The constant: the index of a site, or -1.
const REMOVED: &str = "__gcnrt_removed_site";

pub struct Runtime {
    llvm: Llvm,
    members: Vec<PathBuf>,
}

impl Runtime {
    /// Builds it under `dir`, from a copy of the sources.
    pub fn build(workspace: &Workspace, sites: &[Site], dir: &Path) -> Result<Self> {
        let copy = dir.join("sources");
        copy_sources(&workspace.root, &copy, sites)?;
        let (llvm, rust) = (Llvm::find()?.with_plugin(workspace.plugin()?), Rust::find()?);
        let all_ir = sites::sources(&workspace.root, "ll")?;
        let mut members = Vec::new();
        for folders in ARCHIVE_MEMBERS {
            let ir_of = |folder| {
                let arch = workspace.root.join(folder).join("src/arch");
                all_ir.iter().filter(move |file| file.starts_with(&arch)).cloned()
            };
            let member = DeviceCrate {
                manifest: copy.join(folders[0]).join("Cargo.toml"),
                ir_files: folders.iter().flat_map(ir_of).collect(),
                role: Role::Runtime,
                line_tables: false,
            };
            // In the checkout's own target directory, cargo would take these crates for the real ones.
            members.push(member.build(&llvm, &rust, &dir.join("device"))?);
        }
        Ok(Self { llvm, members })
    }

    /// Writes an archive in `dir` that lacks the site with the index `removed`.
    pub fn archive(&self, removed: Option<usize>, dir: &Path) -> Result<PathBuf> {
        let value = removed.map_or("-1".into(), |index| index.to_string());
        let constant = format!("@{REMOVED} = hidden addrspace(1) constant i32 {value}");
        let (archive, member) = (dir.join(RUNTIME_FILE), self.llvm.assemble(&constant)?);
        fs::create_dir_all(dir).at(dir)?;
        if archive.exists() {
            fs::remove_file(&archive).at(&archive)?;
        }
        let mut ar = self.llvm.command("llvm-ar")?;
        run(ar.arg("rcsD").arg(&archive).args(&self.members).arg(member))?;
        Ok(archive)
    }
}

/// Copies what `git` does not ignore. A file that is already right keeps its date, for cargo's sake.
fn copy_sources(root: &Path, copy: &Path, sites: &[Site]) -> Result<()> {
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    for file in output(git.current_dir(root))?.split_terminator('\0') {
        let (from, to) = (root.join(file), copy.join(file));
        if !from.is_file() {
            continue;
        }
        let contents = make_removable(file, fs::read(&from).at(&from)?, sites);
        if !fs::read(&to).is_ok_and(|old| old == contents) {
            fs::create_dir_all(to.with_file_name("")).at(&to)?;
            fs::write(&to, contents).at(&to)?;
        }
    }
    Ok(())
}

/// Makes each site in `file` depend on the constant.
fn make_removable(file: &str, mut source: Vec<u8>, sites: &[Site]) -> Vec<u8> {
    for (index, site) in sites.iter().enumerate().rev().filter(|(_, site)| site.file == file) {
        let declaration = format!("unsafe extern \"C\" {{ safe static {REMOVED}: i32; }}");
        let call = format!("{{ {declaration} if {REMOVED} != {index} {{ {} }} }}", site.call);
        source.splice(site.bytes.clone(), call.into_bytes());
    }
    source
}
