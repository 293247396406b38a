//! Development tasks: `cargo xtask --help`.

mod setup;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use toolchain::process::run;
use toolchain::workspace::RUNTIME_CRATES;
use toolchain::{Rust, Workspace};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development tasks")]
enum Task {
    /// Build the device runtime and print the archive's path
    Runtime {
        /// Keep line tables, so that faults and profiles name lines of the runtime
        #[arg(short = 'g', long)]
        line_tables: bool,
    },
    /// Build the simulator library and print its path
    Simulator,
    /// Run clippy on the crates that are compiled for the device
    DeviceClippy,
}

fn main() -> ExitCode {
    perform(Task::parse()).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn perform(task: Task) -> Result<()> {
    let workspace = Workspace::here();
    setup::install_missing(&[])?;
    match task {
        Task::Runtime { line_tables } => {
            println!("{}", workspace.build_runtime(line_tables)?.display());
        }
        Task::Simulator => println!("{}", workspace.build_simulator()?.display()),
        Task::DeviceClippy => device_clippy(&workspace)?,
    }
    Ok(())
}

fn device_clippy(workspace: &Workspace) -> Result<()> {
    let manifest = workspace.root.join("Cargo.toml");
    let mut clippy =
        Rust::find()?.device_cargo("clippy", &manifest, &workspace.device_target_dir())?;
    clippy.args(RUNTIME_CRATES.map(|name| format!("--package={name}")));
    Ok(run(clippy.args(["--", "-Dwarnings"]))?)
}
