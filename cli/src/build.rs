//! `gcnrt build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gcnrt_abi::processor::TargetId;
use toolchain::{At, DeviceCrate, DeviceLink, Rust};

use crate::failure::{Failure, Result};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The crate's folder, or its Cargo.toml
    #[arg(default_value = ".", value_name = "CRATE")]
    path: PathBuf,
    /// The processors; several give a bundle [default: this machine's GPU, or else gfx90a]
    #[arg(long, visible_alias = "offload-arch", value_name = "GFX", value_parser = crate::processor::parse)]
    #[arg(value_delimiter = ',')]
    arch: Vec<TargetId>,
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
        let mut targets = Vec::new();
        for target in args.arch {
            targets.extend((!targets.contains(&target)).then_some(target));
        }
        if targets.is_empty() {
            targets.push(driver.native_target()?);
        }
        let names = Vec::from_iter(targets.iter().map(|target| target.processor.name));
        let extension = format!("{}.hsaco", names.join("+"));
        output = args.output.unwrap_or_else(|| default_output.with_extension(extension));
        let (inputs, wave64, level) = (&[bitcode], args.wave64, args.opt);
        let link = |target, output: &Path| {
            driver.link_code_object(&DeviceLink { inputs, target, wave64, level, output })
        };
        if let [target] = targets[..] {
            link(target, &output)?;
        } else {
            let dir = tempfile::tempdir().at(std::env::temp_dir())?;
            let images = targets.into_iter().map(|it| (it, dir.path().join(it.to_string())));
            let images = Vec::from_iter(images);
            images.iter().try_for_each(|(target, image)| link(*target, image))?;
            driver.llvm.bundle(&images, &output)?;
        }
    }
    terminal::print(output.display())?;
    Ok(ExitCode::SUCCESS)
}
