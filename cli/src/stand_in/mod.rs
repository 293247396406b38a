//! gcnrt in the place of two tools that the compilers run.
//!
//! `-B` makes clang and flang look for their tools in a folder of the cache, where links lead to
//! this program. It adjusts the arguments and runs LLVM's tool. So a build that has only the flags
//! gets what `gcnrt cc` gets, and the compiler has already worked out the files and the level.

mod archives;
mod inputs;
mod link;
mod pack;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use toolchain::errata::{DISABLED_FILE, Disabled};
use toolchain::{At, Driver, FORTRAN_HOST_FILE, cache, response};

use crate::failure::Result;
use crate::installation;

/// The folder that `-B` names, and what it says of the build.
struct Folder {
    path: PathBuf,
    disabled: Disabled,
    /// LLVM's major version.
    major: u32,
}

type Run = fn(Command, Vec<OsString>, &Folder) -> Result<ExitCode>;

const TOOLS: [(&str, Run); 2] =
    [("clang-linker-wrapper", link::run), ("llvm-offload-binary", pack::run)];

/// The link to LLVM's own folder of tools.
const ORIGINALS: &str = "llvm";

/// The file that holds its major version.
const RELEASE: &str = "release";

/// The link to the bitcode that goes with [`FORTRAN_HOST_FILE`].
const FORTRAN_SYMBOLS: &str = "fortran.bc";

/// The flag that makes `driver`'s compilers run the stand-ins.
pub fn flag(driver: &Driver) -> Result<OsString> {
    let gcnrt = installation::gcnrt()?;
    let mut links = Vec::from(TOOLS.map(|(name, _)| (name, gcnrt.clone())));
    links.push((ORIGINALS, driver.llvm.prefix().join("bin")));
    if let Some([object, symbols]) = driver.fortran_files()? {
        links.extend([(FORTRAN_HOST_FILE, object), (FORTRAN_SYMBOLS, symbols)]);
    }
    let disabled = driver.llvm.disabled().names().join("\n");
    let major = driver.llvm.release().major.to_le_bytes();
    let dir = cache::dir()?.join(cache::digest((&links, &disabled, major)));
    cache::hold(&dir.join(RELEASE), &major)?;
    cache::hold(&dir.join(DISABLED_FILE), disabled.as_bytes())?;
    for (name, target) in links {
        if !fs::read_link(dir.join(name)).is_ok_and(|old| old == target) {
            let _lock = cache::lock(&dir)?;
            cache::replace(&dir.join(name), |link| symlink(target, link).at(link))?;
        }
    }
    Ok([OsStr::new("-B"), dir.as_os_str()].into_iter().collect())
}

/// Stands in for a tool, if this process was started under its name.
pub fn run_if_called() -> Option<Result<ExitCode>> {
    let args = Vec::from_iter(std::env::args_os());
    let (own, args) = args.split_first()?;
    let own = Path::new(own);
    let (name, run) = TOOLS.into_iter().find(|(name, _)| own.ends_with(name))?;
    let stand_in = || {
        let (list, originals) = (own.with_file_name(DISABLED_FILE), own.with_file_name(ORIGINALS));
        let names = fs::read_to_string(&list).at(&list)?;
        let disabled = names.lines().filter_map(|name| name.parse::<Disabled>().ok()).collect();
        let original = fs::read_link(&originals).at(&originals)?.join(name);
        let release = own.with_file_name(RELEASE);
        let mut major = [0; 4];
        fs::File::open(&release).and_then(|mut file| file.read_exact(&mut major)).at(&release)?;
        run(
            Command::new(original),
            response::expand(args),
            &Folder { path: own.with_file_name(""), disabled, major: u32::from_le_bytes(major) },
        )
    };
    Some(stand_in())
}
