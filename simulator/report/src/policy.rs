//! Which findings count, and what becomes of them. Whoever starts a program passes this on in its environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use crate::{Finding, KINDS};

const KEEP_GOING: &str = "GCNRT_SIM_KEEP_GOING";
const IGNORE: &str = "GCNRT_SIM_IGNORE";
const SUPPRESSIONS: &str = "GCNRT_SIM_SUPPRESSIONS";
const FINDINGS: &str = "GCNRT_SIM_FINDINGS";
const LEDGER: &str = "GCNRT_SIM_LEDGER";

/// The largest file of suppressions.
const MAX_BYTES: u64 = 1 << 20;

/// The options of a checked run. An empty variable counts as unset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// `GCNRT_SIM_KEEP_GOING`: whether the program goes on after a finding.
    pub keep_going: bool,
    /// `GCNRT_SIM_IGNORE`: the kinds that are switched off.
    pub ignored: Vec<&'static str>,
    /// `GCNRT_SIM_SUPPRESSIONS`: a file of the findings not to report.
    pub suppressions: Option<PathBuf>,
    /// `GCNRT_SIM_FINDINGS`: the [name](crate::output::path) of the file that gets them, as SARIF.
    pub findings: Option<PathBuf>,
    /// `GCNRT_SIM_LEDGER`: the file of the [`Ledger`](crate::Ledger).
    pub ledger: Option<PathBuf>,
}

/// Why a policy cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum PolicyError {
    #[error("there is no kind of finding called {0:?}; the kinds are {names}", names = KINDS.map(|it| it.0).join(", "))]
    Kind(String),
    #[error("{KEEP_GOING} is {0:?}; it must be 1 or 0")]
    Switch(String),
    #[error("{0:?}: {1}")]
    File(PathBuf, std::io::Error),
    #[error("{0:?} is no regular file of at most {MAX_BYTES} bytes, as suppressions must be")]
    TooLarge(PathBuf),
    #[error("{0:?}, line {1}: {2}")]
    Line(PathBuf, usize, String),
}

/// The kind that a user has typed.
pub fn parse_kind(typed: &str) -> Result<&'static str, PolicyError> {
    let plain = typed.trim().to_lowercase().replace(['_', ' '], "-").replace("ized", "ised");
    KINDS
        .iter()
        .map(|it| it.0)
        .find(|&kind| kind == plain)
        .ok_or_else(|| PolicyError::Kind(typed.into()))
}

/// The kinds in a list with commas. It may be empty.
pub fn parse_kinds(typed: &str) -> Result<Vec<&'static str>, PolicyError> {
    typed.split(',').filter(|it| !it.trim().is_empty()).map(parse_kind).collect()
}

impl Policy {
    /// Reads this process's environment.
    pub fn from_env() -> Result<Self, PolicyError> {
        let path = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let text = |name| {
            std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_lowercase()
        };
        Ok(Self {
            keep_going: match &*text(KEEP_GOING) {
                "1" | "true" | "on" | "yes" => true,
                "" | "0" | "false" | "off" | "no" => false,
                other => return Err(PolicyError::Switch(other.into())),
            },
            ignored: parse_kinds(&text(IGNORE))?,
            suppressions: path(SUPPRESSIONS),
            findings: path(FINDINGS),
            ledger: path(LEDGER),
        })
    }

    /// Every variable with its value.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let path = |path: &Option<PathBuf>| path.clone().unwrap_or_default().into();
        vec![
            (KEEP_GOING, u8::from(self.keep_going).to_string().into()),
            (IGNORE, self.ignored.join(",").into()),
            (SUPPRESSIONS, path(&self.suppressions)),
            (FINDINGS, path(&self.findings)),
            (LEDGER, path(&self.ledger)),
        ]
    }

    /// Reads its suppressions, to find their mistakes before a run.
    pub fn validate(&self) -> Result<(), PolicyError> {
        self.filter().map(drop)
    }

    pub(crate) fn filter(&self) -> Result<Filter, PolicyError> {
        let mut rules = Vec::from_iter(self.ignored.iter().map(|&kind| (Some(kind), None)));
        if let Some(path) = &self.suppressions {
            for (line, number) in read(path)?.lines().zip(1..) {
                let line = line.split(" #").next().unwrap_or_default().trim();
                if !line.is_empty() && !line.starts_with('#') {
                    rules.push(
                        rule(line).map_err(|why| PolicyError::Line(path.clone(), number, why))?,
                    );
                }
            }
        }
        Ok(Filter(rules))
    }
}

