//! Development tasks: `cargo xtask --help`.

mod check;
mod dist;
mod errata;
mod fences;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use gcnrt_abi::llvm::{Release, Supported};
use harness::gcnrt::{Gcnrt, target_dir};
use harness::{other_llvm, setup};
use toolchain::process::run;
use toolchain::{At, Llvm, Workspace};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development tasks. Each installs what it lacks.")]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    /// Use this release of LLVM. One that the system lacks comes from Debian unstable, into gcnrt's cache
    #[arg(long, global = true, value_name = "MAJOR", value_parser = parse_release)]
    llvm: Option<u32>,
}

fn parse_release(text: &str) -> Result<u32, String> {
    let release = text.trim().parse().ok().and_then(Release::of);
    release.map(|it| it.major).ok_or_else(|| format!("gcnrt works with LLVM {Supported}"))
}

#[derive(Subcommand)]
enum Task {
    /// Build gcnrt, and run an example on the GPU or the simulator
    Run,
    /// Run every check and test
    Test {
        /// Run only these steps
        steps: Vec<check::Step>,
    },
    /// Run the conformance suite on the GPU or the simulator
    GpuTest(Box<conformance_runner::Args>),
    /// Compare random OpenMP programs on the simulator with their sequential builds
    Fuzz(fuzzer::Args),
    /// Compare kernels with hand-written ones and with LLVM 22's runtime, and time the simulator
    Bench(bench_runner::Args),
    /// Remove each of the runtime's fences and barriers in turn, and expect a test to fail
    Fences {
        /// Remove only those whose `FILE:LINE` contains one of these
        filters: Vec<String>,
    },
    /// Pack a release archive and print its path
    Dist,
    /// Regenerate the simulator's opcode tables, and the page of compiler faults
    Codegen,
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
    perform(Arguments::parse()).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn perform(Arguments { task, llvm }: Arguments) -> Result<()> {
    let needs: &[_] = match task {
        Task::Test { .. } => &setup::FOR_TESTS,
        Task::GpuTest(_) | Task::Fences { .. } => &[setup::FLANG],
        _ => &[],
    };
    if let Some(major) = llvm.filter(|&it| !Llvm::find().is_ok_and(|own| own.release().major == it))
    {
        // The opcode tables and the tests with HIP stay with the default release.
        setup::install_missing(&[])?;
        let value = other_llvm::provide(major)?;
        eprintln!("using GCNRT_LLVM={}", value.display());
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("GCNRT_LLVM", value) };
    }
    let workspace = &Workspace::here();
    setup::install_missing(needs)?;
    match task {
        Task::Run => run_example(workspace)?,
        Task::Test { steps } => check::run_steps(workspace, &steps)?,
        Task::GpuTest(args) => conformance_runner::run(workspace, *args)?,
        Task::Fuzz(args) => fuzzer::run(workspace, args)?,
        Task::Bench(args) => bench_runner::run(workspace, args)?,
        Task::Fences { filters } => fences::run(workspace, &filters)?,
        Task::Dist => dist::pack(workspace)?,
        Task::Codegen => {
            opcode_generator::run(workspace).and_then(|()| errata::write_page(workspace))?
        }
        Task::Runtime { line_tables } => {
            println!("{}", workspace.build_runtime(line_tables)?.display());
        }
        Task::Simulator => println!("{}", workspace.build_simulator()?.display()),
        Task::DeviceClippy => check::device_clippy(workspace)?,
    }
    Ok(())
}

fn run_example(workspace: &Workspace) -> Result<()> {
    let gcnrt = Gcnrt::get(workspace)?;
    let dir = target_dir(workspace).join("example");
    std::fs::create_dir_all(&dir).at(&dir)?;
    let (source, program) = (workspace.root.join("examples/c/heat.c"), dir.join("heat"));
    run(gcnrt.command("cc").arg("-O2").arg(source).arg("-lm").arg("-o").arg(&program))?;
    Ok(run(gcnrt.command("run").arg(&program).arg(dir.join("heat.ppm")))?)
}
