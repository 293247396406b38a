//! Reading the compilers' diagnostics as they pass, for what a right build should not print.
//!
//! `wrapper-warning`: in a generic kernel, the main thread tells the workers which parallel region to
//! run by its wrapper's address. The optimiser inlines the wrapper into the workers' loop, and the
//! original is left only to have an address. No kernel calls it, so it gets no LDS, and lld warns that
//! it uses some. No flag silences that warning alone.
//!
//! flang and lld warn of each `simd` loop that is not vectorised, and have no flag against that.
//!
//! A crash of clang's front end comes before any pass, but its stack names the cause.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};

use crate::errata::{DEBUG_VLA, Disabled, Erratum, REDUCTION_CRASH, WRAPPER_WARNING};

const FALSE_ALARM: &[u8] =
    b"_wrapper void (i16, i32): local memory global used by non-kernel function";
const NOT_VECTORISED: &str = ": loop not vectorized: ";
const CRASH_START: &[u8] = b"PLEASE submit a bug report";

/// Each known crash, after two functions that are on its stack.
const CRASHES: [([&str; 2], &Erratum); 3] = [
    (["DbgVariableRecord::createDVRDeclare", "CodeGenFunction::EmitAutoVarAlloca"], &DEBUG_VLA),
    (["Value::replaceUsesWithIf", "OpenMPIRBuilder::createReductionFunction"], &REDUCTION_CRASH),
    (
        ["CodeGenFunction::getTypeSize", "CGOpenMPRuntimeGPU::emitGenericVarsProlog"],
        &REDUCTION_CRASH,
    ),
];

/// The flags with which clang does not meet `debug-vla`.
pub const LINE_TABLES_ONLY: [&str; 2] = ["-Xarch_device", "-gline-tables-only"];

/// How a compiler ended.
#[derive(Debug)]
pub struct Ending {
    /// Its exit status.
    pub status: ExitStatus,
    /// Its crash, if that is a known one.
    pub crash: Option<Crash>,
}

/// A crash that the errata list knows.
#[derive(Debug)]
pub struct Crash {
    /// Its cause.
    pub erratum: &'static Erratum,
    /// The function that clang was compiling, as `FILE:LINE:COLUMN`.
    pub place: Option<String>,
    /// All that the compiler wrote from the crash on. It has not been copied.
    pub dump: Vec<u8>,
}

/// Runs a link, and copies every diagnostic but the false alarm to `stderr`.
pub fn run_filtered(link: &mut Command, mut stderr: impl Write) -> io::Result<ExitStatus> {
    let Ending { status, crash } = run(link, &mut stderr, &Disabled::default())?;
    let _ = crash.map(|crash| stderr.write_all(&crash.dump));
    Ok(status)
}

/// Runs a compiler, and copies its diagnostics to `stderr`, but for the needless ones and a known crash.
pub fn run(
    compiler: &mut Command,
    mut stderr: impl Write,
    disabled: &Disabled,
) -> io::Result<Ending> {
    let mut child = compiler.stderr(Stdio::piped()).spawn()?;
    let diagnostics = BufReader::new(child.stderr.take().expect("stderr is piped"));
    // If `stderr` is closed, the compiler finds its own closed in turn.
    let dump =
        filter(diagnostics, &mut stderr, !disabled.contains(&WRAPPER_WARNING)).unwrap_or_default();
    let text = String::from_utf8_lossy(&dump).into_owned();
    let mut known = CRASHES.iter().filter(|(_, erratum)| !disabled.contains(erratum));
    let erratum =
        known.find(|(stack, _)| stack.iter().all(|name| text.contains(name))).map(|it| it.1);
    if erratum.is_none() {
        let _ = stderr.write_all(&dump);
    }
    Ok(Ending {
        status: child.wait()?,
        crash: erratum.map(|erratum| Crash { erratum, place: place(&text), dump }),
    })
}

/// Reads the last line like `3.<tab>a.c:3:5: Generating code for declaration 'g'`.
fn place(dump: &str) -> Option<String> {
    let mut steps =
        dump.lines().filter_map(|line| line.split_once(".\t")?.1.rsplit_once(" declaration '"));
    Some(steps.next_back()?.0.rsplit_once(": ")?.0.to_owned())
}

/// Copies diagnostics up to a crash, and returns the rest.
fn filter(
    mut diagnostics: impl BufRead,
    mut out: impl Write,
    drops_alarm: bool,
) -> io::Result<Vec<u8>> {
    let (mut line, mut dropping) = (Vec::new(), false);
    while diagnostics.read_until(b'\n', &mut line)? != 0 {
        if line.starts_with(CRASH_START) {
            diagnostics.read_to_end(&mut line)?;
            break;
        }
        // Empty lines follow the warning.
        let text = line.trim_ascii_end();
        dropping = drops_alarm && text.ends_with(FALSE_ALARM)
            || is_about_simd(text)
            || dropping && text.is_empty();
        if !dropping {
            out.write_all(&line)?;
        }
        line.clear();
    }
    Ok(line)
}

/// Copies a link's standard output, where lld gives its reasons for not vectorising a loop, without those.
pub fn copy_output(output: impl BufRead, out: impl Write) -> io::Result<()> {
    filter(output, out, false).map(drop)
}

/// Whether it says that a loop is not vectorised, and names no flag that has asked for that.
fn is_about_simd(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    line.contains(NOT_VECTORISED)
        && !["[-Wpass-failed", "[-R"].iter().any(|flag| line.contains(flag))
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
        super::filter(format!("{dead}{other}{dead}").as_bytes(), &mut out, true).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), other);
    }
}
