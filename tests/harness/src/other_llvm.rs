//! A release of LLVM that this machine's Debian lacks, from Debian unstable.
//!
//! Its packages need a newer C library. They are unpacked into the cache with all that they depend on, and the tools
//! are pointed at that library's loader. A configuration file beside the compilers does the same for each program that they
//! link. Headers and other libraries stay the system's, and nothing needs root.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use toolchain::llvm::{HEADERS, MLIR_API, PARTS, package_for};
use toolchain::process::{output, run, which};
use toolchain::{At, LLVM_MAJOR, cache};

use crate::apt::PrivateApt;
use crate::setup;

const SUITE: &str = "sid";
const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
const LOADER: &str = "ld-linux-x86-64.so.2";

/// The value of `GCNRT_LLVM` that picks release `major`: its number if the system has or offers it, and else the prefix
/// of a copy in the cache.
pub fn provide(major: u32) -> Result<PathBuf> {
    let clang = format!("clang-{major}");
    let is_offered = || {
        let about = output(Command::new("apt-cache").args(["madison", &clang]));
        about.is_ok_and(|it| it.contains("Packages"))
    };
    if which(&clang).is_some() || is_offered() {
        return Ok(major.to_string().into());
    }
    let dir = cache::dir()?.join(format!("debian-{SUITE}-with-{major}"));
    let _lock = cache::lock(&dir)?;
    let (root, done) = (dir.join("root"), dir.join("done"));
    let prefix = root.join(format!("usr/lib/llvm-{major}"));
    if !done.exists() {
        setup::install_programs(&["patchelf"])?;
        eprintln!("unpacking LLVM {major} from Debian unstable (3 GB) into {}", dir.display());
        if root.exists() {
            fs::remove_dir_all(&root).at(&root)?;
        }
        unpack(major, &dir.join("download"), &root)
            .with_context(|| format!("cannot fetch LLVM {major}"))?;
        relocate(&root.join(LIBRARIES), &prefix)?;
        use_older_names(&prefix, major)?;
        fs::write(&done, "").at(&done)?;
    }
    Ok(prefix)
}

fn unpack(major: u32, download: &Path, root: &Path) -> Result<()> {
    let needs = PARTS.iter().chain([&HEADERS, &MLIR_API]).chain(&setup::FOR_TESTS);
    let needs = needs.filter(|(_, package)| package.contains(&format!("-{LLVM_MAJOR}")));
    let mut args = vec!["install", "--yes", "--download-only", "--no-install-recommends"];
    args.extend(needs.map(|(_, package)| package_for(package, major)));
    PrivateApt::new(download, "deb", SUITE)?.get(&args)?;
    for package in files_in(&download.join("archives"))? {
        if package.extension().is_some_and(|it| it == "deb") {
            run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
        }
    }
    Ok(fs::remove_dir_all(download).at(download)?)
}

fn relocate(libraries: &Path, prefix: &Path) -> Result<()> {
    let (bin, lib, loader) = (prefix.join("bin"), prefix.join("lib"), libraries.join(LOADER));
    // LLVM's libraries look for what they need beside themselves. A link sees none of these names.
    for library in files_in(libraries)? {
        let name = library.file_name().unwrap_or_default();
        if name.to_string_lossy().contains(".so.") && lib.join(name).symlink_metadata().is_err() {
            symlink(&library, lib.join(name)).at(&lib)?;
        }
    }
    for tool in files_in(&bin)?.into_iter().filter(|it| !it.is_symlink() && is_elf(it)) {
        let mut patch = Command::new("patchelf");
        patch.arg("--set-interpreter").arg(&loader);
        run(patch.args(["--force-rpath", "--set-rpath", "$ORIGIN/../lib"]).arg(tool))?;
    }

    // `$` marks a flag for the end of a link's command. The old kind of search path also serves the libraries' libraries.
    let quoted = |word: &Path| word.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    let for_linker = |words: &[&Path]| -> String {
        words.iter().map(|word| format!("\"$-Xlinker\" \"${}\"\n", quoted(word))).collect()
    };
    let [dynamic_linker, search, old_kind, lenient] =
        ["--dynamic-linker", "-rpath", "--disable-new-dtags", "--allow-shlib-undefined"]
            .map(Path::new);
    // The system's folders may have another release's `libomp.so`.
    let text = format!("\"-L{}\"\n", quoted(&lib))
        + &for_linker(&[dynamic_linker, &loader, search, &lib, old_kind, lenient]);
    let triple = output(Command::new(bin.join("clang")).arg("-dumpmachine"))?;
    let file = bin.join(format!("{}.cfg", triple.trim()));
    Ok(fs::write(&file, text).at(&file)?)
}

/// flang's runtime is a static library, so it is linked with the system's C library, which lacks two names that it has.
fn use_older_names(prefix: &Path, major: u32) -> Result<()> {
    let runtime =
        prefix.join(format!("lib/clang/{major}/lib/x86_64-pc-linux-gnu/libflang_rt.runtime.a"));
    let renames =
        ["strtol", "strtoul"].map(|name| format!("--redefine-sym=__isoc23_{name}={name}"));
    Ok(run(Command::new(prefix.join("bin/llvm-objcopy")).args(renames).arg(runtime))?)
}

fn files_in(dir: &Path) -> Result<Vec<PathBuf>> {
    Ok(fs::read_dir(dir)
        .at(dir)?
        .map(|it| it.map(|it| it.path()).at(dir))
        .collect::<Result<_, _>>()?)
}

fn is_elf(path: &Path) -> bool {
    let mut magic = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && &magic == b"\x7fELF"
}
