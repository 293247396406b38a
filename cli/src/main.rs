//! The `gcnrt` command: arguments in, library call, text out.

mod backend;
mod build;
mod check;
mod cmake;
mod compare;
mod compile;
mod doctor;
mod embedded;
mod environment;
mod failure;
mod images;
mod inspect;
mod installation;
mod launch;
mod model;
mod new;
mod processor;
mod rocm;
mod run;
mod runnable;
mod stand_in;
mod standard_input;
mod targets;
mod terminal;
mod tool;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use toolchain::Language;

use crate::failure::Result;

#[derive(Parser)]
#[command(name = "gcnrt", version, about)]
#[command(
    after_help = "Example:\n  gcnrt cc -O2 --offload-arch=gfx942 heat.c -lm -o heat && gcnrt run ./heat"
)]
enum Command {
    /// Compile C with clang, OpenMP offload and this runtime
    #[command(after_help = "Example:\n  gcnrt cc -O2 --offload-arch=gfx942 heat.c -lm -o heat")]
    Cc(compile::Args),
    /// Compile C++ with clang++, OpenMP offload and this runtime
    #[command(name = "c++")]
    #[command(
        after_help = "Example:\n  gcnrt c++ -O2 --offload-arch=gfx90a,gfx1100 nbody.cpp -o nbody"
    )]
    Cxx(compile::Args),
    /// Compile Fortran with flang, OpenMP offload and this runtime
    #[command(after_help = "Example:\n  gcnrt fc -O2 --offload-arch=gfx942 jacobi.f90 -o jacobi")]
    Fc(compile::Args),
    /// Print the flags that `cc`, `c++` and `fc` add, for other build systems
    #[command(
        after_help = "Example:\n  clang-22 $(gcnrt flags --arch gfx942) -O2 heat.c -lm -o heat"
    )]
    Flags(compile::FlagsArgs),
    /// Start a Rust project with a kernel, in which `cargo run` and `cargo test` work
    #[command(after_help = "Example:\n  gcnrt new demo && cd demo && cargo run")]
    New(new::Args),
    /// Build a Rust kernel crate into a code object, and print its path
    #[command(after_help = "Example:\n  gcnrt build kernels --arch gfx942 -o kernels.hsaco")]
    Build(build::Args),
    /// Run a program on the GPU if there is one, or else on the simulator
    #[command(after_help = "Examples:\n  gcnrt run ./heat heat.ppm\n  \
        gcnrt run --check --seed 7 --devices 2 ./heat")]
    Run(run::Args),
    /// Load a code object and launch one of its kernels
    #[command(after_help = "Example:\n  gcnrt launch kernels.hsaco scale --teams 4 --threads 256 \
        f32:1.5 in:x.bin out:4K:y.bin")]
    Launch(launch::Args),
    /// Set two runs' --stats files side by side, and fail if the second is slower
    #[command(after_help = "Example:\n  gcnrt compare before.json after.json --fail-above 5%")]
    Compare(compare::Args),
    /// Show what was found, what is missing, and the command that gets it
    #[command(after_help = "Example:\n  gcnrt doctor")]
    Doctor,
    /// Show the kernels in a binary, what they take, and what would stop them
    #[command(after_help = "Example:\n  gcnrt inspect ./heat --arch gfx942 --max-vgprs 128")]
    Inspect(inspect::Args),
    /// Print the processors and their limits, in bytes
    #[command(after_help = "Example:\n  gcnrt targets gfx950")]
    Targets(targets::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(gcnrt completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    if let Some(outcome) = stand_in::run_if_called() {
        return outcome.unwrap_or_else(|failure| failure.report());
    }
    // No command needs the link itself, and the folder may not be the user's to write in.
    _ = installation::complete();
    let outcome = match Command::parse() {
        Command::Cc(args) => compile::run(Language::C, args),
        Command::Cxx(args) => compile::run(Language::Cxx, args),
        Command::Fc(args) => compile::run(Language::Fortran, args),
        Command::Flags(args) => compile::print_flags(args),
        Command::New(args) => new::run(args),
        Command::Build(args) => build::run(args),
        Command::Run(args) => run::run(args),
        Command::Launch(args) => launch::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Doctor => doctor::run(),
        Command::Inspect(args) => inspect::run(args),
        Command::Targets(args) => targets::run(args),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.unwrap_or_else(|failure| failure.report())
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "gcnrt", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_of_itself() {
        Command::command().debug_assert();
        for command in Command::command().get_subcommands() {
            let help = command.clone().render_long_help().to_string();
            let (_, example) = help.split_once("Example").unwrap_or_default();
            assert!(example.contains(&format!("gcnrt {}", command.get_name())), "{help}");
        }
    }
}
