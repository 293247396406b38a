//! Keeping one false alarm of LLVM's from the user: the erratum `wrapper-warning`.
//!
//! In a generic kernel, the main thread tells the workers which parallel region to run by its
//! wrapper's address. The optimiser inlines the wrapper into the workers' loop, and the original is
//! left only to have an address. No kernel calls it, so it gets no LDS, and lld warns that it uses
//! some. No flag silences that warning alone.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};

const FALSE_ALARM: &[u8] =
    b"_wrapper void (i16, i32): local memory global used by non-kernel function";

/// Runs a link, and copies every other diagnostic to `stderr`.
pub fn run_filtered(link: &mut Command, stderr: impl Write) -> io::Result<ExitStatus> {
    let mut child = link.stderr(Stdio::piped()).spawn()?;
    let diagnostics = BufReader::new(child.stderr.take().expect("stderr is piped"));
    // If `stderr` is closed, the link finds its own closed in turn.
    let _ = filter(diagnostics, stderr);
    child.wait()
}

fn filter(diagnostics: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let mut dropping = false;
    for line in diagnostics.split(b'\n') {
        let line = line?;
        // Empty lines follow the warning.
        dropping = line.ends_with(FALSE_ALARM) || dropping && line.is_empty();
        if !dropping {
            out.write_all(&[&line[..], b"\n"].concat())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_same_warning_about_another_function_stays() {
        let warning = |function| {
            format!(
                "warning: in function {function}: local memory global used by non-kernel function\n\n"
            )
        };
        let (dead, other) =
            (warning("f_omp_outlined_wrapper void (i16, i32)"), warning("g void ()"));
        let mut out = Vec::new();
        super::filter(format!("{dead}{other}{dead}").as_bytes(), &mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), other);
    }
}
