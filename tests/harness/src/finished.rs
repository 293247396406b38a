//! Running a process under a time limit, and keeping what it printed.

use std::fmt::Write;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use toolchain::process::shell_words;

/// A process that has ended.
pub struct Finished {
    /// The command, as it would be typed.
    pub line: String,
    /// `None` if it was stopped at its time limit.
    pub status: Option<ExitStatus>,
    /// What it printed.
    pub stdout: String,
    /// What it printed as errors.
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

    /// Whether it exited with 0.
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
