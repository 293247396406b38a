//! Progress, the summary and JUnit XML.

use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use harness::finished::Finished;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::matrix::Config;

/// Where a case went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compile,
    Link,
    Run,
    Timeout,
}

#[derive(Debug)]
pub struct Problem {
    pub stage: Stage,
    reason: String,
    transcript: String,
}

impl Problem {
    pub fn new(stage: Stage, reason: impl Into<String>, process: &Finished) -> Self {
        Self { stage, reason: reason.into(), transcript: process.transcript() }
    }
}

/// How one case fared in one configuration.
pub struct Outcome {
    pub name: String,
    pub config: Config,
    pub time: Duration,
    pub problem: Option<Problem>,
    /// Whether the problem is the compiler's, in a program that is not ours.
    pub excluded: bool,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.problem.is_none()
    }

    pub fn failed(&self) -> bool {
        !self.passed() && !self.excluded
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "name": self.name,
            "configuration": self.config.to_string(),
            "passed": self.passed(),
            "seconds": self.time.as_secs_f64(),
            "reason": self.problem.as_ref().map(|it| &it.reason),
            "transcript": self.problem.as_ref().map(|it| &it.transcript),
        })
    }

    /// One line, and the transcript of a failure.
    pub fn progress(&self) -> String {
        let mut text = format!("{} ({:.1} s)", self.line(), self.time.as_secs_f64());
        for line in self.problem.iter().filter(|_| self.failed()).flat_map(|p| p.transcript.lines())
        {
            let _ = write!(text, "\n    {}", printable(line));
        }
        text
    }

    fn line(&self) -> String {
        let Self { name, config, .. } = self;
        printable(&match &self.problem {
            None => format!("ok       {name} [{config}]"),
            Some(problem) if self.excluded => {
                format!("excluded {name} [{config}]: {}", problem.reason)
            }
            Some(problem) => format!("FAILED   {name} [{config}]: {}", problem.reason),
        })
    }
}

/// The failures, and then the counts. `device` says where the cases ran.
pub fn summary(outcomes: &[Outcome], device: &str) -> String {
    let failures: Vec<_> = outcomes.iter().filter(|outcome| outcome.failed()).collect();
    let mut text: String = failures.iter().map(|failure| failure.line() + "\n").collect();
    let passed = outcomes.iter().filter(|outcome| outcome.passed()).count();
    let _ = write!(text, "{passed} passed and {} failed {device}", failures.len());
    for (stage, phrase) in [
        (Stage::Compile, "did not compile"),
        (Stage::Link, "did not link"),
        (Stage::Run, "ran and failed"),
        (Stage::Timeout, "timed out"),
    ] {
        let count = failures.iter().flat_map(|f| &f.problem).filter(|p| p.stage == stage).count();
        if count > 0 {
            let _ = write!(text, "; {count} {phrase}");
        }
    }
    let excluded = outcomes.len() - passed - failures.len();
    if excluded > 0 {
        let _ = write!(text, "; {excluded} more excluded, which the compiler cannot build");
    }
    text
}

pub fn junit(outcomes: &[Outcome], device: &str) -> Result<String> {
    let mut suite = TestSuite::new(format!("gpu-test {device}"));
    suite.add_test_cases(outcomes.iter().map(|outcome| {
        let mut status = match (outcome.passed(), outcome.excluded) {
            (true, _) => TestCaseStatus::success(),
            (_, true) => TestCaseStatus::skipped(),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        if let Some(Problem { stage, reason, transcript }) = &outcome.problem {
            status.set_type(format!("{stage:?}"));
            status.set_message(printable(reason)).set_description(printable(transcript));
        }
        let mut case = TestCase::new(printable(&outcome.name), status);
        case.set_classname(outcome.config.to_string()).set_time(outcome.time);
        case
    }));
    Ok(Report::new("gpu-test").add_test_suite(suite).to_string()?)
}

/// Replaces what steers a terminal, or is forbidden in XML.
fn printable(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(|c| forbidden(c) && c != '\n' && c != '\t', "\u{fffd}")
}
