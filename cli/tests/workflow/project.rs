//! A user's folder, with a space in its path.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use code_object::CodeObject;
use tempfile::TempDir;

pub const GCNRT: &str = env!("CARGO_BIN_EXE_gcnrt");

/// Sums on the device, and prints `4950 on the device`.
pub const SUM: &str = r#"
#include <omp.h>
#include <stdio.h>
int main(void) {
  int sum = 0, on_host = 1;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(min : on_host)
  for (int i = 0; i < 100; i++) sum += i, on_host = omp_is_initial_device();
  printf("%d on the %s\n", sum, on_host ? "host" : "device");
}"#;
pub const SUM_OUTPUT: &str = "4950 on the device\n";

pub struct Project(TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::with_prefix("my project ").unwrap());
        for (name, text) in files {
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    /// A project whose `./app` is `source`, compiled for gfx90a with `flags`.
    pub fn compiled(source: &str, flags: &str) -> Self {
        let project = Self::with(&[("app.c", source)]);
        project.gcnrt(&format!("cc --offload-arch=gfx90a app.c -o app {flags}")).succeeds();
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a line of shell in the folder, with `gcnrt` on the `PATH`.
    pub fn shell(&self, line: &str) -> Outcome {
        let mut shell = Command::new("timeout");
        let script = format!("PATH=\"${{0%/*}}:$PATH\"; {line}");
        shell.args(["300", "sh", "-c", &script, GCNRT]).current_dir(&self.0);
        let output = shell.env_remove("LD_LIBRARY_PATH").output().unwrap();
        Outcome {
            line: line.into(),
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    pub fn gcnrt(&self, args: &str) -> Outcome {
        self.shell(&format!("gcnrt {args}"))
    }

    /// Simulates `./app` on gfx90a, with `variables` set.
    pub fn run(&self, variables: &str) -> Outcome {
        self.shell(&format!("{variables} gcnrt run --simulate gfx90a ./app"))
    }

    pub fn images(&self, name: &str) -> Vec<CodeObject> {
        code_object::code_objects(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// The bytes of a program's only image.
    pub fn image_bytes(&self, name: &str) -> Vec<u8> {
        let mut found = Vec::new();
        code_object::for_each_image(&fs::read(self.path(name)).unwrap(), |image| {
            found.push(image.bytes().to_vec());
            Ok(())
        })
        .unwrap();
        assert_eq!(found.len(), 1);
        found.remove(0)
    }
}

#[derive(Debug)]
pub struct Outcome {
    line: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.ends(0, &[])
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        let outcome = self.succeeds();
        assert_eq!(outcome.stdout, stdout, "{}: {}", outcome.line, outcome.stderr);
        outcome
    }

    /// Expects an exit status, and each of `mentions` on stderr.
    #[track_caller]
    pub fn ends(self, status: i32, mentions: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        for text in mentions {
            assert!(self.stderr.contains(text), "stderr lacks `{text}`: {self:#?}");
        }
        self
    }
}
