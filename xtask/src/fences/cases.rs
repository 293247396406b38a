//! The cases that guard the sites, and running them with a given runtime.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use harness::gcnrt::Gcnrt;
use toolchain::At;
use toolchain::process::output;
use walkdir::WalkDir;

use super::sites::Site;

/// The folder of the cases, under `tests`.
pub const FOLDER: &str = "openmp/check/runtime";

/// A line `Guards FILE: FUNCTION...` in a case's comment.
pub struct Guard {
    pub case: String,
    /// The end of a source file's path.
    pub file: String,
    pub functions: Vec<String>,
}

impl Guard {
    pub fn covers(&self, site: &Site) -> bool {
        Path::new(&site.file).ends_with(&self.file) && self.functions.contains(&site.function)
    }
}

pub fn guards(root: &Path) -> Result<Vec<Guard>> {
    let (mut guards, tests) = (Vec::new(), root.join("tests"));
    for entry in WalkDir::new(tests.join(FOLDER)).min_depth(1).max_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        let case = path.strip_prefix(&tests)?.to_string_lossy();
        for line in fs::read_to_string(&path).at(&path)?.lines() {
            let Some(line) =
                ["// Guards ", "! Guards "].iter().find_map(|it| line.strip_prefix(it))
            else {
                continue;
            };
            let (file, functions) = line
                .split_once(':')
                .with_context(|| format!("{case}: write `Guards FILE: FUNCTION...`"))?;
            let functions = functions.split_whitespace().map(Into::into).collect();
            guards.push(Guard { case: case.to_string(), file: file.into(), functions });
        }
    }
    Ok(guards)
}

/// One variant of a case, for one processor and level.
pub struct Run {
    name: String,
    options: [String; 2],
}

impl Run {
    pub fn is_of(&self, case: &str) -> bool {
        self.name.split(':').next() == Some(case)
    }
}

/// Every run of the folder's cases.
pub fn runs() -> Result<Vec<Run>> {
    let parse = |line: &str| {
        let (name, config) = line.strip_suffix(']')?.split_once(" [")?;
        let (target, level) = config.split_once(" -O")?;
        let options = [format!("--arch={target}"), format!("--opt={level}")];
        Some(Run { name: name.into(), options })
    };
    let list = output(gpu_test()?.args(["--list", FOLDER]))?;
    list.lines().map(|line| parse(line).with_context(|| format!("`{line}` is no run"))).collect()
}

fn gpu_test() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["gpu-test", "--simulate", "--timeout=20"]);
    Ok(command)
}

/// Runs cases one at a time, in a folder of its own.
pub struct Tester<'a> {
    pub gcnrt: &'a Gcnrt,
    pub dir: PathBuf,
}

impl Tester<'_> {
    /// How `run` fails with the runtime `archive`, if it does. One that cannot be built is an error.
    pub fn failure(&self, run: &Run, archive: &Path) -> Result<Option<String>> {
        let mut suite = gpu_test()?;
        suite.arg(&run.name).args(&run.options).env("CARGO_TARGET_DIR", &self.dir);
        let ran = suite.env("GCNRT", &self.gcnrt.0).env("GCNRT_RUNTIME", archive).output()?;
        if ran.status.success() {
            return Ok(None);
        }
        let [summary, log] = [&ran.stdout, &ran.stderr].map(|it| String::from_utf8_lossy(it));
        let Some(failure) = summary.lines().find_map(|line| line.strip_prefix("FAILED")) else {
            bail!("{} cannot be run:\n{log}", run.name)
        };
        let counts = summary.lines().last().unwrap_or_default();
        ensure!(!counts.contains("did not"), "{} cannot be built:\n{log}", run.name);
        let failure = failure.trim().trim_start_matches(FOLDER).trim_start_matches('/');
        // The checker's report says more than the exit status.
        let report = log.lines().find_map(|line| line.trim().strip_prefix("error: kernel `"));
        let fault = report.and_then(|report| report.split(": ").nth(1));
        Ok(Some(fault.map_or(failure.into(), |fault| format!("{failure} ({fault})"))))
    }
}
