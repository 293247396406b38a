//! Every entry point of the installed flang runtime is exported, or left out for a stated reason.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toolchain::process::output;
use toolchain::{Llvm, Workspace};

type Names = BTreeSet<String>;

const PREFIX: &str = "_FortranA";

/// The host's archive, which lies in a folder named after the host.
fn installed(llvm: &Llvm) -> PathBuf {
    let resources = output(llvm.command("clang").unwrap().arg("-print-resource-dir")).unwrap();
    let folders = fs::read_dir(Path::new(resources.trim_end()).join("lib")).unwrap();
    let mut archives = folders.map(|folder| folder.unwrap().path().join("libflang_rt.runtime.a"));
    archives.find(|archive| archive.is_file()).expect("flang's runtime is installed")
}

/// The entry points that an archive defines, without their prefix.
fn defined(llvm: &Llvm, archive: &Path) -> Names {
    let mut nm = llvm.command("llvm-nm").unwrap();
    nm.args(["--defined-only", "--extern-only", "--quiet", "--format=just-symbols"]).arg(archive);
    output(&mut nm)
        .unwrap()
        .lines()
        .filter_map(|name| name.strip_prefix(PREFIX))
        .map(Into::into)
        .collect()
}

/// The patterns in `tests/fortran_host_only.txt`, where each paragraph is a `#` reason and then patterns.
fn host_only(major: u32) -> Vec<String> {
    let list =
        fs::read_to_string(Workspace::here().root.join("tests/fortran_host_only.txt")).unwrap();
    let paragraphs =
        list.split("\n\n").inspect(|text| assert!(text.starts_with("# "), "no reason: {text}"));
    let since = |text: &str| text.strip_prefix("# Since flang ")?.split_once(':')?.0.parse().ok();
    let paragraphs = paragraphs.filter(|text| since(text).unwrap_or(0) <= major);
    let lines = paragraphs.flat_map(str::lines).filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).map(Into::into).collect()
}

/// Whether `name` is `pattern`, in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start)
        .is_some_and(|tail| (0..=tail.len()).any(|skip| matches(rest, &tail[skip..])))
}

#[test]
fn each_entry_point_is_exported_or_host_only() {
    let llvm = Llvm::find().unwrap();
    let known = defined(&llvm, &installed(&llvm));
    assert!(known.contains("Assign") && known.contains("ioEndIoStatement"), "{known:?}");
    let (exported, patterns) =
        (defined(&llvm, &Workspace::here().runtime().unwrap()), host_only(llvm.release().major));
    let is_listed = |name: &&String| patterns.iter().any(|pattern| matches(pattern, name));

    let forgotten = Vec::from_iter(known.difference(&exported).filter(|name| !is_listed(name)));
    assert!(forgotten.is_empty(), "neither exported nor listed: {forgotten:?}");
    let both = Vec::from_iter(exported.iter().filter(is_listed));
    assert!(both.is_empty(), "listed, but exported: {both:?}");
    let idle =
        Vec::from_iter(patterns.iter().filter(|it| !known.iter().any(|name| matches(it, name))));
    assert!(idle.is_empty(), "listed, but unknown: {idle:?}");
    // The host's runtime lacks some products of the largest integers that flang calls.
    let misspelt = exported.difference(&known).filter(|name| !matches("Matmul*Integer16*", name));
    assert_eq!(Vec::from_iter(misspelt), Vec::<&String>::new(), "exported, but unknown");
}