fn read(path: &Path) -> Result<String, PolicyError> {
    let failed = |error| PolicyError::File(path.into(), error);
    if !path.metadata().map(|it| it.is_file() && it.len() <= MAX_BYTES).map_err(failed)? {
        return Err(PolicyError::TooLarge(path.into()));
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path).map_err(failed)?).0.into())
}

/// A kind and a pattern. Without one, it is for all.
type Rule = (Option<&'static str>, Option<WildMatch>);

fn rule(line: &str) -> Result<Rule, String> {
    let parts =
        line.split_once(':').map(|(kind, pattern)| (kind.trim(), pattern.trim().trim_matches('`')));
    let (kind, pattern) =
        parts.filter(|it| !it.1.is_empty()).ok_or("write KIND:PATTERN, as in race:solver.c")?;
    let kind =
        (kind != "*").then(|| parse_kind(kind)).transpose().map_err(|why| why.to_string())?;
    // An element that is copied from a report stands for its variable.
    let pattern = pattern.split(['[', '(']).next().filter(|it| !it.is_empty()).unwrap_or(pattern);
    Ok((kind, Some(WildMatch::new(pattern))))
}

#[derive(Default)]
pub(crate) struct Filter(Vec<Rule>);

impl Filter {
    /// Whether the user wants to hear nothing of `finding`.
    pub fn hides(&self, finding: &Finding) -> bool {
        let mut names =
            Vec::from_iter(finding.variables().chain(finding.kernel.as_deref()).map(String::from));
        for line in finding.lines() {
            // A file may be named with or without its folders.
            let path = std::path::absolute(&line.file).unwrap_or_default();
            let path = path.to_string_lossy();
            let files = [&*line.file, &*path]
                .into_iter()
                .chain(path.match_indices('/').map(|it| &path[it.0 + 1..]));
            names.extend(files.flat_map(|file| [file.into(), format!("{file}:{}", line.number)]));
            let region =
                line.function.split_once("region in ").and_then(|it| it.1.rsplit_once(", line"));
            let function = region.map_or(&*line.function, |it| it.0);
            names.extend(
                [function, function.split('(').next().unwrap_or_default()].map(String::from),
            );
        }
        self.0.iter().any(|(kind, pattern)| {
            kind.is_none_or(|kind| kind == finding.kind)
                && pattern
                    .as_ref()
                    .is_none_or(|pattern| names.iter().any(|name| pattern.matches(name)))
        })
    }
}

#[test]
fn a_suppression_names_a_variable_a_function_a_file_or_a_line() {
    let line = crate::Line {
        function: "target region in solve(int), line 3".into(),
        file: "/my/src/a.c".into(),
        number: 7,
    };
    let finding =
        Finding::error("race", "`grid[3].x` races".into()).with(crate::Detail::at("it", &line));
    let hides = |text| Filter(vec![rule(text).unwrap()]).hides(&finding);
    for text in [
        "race:grid",
        "Race : `grid`",
        "race:grid[5].x",
        "*:solve",
        "race:a.c",
        "race:src/a.c:7",
        "race:*.c",
        "race:*",
    ] {
        assert!(hides(text), "{text}");
    }
    for text in ["leak:grid", "race:gri", "race:a.c:8", "race:rc/a.c"] {
        assert!(!hides(text), "{text}");
    }
    assert!(
        rule("race").is_err()
            && rule("race:").is_err()
            && rule("rice:a").unwrap_err().contains("\"rice\"")
    );
}
