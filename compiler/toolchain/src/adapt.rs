//! Turns the flags of a build that knows nothing of gcnrt, or was written for an older clang, into
//! those that mean the same to the compilers in an offloading build.

use std::ffi::OsString;

use gcnrt_abi::processor::TargetId;

use crate::Language;
use crate::arguments::{WAVE64, takes_next_word};

/// The option that names processors.
const ARCH: &str = "--offload-arch=";

/// How the flags start that instrument or harden the host's code. clang would give them to the
/// device's too, which then fails to compile or to link.
const HOST_ONLY: [&str; 13] = [
    "--coverage",
    "-coverage",
    "-fcf-protection",
    "-fcoverage-mapping",
    "-fcoverage-mcdc",
    "-finstrument-functions",
    "-fno-sanitize",
    "-fprofile-arcs",
    "-fprofile-generate",
    "-fprofile-instr-generate",
    "-fsanitize",
    "-ftest-coverage",
    "-fzero-call-used-regs",
];

/// How the flags start that distributions give every compiler, and that flang refuses.
const NOT_IN_FLANG: [&str; 5] = [
    "-fcf-protection",
    "-fdebug-prefix-map=",
    "-ffile-prefix-map=",
    "-fstack-clash-protection",
    "-fstack-protector",
];

/// A command line, as the compiler is to get it.
#[derive(Debug, Default)]
pub struct Adapted {
    /// Its arguments.
    pub args: Vec<OsString>,
    /// Those that were left out, since the compiler has nothing like them.
    pub ignored: Vec<String>,
    /// What it names as AMD GPUs, as they were typed.
    pub processors: Vec<String>,
}

impl Adapted {
    /// Adapts the arguments of `language`'s compiler. Doing so twice changes nothing more.
    pub fn new(language: Language, args: &[OsString]) -> Self {
        let mut adapted = Self::default();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            let text = arg.to_str().unwrap_or_default();
            let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
            let next = args.as_slice().first().and_then(|next| next.to_str()).unwrap_or_default();
            let is_for_amd = text == "-Xopenmp-target" || text.starts_with("-Xopenmp-target=amd");
            if let Some(list) = next.strip_prefix("-march=").filter(|it| is_for_amd && is_gpu(it)) {
                args.next();
                adapted.name_processors(list);
            } else if text == "-Xclang" && is_cmakes_precompiled(args.as_slice()) {
                // It is for the host, and the device's compilation would refuse it. The header itself is named next.
                args.nth(2);
            } else if takes_next_word(text) {
                adapted.args.extend([arg].into_iter().chain(args.next()).cloned());
            } else if let Some(list) =
                text.strip_prefix(ARCH).or(text.strip_prefix("-march=").filter(|it| is_gpu(it)))
            {
                adapted.name_processors(list);
            } else if text == "-fdiscard-value-names" {
                // The passes need those, and no machine code depends on them.
            } else if text == "-openmp" {
                // CMake tries this first on a compiler that it does not know. It would mean `-o penmp`.
                adapted.args.push("-fopenmp".into());
            } else if language == Language::Fortran {
                match starts(&NOT_IN_FLANG) {
                    true => adapted.ignored.push(text.into()),
                    false => adapted.args.push(arg.clone()),
                }
            } else if starts(&HOST_ONLY) {
                adapted.args.extend(["-Xarch_host".into(), arg.clone()]);
            } else if text == WAVE64 {
                // clang would give the bare flag to the host alone, and warn. flang refuses it.
                adapted.args.extend(["-Xarch_device".into(), arg.clone()]);
            } else {
                adapted.args.push(arg.clone());
            }
        }
        adapted
    }

    fn name_processors(&mut self, list: &str) {
        let spelt = |typed: &str| TargetId::parse(typed).map_or(typed.into(), |it| it.to_string());
        let names = Vec::from_iter(list.split(',').map(spelt));
        self.args.push(format!("{ARCH}{}", names.join(",")).into());
        self.processors.extend(list.split(',').filter(|it| is_gpu(it)).map(String::from));
    }
}

/// Whether the words after an `-Xclang` name a precompiled header as CMake does.
fn is_cmakes_precompiled(rest: &[OsString]) -> bool {
    matches!(rest, [first, _, _, _, second, ..] if first == "-include-pch" && second == "-include")
}

/// Whether a name is meant for an AMD GPU, and not for the host or another maker's device.
fn is_gpu(name: &str) -> bool {
    name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("gfx"))
        || gcnrt_abi::processor::Processor::of_product(name).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_what_was_meant() {
        for (typed, meant) in [
            ("--offload-arch=GFX90A:XNACK+,sm_70", "--offload-arch=gfx90a:xnack+,sm_70"),
            ("-march=native -march=gfx942", "-march=native --offload-arch=gfx942"),
            ("-Xopenmp-target=amdgcn-amd-amdhsa -march=GFX942", "--offload-arch=gfx942"),
            ("-Xopenmp-target -march=sm_70", "-Xopenmp-target -march=sm_70"),
            ("--coverage -o --coverage", "-Xarch_host --coverage -o --coverage"),
            ("-Xarch_device -fsanitize=address", "-Xarch_device -fsanitize=address"),
            (
                "-Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h",
                "-Xclang -include -Xclang p.h",
            ),
            ("-mwavefrontsize64", "-Xarch_device -mwavefrontsize64"),
        ] {
            let words = |line: &str| Vec::from_iter(line.split(' ').map(OsString::from));
            assert_eq!(Adapted::new(Language::C, &words(typed)).args, words(meant));
            assert_eq!(Adapted::new(Language::C, &words(meant)).args, words(meant));
        }
    }
}
