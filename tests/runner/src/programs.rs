//! Cases that are OpenMP programs: compiled by `gcnrt cc`, and run through libomptarget.

use std::env::consts::ARCH;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use harness::finished::Finished;
use toolchain::{At, Language, Llvm, cache};
use walkdir::WalkDir;

use super::Case;
use super::directives::{self, Directives, Exit, Origin, Sequence};
use super::matrix::{Config, NO_PLUGIN};
use super::report::{Problem, Stage};
use super::session::Session;

/// Folders of this name hold headers and extra sources, not cases.
const SUPPORT: &str = "support";
/// The cases in this folder need the plugin.
const ERRATA: &str = "errata";
const BUILD_LIMIT: Duration = Duration::from_secs(600);

pub struct Program {
    name: String,
    /// The name without the variant's.
    file_name: String,
    source: PathBuf,
    text: String,
    language: Language,
    directives: Directives,
    include_dir: PathBuf,
}

/// Every program under `root`, once for each variant, named by `prefix` and its path from there.
pub fn find(root: &Path, prefix: &str, origin: Origin) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != SUPPORT) {
        let source = entry?.into_path();
        let Some(language) = language(&source).filter(|_| source.is_file()) else { continue };
        let text = String::from_utf8_lossy(&fs::read(&source).at(&source)?).into_owned();
        let path = Path::new(prefix).join(source.strip_prefix(root)?);
        for mut directives in
            directives::parse(&text, origin).with_context(|| source.display().to_string())?
        {
            directives.not_with.extend((language == Language::Fortran).then(|| "-Os".into()));
            directives
                .not_with
                .extend(path.iter().any(|part| part == ERRATA).then(|| NO_PLUGIN.into()));
            programs.push(Program {
                file_name: path.display().to_string(),
                name: directives.case_name(&path),
                source: source.clone(),
                text: text.clone(),
                language,
                directives,
                include_dir: root.join(SUPPORT),
            });
        }
    }
    Ok(programs)
}

/// A digest of the files under `root` that a program may include or be linked with.
pub fn shared_files_digest(root: &Path) -> Result<String> {
    let mut contents = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && (language(&path).is_none() || path.iter().any(|part| part == SUPPORT))
        {
            contents.push(fs::read(&path).at(&path)?);
        }
    }
    Ok(cache::digest(contents))
}

fn language(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "c" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "C" => Some(Language::Cxx),
        "f90" | "F90" | "f95" | "F95" => Some(Language::Fortran),
        _ => None,
    }
}

impl Program {
    /// Whether some OpenMP directive in it mentions `target`.
    pub fn has_target_directive(&self) -> bool {
        self.text.to_lowercase().lines().any(|line| {
            let line = line.trim_start();
            (line.starts_with('#') && line.contains("omp") || line.starts_with("!$omp"))
                && line.contains("target")
        })
    }

    /// Makes it fail unless it prints each of `texts`.
    pub fn expect_output(&mut self, texts: &[String]) {
        self.directives.stdout_has.extend_from_slice(texts);
    }

    /// The compiler's command, without its output.
    fn compiler(&self, session: &Session, config: Config, dir: &Path) -> Command {
        let mut command = session.gcnrt.command(match self.language {
            Language::C => "cc",
            Language::Cxx => "c++",
            Language::Fortran => "fc",
        });
        command.arg(format!("-O{}", config.level)).args(config.extra);
        command.arg(format!("--offload-arch={}", config.target));
        command.args(config.wave64.then_some(toolchain::arguments::WAVE64));
        self.with_inputs(command, session, dir)
    }

    fn with_inputs(&self, mut command: Command, session: &Session, dir: &Path) -> Command {
        if self.language == Language::Fortran {
            command.arg("-J").arg(dir);
        }
        command.arg("-I").arg(&self.include_dir).arg(&self.source);
        for flag in &self.directives.flags {
            let beside = self.source.with_file_name(flag);
            command.arg(if beside.is_file() { beside } else { flag.into() });
        }
        command.args(&session.flags);
        command
    }

