//! How a command ends when it cannot do its job.

use std::fmt::Display;
use std::process::ExitCode;

use crate::terminal;

pub type Result<T> = std::result::Result<T, Failure>;

/// The exit status when a kernel, a check or a build failed.
pub const FAILED: u8 = 1;
/// The exit status for wrong usage or unreadable input.
pub const UNUSABLE: u8 = 2;

/// An error as the user sees it: what is wrong, what to do about it, and the exit status.
#[derive(Debug)]
pub struct Failure {
    message: String,
    help: Option<String>,
    status: u8,
}

impl Failure {
    /// The kernel, the check or the build failed.
    pub fn failed(message: impl Display) -> Self {
        Self { message: message.to_string(), help: None, status: FAILED }
    }

    /// The usage is wrong, or the input cannot be read.
    pub fn unusable(message: impl Display) -> Self {
        Self { status: UNUSABLE, ..Self::failed(message) }
    }

    /// Adds a line that says what to do. It takes text, or an `Option<String>`.
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Prints the error on stderr.
    pub fn report(&self) -> ExitCode {
        terminal::say("error", &self.message);
        if let Some(help) = &self.help {
            terminal::say("help", help);
        }
        ExitCode::from(self.status)
    }
}

impl From<toolchain::Error> for Failure {
    fn from(error: toolchain::Error) -> Self {
        use toolchain::Error::{Failed, Missing, WrongLlvm};
        match &error {
            Failed { .. } => Self::failed(error),
            Missing { package, .. } => {
                Self::unusable(&error).help(format!("run: {}", package.command_line()))
            }
            WrongLlvm { .. } => {
                Self::unusable(error).help("`gcnrt doctor` says what to install".to_owned())
            }
            _ => Self::unusable(error),
        }
    }
}

impl From<host_loader::Error> for Failure {
    fn from(error: host_loader::Error) -> Self {
        let ran = matches!(error, host_loader::Error::Kernel { .. });
        if ran { Self::failed(&error) } else { Self::unusable(&error) }.help(error.help())
    }
}
