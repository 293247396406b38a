//! The `gcnrt` binary, through which the tasks compile and run as a user would.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use toolchain::Workspace;
use toolchain::process::{path_variable, run};

/// A built `gcnrt`.
pub struct Gcnrt(pub PathBuf);

impl Gcnrt {
    /// `$GCNRT`, else the checkout's. Its simulator is optimised in every profile, so the one that
    /// builds fastest will do.
    pub fn get(workspace: &Workspace) -> Result<Self> {
        path_variable("GCNRT").map_or_else(|| Self::build(workspace, false), |path| Ok(Self(path)))
    }

    /// Builds the checkout's.
    pub fn build(workspace: &Workspace, release: bool) -> Result<Self> {
        let mut cargo = cargo(workspace, "build");
        run(cargo.args(["--package", "gcnrt"]).args(release.then_some("--release")))?;
        let profile = if release { "release" } else { "debug" };
        Ok(Self(target_dir(workspace).join(profile).join("gcnrt")))
    }

    /// `gcnrt SUBCOMMAND`.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.0);
        command.arg(subcommand);
        command
    }
}

/// The folder where cargo builds the workspace.
pub fn target_dir(workspace: &Workspace) -> PathBuf {
    workspace.target_dir.with_file_name("")
}

/// `cargo SUBCOMMAND` in the workspace.
pub fn cargo(workspace: &Workspace, subcommand: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(&workspace.root).arg(subcommand);
    cargo.env("CARGO_TARGET_DIR", target_dir(workspace));
    cargo
}
