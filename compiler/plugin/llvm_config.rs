//! How the plugins' build scripts ask about the LLVM that will load them.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use gcnrt_abi::llvm::RELEASES;

/// The answer of the `llvm-config` that `$GCNRT_LLVM` names, else of the first supported one on the `PATH`.
pub fn ask(question: &str) -> Result<String, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=GCNRT_LLVM");
    let numbered = |major: u32| PathBuf::from(format!("llvm-config-{major}"));
    let programs = match env::var_os("GCNRT_LLVM").filter(|value| !value.is_empty()) {
        Some(value) => match value.to_str().and_then(|text| text.parse().ok()) {
            Some(major) => vec![numbered(major)],
            None => vec![Path::new(&value).join("bin/llvm-config")],
        },
        None => {
            RELEASES.iter().map(|it| numbered(it.major)).chain(["llvm-config".into()]).collect()
        }
    };
    let answer = programs.iter().find_map(|it| Command::new(it).arg(question).output().ok());
    let answer = answer.ok_or_else(|| format!("cannot run any of {programs:?}"))?;
    Ok(String::from_utf8(answer.stdout)?.trim_end_matches('\n').to_owned())
}
