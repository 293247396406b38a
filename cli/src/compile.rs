//! `gcnrt cc`, `c++`, `fc` and `flags`.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::process::{ExitCode, ExitStatus};

use gcnrt_abi::processor::TargetId;
use host_loader::parse_size;
use toolchain::adapt::Adapted;
use toolchain::arguments::Request;
use toolchain::diagnostics::{Crash, Ending, LINE_TABLES_ONLY};
use toolchain::errata::{DEBUG_VLA, Disabled};
use toolchain::process::shell_words;
use toolchain::{Driver, Language, response};

use crate::failure::{Failure, Result};
use crate::{cmake, embedded, installation, processor, stand_in, standard_input, terminal, tool};

const CHECK_HOST: &str = "--check-host";
const HEAP_LIMIT: &str = "--heap-limit";
const DISABLE_PASS: &str = "--disable-pass";

#[derive(clap::Args)]
pub struct Args {
    /// The compiler's own arguments. Without --offload-arch=GFX, the code is for this machine's GPU,
    /// or else for gfx90a. Three options are gcnrt's: --heap-limit=SIZE, when linking, bounds the device heap;
    /// --check-host lets `gcnrt run --check` see the host's reads; and --disable-pass=NAME switches off one mend, or
    /// with `all` every pass
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    args: Vec<OsString>,
}

pub fn run(language: Language, args: Args) -> Result<ExitCode> {
    let (options, args) = Options::take(response::expand(&args.args))?;
    let Adapted { mut args, ignored, processors } = Adapted::new(language, &args);
    for typed in processors {
        processor::parse(&typed).map_err(|why| Failure::unusable(format!("`{typed}`: {why}")))?;
    }
    if !ignored.is_empty() {
        terminal::say("warning", format!("ignoring what flang lacks: {}", ignored.join(" ")));
    }
    let driver = options.driver()?;
    // With no input, flang would warn of our flags.
    if args == ["-v"] {
        let mut compiler = driver.llvm.command(language.compiler())?;
        return Ok(tool::exit_code(tool::run(compiler.arg("-v"), driver.llvm.disabled())?.status));
    }
    let _source = standard_input::save(language, &mut args)?;
    args.insert(0, stand_in::flag(&driver)?);
    // The compiler cannot see the terminal through the pipe. A later argument overrides this one.
    if io::stderr().is_terminal() {
        args.insert(0, "-fdiagnostics-color".into());
    }
    compile(&driver, language, args).map(tool::exit_code)
}

fn compile(driver: &Driver, language: Language, mut args: Vec<OsString>) -> Result<ExitStatus> {
    let compiler = driver.command(language, &args)?;
    let Ending { status, crash } = tool::run(&compiler, driver.llvm.disabled())?;
    let Some(Crash { erratum, place, .. }) = crash else { return Ok(status) };
    let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
    let can_repeat = !args.ends_with(&LINE_TABLES_ONLY.map(OsString::from));
    if *erratum != DEBUG_VLA || !can_repeat {
        let message = format!(
            "{place}clang crashed in this function, by its fault `{}`\n  {}",
            erratum.name, erratum.fault
        );
        return Err(Failure::failed(message).help(erratum.outcome.to_owned()));
    }
    terminal::say(
        "warning",
        format!(
            "{place}clang cannot describe a variable-length array of this function for a debugger, so the \
         device's code gets line tables only"
        ),
    );
    args.extend(LINE_TABLES_ONLY.map(OsString::from));
    compile(driver, language, args)
}

/// gcnrt's own options, in every command that compiles or links.
#[derive(clap::Args, Default)]
pub struct Options {
    /// Bound the device heap
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    heap_limit: Option<u64>,
    /// Switch off the mend for one of the compilers' faults, or with `all`, load no pass
    #[arg(long, value_name = "NAME")]
    disable_pass: Vec<Disabled>,
    /// Let `gcnrt run --check` see the host's reads, and so find results that were never copied back
    #[arg(long)]
    check_host: bool,
}

impl Options {
    pub fn driver(self) -> Result<Driver> {
        let mut driver = embedded::driver()?;
        driver.llvm = driver
            .llvm
            .without(self.disable_pass.into_iter().collect())
            .checking_host(self.check_host);
        if self.check_host && driver.llvm.disabled().is_whole_plugin() {
            return Err(Failure::unusable(format!(
                "{CHECK_HOST} is a pass, so it cannot go with {DISABLE_PASS}=all"
            )));
        }
        if let Some(bytes) = self.heap_limit {
            driver.limit_heap(bytes)?;
        }
        Ok(driver)
    }

    /// Separates them from the compiler's arguments.
    fn take(args: Vec<OsString>) -> Result<(Self, Vec<OsString>)> {
        let (mut options, mut rest) = (Self::default(), Vec::new());
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            let (name, joined) =
                text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            if text == CHECK_HOST {
                options.check_host = true;
                continue;
            }
            if ![HEAP_LIMIT, DISABLE_PASS].contains(&name) {
                rest.push(arg);
                continue;
            }
            let value = joined.map_or_else(
                || args.next().unwrap_or_default().to_string_lossy().into_owned(),
                Into::into,
            );
            let refuse = |why: &dyn Display| Failure::unusable(format!("{name}={value}: {why}"));
            match name {
                HEAP_LIMIT => {
                    options.heap_limit = Some(parse_size(&value).map_err(|why| refuse(&why))?)
                }
                _ => options.disable_pass.push(value.parse().map_err(|why| refuse(&why))?),
            }
        }
        Ok((options, rest))
    }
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
    #[arg(value_parser = processor::parse)]
    arch: Vec<TargetId>,
    /// Use 64 lanes in a wave on Radeon processors
    #[arg(long)]
    wave64: bool,
    #[command(flatten)]
    options: Options,
    /// Print instead the folder of the CMake package, for -Dgcnrt_DIR
    #[arg(long, exclusive = true)]
    cmake_dir: bool,
    /// Print instead the path of the CMake toolchain file, for --toolchain
    #[arg(long, exclusive = true)]
    cmake_toolchain: bool,
    /// Print instead the major version of the LLVM that the flags are for
    #[arg(long, exclusive = true)]
    llvm_major: bool,
}

pub fn print_flags(args: FlagsArgs) -> Result<ExitCode> {
    if args.llvm_major {
        terminal::print(toolchain::Llvm::find()?.release().major)?;
        return Ok(ExitCode::SUCCESS);
    }
    if args.cmake_dir {
        terminal::print(cmake::dir()?.display())?;
        return Ok(ExitCode::SUCCESS);
    }
    if args.cmake_toolchain {
        installation::complete()?;
        terminal::print(cmake::dir()?.join(cmake::TOOLCHAIN_FILE).display())?;
        return Ok(ExitCode::SUCCESS);
    }
    let driver = args.options.driver()?;
    let language = if args.fortran { Language::Fortran } else { Language::C };
    let request = Request {
        names_processor: !args.arch.is_empty(),
        wave64: args.wave64,
        ..Request::default()
    };
    let mut flags = match (args.compile, args.link) {
        (true, _) => driver.compile_flags(language, &request)?,
        (_, true) if args.fortran => [
            driver.link_flags(&request)?,
            driver.fortran_link_flags()?,
            driver.leave_generic_kernels(),
        ]
        .concat(),
        (_, true) => driver.link_flags(&request)?,
        _ => driver.flags(language, &request)?,
    };
    flags.push(stand_in::flag(&driver)?);
    flags.extend(args.arch.iter().map(|target| format!("--offload-arch={target}").into()));
    terminal::print(shell_words(flags))?;
    Ok(ExitCode::SUCCESS)
}
