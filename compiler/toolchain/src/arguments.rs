//! The little that gcnrt must know about a compiler's command line.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use crate::response;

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
        let mut args = response::expand(args).into_iter();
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
                "-Xoffload-linker" | "-Xclang" | "-Xflang" | "-Xassembler" | "-mllvm" => {
                    args.next();
                }
                // What is for the linker makes the compiler link, as a file does.
                "-Xlinker" => has_input |= args.next().is_some(),
                input if input.starts_with("-Wl,") || input.starts_with("-l") => has_input = true,
                "-o" | "--output" => output = args.next().unwrap_or_default().into(),
                joined if joined.starts_with("--output=") => {
                    output = OsString::from_vec(arg.into_vec().split_off("--output=".len())).into();
                }
                joined if joined.starts_with("-o") => {
                    output = OsString::from_vec(arg.into_vec().split_off(2)).into();
                }
                option if option.starts_with('-') && option != "-" => {
                    let (name, value) = option.split_once('=').unwrap_or_default();
                    names_processor |= match name {
                        "--offload-arch" => true,
                        "-march" => value.starts_with("gfx"),
                        // Our own triple leaves the processor open.
                        "-fopenmp-targets" | "--offload-targets" => !value.contains("amd"),
                        _ => false,
                    };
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

/// Whether the word after an option is a file's name or another tool's, and so is no option of the compiler's.
pub fn takes_next_word(option: &str) -> bool {
    let takers =
        ["-o", "--output", "-mllvm", "-mmlir", "-MF", "-MT", "-MQ", "-I", "-L", "-D", "-U"];
    takers.contains(&option) || option.starts_with("-X") && option != "-X"
}

/// Whether a command line switches OpenMP off, and with it all that gcnrt adds.
pub fn lacks_openmp(args: &[OsString]) -> bool {
    let is_on =
        |arg: &OsString| arg == "-fopenmp" || arg.to_string_lossy().starts_with("-fopenmp=");
    args.iter().rev().take_while(|arg| !is_on(arg)).any(|arg| arg == "-fno-openmp")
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
            ("-Wl,--version", Some("a.out")),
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