    fn build(&self, session: &Session, config: Config, program: &Path) -> Result<Option<Problem>> {
        let dir = program.with_file_name("");
        let _lock = cache::lock(&dir)?;
        let mut link = self.compiler(session, config, &dir);
        link.arg("-lm").arg("-o").arg(program);
        if !self.directives.final_ir.is_empty() {
            link.args(["-Xoffload-linker", "-mllvm=-print-isel-input"]);
        }
        let stamp = program.with_extension("stamp");
        let digest = cache::digest((format!("{link:?}"), &self.text, &session.build_digest));
        if program.exists() && fs::read_to_string(&stamp).is_ok_and(|old| old == digest) {
            return Ok(None);
        }
        fs::write(&stamp, "").at(&stamp)?;

        if let Some(flags) = &self.directives.library {
            let mut shared = self.compiler(session, config, &dir);
            shared.args(flags).args(["-shared", "-fPIC", "-o"]).arg(program.with_extension("so"));
            let built = Finished::run(&shared, BUILD_LIMIT)?;
            if !built.succeeded() {
                return Ok(Some(Problem::new(Stage::Link, "its library does not build", &built)));
            }
        }
        let built = Finished::run(&link, BUILD_LIMIT)?;
        if let Some(text) = &self.directives.link_error {
            let as_expected = !built.succeeded() && built.stderr.contains(text);
            let reason = format!("the build did not fail with `{text}`");
            return Ok((!as_expected).then(|| Problem::new(Stage::Link, reason, &built)));
        }
        if let Some(text) =
            self.directives.build_says.as_ref().filter(|&it| !built.stderr.contains(it))
        {
            return Ok(Some(Problem::new(
                Stage::Link,
                format!("the build did not say `{text}`"),
                &built,
            )));
        }
        if built.succeeded() {
            let expected = &self.directives.final_ir;
            if let Some(reason) = absent_sequence("the final IR", &built.stderr, expected) {
                return Ok(Some(Problem::new(Stage::Run, reason, &built)));
            }
            fs::write(&stamp, digest).at(&stamp)?;
            return Ok(None);
        }
        // The runtime plays no part before the link.
        let mut compile = self.compiler(session, config, &dir);
        let compiled = Finished::run(compile.args(["-c", "-o", "/dev/null"]), BUILD_LIMIT)?;
        Ok(Some(if !compiled.succeeded() {
            Problem::new(Stage::Compile, "the compiler cannot build it", &built)
        } else if let Some(symbol) = self.always_undefined(session, &built, &dir)? {
            let reason = format!("`{symbol}` is undefined, also when the device is the host");
            Problem::new(Stage::Compile, reason, &built)
        } else {
            Problem::new(Stage::Link, "it does not link", &built)
        }))
    }

    /// The symbol that a `failed` link lacked, if the compiler also lacks it when it offloads to the
    /// host's processor. There it has all of the host's libraries, and nothing of gcnrt's.
    fn always_undefined<'a>(
        &self,
        session: &Session,
        failed: &'a Finished,
        dir: &Path,
    ) -> Result<Option<&'a str>> {
        let undefined =
            |line: &'a str| Some(line.split_once("error: undefined ")?.1.split_once("symbol: ")?.1);
        let Some(symbol) = failed.stderr.lines().find_map(undefined) else { return Ok(None) };
        let mut plain = Llvm::find()?.command(self.language.compiler())?;
        plain
            .args(["-fopenmp", "-o", "/dev/null"])
            .arg(format!("-fopenmp-targets={ARCH}-pc-linux-gnu"));
        let mut plain = self.with_inputs(plain, session, dir);
        let stderr = Finished::run(plain.arg("-lm"), BUILD_LIMIT)?.stderr;
        let ways = [format!(" symbol: {symbol}\n"), format!("reference to `{symbol}'")];
        Ok(ways.iter().any(|way| stderr.contains(way)).then_some(symbol))
    }
}

impl Case for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn directives(&self) -> &Directives {
        &self.directives
    }

    fn can_be_built(&self, config: &Config) -> bool {
        self.language != Language::Fortran || !config.wave64
    }

    fn run(&self, session: &Session, config: Config) -> Result<Option<Problem>> {
        // Variants that differ only in how they run share one build.
        let Directives { flags, library, link_error, build_says, final_ir, .. } = &self.directives;
        let dir = session.case_dir(&self.file_name, config);
        let program = dir.join(cache::digest((flags, library, link_error, build_says, final_ir)));
        let problem = self.build(session, config, &program)?;
        if problem.is_some() || link_error.is_some() {
            return Ok(problem);
        }
        session.record(&program);
        if let Some(problem) = judge_machine_code(&self.directives.machine_code, &program)? {
            return Ok(Some(problem));
        }
        for seed in session.seeds(&self.directives) {
            let mut run = session.device_command("run", config, seed);
            run.args(&self.directives.run_options).arg(&program).args(&self.directives.args);
            run.env("OMP_TARGET_OFFLOAD", "MANDATORY").envs(self.directives.env.iter().cloned());
            let limit = self.directives.timeout.unwrap_or(session.timeout);
            if let Some(problem) = judge(&self.directives, run.current_dir(&dir), limit)? {
                return Ok(Some(problem));
            }
        }
        Ok(None)
    }
}

