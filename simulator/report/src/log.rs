//! The findings of this process.

use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use crate::policy::Filter;
use crate::{Finding, Policy, PolicyError, ending, lock, output, process, sarif};

#[derive(Default)]
struct Log {
    policy: Policy,
    filter: Filter,
    file: Option<PathBuf>,
    has_failed: bool,
    identities: HashSet<String>,
    /// One has ended the program, so the others that come meanwhile are of no interest.
    has_stopped: bool,
}

static LOG: Mutex<Option<Log>> = Mutex::new(None);

/// What the processes of one checked run have done, which each appends to a file for whoever started them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ledger {
    /// Whether a kernel was checked.
    pub kernel_has_run: bool,
    /// Whether there was a finding other than a warning.
    pub has_failed: bool,
}

impl Ledger {
    const KERNEL: u8 = b'K';
    const FAILURE: u8 = b'F';

    /// Adds what one file says to another.
    pub fn pass_on(from: &Path, to: &Path) -> std::io::Result<()> {
        OpenOptions::new().append(true).open(to)?.write_all(&fs::read(from)?)
    }

    /// Reads the file.
    pub fn read(path: &Path) -> std::io::Result<Self> {
        let marks = fs::read(path)?;
        Ok(Self {
            kernel_has_run: marks.contains(&Self::KERNEL),
            has_failed: marks.contains(&Self::FAILURE),
        })
    }
}

impl Log {
    fn mark(&self, mark: u8) {
        // A process may outlive whoever kept the ledger.
        _ = self
            .policy
            .ledger
            .as_ref()
            .map(|path| OpenOptions::new().append(true).open(path)?.write_all(&[mark]));
    }

    /// Adds to the file, which the other processes of the run may share.
    fn save(&self, finding: Option<&Finding>, is_shared: bool) -> Result<(), PolicyError> {
        let Some(path) = &self.file else { return Ok(()) };
        let add = || {
            let turn = OpenOptions::new().create(true).append(true).open(path)?;
            turn.lock()?;
            let earlier =
                if is_shared && turn.metadata()?.is_file() { fs::read(path)? } else { Vec::new() };
            fs::write(path, format!("{:#}\n", sarif::with(&earlier, finding)))
        };
        add().map_err(|error| PolicyError::File(path.clone(), error))
    }
}

/// Has findings treated as `policy` says, unless that was settled before. Its file is written at once, and
/// again with each finding, so that it is whole however the process ends.
pub fn start(policy: Policy) -> Result<(), PolicyError> {
    let mut log = lock(&LOG);
    if log.is_none() {
        let file = policy
            .findings
            .as_deref()
            .map(output::path)
            .map(|it| std::path::absolute(&it).unwrap_or(it));
        // Whoever keeps the ledger has emptied a file that all processes name.
        let is_shared =
            policy.ledger.is_some() && !policy.findings.as_deref().is_some_and(output::varies);
        log.insert(Log { filter: policy.filter()?, policy, file, ..Log::default() })
            .save(None, is_shared)?;
    }
    Ok(())
}

/// Notes that something has been checked.
pub fn kernel_has_run() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| _ = lock(&LOG).as_ref().map(|log| log.mark(Ledger::KERNEL)));
}

/// Whether this process has reported anything but warnings.
pub fn has_failed() -> bool {
    lock(&LOG).as_ref().is_some_and(|log| log.has_failed)
}

/// Shows a finding, unless it is suppressed or has been shown before. `Break` means that the program must now
/// [stop](ending::stop).
pub fn report(finding: Finding) -> ControlFlow<()> {
    let mut log = lock(&LOG);
    let log = log.get_or_insert_default();
    let is_hidden = !finding.is_final
        && (log.filter.hides(&finding) || !log.identities.insert(finding.identity()));
    if !log.has_stopped && !is_hidden {
        process::say(&finding.to_string());
        if !finding.is_warning {
            log.mark(Ledger::FAILURE);
            log.has_failed = true;
            log.has_stopped = finding.is_final || !log.policy.keep_going;
        }
        log.save(Some(&finding), true).unwrap_or_else(|error| process::fail(process::USAGE, error));
    }
    if log.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// [`report`], for a thread that runs no kernel.
pub fn report_or_stop(finding: Finding) {
    if report(finding).is_break() {
        ending::stop();
    }
}
