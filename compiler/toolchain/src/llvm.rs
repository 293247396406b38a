//! Finding clang and the tools beside it.

use std::path::{Path, PathBuf};
use std::process::Command;

use gcnrt_abi::llvm::{RELEASES, Release, Supported};

use crate::errata::{DISABLED_FILE, Disabled};
use crate::install::Package;
use crate::process::{output, path_variable, run, which};
use crate::workspace::{FLANG_PLUGIN_FILE, PLUGIN_FILE};
use crate::{At, Error, LLVM_MAJOR, Result, TRIPLE, Workspace, cache};

/// Each Debian package that compiling and running a C or C++ program needs, after a file that it
/// puts under LLVM's prefix. [`package_for`] gives another release's.
pub const PARTS: [(&str, &str); 6] = [
    ("bin/clang", "clang-22"),
    ("bin/clang-linker-wrapper", "clang-tools-22"),
    ("bin/ld.lld", "lld-22"),
    ("bin/opt", "llvm-22"),
    ("lib/libomp.so", "libomp-22-dev"),
    ("lib/libomptarget.so", "liboffload-22-dev"),
];

/// What building gcnrt needs besides, in the same form: the headers for its pass plugin.
pub const HEADERS: (&str, &str) = ("include/llvm/Passes/PassBuilder.h", "llvm-22-dev");

/// The same for its plugin for flang: MLIR's C API.
pub const MLIR_API: (&str, &str) = ("lib/libMLIRCAPIIR.a", "libmlir-22-dev");

/// An installation of a supported LLVM, and the passes that its tools are to load.
#[derive(Clone, Debug)]
pub struct Llvm {
    prefix: PathBuf,
    version: String,
    release: &'static Release,
    plugin: Option<PathBuf>,
    disabled: Disabled,
    checks_host: bool,
}

impl Llvm {
    /// Takes the installation that `$GCNRT_LLVM` names, by its prefix or its major version. Else it is that
    /// of the first of `clang-22`, `clang-23` and `clang` on the `PATH`. One that is not supported is refused.
    pub fn find() -> Result<Self> {
        let numbered = |major| which(format!("clang-{major}"));
        let asked = std::env::var("GCNRT_LLVM").ok().and_then(|text| text.parse().ok());
        Self::of_clang(&match (asked, path_variable("GCNRT_LLVM")) {
            (_, Some(path)) if path.join("bin/clang").is_file() => path.join("bin/clang"),
            (Some(major), _) => {
                release_of(format!("clang-{major}").as_ref(), &format!("{major}"))?;
                numbered(major).ok_or_else(|| Error::Missing {
                    what: format!("clang-{major}, which GCNRT_LLVM asks for"),
                    package: Self::package_of(major),
                })?
            }
            (None, Some(path)) => {
                let problem = "has no bin/clang";
                return Err(Error::BadOverride { variable: "GCNRT_LLVM", path, problem });
            }
            (None, None) => {
                let found = RELEASES.iter().find_map(|it| numbered(it.major));
                found.or_else(|| which("clang")).ok_or_else(|| Error::Missing {
                    what: format!("clang {Supported}"),
                    package: Self::package(),
                })?
            }
        })
    }

    /// The one that is [found](Self::find), and then each other release on the `PATH` that has what building
    /// the plugins needs.
    pub fn all_to_build_for() -> Result<Vec<Self>> {
        let first = Self::find()?;
        let others = RELEASES.iter().filter(|&release| release != first.release);
        let others = others
            .filter_map(|it| Self::of_clang(&which(format!("clang-{}", it.major))?).ok())
            .filter(|it| PARTS.iter().chain([&HEADERS, &MLIR_API]).all(|p| it.file(p.0).is_ok()));
        Ok([first.clone()].into_iter().chain(others).collect())
    }

    /// The default release, whichever is [found](Self::find): the one that committed tables are generated with.
    pub fn default_release() -> Result<Self> {
        let found = Self::find()?;
        if found.release == Release::DEFAULT {
            return Ok(found);
        }
        let name = format!("clang-{LLVM_MAJOR}");
        Self::of_clang(
            &which(&name).ok_or(Error::Missing { what: name, package: Self::package() })?,
        )
    }

    fn of_clang(clang: &Path) -> Result<Self> {
        let version = output(Command::new(clang).arg("-dumpversion"))?.trim().to_owned();
        let release = release_of(clang, &version)?;
        // The name on the `PATH` may be a wrapper such as ccache's, so clang itself is asked. Its
        // resources are in `PREFIX/lib/clang/22`.
        let resources = output(Command::new(clang).arg("-print-resource-dir"))?;
        let prefix = Path::new(resources.trim_end_matches('\n')).join("../../..");
        let prefix = prefix.canonicalize().at(prefix)?;
        Ok(Self {
            prefix,
            version,
            release,
            plugin: None,
            disabled: Disabled::default(),
            checks_host: false,
        })
    }

    /// The same, with the pass plugin at `path`.
    pub fn with_plugin(self, path: PathBuf) -> Self {
        Self { plugin: Some(path), ..self }
    }

