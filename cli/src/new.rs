//! `gcnrt new`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use toolchain::At;
use toolchain::process::{shell_words, which};

use crate::failure::{Failure, Result};
use crate::terminal;

/// The project's own files, in which `{{name}}` and `{{gcnrt}}` are filled in.
const TEMPLATE: [(&str, &str); 8] = [
    (".cargo/config.toml", include_str!("../template/config.toml")),
    (".gitignore", "/target\n"),
    ("Cargo.lock", include_str!("../../Cargo.lock")),
    ("Cargo.toml", include_str!("../template/host.toml")),
    ("build.rs", include_str!("../../examples/rust/build.rs")),
    ("kernels/Cargo.toml", include_str!("../template/kernels.toml")),
    ("kernels/src/lib.rs", include_str!("../template/kernels.rs")),
    ("src/main.rs", include_str!("../template/main.rs")),
];

/// The crates that a project depends on. They are not published, so each project gets a copy.
const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// Names that cargo keeps for itself, or that the project's other packages have.
const TAKEN: [&str; 11] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "host-loader",
    "gcnrt",
    "code-object",
    "hsa-sys",
    "gcnrt-abi",
    "gcnrt-device",
    "gcnrt-macros",
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create. Its last part names the package
    #[arg(value_name = "NAME")]
    path: PathBuf,
}

pub fn run(Args { path }: Args) -> Result<ExitCode> {
    let name = package_name(&path)?;
    if path.exists() && fs::read_dir(&path).at(&path)?.next().is_some() {
        let help = "name a folder that is empty or does not exist".to_owned();
        return Err(Failure::unusable(format!("{} is not empty", path.display())).help(help));
    }
    // A string in JSON is also one in TOML.
    let gcnrt = serde_json::Value::from(own_command()).to_string();
    for (file, text) in TEMPLATE {
        write(&path.join(file), &text.replace("{{name}}", &name).replace("{{gcnrt}}", &gcnrt))?;
    }
    for (file, text) in LIBRARIES {
        write(&path.join("gcnrt").join(file), text)?;
    }
    let folder = shell_words([&path]);
    terminal::say("note", format!("created `{name}`; to try it: cd {folder} && cargo run"));
    Ok(ExitCode::SUCCESS)
}

/// The folder's name, with hyphens for spaces.
fn package_name(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).at(path)?;
    let folder = absolute.file_name().unwrap_or_default().to_string_lossy();
    let name = Vec::from_iter(folder.split_whitespace()).join("-");
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let problem = if !is_word {
        "it must start with a letter, and hold only ASCII letters, digits, `-` and `_`"
    } else if TAKEN.contains(&name.as_str()) {
        "cargo or gcnrt has a use for that name"
    } else {
        return Ok(name);
    };
    Err(Failure::unusable(format!("`{folder}` cannot name a package: {problem}")))
}

/// How the project calls this program: by its name if that finds it, and otherwise by its path.
fn own_command() -> String {
    let on_path = which("gcnrt").and_then(|found| found.canonicalize().ok());
    let own = env::current_exe().ok().filter(|own| Some(own) != on_path.as_ref());
    own.and_then(|own| own.into_os_string().into_string().ok()).unwrap_or_else(|| "gcnrt".into())
}

fn write(path: &Path, text: &str) -> Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder).at(&folder)?;
    Ok(fs::write(path, text).at(path)?)
}
