//! The `@` lines in a test program's leading comment. `docs/testing.md` describes each.

use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gcnrt_abi::processor::TargetId;
use host_loader::parse_seconds;
use toolchain::errata;

/// How one variant of a program is built, run and judged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    pub variant: Option<String>,
    pub flags: Vec<String>,
    pub library: Option<Vec<String>>,
    pub env: Vec<(String, String)>,
    pub run_options: Vec<String>,
    pub args: Vec<String>,
    pub targets: Vec<TargetId>,
    pub levels: Vec<u8>,
    /// The only releases of LLVM, if any is named.
    pub releases: Vec<u32>,
    pub exit: Exit,
    pub stderr_has: Vec<String>,
    pub stderr_lacks: Vec<String>,
    pub stdout_has: Vec<String>,
    pub stdout_lines: Vec<String>,
    pub link_error: Option<String>,
    pub build_says: Option<String>,
    pub machine_code: Vec<Sequence>,
    pub final_ir: Vec<Sequence>,
    pub not_with: Vec<String>,
    pub timeout: Option<Duration>,
    pub seeds: Option<NonZero<u16>>,
    pub simulator_only: bool,
    pub no_rocm: bool,
    pub no_check: bool,
}

/// A part of each of some instructions that follow one another.
pub type Sequence = Vec<String>;

/// The exit status that a program must end with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Exit {
    #[default]
    Success,
    Code(u8),
    NonZero,
}

/// Whose a source file is. Others' comments may hold `@` words of their own, such as Doxygen's.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Ours,
    Foreign,
}

/// The variants that a source file declares: at least one.
pub fn parse(source: &str, origin: Origin) -> Result<Vec<Directives>> {
    let mut common = Directives::default();
    let mut variants: Vec<Directives> = Vec::new();
    for (index, line) in source.trim_start_matches('\u{feff}').lines().enumerate() {
        let line = line.trim();
        let comment = ["//", "!"].iter().find_map(|mark| line.strip_prefix(mark));
        let Some(comment) = comment.or(line.is_empty().then_some("")) else { break };
        let Some(directive) = comment.trim_start().strip_prefix('@') else { continue };
        let (name, value) = directive.split_once(char::is_whitespace).unwrap_or((directive, ""));
        let name = name.to_lowercase();
        if name == "variant" {
            let repeated = variants.iter().any(|other| other.variant.as_deref() == Some(value));
            ensure!(!repeated, "line {}: the variant `{value}` is declared twice", index + 1);
            variants.push(common.clone());
        }
        let current = variants.last_mut().unwrap_or(&mut common);
        current
            .apply(&name, value, origin)
            .with_context(|| format!("line {}: @{name}", index + 1))?;
    }
    Ok(if variants.is_empty() { vec![common] } else { variants })
}

impl Directives {
    /// The name of this variant of the file at `path`.
    pub fn case_name(&self, path: &Path) -> String {
        let variant = self.variant.as_ref().map(|name| format!(":{name}"));
        format!("{}{}", path.display(), variant.unwrap_or_default())
    }

    /// Whether it is for LLVM `major`. A case that switches a mend off is only for the releases that have the fault.
    pub fn is_for(&self, major: u32) -> bool {
        let shown = self.flags.iter().filter(|_| self.is_unmended());
        let lists = shown.filter_map(|it| it.strip_prefix("--disable-pass="));
        let mut faults = lists.flat_map(|it| it.split(',')).filter_map(errata::find);
        (self.releases.is_empty() || self.releases.contains(&major))
            && faults.all(|it| it.versions.contains(&major))
    }

    fn is_unmended(&self) -> bool {
        self.variant.as_ref().is_some_and(|name| name.starts_with("unmended"))
    }

    /// Whether the matrix may add `flag`. A case that switches a mend off shows one fault in one build.
    pub fn allows(&self, flag: &str) -> bool {
        let is_unmended = self.flags.iter().any(|own| own.starts_with("--disable-pass"));
        !is_unmended && !self.not_with.iter().any(|own| own == flag)
    }

