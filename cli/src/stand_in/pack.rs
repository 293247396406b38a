//! `llvm-offload-binary`, which packs a file's device code for the host's object.
//!
//! It is given `--image=file=PATH,triple=...`, and cuts the path at its first comma. The path is in
//! `TMPDIR`, and starts as the source's name does.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, ExitCode};

use toolchain::At;

use super::Folder;
use crate::failure::Result;
use crate::tool;

const IMAGE: &[u8] = b"--image=file=";
const AFTER_PATH: &[u8] = b",triple=";

pub fn run(mut packer: Command, mut args: Vec<OsString>, folder: &Folder) -> Result<ExitCode> {
    let mut kept = Vec::new();
    for arg in &mut args {
        let Some((path, rest)) = split(arg).filter(|(path, _)| path.contains(&b',')) else {
            continue;
        };
        let path = Path::new(OsStr::from_bytes(path));
        let dir = tempfile::tempdir().at(std::env::temp_dir())?;
        // The tool takes the kind of image from the extension.
        let name = Path::new("image").with_extension(path.extension().unwrap_or_default());
        let link = dir.path().join(&name);
        symlink(std::path::absolute(path).at(path)?, &link).at(&link)?;
        // The folder's own path may have a comma too.
        let open = File::open(&dir).at(&dir)?;
        rustix::io::fcntl_setfd(&open, rustix::io::FdFlags::empty())
            .map_err(std::io::Error::from)
            .at(&dir)?;
        let plain = Path::new("/proc/self/fd").join(open.as_raw_fd().to_string()).join(name);
        *arg = OsString::from_vec([IMAGE, plain.as_os_str().as_bytes(), rest].concat());
        kept.push((dir, open));
    }
    Ok(tool::exit_code(tool::run(packer.args(args), &folder.disabled)?.status))
}

/// An image's path, and the rest of its description.
fn split(arg: &OsStr) -> Option<(&[u8], &[u8])> {
    let text = arg.as_bytes().strip_prefix(IMAGE)?;
    Some(text.split_at(text.windows(AFTER_PATH.len()).rposition(|it| it == AFTER_PATH)?))
}
