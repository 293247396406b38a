//! Cases that are Rust kernels: compiled by `gcnrt build`, and launched through `host-loader`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use code_object::CodeObject;
use gcnrt_abi::environment::KernelEnvironment;
use toolchain::process::{output, run};
use toolchain::workspace::RUNTIME_FILE;
use toolchain::{At, DeviceLink, Driver, Workspace, cache};

use super::Case;
use super::directives::{self, Directives, Exit};
use super::matrix::Config;
use super::programs::judge;
use super::report::Problem;
use super::session::Session;

/// The teams and threads of each launch, unless a case has arguments of its own: one thread, less
/// than a wave, no whole number of waves, and several whole ones.
const SHAPES: [(u32, u32); 4] = [(1, 1), (2, 20), (3, 100), (2, 256)];

/// One variant of one source file.
pub struct Kernels {
    name: String,
    /// The file's name without its extension.
    stem: String,
    directives: Directives,
    owner: Arc<Crate>,
}

/// A crate of cases. It is compiled once, by the first case to need it.
struct Crate {
    dir: PathBuf,
    workspace: Workspace,
    /// The flags and the stem of each selected case.
    selected: Vec<(Vec<String>, String)>,
    compiled: Mutex<Option<(PathBuf, Driver)>>,
}

/// A case for each `wanted` variant of each `src/*.rs` but `lib.rs`, if `dir` holds a crate.
pub fn find(
    workspace: &Workspace,
    dir: &Path,
    prefix: &str,
    mut wanted: impl FnMut(&str, &Directives) -> bool,
) -> Result<Vec<Kernels>> {
    if !dir.join("Cargo.toml").is_file() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(dir.join("src")).max_depth(1).sort_by_file_name() {
        let entry = entry?;
        let (source, file) = (entry.path(), entry.file_name().to_string_lossy());
        let Some(stem) = file.strip_suffix(".rs").filter(|&stem| stem != "lib") else { continue };
        let text = fs::read_to_string(source).at(source)?;
        for mut directives in
            directives::parse(&text, directives::Origin::Ours).with_context(|| file.to_string())?
        {
            if directives.exit == Exit::Success && directives.stdout_lines.is_empty() {
                directives.stdout_lines.push("ok".into());
            }
            let name = directives.case_name(&Path::new(prefix).join(&*file));
            found.extend(wanted(&name, &directives).then(|| (name, stem.to_owned(), directives)));
        }
    }
    let owner = Arc::new(Crate {
        dir: dir.into(),
        workspace: workspace.clone(),
        selected: found.iter().map(|(_, stem, case)| (case.flags.clone(), stem.clone())).collect(),
        compiled: Mutex::default(),
    });
    let case = |(name, stem, directives)| Kernels { name, stem, directives, owner: owner.clone() };
    Ok(found.into_iter().map(case).collect())
}

/// The names that a file's kernels may have.
fn symbols(stem: &str) -> [String; 3] {
    ["", "_spmd", "_generic"].map(|suffix| format!("{stem}{suffix}"))
}

impl Crate {
    /// Its bitcode, and the driver that links it.
    fn compile(&self, session: &Session) -> Result<(PathBuf, Driver)> {
        let mut compiled = self.compiled.lock().expect("a case panicked");
        if let Some(compiled) = &*compiled {
            return Ok(compiled.clone());
        }
        let bitcode = session.work_dir.join(cache::digest(&self.dir)).with_extension("bc");
        fs::create_dir_all(&session.work_dir).at(&session.work_dir)?;
        let mut build = session.gcnrt.command("build");
        build.arg(&self.dir).arg("--bitcode").arg("--output").arg(&bitcode);
        output(build.arg("--target-dir").arg(self.workspace.device_target_dir()))?;
        Ok(compiled.insert((bitcode, self.workspace.driver()?)).clone())
    }
}

impl Kernels {
    /// Links one image for all the selected cases that have this one's flags.
    fn link(&self, session: &Session, config: Config) -> Result<PathBuf> {
        let (bitcode, driver) = self.owner.compile(session)?;
        let flags = &self.directives.flags;
        let sharers = self.owner.selected.iter().filter(|(others, _)| others == flags);
        let kept: Vec<_> = sharers
            .flat_map(|(_, stem)| symbols(stem))
            .map(|kernel| format!("{kernel},{kernel}{}", KernelEnvironment::SUFFIX))
            .collect();
        let dir = session.case_dir(&format!("kernels-{}", cache::digest((flags, &kept))), config);
        let _lock = cache::lock(&dir)?;

        let runtime = driver.runtime_dir.join(RUNTIME_FILE);
        let sources = (fs::read(&bitcode).at(&bitcode)?, fs::read(&runtime).at(&runtime)?);
        let inputs = &[dir.join("kernels.bc"), driver.llvm.assemble(&constants(flags)?)?];
        let (image, Config { target, level, wave64, .. }) = (dir.join("kernels.hsaco"), config);
        cache::refresh(&image, (sources, &session.build_digest), |output| {
            let mut opt = driver.llvm.command("opt")?;
            opt.args(["-passes=internalize,globaldce", "-internalize-public-api-list"]);
            run(opt.arg(kept.join(",")).arg(&bitcode).arg("-o").arg(&inputs[0]))?;
            driver.link_code_object(&DeviceLink { inputs, target, wave64, level, output })
        })?;
        Ok(image)
    }

    /// The arguments of `gcnrt launch` that follow the kernel's name, for each launch.
    fn launches(&self) -> Vec<Vec<String>> {
        let shaped =
            |(teams, threads)| vec![format!("--teams={teams}"), format!("--threads={threads}")];
        match &self.directives.args[..] {
            [] => SHAPES.map(shaped).into(),
            own => vec![own.into()],
        }
    }
}

/// The IR of the constants by which a compiler tells the runtime its flags, from `NAME=VALUE` words.
fn constants(flags: &[String]) -> Result<String> {
    let define = |flag: &String| {
        let (name, value) = flag.split_once('=').context("a kernel's @flags are NAME=VALUE")?;
        Ok(format!("@{name} = hidden addrspace(1) constant i32 {value}\n"))
    };
    flags.iter().map(define).collect()
}

impl Case for Kernels {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> &str {
        "kernels"
    }

    fn directives(&self) -> &Directives {
        &self.directives
    }

    fn can_be_built(&self, config: &Config) -> bool {
        config.extra.is_none()
    }

    fn run(&self, session: &Session, config: Config) -> Result<Option<Problem>> {
        let image = self.link(session, config)?;
        session.record(&image);
        let object = CodeObject::parse(&fs::read(&image).at(&image)?)?;
        let names = symbols(&self.stem);
        let kernels: Vec<_> = names.iter().filter(|k| object.kernel(k).is_some()).collect();
        ensure!(!kernels.is_empty(), "{}: no kernel is one of {names:?}", self.name);
        let limit = self.directives.timeout.unwrap_or(session.timeout);
        for arguments in self.launches() {
            for kernel in &kernels {
                for seed in session.seeds(&self.directives) {
                    let mut launch = session.device_command("launch", config, seed);
                    launch.args(&self.directives.run_options).envs(self.directives.env.clone());
                    launch.arg(&image).arg(kernel).args(&arguments);
                    if let Some(problem) = judge(&self.directives, &launch, limit)? {
                        return Ok(Some(problem));
                    }
                }
            }
        }
        Ok(None)
    }
}
