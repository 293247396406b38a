//! `gcnrt build`.

use std::path::PathBuf;
use std::process::ExitCode;

use gcnrt_abi::processor::TargetId;
use toolchain::{DeviceCrate, DeviceLink, Rust};

use crate::failure::{Failure, Result};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The crate's folder, or its Cargo.toml
    #[arg(default_value = ".", value_name = "CRATE")]
    path: PathBuf,
    /// The processor [default: this machine's GPU, or else gfx90a]
    #[arg(long, visible_alias = "offload-arch", value_name = "GFX")]
    arch: Option<TargetId>,
    /// Use 64 lanes in a wave on Radeon processors
    #[arg(long)]
    wave64: bool,
    /// The optimisation level of the final link
    #[arg(short = 'O', long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(0..=3))]
    opt: u8,
    #[command(flatten)]
    options: crate::compile::Options,
    /// Stop at bitcode for any processor, which `gcnrt cc -Xoffload-linker FILE` links into a program
    #[arg(long, conflicts_with_all = ["arch", "wave64", "opt", "heap_limit", "disable_pass"])]
    bitcode: bool,
    /// The file to write [default: NAME.GFX.hsaco or NAME.bc in the target folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to build [default: target/gcnrt in the crate]
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let manifest = if args.path.is_dir() { args.path.join("Cargo.toml") } else { args.path };
    if !manifest.is_file() {
        let help = "name the folder of a `no_std` library crate".to_owned();
        return Err(Failure::unusable(format!("there is no {}", manifest.display())).help(help));
    }
    let target_dir = args.target_dir.unwrap_or_else(|| manifest.with_file_name("target/gcnrt"));
    let driver = args.options.driver()?;
    let bitcode =
        DeviceCrate::program(manifest).build(&driver.llvm, &Rust::find()?, &target_dir)?;
    let default_output = target_dir.join(bitcode.file_name().unwrap_or_default());

    let output;
    if args.bitcode {
        output = args.output.unwrap_or(default_output);
        driver.bundle_math(&bitcode, &output)?;
    } else {
        let target = args.arch.map_or_else(|| driver.native_target(), Ok)?;
        let extension = format!("{}.hsaco", target.processor.name);
        output = args.output.unwrap_or_else(|| default_output.with_extension(extension));
        driver.link_code_object(&DeviceLink {
            inputs: &[bitcode],
            target,
            wave64: args.wave64,
            level: args.opt,
            output: &output,
        })?;
    }
    terminal::print(output.display())?;
    Ok(ExitCode::SUCCESS)
}
