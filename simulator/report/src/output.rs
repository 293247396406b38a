//! The names of the files that a run writes.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Where MPI's launchers and Slurm put a process's rank.
const RANKS: [&str; 4] = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"];

/// This process's file: in `name`, `%p` stands for its id, `%r` for its MPI rank or else 0, and `%%` for `%`.
pub fn path(name: &Path) -> PathBuf {
    let rank = RANKS.iter().find_map(|it| std::env::var(it).ok()?.trim().parse().ok());
    expand(name, std::process::id(), rank.unwrap_or(0))
}

/// Whether `name` is not the same file for every process.
pub fn varies(name: &Path) -> bool {
    expand(name, 0, 0) != expand(name, 1, 1)
}

/// The same name, for a process that may change its folder.
pub fn absolute(name: &Path) -> std::io::Result<PathBuf> {
    let folder = std::env::current_dir()?.into_os_string().into_vec();
    let literal = folder.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
    Ok(PathBuf::from(OsString::from_vec(literal)).join(name))
}

fn expand(name: &Path, process: u32, rank: u32) -> PathBuf {
    let (mut rest, mut expanded) = (name.as_os_str().as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let (text, length) = match rest {
            [b'%', b'p', ..] => (process.to_string().into_bytes(), 2),
            [b'%', b'r', ..] => (rank.to_string().into_bytes(), 2),
            [b'%', b'%', ..] => (vec![first], 2),
            _ => (vec![first], 1),
        };
        expanded.extend(text);
        rest = &rest[length..];
    }
    OsString::from_vec(expanded).into()
}

#[test]
fn only_three_sequences_mean_something() {
    assert_eq!(expand("a-%p-%r-%%p-%x-%".as_ref(), 12, 3), Path::new("a-12-3-%p-%x-%"));
    assert!(varies("%r.json".as_ref()) && !varies("100%%p.json".as_ref()));
}
