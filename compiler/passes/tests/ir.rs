//! Shows what each pass does to IR. `tests/ir/NAME.*` is the input for the pass NAME.
//!
//! | Input | Before | After |
//! |---|---|---|
//! | C, C++ or Fortran | The front end's IR for the device, or with a `HOST` line for the host | The same, with the plugin and no other pass of it |
//! | `.ll` | The file | What `opt -passes=gcnrt-NAME` makes of it |
//!
//! LLVM's FileCheck matches its `BEFORE` lines against the one, and its `AFTER` lines against the pass's
//! messages and the other. The `AFTER` lines must not fit the IR from before. A `FLAGS` line is for the compiler,
//! and a `NEEDS` line names a pass that must run too. An `LLVM` line names the only release that an input is for.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use toolchain::errata::{self, ALL, BARRIER_FENCES, MERGED_JOINS, OPTIMISATIONS, Remedy};
use toolchain::{Llvm, TRACK_LINES};

const FINISHING: [&str; 8] = [
    "any-processor",
    "lds-statics",
    "note-protected",
    "plain-panics",
    "program-symbols",
    "runtime-symbols",
    "section-attributes",
    "slow-paths",
];

/// The passes that run by themselves.
fn scheduled() -> impl Iterator<Item = &'static str> {
    let mends = ALL.iter().filter(|it| matches!(it.remedy, Remedy::Pass | Remedy::Diagnostic));
    mends.chain([&&BARRIER_FENCES]).map(|it| it.name).chain(OPTIMISATIONS.iter().map(|it| it.name))
}

fn inputs() -> Vec<PathBuf> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir");
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn pass_of(input: &Path) -> &str {
    input.file_name().and_then(OsStr::to_str).and_then(|name| name.split('.').next()).unwrap()
}

fn is_for(input: &Path, major: u32) -> bool {
    let text = fs::read_to_string(input).unwrap();
    errata::find(pass_of(input)).is_none_or(|it| it.versions.contains(&major))
        && text.split_once("LLVM: ").is_none_or(|(_, rest)| rest.starts_with(&major.to_string()))
}

fn with_input(mut command: Command, input: &[u8]) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// The command that prints the input's IR, with the pass or without.
fn command(llvm: &Llvm, input: &Path, with_pass: bool) -> Command {
    let (text, name) = (fs::read_to_string(input).unwrap(), pass_of(input));
    let tool = match input.extension().and_then(OsStr::to_str) {
        Some("ll") => "opt",
        Some("f90") => "flang",
        _ => "clang",
    };
    let mut command = llvm.command(tool).unwrap();
    command.arg(input).args(["-S", "-o", "-"]);
    if tool == "opt" {
        if with_pass {
            command
                .arg("-load-pass-plugin")
                .arg(llvm.plugin().unwrap())
                .arg(format!("-passes=gcnrt-{name}"));
        }
        return command;
    }
    let side =
        if text.contains("HOST\n") { "--offload-host-only" } else { "--offload-device-only" };
    command.args(["-fopenmp", "--offload-arch=gfx90a", "-nogpulib", "-emit-llvm", side]);
    command.args(
        text.lines()
            .filter_map(|line| line.split_once("FLAGS:"))
            .flat_map(|it| it.1.split_whitespace()),
    );
    if tool == "clang" {
        command
            .args(["-fno-discard-value-names", "-fno-verify-intermediate-code"])
            .args(TRACK_LINES);
    }
    if with_pass {
        let is_off = |&it: &&str| it != name && !text.contains(&format!("NEEDS: {it}\n"));
        let others = Vec::from_iter(scheduled().filter(is_off)).join(",");
        let plugin =
            llvm.clone().without(others.parse().unwrap()).plugin_to_load().unwrap().unwrap();
        command.arg(format!("-fpass-plugin={}", plugin.display()));
    }
    command
}

fn check(llvm: &Llvm, input: &Path) -> Result<(), String> {
    let [before, after] =
        [false, true].map(|with_pass| command(llvm, input, with_pass).output().unwrap());
    let matches = |prefix: &str, output: &Output| {
        let mut command = llvm.command("FileCheck").unwrap();
        command.arg(input).args(["--dump-input=never", "--check-prefix", prefix]);
        let result = with_input(command, &[&output.stderr[..], &output.stdout].concat());
        result
            .status
            .success()
            .then_some(())
            .ok_or_else(|| String::from_utf8_lossy(&result.stderr).into_owned())
    };
    matches("BEFORE", &before)?;
    matches("AFTER", &after)?;
    if matches("AFTER", &before).is_ok() {
        return Err("its AFTER lines hold without the pass".into());
    }
    // Only a refusal may fail, and leave no IR to verify.
    if !after.status.success() && !fs::read_to_string(input).unwrap().contains("AFTER: error:") {
        return Err(String::from_utf8_lossy(&after.stderr).into_owned());
    }
    let mut verifier = llvm.command("opt").unwrap();
    verifier.args(["-passes=verify", "-disable-output"]);
    let verified = with_input(verifier, &after.stdout);
    verified
        .status
        .success()
        .then_some(())
        .ok_or_else(|| String::from_utf8_lossy(&verified.stderr).into_owned())
}

#[test]
fn each_input_changes_as_it_says() {
    let llvm = Llvm::find().unwrap();
    let llvm = llvm.clone().with_plugin(llvm.plugin().unwrap());
    let report = |input: PathBuf| {
        check(&llvm, &input).err().map(|why| format!("{}: {why}", input.display()))
    };
    let failures = Vec::from_iter(
        inputs().into_iter().filter(|it| is_for(it, llvm.release().major)).filter_map(report),
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_pass_has_an_input() {
    let inputs = inputs();
    let missing =
        scheduled().chain(FINISHING).filter(|&name| !inputs.iter().any(|it| pass_of(it) == name));
    // That one changes no IR, only an option of the code generator's.
    assert_eq!(Vec::from_iter(missing), [MERGED_JOINS.name]);
}
