//! Downloading from another release of Debian, with a list of sources and an index of our own. The system's stay as
//! they are.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use toolchain::At;
use toolchain::process::{output, run};

use crate::setup;

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// An apt that takes nothing for installed, and keeps its files in one folder.
pub struct PrivateApt<'a>(&'a Path);

impl<'a> PrivateApt<'a> {
    /// Fetches the index of `suite` into `dir`. `kind` is `deb` or `deb-src`.
    pub fn new(dir: &'a Path, kind: &str, suite: &str) -> Result<Self> {
        for folder in ["lists/partial", "archives/partial"] {
            fs::create_dir_all(dir.join(folder)).at(dir)?;
        }
        let (list, entry) = (dir.join("sources.list"), format!("{kind} [signed-by={KEYRING}]"));
        fs::write(&list, format!("{entry} {} {suite} main\n", mirror()?)).at(&list)?;
        let apt = Self(dir);
        apt.get(&["update"])?;
        Ok(apt)
    }

    /// Runs `apt-get` in the folder. Packages land in its `archives`.
    pub fn get(&self, args: &[&str]) -> Result<()> {
        let mut command = Command::new("apt-get");
        for (name, path) in [
            ("Etc::SourceList", &*self.0.join("sources.list")),
            ("Etc::SourceParts", Path::new("-")),
            ("State::Lists", &self.0.join("lists")),
            ("State::status", Path::new("/dev/null")),
            ("Cache", self.0),
        ] {
            command.arg("-o").arg(format!("Dir::{name}={}", path.display()));
        }
        command.args(["-o", "Debug::NoLocking=true", "-qq"]).args(args);
        Ok(run(command.current_dir(self.0).stdout(std::io::stderr()))?)
    }
}

/// The address from which this machine gets Debian's packages.
fn mirror() -> Result<String> {
    let find = || -> Result<Option<String>> {
        let query = ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"];
        Ok(output(Command::new("apt-get").args(query))?.lines().next().map(String::from))
    };
    if let Some(address) = find()? {
        return Ok(address);
    }
    setup::update_package_lists()?;
    find()?.context("`apt-get indextargets` names no mirror of Debian")
}
