//! `gcnrt run`.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use code_object::CodeObject;
use gcnrt_abi::hostcall::Client;
use gcnrt_abi::offload::LAUNCHER_VARIABLE;
use host_loader::{Config, Error};
use toolchain::program;
use toolchain::rocr::Rocr;

use crate::failure::{Failure, Result};
use crate::{backend, check, environment, images, runnable, terminal};

const OFFLOAD: &str = "OMP_TARGET_OFFLOAD";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: backend::Options,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["PROGRAM", "ARGS"], help_heading = None)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

/// Unless the run is checked, becomes the program, so that its exit status and signals are the caller's to see.
pub fn run(args: Args) -> Result<ExitCode> {
    let path = locate(&args.command[0])?;
    runnable::expect_program(&path)?;
    let config = Config::from_env().map_err(Error::Config)?;
    let libraries = program::libraries(&path);
    let files = offloading_files(&path, &libraries)?;
    let targets =
        |images: &[CodeObject]| images.iter().map(|image| image.target).collect::<Vec<_>>();

    // A device that suits every file comes first.
    let mut wanted: Vec<_> = files.iter().flat_map(|(_, images)| targets(images)).collect();
    wanted.sort_by_key(|device| {
        !files.iter().all(|(_, images)| images.iter().any(|image| device.runs(&image.target)))
    });
    let backend = args.options.choose(&wanted, &libraries)?;
    let mut loaded = Vec::new();
    for (file, images) in files {
        backend.expect_one_of(&targets(&images), &file.display().to_string())?;
        for image in images.into_iter().filter(|image| backend.runs(&image.target)) {
            runnable::expect_recent(&image, &file)?;
            backend.expect_loadable(&image, &file)?;
            loaded.push(image);
        }
    }
    if loaded.is_empty()
        && !args.options.quiet
        && !libraries.iter().any(|it| Rocr::at(it).is_some())
    {
        let message = format!(
            "{} has no kernel for an AMD GPU\n  \
             unless it loads or starts code that `gcnrt cc` built, everything runs on the host",
            path.display()
        );
        terminal::say("warning", message);
    }
    let mut kernels = loaded.iter().flat_map(|image| &image.kernels);
    if config.heap_bytes.is_some() && kernels.any(|kernel| kernel.environment.is_some()) {
        let message = "libomptarget ignores LIBOMPTARGET_HEAP_SIZE; link with --heap-limit instead";
        terminal::say("warning", message);
    }

    let mut command = Command::new(&path);
    command.arg0(&args.command[0]).args(&args.command[1..]);
    command.env_remove(&*LAUNCHER_VARIABLE.to_string_lossy());
    let config = config.for_libomptarget(&loaded).map_err(Error::Plan)?;
    if let Some(refusal) = config.beyond_scratch_pool(&loaded) {
        terminal::say("warning", format!("if its largest teams fill the GPU, {refusal}"));
    }
    command.envs(config.variables());
    if loaded.iter().any(|image| image.symbol(Client::SYMBOL).is_some()) {
        // When the heap cannot grow, ROCr would wait for the scratch of the very kernel that has asked.
        environment::set_default(&mut command, "HSA_ENABLE_SCRATCH_ASYNC_RECLAIM", "0");
    }
    forbid_host_fallback(&mut command);
    backend.configure(
        &mut command,
        libraries.iter().any(|it| it.to_string_lossy().contains("libomptarget.so")),
    )?;
    if let Some(policy) = backend.policy {
        return check::supervise(command, policy);
    }
    Err(toolchain::Error::Spawn { cause: command.exec(), program: path }.into())
}

/// Looks on the `PATH` as a shell would.
fn locate(name: &OsString) -> Result<PathBuf> {
    program::locate(name).ok_or_else(|| {
        let shown = name.display();
        let help =
            Path::new(name).exists().then(|| format!("to run the file here, write ./{shown}"));
        Failure::unusable(format!("there is no program `{shown}` on the PATH")).help(help)
    })
}

/// The program and those of its libraries that hold kernels, each with its images.
fn offloading_files(
    program: &Path,
    libraries: &[PathBuf],
) -> Result<Vec<(PathBuf, Vec<CodeObject>)>> {
    let mut files = Vec::new();
    for file in [program.into()].into_iter().chain(libraries.iter().cloned()) {
        let images = images::with_kernels(&file)?;
        if !images.is_empty() {
            files.push((file, images));
        }
    }
    Ok(files)
}

/// By default, libomptarget runs a region that it cannot offload on the host, and says nothing.
fn forbid_host_fallback(program: &mut Command) {
    let policy = env::var_os(OFFLOAD).unwrap_or_default();
    let policy = policy.to_string_lossy();
    if policy.trim().is_empty() || policy.trim().eq_ignore_ascii_case("mandatory") {
        program.env(OFFLOAD, "MANDATORY");
    } else {
        terminal::say(
            "warning",
            format!("with {OFFLOAD}={policy}, target regions may run on the host"),
        );
    }
}
