//! `gcnrt cc`, `c++`, `fc` and `flags`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use gcnrt_abi::processor::{TargetId, WaveSize};
use host_loader::parse_size;
use toolchain::arguments::Request;
use toolchain::process::shell_words;
use toolchain::{At, Driver, Language, diagnostics};

use crate::failure::{FAILED, Failure, Result};
use crate::{embedded, images, terminal};

const HEAP_LIMIT: &str = "--heap-limit";

#[derive(clap::Args)]
pub struct Args {
    /// The compiler's own arguments. Without --offload-arch=GFX, the code is for this machine's GPU,
    /// or else for gfx90a. One option is gcnrt's: --heap-limit=SIZE, when linking, bounds the device heap
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    args: Vec<OsString>,
}

pub fn run(language: Language, args: Args) -> Result<ExitCode> {
    let (mut args, heap_limit) = take_heap_limit(args.args)?;
    let Request { linked_file, wave64, .. } = Request::read(&args);
    // The compiler cannot see the terminal through the pipe. A later argument overrides this one.
    if linked_file.is_some() && io::stderr().is_terminal() {
        args.insert(0, "-fdiagnostics-color".into());
    }
    let mut compiler = driver(heap_limit)?.command(language, &args)?;
    let status = match linked_file {
        Some(_) => diagnostics::run_filtered(&mut compiler, io::stderr()),
        None => compiler.status(),
    };
    let program = compiler.get_program().into();
    let status = status.map_err(|cause| toolchain::Error::Spawn { program, cause })?;
    if let Some(file) = linked_file.filter(|file| status.success() && file.is_file()) {
        expect_one_wave_size(&file, wave64)?;
    }
    Ok(ExitCode::from(status.code().map_or(FAILED, |code| code as u8)))
}

/// The runtime takes its wave size from the link, and each kernel from its own compilation. Nothing
/// in LLVM notices when they differ, and the program would compute nonsense.
fn expect_one_wave_size(file: &Path, wave64: bool) -> Result<()> {
    for image in images::with_kernels(file)? {
        let linked = if wave64 { WaveSize::Wave64 } else { image.target.processor.default_wave() };
        if let Some(kernel) = image.kernels.iter().find(|kernel| kernel.resources.wave != linked) {
            std::fs::remove_file(file).at(file)?;
            let message = format!(
                "kernel `{}` was compiled for {} lanes on {}, but linked for {}",
                kernel.name,
                kernel.resources.wave.lanes(),
                image.target,
                linked.lanes()
            );
            let help = "pass -mwavefrontsize64 to every compilation and the link, or to none";
            return Err(Failure::failed(message).help(help.to_owned()));
        }
    }
    Ok(())
}

pub fn driver(heap_limit: Option<u64>) -> Result<Driver> {
    let mut driver = embedded::driver()?;
    if let Some(bytes) = heap_limit {
        driver.limit_heap(bytes)?;
    }
    Ok(driver)
}

/// Separates gcnrt's one option from the compiler's.
fn take_heap_limit(args: Vec<OsString>) -> Result<(Vec<OsString>, Option<u64>)> {
    let (mut rest, mut limit) = (Vec::new(), None);
    let mut args = args.into_iter();
    while let Some(arg) = args.next() {
        let size = match arg.to_str().and_then(|arg| arg.strip_prefix(HEAP_LIMIT)) {
            Some("") => args.next().unwrap_or_default().to_string_lossy().into_owned(),
            Some(joined) if joined.starts_with('=') => joined[1..].to_owned(),
            _ => {
                rest.push(arg);
                continue;
            }
        };
        let refuse = |error| Failure::unusable(format!("{HEAP_LIMIT}={size}: {error}"));
        limit = Some(parse_size(&size).map_err(refuse)?);
    }
    Ok((rest, limit))
}

#[derive(clap::Args)]
pub struct FlagsArgs {
    /// Print only the flags for compiling
    #[arg(long, conflicts_with = "link")]
    compile: bool,
    /// Print only the flags for linking
    #[arg(long)]
    link: bool,
    /// Print flang's flags rather than clang's
    #[arg(long, conflicts_with = "wave64")]
    fortran: bool,
    /// The processors [default: this machine's GPU, or else gfx90a]
    #[arg(long, visible_alias = "offload-arch", value_name = "GFX", value_delimiter = ',')]
    arch: Vec<TargetId>,
    /// Use 64 lanes in a wave on Radeon processors
    #[arg(long)]
    wave64: bool,
    /// Bound the device heap
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    heap_limit: Option<u64>,
    /// Print instead the folder of the CMake package, for -Dgcnrt_DIR
    #[arg(long, exclusive = true)]
    cmake_dir: bool,
}

pub fn print_flags(args: FlagsArgs) -> Result<ExitCode> {
    if args.cmake_dir {
        terminal::print(embedded::cmake_dir()?.display())?;
        return Ok(ExitCode::SUCCESS);
    }
    let driver = driver(args.heap_limit)?;
    let language = if args.fortran { Language::Fortran } else { Language::C };
    let request = Request {
        names_processor: !args.arch.is_empty(),
        wave64: args.wave64,
        ..Request::default()
    };
    let mut flags = match (args.compile, args.link) {
        (true, _) => driver.compile_flags(language, &request)?,
        (_, true) => driver.link_flags(&request)?,
        _ => driver.flags(language, &request)?,
    };
    flags.extend(args.arch.iter().map(|target| format!("--offload-arch={target}").into()));
    terminal::print(shell_words(flags))?;
    Ok(ExitCode::SUCCESS)
}