    fn apply(&mut self, name: &str, value: &str, origin: Origin) -> Result<()> {
        // Only a line of output can be empty, or begin with a space that matters.
        if name == "stdout" {
            self.stdout_lines.push(value.into());
            return Ok(());
        }
        let value = value.trim();
        let words = || shlex::split(value).context("a quote is not closed");
        let list = || value.split([' ', '\t', ',']).filter(|item| !item.is_empty());
        match name {
            "variant" => self.variant = Some(value.into()),
            "flags" => self.flags.extend(words()?),
            "library" => self.library = Some(words()?),
            "args" => self.args.extend(words()?),
            "run" => {
                self.run_options.extend(words()?);
                self.simulator_only = true;
            }
            "seeds" => {
                self.seeds = Some(value.parse()?);
                self.simulator_only = true;
            }
            "env" => {
                for word in words()? {
                    let (name, value) = word.split_once('=').context("write NAME=VALUE")?;
                    self.env.push((name.into(), value.into()));
                }
            }
            "arch" => self.targets = list().map(str::parse).collect::<Result<_, _>>()?,
            "llvm" => self.releases = list().map(str::parse).collect::<Result<_, _>>()?,
            "opt" => self.levels = list().map(parse_level).collect::<Result<_>>()?,
            "exit" if value == "nonzero" => self.exit = Exit::NonZero,
            "exit" => self.exit = Exit::Code(value.parse()?),
            "stderr" => self.stderr_has.push(value.into()),
            "stderr-lacks" => self.stderr_lacks.push(value.into()),
            "stdout-has" => self.stdout_has.push(value.into()),
            "link-error" => self.link_error = Some(value.into()),
            "build-says" => self.build_says = Some(value.into()),
            "machine-code" => self.machine_code.push(parse_sequence(value)?),
            "final-ir" => self.final_ir.push(parse_sequence(value)?),
            "not-with" => self.not_with.extend(words()?),
            "timeout" => self.timeout = Some(parse_seconds(value)?),
            "simulator-only" => self.simulator_only = true,
            "no-rocm" => (self.simulator_only, self.no_rocm) = (true, true),
            "no-check" => self.no_check = true,
            _ if origin == Origin::Foreign => return Ok(()),
            _ => bail!("there is no such directive"),
        }
        ensure!(!value.is_empty(), "it needs a value");
        Ok(())
    }
}

fn parse_sequence(text: &str) -> Result<Sequence> {
    let parts = Vec::from_iter(text.split(';').map(|part| part.trim().to_owned()));
    ensure!(!parts.iter().any(String::is_empty), "an instruction is missing");
    Ok(parts)
}

/// An optimisation level, typed as `2`, `O2` or `-O2`.
pub fn parse_level(text: &str) -> Result<u8> {
    let level = text.trim().trim_start_matches(['-', 'O', 'o']).parse().ok();
    level.filter(|level| *level <= 3).ok_or_else(|| anyhow!("`{text}` is not a level from 0 to 3"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_add_to_what_is_common() {
        let source = "// A test.\r\n// @flags -DA='b c'\r\n\r\n// @variant one\r\n// @exit 3\r\n\
                      // @variant two\r\n// @flags -g\r\nint x;\r\n// @flags -DLATE\r\n";
        let [one, two] = &parse(source, Origin::Ours).unwrap()[..] else {
            panic!("expected two variants")
        };
        assert_eq!((&one.flags[..], one.exit), (&["-DA=b c".to_owned()][..], Exit::Code(3)));
        assert_eq!((two.flags.join(" "), two.exit), ("-DA=b c -g".into(), Exit::Success));
    }

    #[test]
    fn a_foreign_file_keeps_its_own_words() {
        let variants =
            parse("// @todo's\n// @brief A test\n// @exit 3\n", Origin::Foreign).unwrap();
        assert_eq!(variants, [Directives { exit: Exit::Code(3), ..Directives::default() }]);
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (source, message) in [
            ("!\n! @flag -g", "line 2: @flag: there is no such directive"),
            ("// @opt 7", "line 1: @opt: `7` is not a level from 0 to 3"),
            ("// @env A", "line 1: @env: write NAME=VALUE"),
            ("// @machine-code s_nop;", "line 1: @machine-code: an instruction is missing"),
            ("// @stderr", "line 1: @stderr: it needs a value"),
        ] {
            assert_eq!(format!("{:#}", parse(source, Origin::Ours).unwrap_err()), message);
        }
    }
}
