//! Finding the ROCm device libraries, which hold the math functions.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use gcnrt_abi::processor::{PROCESSORS, Processor, WaveSize};

use crate::install::{Package, conda_prefix, has_conda};
use crate::process::path_variable;
use crate::{At, Error, Llvm, Result, cache};

const PACKAGE: &str = "rocm-device-libs";
const CONDA_VERSION: &str = "6.4.3";
const DEBIAN_DIR: &str = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";

/// Releases without this file predate the code object version that clang 22 writes.
const ABI_FILE: &str = "oclc_abi_version_600.bc";

/// The folder of `ocml.bc` and its companions: `$GCNRT_DEVICE_LIBS`, else an installed ROCm's, else
/// the copy from conda-forge in the cache, else Debian's.
pub fn device_libraries() -> Result<PathBuf> {
    let has_math = |dir: &PathBuf| dir.join("ocml.bc").is_file();
    let dir = match path_variable("GCNRT_DEVICE_LIBS") {
        Some(path) if has_math(&path) => path,
        Some(path) => {
            let problem = "has no ocml.bc";
            return Err(Error::BadOverride { variable: "GCNRT_DEVICE_LIBS", path, problem });
        }
        None => {
            let conda = conda_prefix(PACKAGE, CONDA_VERSION).ok().map(|prefix| prefix.join("lib"));
            let roots = [path_variable("ROCM_PATH"), Some("/opt/rocm".into()), conda];
            let dirs = roots.into_iter().flatten().map(|root| root.join("amdgcn/bitcode"));
            dirs.chain([DEBIAN_DIR.into()]).find(has_math).ok_or_else(|| Error::Missing {
                what: "the ROCm device libraries".into(),
                package: match has_conda() {
                    true => Package::Conda { name: PACKAGE, version: CONDA_VERSION.into() },
                    false => Package::Debian(vec![PACKAGE]),
                },
            })?
        }
    };
    if is_up_to_date(&dir)? { Ok(dir) } else { bring_up_to_date(&dir) }
}

/// Up to ROCm 6.3, the math library asks whether subnormals are flushed, which clang 22 no longer says.
fn is_up_to_date(dir: &Path) -> Result<bool> {
    const QUESTION: &[u8] = b"__oclc_daz_opt";
    let math = dir.join("ocml.bc");
    let asks = fs::read(&math).at(&math)?.windows(QUESTION.len()).any(|it| it == QUESTION);
    Ok(dir.join(ABI_FILE).is_file() && !asks)
}

/// Makes an old release usable. clang 22 insists on a file for each processor and code object
/// version, but each holds one constant, so a folder in the cache supplies the newer ones.
fn bring_up_to_date(old: &Path) -> Result<PathBuf> {
    let dir = cache::dir()?.join(format!("{PACKAGE}-{}", cache::digest((old, PROCESSORS.len()))));
    let _lock = cache::lock(&dir)?;
    if dir.join(ABI_FILE).is_file() {
        return Ok(dir);
    }
    let link = |file: &Path, name: &Path| {
        cache::replace(&dir.join(name), |partial| symlink(file, partial).at(partial))
    };
    let constant = |name, value: &str| {
        format!("@__oclc_{name} = linkonce_odr hidden addrspace(4) constant {value}\n")
    };
    let llvm = Llvm::find()?;
    for processor in PROCESSORS.iter() {
        let ir = constant("ISA_version", &format!("i32 {}", isa_version(processor)));
        link(&llvm.assemble(&ir)?, format!("{}.bc", isa_library(processor)).as_ref())?;
    }
    for entry in fs::read_dir(old).at(old)? {
        let entry = entry.at(old)?;
        if entry.file_name() != ABI_FILE {
            link(&entry.path(), entry.file_name().as_ref())?;
        }
    }
    let ir = constant("ABI_version", "i32 600") + &constant("daz_opt", "i8 0");
    link(&llvm.assemble(&ir)?, ABI_FILE.as_ref())?;
    Ok(dir)
}

fn isa_library(processor: &Processor) -> String {
    format!("oclc_isa_version_{}", processor.name.trim_start_matches("gfx"))
}

/// The libraries' number for a processor: 9010 for gfx90a.
fn isa_version(processor: &Processor) -> u32 {
    let [major, minor, stepping] = processor.version();
    major * 1000 + minor * 100 + stepping
}

/// The math library, and the files that hold its settings for one processor and wave size.
pub(crate) fn math_libraries(processor: &Processor, wave64: bool) -> Result<Vec<PathBuf>> {
    let wave64 = wave64 || processor.default_wave() == WaveSize::Wave64;
    let dir = device_libraries()?;
    let names = [
        "ocml",
        "oclc_abi_version_600",
        "oclc_correctly_rounded_sqrt_on",
        "oclc_daz_opt_off",
        "oclc_finite_only_off",
        "oclc_unsafe_math_off",
        if wave64 { "oclc_wavefrontsize64_on" } else { "oclc_wavefrontsize64_off" },
        &isa_library(processor),
    ];
    // Releases differ in their settings and processors. A link that needs an absent one names it.
    let files = names.iter().map(|name| dir.join(name).with_added_extension("bc"));
    Ok(files.filter(|file| file.is_file()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_that_has_the_abi_but_asks_about_subnormals_is_old() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(ABI_FILE), "").unwrap();
        for (symbols, is_new) in
            [("__ocml_cbrt_f32", true), ("__ocml_cbrt_f32__oclc_daz_opt", false)]
        {
            fs::write(dir.path().join("ocml.bc"), symbols).unwrap();
            assert_eq!(is_up_to_date(dir.path()).unwrap(), is_new);
        }
    }

    #[test]
    fn processors_are_numbered_as_in_the_libraries() {
        for (name, number) in [("gfx90a", 9010), ("gfx1151", 11501), ("gfx10-3-generic", 10300)] {
            assert_eq!(isa_version(Processor::from_name(name).unwrap()), number);
        }
    }
}
