//! `clang-linker-wrapper`, which links each processor's image and then the host's program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use code_object::CodeObject;
use gcnrt_abi::processor::WaveSize;
use toolchain::errata::{LEVEL_0_CODEGEN, SOUND_CODE_GENERATOR};
use toolchain::process::shell_words;
use toolchain::{FORTRAN_HOST_FILE, HOST_MENDS_FILE, LINK_WAVE64};

use super::inputs::{self, Inputs};
use super::{FORTRAN_SYMBOLS, Folder, archives};
use crate::failure::{Failure, Result};
use crate::{images, tool};

/// What comes before the host's linker. The wrapper's other options come first, and that linker's follow.
const HOST_LINKER: &str = "--linker-path=";
/// What comes before an argument for the device's linker.
const FOR_LINKER: &str = "--device-linker=";
/// The same for the clang that runs that linker. A triple and `=` follow.
const FOR_COMPILER: &str = "--device-compiler=";

/// With `--gc-sections`, lld would drop the table of kernels and variables, since only its bounds are referred to.
/// Other linkers keep it, and some lack this option.
const KEEP_ENTRIES: [&str; 2] = ["-z", "nostart-stop-gc"];

pub fn run(mut wrapper: Command, mut args: Vec<OsString>, folder: &Folder) -> Result<ExitCode> {
    let disabled = &folder.disabled;
    let linker = values(&args, HOST_LINKER).next().unwrap_or("ld").to_owned();
    // Build systems ask so which linker they have, and the wrapper would answer for itself.
    if let Some(question) = args.iter().find(|arg| *arg == "--version" || *arg == "--help") {
        return Ok(tool::exit_code(
            tool::run(Command::new(linker).arg(question), disabled)?.status,
        ));
    }
    if is_unoptimised(&args) && !disabled.contains(&LEVEL_0_CODEGEN) {
        args.insert(0, format!("{FOR_LINKER}{SOUND_CODE_GENERATOR}").into());
    }
    show_only_the_hosts_link(&mut args, &linker);
    add_fortran_files(&mut args, &folder.path);
    if args.iter().any(|arg| arg == "-r" || arg == "--relocatable") {
        args.retain(|arg| !is_for_whole_program(&arg.to_string_lossy()));
    }
    args.extend(KEEP_ENTRIES.map(OsString::from).into_iter().filter(|_| linker.contains("ld.lld")));
    let inputs = Inputs::read(archives::files(&args));
    inputs.expect_alike(folder.major)?;
    let args = archives::named_once(&args)?;

    let asks_for_remarks = args.iter().any(|arg| arg.to_string_lossy().contains("-Rpass"));
    let run = if asks_for_remarks { tool::run } else { tool::link };
    let status = run(wrapper.args(&args), disabled)?.status;
    let output = args.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| Path::new(&pair[1]));
    if !status.success() {
        inputs.expect_members_alike(folder.major, None)?;
    } else if let Some(file) = output.filter(|file| file.is_file()) {
        inputs.expect_members_alike(folder.major, Some(file))?;
        let images = images::with_kernels(file)?;
        let is_wave64 = values(&args, FOR_LINKER).any(|arg| arg == LINK_WAVE64);
        let outcome = expect_one_wave_size(&images, is_wave64)
            .and_then(|()| inputs::expect_whole_image(&images));
        outcome.inspect_err(|_| _ = std::fs::remove_file(file))?;
    }
    Ok(tool::exit_code(status))
}

/// What follows `option` in each argument that starts with it.
fn values<'a>(args: &'a [OsString], option: &'a str) -> impl Iterator<Item = &'a str> {
    args.iter().filter_map(move |arg| arg.to_str()?.strip_prefix(option))
}

/// Whether the device's code generator would run at level 0, and nobody has chosen a level for it.
fn is_unoptimised(args: &[OsString]) -> bool {
    let level = values(args, FOR_COMPILER).filter_map(|arg| arg.split_once("=-O")).last();
    matches!(level, Some((_, "0")))
        && !values(args, FOR_LINKER).any(|it| it.starts_with("--lto-CGO"))
}

/// Whether it brings in gcnrt's code for the host. A partial link leaves that to the last, which would define it again.
fn is_for_whole_program(arg: &str) -> bool {
    ["--wrap=__tgt_", "--undefined=__wrap___tgt_"].iter().any(|start| arg.starts_with(start))
        || [HOST_MENDS_FILE, FORTRAN_HOST_FILE].iter().any(|file| arg.ends_with(file))
}

/// CMake and Autoconf learn a language's libraries from what `-v` prints, and would take the device's.
/// `-Wl,--wrapper-verbose` still shows every command.
fn show_only_the_hosts_link(args: &mut Vec<OsString>, linker: &str) {
    let starts = |arg: &OsString, start: &str| arg.as_encoded_bytes().starts_with(start.as_bytes());
    let Some(at) = args.iter().position(|arg| starts(arg, HOST_LINKER)) else { return };
    let Some(verbose) = args[..at].iter().position(|arg| arg == "--wrapper-verbose") else {
        return;
    };
    let hosts = args[at + 1..].iter().filter(|&arg| arg != "--verbose").cloned();
    _ = writeln!(io::stderr(), " {}", shell_words([linker.into()].into_iter().chain(hosts)));
    args.remove(verbose);
    args.retain(|arg| !(starts(arg, FOR_COMPILER) && arg.as_encoded_bytes().ends_with(b"=-v")));
}

/// Gives a program with Fortran in it what its output needs, if clang links it.
fn add_fortran_files(args: &mut Vec<OsString>, folder: &Path) {
    let place = |part| args.iter().position(|arg| arg.to_string_lossy().contains(part));
    let object = folder.join(FORTRAN_HOST_FILE);
    if let (Some(library), None) = (place("flang_rt.runtime"), place(FORTRAN_HOST_FILE))
        && object.is_file()
    {
        let mut symbols = OsString::from(FOR_LINKER);
        symbols.push(folder.join(FORTRAN_SYMBOLS));
        // The word before may be an option that the library belongs to.
        let library = library - usize::from(library > 0 && args[library - 1] == "-l");
        args.splice(library..library, [symbols, object.into()]);
    }
}

/// The runtime takes its wave size from the link, and each kernel from its own compilation. Nothing
/// in LLVM notices when they differ, and the program would compute nonsense.
fn expect_one_wave_size(images: &[CodeObject], wave64: bool) -> Result<()> {
    for image in images {
        let linked = if wave64 { WaveSize::Wave64 } else { image.target.processor.default_wave() };
        if let Some(kernel) = image.kernels.iter().find(|kernel| kernel.resources.wave != linked) {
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
