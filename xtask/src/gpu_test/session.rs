//! What every case in one run shares, and how a case starts a process.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gcnrt_abi::processor::TargetId;
use toolchain::cache;
use toolchain::process::shell_words;

use super::directives::Directives;
use super::matrix::Config;
use crate::gcnrt::Gcnrt;

pub struct Session {
    pub gcnrt: Gcnrt,
    /// The GPU that the cases run on, unless they are simulated.
    pub gpu: Option<TargetId>,
    pub check: bool,
    pub seeds: Option<NonZero<u16>>,
    pub timeout: Duration,
    /// The user's compiler flags.
    pub flags: Vec<String>,
    /// Changes whenever a build from an earlier run may be out of date.
    pub build_digest: String,
    pub work_dir: PathBuf,
    /// The programs and code objects that cases have run.
    pub built: Mutex<BTreeSet<PathBuf>>,
}

impl Session {
    /// The seeds to run a case with, where `None` is a run on every host thread. The command line
    /// overrides the case.
    pub fn seeds(&self, case: &Directives) -> Vec<Option<u64>> {
        self.seeds
            .or(case.seeds)
            .map_or(vec![None], |last| (1..=last.get().into()).map(Some).collect())
    }

    /// The folder for one case's files.
    pub fn case_dir(&self, name: &str, config: Config) -> PathBuf {
        let label = format!("{name}-{config}");
        let plain = label.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let short = &plain[plain.len().saturating_sub(100)..];
        self.work_dir.join(format!("{short}-{}", &cache::digest(label)[..6]))
    }

    /// Adds a file to [`built`](Self::built).
    pub fn record(&self, file: &Path) {
        self.built.lock().expect("a case panicked").insert(file.into());
    }

    /// `gcnrt run` or `gcnrt launch`, with the options that choose the device.
    pub fn device_command(&self, subcommand: &str, config: Config, seed: Option<u64>) -> Command {
        let mut command = self.gcnrt.command(subcommand);
        if self.gpu.is_none() {
            command.arg(format!("--simulate={}", config.target));
        }
        command.args(self.check.then_some("--check"));
        command.args(seed.map(|seed| format!("--seed={seed}")));
        command
    }
}

/// A process that has ended.
pub struct Finished {
    /// The command, as it would be typed.
    line: String,
    /// `None` if it was stopped at its time limit.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Runs a command, and ends it with all that it started at the time limit.
    pub fn run(command: &Command, limit: Duration) -> Result<Self> {
        let mut limited = Command::new("timeout");
        limited.arg("--signal=KILL").arg(limit.as_secs_f64().to_string());
        limited.arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
        let mut words = Vec::new();
        for (name, value) in command.get_envs() {
            limited.env(name, value.unwrap_or_default());
            words.push(format!("{}={}", name.display(), shell_words(value)));
        }
        words.push(shell_words([command.get_program()].into_iter().chain(command.get_args())));
        if let Some(dir) = command.get_current_dir() {
            limited.current_dir(dir);
        }
        let start = Instant::now();
        let output = limited.output().context("cannot run `timeout`")?;
        Ok(Self {
            line: words.join(" "),
            status: (start.elapsed() < limit).then_some(output.status),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The command, and the start and end of what it printed.
    pub fn transcript(&self) -> String {
        const KEPT: usize = 15;
        let mut text = format!("$ {}\n", self.line);
        for stream in [&self.stdout, &self.stderr] {
            let left_out = KEPT..stream.lines().count().saturating_sub(KEPT);
            for (index, line) in stream.lines().enumerate() {
                if !left_out.contains(&index) {
                    let _ = writeln!(text, "{}", line.chars().take(400).collect::<String>());
                } else if index == KEPT {
                    let _ = writeln!(text, "[{} more lines]", left_out.len());
                }
            }
        }
        text
    }
}
