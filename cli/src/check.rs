//! The options of a checked run, and the verdict on all of its processes together.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use simulator_report::{Finding, Ledger, Policy, output, parse_kinds};
use toolchain::At;

use crate::failure::{FAILED, Failure, Result};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "Checking")]
#[command(next_help_heading = "Checking (each of these implies --check)")]
pub struct Options {
    /// Go on after a finding, and report each distinct one once
    #[arg(long)]
    keep_going: bool,
    /// Write the findings to this file, as SARIF. %p in its name is the process, and %r the MPI rank
    #[arg(long, value_name = "FILE")]
    findings: Option<PathBuf>,
    /// Report nothing that this file lists, with lines such as `race:solver.c`
    #[arg(long, value_name = "FILE")]
    suppressions: Option<PathBuf>,
    /// Switch off these kinds of finding; each report ends with its kind
    #[arg(long, value_name = "KIND,...")]
    ignore: Vec<String>,
}

impl Options {
    /// What the environment says, with these options on top.
    pub fn policy(&self) -> Result<Policy> {
        let mut policy = Policy::from_env().map_err(Failure::unusable)?;
        policy.keep_going |= self.keep_going;
        policy.ignored.extend(parse_kinds(&self.ignore.join(",")).map_err(Failure::unusable)?);
        if let Some(path) = &self.suppressions {
            policy.suppressions = Some(std::path::absolute(path).at(path)?);
        }
        policy.validate().map_err(Failure::unusable)?;
        if let Some(name) = &self.findings {
            policy.findings = Some(prepare_output(name, "")?);
        }
        Ok(policy)
    }
}

/// Writes `nothing` to the file of this name, so that an unwritable one is found before the run, and an old one is never
/// mistaken for its result. Returns a name that holds in any folder.
pub fn prepare_output(name: &Path, nothing: &str) -> Result<PathBuf> {
    let own = output::path(name);
    if !output::varies(name) {
        std::fs::write(&own, nothing).at(name)?;
    } else if let Some(folder) = name.parent().filter(|it| !output::varies(it)) {
        tempfile::tempfile_in(output::path(folder).join(".")).at(name)?;
    }
    Ok(output::absolute(name).at(name)?)
}

/// Runs a checked program, which may be a script or a launcher of several. It fails if any of them has a finding, or if
/// none runs a kernel.
pub fn supervise(mut program: Command, mut policy: Policy) -> Result<ExitCode> {
    let file = tempfile::NamedTempFile::with_prefix("gcnrt-").at(std::env::temp_dir())?;
    let outer = policy.ledger.replace(file.path().into());
    program.envs(policy.variables());
    // SAFETY: the child makes one system call, which touches no memory.
    unsafe { program.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
    let failed = |program: &Command, cause| toolchain::Error::Spawn {
        program: program.get_program().into(),
        cause,
    };
    let mut child = program.spawn().map_err(|cause| failed(&program, cause))?;
    pass_signals_on(Pid::from_child(&child)).map_err(|cause| failed(&program, cause))?;
    let status = child.wait().map_err(|cause| failed(&program, cause))?;
    let ledger = Ledger::read(file.path()).at(file.path())?;
    if let Some(outer) = &outer {
        // A checked run that has started this one may have ended.
        _ = Ledger::pass_on(file.path(), outer);
    }
    drop(file);

    let mut has_failed = ledger.has_failed;
    if !ledger.kernel_has_run && !has_failed {
        policy.ledger = None;
        simulator_report::start(policy).map_err(Failure::unusable)?;
        // A program that has failed has said why.
        if status.success() {
            let finding =
                Finding::error("nothing-checked", "no kernel ran, so nothing was checked".into());
            _ = simulator_report::report(finding.help(
                "build it with `gcnrt cc`, and give it an input that reaches a target region",
            ));
            has_failed = simulator_report::has_failed();
        }
    }
    if let Some(signal) = status.signal() {
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    Ok(status
        .code()
        .map_or(FAILED, |code| if code == 0 { has_failed.into() } else { code as u8 })
        .into())
}

/// What a terminal sends reaches the program by itself.
fn pass_signals_on(program: Pid) -> std::io::Result<()> {
    let mut signals = SignalsInfo::<WithRawSiginfo>::new([SIGINT, SIGTERM])?;
    let pass_on = move || {
        for signal in (&mut signals).into_iter().filter(|it| it.si_code <= 0) {
            _ = Signal::from_named_raw(signal.si_signo).map(|signal| kill_process(program, signal));
        }
    };
    std::thread::Builder::new().spawn(pass_on).map(drop)
}
