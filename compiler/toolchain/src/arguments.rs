//! The little that gcnrt must know about a compiler's command line.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

/// What a command line for clang or flang asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Whether it names the processors to compile for.
    pub names_processor: bool,
    /// Whether it asks for 64 lanes in a wave.
    pub wave64: bool,
    /// Whether its last level of optimisation is `-O0`.
    pub unoptimised: bool,
    /// The file that it links, if it goes as far as that.
    pub linked_file: Option<PathBuf>,
}

impl Request {
    /// Reads a command line, and the response files that it names.
    pub fn read(args: &[OsString]) -> Self {
        let (mut names_processor, mut wave64, mut unoptimised) = (false, false, false);
        let (mut has_input, mut stops_early) = (false, false);
        let mut output = PathBuf::from("a.out");
        let mut args = args.iter().flat_map(expand);
        while let Some(arg) = args.next() {
            match arg.to_string_lossy().as_ref() {
                "-c" | "-S" | "-E" | "-M" | "-MM" | "-fsyntax-only" | "--precompile" | "-###" => {
                    stops_early = true;
                }
                "--analyze" | "--offload-device-only" | "c-header" | "c++-header" => {
                    stops_early = true;
                }
                WAVE64 => wave64 = true,
                "-mno-wavefrontsize64" => wave64 = false,
                level if level.starts_with("-O") => unoptimised = level == "-O0",
                // The next word is another tool's.
                "-Xlinker" | "-Xoffload-linker" | "-Xclang" | "-Xflang" | "-Xassembler"
                | "-mllvm" => {
                    args.next();
                }
                "-o" | "--output" => output = args.next().unwrap_or_default().into(),
                joined if joined.starts_with("--output=") => {
                    output = OsString::from_vec(arg.into_vec().split_off("--output=".len())).into();
                }
                joined if joined.starts_with("-o") => {
                    output = OsString::from_vec(arg.into_vec().split_off(2)).into();
                }
                option if option.starts_with('-') && option != "-" => {
                    let ways = ["--offload-arch=", "-fopenmp-targets=", "--offload-targets="];
                    names_processor |= ways.iter().any(|way| option.starts_with(way));
                }
                _ => has_input = true,
            }
        }
        let linked_file = (has_input && !stops_early).then_some(output);
        Self { names_processor, wave64, unoptimised, linked_file }
    }
}

/// clang's flag for 64 lanes in a wave.
pub const WAVE64: &str = "-mwavefrontsize64";

/// The words that an argument stands for. The compiler reports a response file that is unreadable.
fn expand(arg: &OsString) -> Vec<OsString> {
    let words = || {
        let text = std::fs::read_to_string(arg.to_str()?.strip_prefix('@')?).ok()?;
        Some(shlex::split(&text.replace('\r', ""))?.into_iter().map(OsString::from).collect())
    };
    words().unwrap_or_else(|| vec![arg.clone()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Request {
        Request::read(&line.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_link_has_a_linked_file() {
        for (line, file) in [
            ("a.c", Some("a.out")),
            ("a.o -o app", Some("app")),
            ("-xc - -oapp", Some("app")),
            ("a.c --output=app", Some("app")),
            ("a.c --output app", Some("app")),
            ("a.o -o app -Xlinker -E -mllvm -openmp-opt-disable", Some("app")),
            ("-c a.c -o a.o", None),
            ("-v", None),
        ] {
            assert_eq!(read(line).linked_file, file.map(PathBuf::from), "{line}");
        }
    }

    #[test]
    fn the_last_wave_size_and_level_count() {
        assert!(read("-O2 -O0").unoptimised && !read("-O0 -Os").unoptimised);
        assert!(read("-mno-wavefrontsize64 -mwavefrontsize64").wave64);
        assert!(!read("-mwavefrontsize64 -mno-wavefrontsize64").wave64);
    }

    #[test]
    fn response_files_are_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "--offload-arch=gfx942\r\n-o 'my app' a.o\r\n").unwrap();
        let expected = Request {
            names_processor: true,
            linked_file: Some("my app".into()),
            ..Request::default()
        };
        assert_eq!(read(&format!("@{}", file.path().display())), expected);
    }
}