    /// The same, with some mends switched off.
    pub fn without(self, disabled: Disabled) -> Self {
        Self { disabled, ..self }
    }

    /// The same, with or without the pass that lets a checked run see the host's accesses.
    pub fn checking_host(self, checks_host: bool) -> Self {
        Self { checks_host, ..self }
    }

    /// The mends that are switched off.
    pub fn disabled(&self) -> &Disabled {
        &self.disabled
    }

    /// The pass plugin: the one that was given, else [this checkout's](Workspace::plugin).
    pub fn plugin(&self) -> Result<PathBuf> {
        self.plugin.clone().map_or_else(|| Workspace::here().plugin_for(self), Ok)
    }

    /// The name under which a compiler or a linker is to load the plugin, if at all. With some passes
    /// switched off, that is a link in the cache, beside their list. flang also loads the
    /// [`FLANG_PLUGIN_FILE`] that lies there.
    pub fn plugin_to_load(&self) -> Result<Option<PathBuf>> {
        if self.disabled.is_whole_plugin() {
            return Ok(None);
        }
        let (plugin, mut passes) = (self.plugin()?, self.disabled.names());
        passes.extend(self.checks_host.then_some(crate::errata::CHECK_HOST));
        if passes.is_empty() {
            return Ok(Some(plugin));
        }
        let dir = cache::dir()?.join(cache::digest((&plugin, &passes)));
        let _lock = cache::lock(&dir)?;
        cache::replace(&dir.join(DISABLED_FILE), |list| {
            std::fs::write(list, passes.join("\n")).at(list)
        })?;
        for name in [FLANG_PLUGIN_FILE, PLUGIN_FILE] {
            let file = plugin.with_file_name(name);
            cache::replace(&dir.join(name), |link| {
                std::os::unix::fs::symlink(file, link).at(link)
            })?;
        }
        Ok(Some(dir.join(PLUGIN_FILE)))
    }

    /// Everything in [`PARTS`].
    pub fn package() -> Package {
        Self::package_of(LLVM_MAJOR)
    }

    /// The same for another release.
    pub fn package_of(major: u32) -> Package {
        Package::Debian(PARTS.map(|(_, package)| package_for(package, major)).to_vec())
    }

    /// Its release's number and layouts.
    pub fn release(&self) -> &'static Release {
        self.release
    }

    /// `name` for the default release, and `name-MAJOR` for another: where to keep what is made for this one.
    pub fn folder_name(&self, name: &str) -> String {
        match self.release.major {
            LLVM_MAJOR => name.into(),
            major => format!("{name}-{major}"),
        }
    }

    /// The folder that holds `bin`, `include` and `lib`.
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// The full version, such as `22.1.8`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The path of a tool such as `clang`, `llc` or `llvm-objdump`.
    pub fn tool(&self, name: &str) -> Result<PathBuf> {
        self.file(&format!("bin/{name}"))
    }

    /// A command that runs a [tool](Self::tool).
    pub fn command(&self, name: &str) -> Result<Command> {
        self.tool(name).map(Command::new)
    }

    /// Turns device IR into a bitcode file in the cache, and returns its path.
    pub fn assemble(&self, ir: &str) -> Result<PathBuf> {
        let dir = cache::dir()?.join(self.folder_name("bitcode"));
        let _lock = cache::lock(&dir)?;
        let bitcode = dir.join(cache::digest(ir)).with_extension("bc");
        cache::refresh(&bitcode, &self.version, |partial| {
            let source = bitcode.with_extension("ll");
            std::fs::write(&source, ir).at(&source)?;
            let mut opt = self.command("opt")?;
            run(opt.arg(format!("-mtriple={TRIPLE}")).arg(source).arg("-o").arg(partial))
        })?;
        Ok(bitcode)
    }

    /// The path of a file under the [prefix](Self::prefix), which must exist.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let path = self.prefix.join(name);
        if path.exists() {
            return Ok(path);
        }
        let package = match PARTS.iter().chain([&MLIR_API]).find(|(file, _)| *file == name) {
            Some((_, package)) => package,
            None if name == "bin/flang" => "flang-22",
            None if name.starts_with("include/") => "llvm-22-dev",
            None => "llvm-22",
        };
        let package = package_for(package, self.release.major);
        let what = path.display().to_string();
        Err(Error::Missing { what, package: Package::Debian(vec![package]) })
    }
}

/// The name that a Debian package of the default release has in release `major`.
pub fn package_for(package: &'static str, major: u32) -> &'static str {
    match major {
        LLVM_MAJOR => package,
        _ => package.replace(&format!("-{LLVM_MAJOR}"), &format!("-{major}")).leak(),
    }
}

/// The release of a `program` that reports `version`.
pub(crate) fn release_of(program: &Path, version: &str) -> Result<&'static Release> {
    let release = version.split('.').next().and_then(|major| Release::of(major.parse().ok()?));
    release.ok_or_else(|| Error::WrongLlvm { program: program.into(), found: version.into() })
}
