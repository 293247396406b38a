//! The linker wrapper finds static libraries otherwise than the host's linker.
//!
//! It takes one's device code once for each time that it is named. The host's linker may need each mention, so the later
//! ones become linker scripts, which the wrapper does not read. It also ignores `-Bstatic`, so such a library gets its path.

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use toolchain::{At, Result, cache};

/// The linker's options whose next word is a file, but no input.
const NAMING_A_FILE: [&str; 3] = ["-o", "--exclude-libs", "-exclude-libs"];

/// What an argument is, with the next word if that belongs to it.
enum Item<'a> {
    Folder(&'a OsStr),
    Library(&'a OsStr),
    /// One that only a static library will do for.
    Archive(&'a OsStr),
    File(&'a Path),
    Other,
}

/// The linker's arguments, in which the wrapper sees each static library once.
pub fn named_once(args: &[OsString]) -> Result<Vec<OsString>> {
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for (path, words) in with_files(args) {
        match path.and_then(|path| Some((archive_identity(&path)?, path))) {
            Some((identity, path)) if !seen.insert(identity) => {
                kept.push(script_for(&path)?.into())
            }
            Some((_, path)) if path.with_extension("so").exists() => kept.push(path.into()),
            _ => kept.extend_from_slice(words),
        }
    }
    Ok(kept)
}

/// The files that the linker's arguments name.
pub fn files(args: &[OsString]) -> BTreeSet<PathBuf> {
    with_files(args).into_iter().filter_map(|(path, _)| path).collect()
}

/// Each argument, with the file that it names.
fn with_files(args: &[OsString]) -> Vec<(Option<PathBuf>, &[OsString])> {
    let items = items(args);
    let folders = Vec::from_iter(items.iter().filter_map(|(item, _)| match item {
        Item::Folder(folder) => Some(Path::new(*folder)),
        _ => None,
    }));
    let file = |item| match item {
        Item::Library(name) => search(name, &[".so", ".a"], &folders),
        Item::Archive(name) => search(name, &[".a"], &folders),
        Item::File(path) => Some(path.into()),
        _ => None,
    };
    items.into_iter().map(|(item, words)| (file(item), words)).collect()
}

fn items(mut args: &[OsString]) -> Vec<(Item<'_>, &[OsString])> {
    let (mut items, mut is_static, mut saved) = (Vec::new(), false, Vec::new());
    while let [arg, rest @ ..] = args {
        match arg
            .to_str()
            .unwrap_or_default()
            .strip_prefix('-')
            .map(|it| it.trim_start_matches('-'))
        {
            Some("Bstatic" | "dn" | "non_shared" | "static") => is_static = true,
            Some("Bdynamic" | "dy" | "call_shared") => is_static = false,
            Some("push-state") => saved.push(is_static),
            Some("pop-state") => is_static = saved.pop().unwrap_or(is_static),
            _ => {}
        }
        let value = |short: &str, long: &str| match rest.first() {
            Some(next) if arg == short || arg == long => Some((next.as_os_str(), 2)),
            _ => (arg.as_bytes().strip_prefix(format!("{long}=").as_bytes()))
                .or(arg.as_bytes().strip_prefix(short.as_bytes()))
                .map(|joined| (OsStr::from_bytes(joined), 1)),
        };
        let (item, count) = if let Some((folder, count)) = value("-L", "--library-path") {
            (Item::Folder(folder), count)
        } else if let Some((name, count)) = value("-l", "--library") {
            (if is_static { Item::Archive(name) } else { Item::Library(name) }, count)
        } else if NAMING_A_FILE.iter().any(|option| arg == option) {
            (Item::Other, args.len().min(2))
        } else if arg.as_bytes().starts_with(b"-") {
            (Item::Other, 1)
        } else {
            (Item::File(Path::new(arg)), 1)
        };
        items.push((item, &args[..count]));
        args = &args[count..];
    }
    items
}

/// The file that the host's linker takes for `-lNAME`.
fn search(name: &OsStr, endings: &[&str], folders: &[&Path]) -> Option<PathBuf> {
    let names = match name.as_bytes().strip_prefix(b":") {
        Some(file) => vec![file.to_vec()],
        None => {
            endings.iter().map(|end| [b"lib", name.as_bytes(), end.as_bytes()].concat()).collect()
        }
    };
    let within =
        |dir: &&Path| Vec::from_iter(names.iter().map(|it| dir.join(OsStr::from_bytes(it))));
    folders.iter().flat_map(within).find(|path| path.exists())
}

/// What tells a static library from every other, under any of its paths.
fn archive_identity(path: &Path) -> Option<(u64, u64)> {
    let about = path.metadata().ok().filter(|about| about.is_file())?;
    let mut magic = [0; 8];
    File::open(path).ok()?.read_exact(&mut magic).ok()?;
    [b"!<arch>\n", b"!<thin>\n"].contains(&&magic).then(|| (about.dev(), about.ino()))
}

/// A linker script that names `archive`. It stays, since a build may note it among the link's inputs.
fn script_for(archive: &Path) -> Result<PathBuf> {
    let mut archive = std::path::absolute(archive).at(archive)?;
    let dir = cache::dir()?.join("linker-scripts");
    let script = dir.join(cache::digest(&archive)).with_extension("ld");
    // A script has no way to write this character, and looks beside itself for a bare name.
    if archive.as_os_str().as_bytes().contains(&b'"') {
        let (link, _lock) = (script.with_extension("a"), cache::lock(&dir)?);
        cache::replace(&link, |link| symlink(&archive, link).at(link))?;
        archive = link.file_name().unwrap_or_default().into();
    }
    cache::hold(&script, &[b"INPUT(\"", archive.as_os_str().as_bytes(), b"\")\n"].concat())?;
    Ok(script)
}
