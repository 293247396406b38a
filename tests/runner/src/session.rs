//! What every case in one run shares, and how a case starts a process.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use gcnrt_abi::processor::TargetId;
use harness::gcnrt::Gcnrt;
use toolchain::cache;

use super::directives::Directives;
use super::matrix::Config;

pub struct Session {
    pub gcnrt: Gcnrt,
    /// The GPU that the cases run on, unless they are simulated.
    pub gpu: Option<TargetId>,
    /// Whether the simulator is beneath AMD's HSA runtime.
    pub rocm: bool,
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
        command.args(self.rocm.then_some("--rocm"));
        command.args(self.check.then_some("--check"));
        command.args(seed.map(|seed| format!("--seed={seed}")));
        command
    }
}