/// Looks for each of the `expected` sequences of instructions in the images of `program`.
fn judge_machine_code(expected: &[Sequence], program: &Path) -> Result<Option<Problem>> {
    if expected.is_empty() {
        return Ok(None);
    }
    let mut images = Vec::new();
    code_object::for_each_image(&fs::read(program).at(program)?, |image| {
        images.push(image.bytes().to_vec());
        Ok(())
    })?;
    // Variants that share this build may be here at once.
    let _lock = cache::lock(&program.with_file_name(""))?;
    let mut objdump = Llvm::find()?.command("llvm-objdump")?;
    for (index, image) in images.iter().enumerate() {
        let file = program.with_extension(format!("{index}.hsaco"));
        fs::write(&file, image).at(&file)?;
        objdump.arg(file);
    }
    let listed = Finished::run(objdump.arg("--disassemble"), BUILD_LIMIT)?;
    ensure!(listed.succeeded(), "cannot disassemble:\n{}", listed.transcript());
    let reason = absent_sequence("the machine code", &listed.stdout, expected);
    Ok(reason.map(|reason| Problem::new(Stage::Run, reason, &listed)))
}

/// Says which of the `expected` sequences is the first that `listing` lacks.
fn absent_sequence(name: &str, listing: &str, expected: &[Sequence]) -> Option<String> {
    let lines = Vec::from_iter(listing.lines());
    let is_there = |parts: &Sequence| {
        let matches = |run: &[&str]| run.iter().zip(parts).all(|(line, part)| line.contains(part));
        lines.windows(parts.len()).any(matches)
    };
    let absent = expected.iter().find(|parts| !is_there(parts))?;
    Some(format!("{name} lacks `{}`", absent.join("; ")))
}

const SIGABRT: i32 = 6;

/// Runs a command, and compares its exit status and output with what the directives expect.
pub fn judge(expected: &Directives, command: &Command, limit: Duration) -> Result<Option<Problem>> {
    let ran = Finished::run(command, limit)?;
    let Some(status) = ran.status else {
        let reason = format!("it did not finish in {} s", limit.as_secs_f64());
        return Ok(Some(Problem::new(Stage::Timeout, reason, &ran)));
    };
    let lacks = |stream, text: &str, wanted: &[String]| {
        let absent = wanted.iter().find(|part| !text.contains(part.as_str()))?;
        Some(format!("{stream} lacks `{absent}`"))
    };
    let reason = match expected.exit {
        Exit::Success if !status.success() => Some(format!("it ended with {status}")),
        Exit::NonZero if status.success() => Some("it succeeded, and should have failed".into()),
        // libomptarget aborts after a fault. Only the simulator's HSA library makes that an exit with 1.
        Exit::Code(1) if status.signal() == Some(SIGABRT) && uses_rocr(command) => None,
        Exit::Code(code) if status.code() != Some(code.into()) => {
            Some(format!("it ended with {status}, not {code}"))
        }
        _ => None,
    };
    let reason = reason
        .or_else(|| lacks("stderr", &ran.stderr, &expected.stderr_has))
        .or_else(|| {
            let present = expected.stderr_lacks.iter().find(|part| ran.stderr.contains(*part))?;
            Some(format!("stderr has `{present}`"))
        })
        .or_else(|| lacks("stdout", &ran.stdout, &expected.stdout_has))
        .or_else(|| first_difference(&ran.stdout, &expected.stdout_lines));
    Ok(reason.map(|reason| Problem::new(Stage::Run, reason, &ran)))
}

fn uses_rocr(command: &Command) -> bool {
    let has =
        |option: &[u8]| command.get_args().any(|it| it.as_encoded_bytes().starts_with(option));
    has(b"--rocm") || !has(b"--simulate")
}

fn first_difference(stdout: &str, expected: &[String]) -> Option<String> {
    let lines: Vec<_> = stdout.lines().collect();
    if expected.is_empty() || lines == expected {
        return None;
    }
    let index = lines.iter().zip(expected).take_while(|(got, wanted)| got == wanted).count();
    Some(match expected.get(index) {
        Some(wanted) => format!("line {} of stdout is not `{wanted}`", index + 1),
        None => format!("stdout goes on after line {index}"),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sequence_is_in_order_and_has_no_gaps() {
        let listing = "\tbuffer_wbl2 sc1\n\ts_waitcnt 0\n\ts_endpgm\n";
        let absent = |parts: [&str; 2]| {
            super::absent_sequence("it", listing, &[parts.map(String::from).into()])
        };
        assert_eq!(absent(["wbl2 sc1", "s_waitcnt"]), None);
        assert_eq!(absent(["s_waitcnt", "wbl2"]).unwrap(), "it lacks `s_waitcnt; wbl2`");
        assert!(absent(["wbl2", "s_endpgm"]).is_some());
    }
}

#[test]
fn an_abort_is_a_fault_only_under_rocr() {
    let expected = Directives { exit: Exit::Code(1), ..Directives::default() };
    for (backend, passes) in [("--hardware", true), ("--rocm", true), ("--simulate=gfx90a", false)]
    {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -c 0; kill -ABRT $$", backend]);
        assert_eq!(judge(&expected, &command, Duration::from_secs(60)).unwrap().is_none(), passes);
    }
}
