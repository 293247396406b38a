//! One seed: its program is built and run twice, and both runs must print the same.
//!
//! The seed's folder is left behind only if it fails.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use harness::finished::Finished;
use harness::gcnrt::Gcnrt;
use program_generator::{Language, Program};
use toolchain::{At, Llvm};

use super::config::Config;

const BUILD_LIMIT: Duration = Duration::from_secs(120);

pub struct Runner {
    pub gcnrt: Gcnrt,
    pub llvm: Llvm,
    /// The user's flags for the device's build.
    pub flags: Vec<String>,
    pub timeout: Duration,
    pub work_dir: PathBuf,
}

impl Runner {
    /// Says what went wrong, if anything did, and how to repeat it. An error is the harness's own.
    pub fn attempt(&self, seed: u64, program: &Program, config: &Config) -> Result<Option<String>> {
        let dir = self.work_dir.join(seed.to_string());
        if dir.exists() {
            fs::remove_dir_all(&dir).at(&dir)?;
        }
        fs::create_dir_all(&dir).at(&dir)?;
        let failure = self.compare(seed, program, config, &dir)?;
        match &failure {
            Some(text) => fs::write(dir.join("failure.txt"), text).at(&dir)?,
            None => fs::remove_dir_all(&dir).at(&dir)?,
        }
        Ok(failure)
    }

    fn compare(
        &self,
        seed: u64,
        program: &Program,
        config: &Config,
        dir: &Path,
    ) -> Result<Option<String>> {
        let (file, compiler, subcommand) = match program.language {
            Language::C => ("program.c", "clang", "cc"),
            Language::Cxx => ("program.cpp", "clang++", "c++"),
            Language::Fortran => ("program.f90", "flang", "fc"),
        };
        let [source, sequential, offloaded] =
            [file, "sequential", "offloaded"].map(|it| dir.join(it));
        fs::write(&source, &program.source).at(&source)?;

        let mut build_reference = self.llvm.command(compiler)?;
        build_reference.args(["-w", "-O0", "-fuse-ld=lld"]).arg(&source).arg("-o").arg(&sequential);
        let mut build = self.gcnrt.command(subcommand);
        build.arg("-w").args(program.openmp_flags);
        if program.language == Language::Fortran {
            // Each seed's module file goes in its own folder.
            build_reference.arg("-J").arg(dir);
            build.arg("-J").arg(dir);
        } else {
            build.arg("-fno-crash-diagnostics");
        }
        build.arg(format!("--offload-arch={}", config.target));
        build
            .args(&config.flags)
            .args(&self.flags)
            .arg(&source)
            .args(["-lm", "-o"])
            .arg(&offloaded);
        let mut run = self.gcnrt.command("run");
        // The simulator's own seed makes a failure repeat, and keeps it on one host thread.
        run.arg(format!("--simulate={}", config.target)).arg(format!("--seed={seed}"));
        run.arg(&offloaded).env("OMP_TARGET_OFFLOAD", "MANDATORY");

        let (mut commands, mut outputs) = (String::new(), Vec::new());
        for (what, command, limit) in [
            ("the sequential build", build_reference, BUILD_LIMIT),
            ("the sequential run", Command::new(&sequential), self.timeout),
            ("the build", build, BUILD_LIMIT),
            ("the run", run, self.timeout),
        ] {
            let finished = Finished::run(&command, limit)?;
            if !finished.succeeded() {
                let end = finished.status.map_or_else(
                    || format!("did not finish in {} s", limit.as_secs_f64()),
                    |status| format!("ended with {status}"),
                );
                return Ok(Some(format!("{what} {end}\n{commands}{}", finished.transcript())));
            }
            commands += &format!("$ {}\n", finished.line);
            outputs.push(finished.stdout);
        }
        Ok(first_difference(&outputs[1], &outputs[3]).map(|text| format!("{text}\n{commands}")))
    }
}

fn first_difference(expected: &str, actual: &str) -> Option<String> {
    let [expected, actual] = [expected, actual].map(|text| Vec::from_iter(text.lines()));
    let index =
        (0..expected.len().max(actual.len())).find(|&i| expected.get(i) != actual.get(i))?;
    let show = |lines: &[&str]| lines.get(index).map_or("nothing".into(), |it| format!("`{it}`"));
    Some(format!("expected {}, got {}", show(&expected), show(&actual)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_missing_or_extra_line_is_a_difference() {
        assert_eq!(first_difference("a\nb\n", "a\nb\n"), None);
        assert_eq!(first_difference("a\nb\nc\n", "a\nx\ny\n").unwrap(), "expected `b`, got `x`");
        assert_eq!(first_difference("a\nb\n", "a\n").unwrap(), "expected `b`, got nothing");
        assert_eq!(first_difference("", "a\n").unwrap(), "expected nothing, got `a`");
    }
}
