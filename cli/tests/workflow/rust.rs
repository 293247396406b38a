//! Projects in Rust: a new one, the example, and a function that C calls.

use std::fs;
use std::path::Path;

use toolchain::Workspace;
use toolchain::process::shell_words;

use crate::project::{GCNRT, Outcome, Project};

const CLIPPY: &str = "cargo clippy --workspace --all-targets -- -Dwarnings";

/// Runs a line of shell. Every project builds in one folder that outlives the test, and shares
/// this checkout's `core`, since most of the time would go on what they have in common.
pub fn with_cargo(project: &Project, line: &str) -> Outcome {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust");
    let device = Workspace::here().device_target_dir();
    let [target, device] = [target, device].map(|path| shell_words([path]));
    project.shell(&format!(
        "export CARGO_TARGET_DIR={target}; mkdir -p {target} {device}; \
         [ -e {target}/gcnrt ] || ln -sT {device} {target}/gcnrt; {line}"
    ))
}

#[test]
fn a_new_project_runs_and_passes_its_tests() {
    let project = Project::with(&[]);
    project.gcnrt("new 'my app'").ends(0, &["created `my-app`", "cd 'my app' && cargo run"]);
    let inside = |line: &str| with_cargo(&project, &format!("cd 'my app' && {line}"));
    let ran = inside("cargo run").prints("[12.0, 24.0, 36.0]\n");
    assert!(!ran.stderr.contains("warning"), "{ran:#?}");
    assert!(inside("cargo test").succeeds().stdout.contains("2 passed"));
    inside(&format!("cargo fmt --all --check && {CLIPPY}")).succeeds();
    let listing = inside("gcnrt inspect \"$CARGO_TARGET_DIR/debug/my-app\"").succeeds();
    assert!(listing.stdout.contains("saxpy"), "{listing:#?}");

    // An edit to a kernel reaches the device, and so does a choice of processor.
    let edit = "sed -i 's/+= a/-= a/' kernels/src/lib.rs";
    let other = "GCNRT_ARCH=gfx942 cargo build && gcnrt run --simulate gfx942";
    inside(&format!("{edit} && {other} \"$CARGO_TARGET_DIR/debug/my-app\""))
        .prints("[8.0, 16.0, 24.0]\n");
}

#[test]
fn a_project_names_a_gcnrt_that_is_not_on_the_path_by_its_own() {
    let project = Project::with(&[]);
    project
        .shell(&format!("gcnrt new near && PATH=/nowhere {} new far", shell_words([GCNRT])))
        .succeeds();
    let config = |name| fs::read_to_string(project.path(name).join(".cargo/config.toml")).unwrap();
    assert!(config("near").contains(r#"runner = ["gcnrt", "run"]"#));
    let own = Path::new(GCNRT).canonicalize().unwrap();
    assert!(config("far").contains(&format!("runner = [{own:?}, \"run\"]")));
}

#[test]
fn a_bad_name_or_a_folder_in_use_is_refused_and_nothing_is_written() {
    let project = Project::with(&[("notes.txt", "mine")]);
    project.gcnrt("new 2fast").ends(2, &["`2fast` cannot name a package", "start with a letter"]);
    project.gcnrt("new 'a\"b'").ends(2, &["cannot name a package"]);
    project.gcnrt("new deps").ends(2, &["has a use for that name"]);
    project.shell("mkdir used; touch used/x; gcnrt new used").ends(2, &["used is not empty"]);
    project.shell("find . | sort").prints(".\n./notes.txt\n./used\n./used/x\n");
}

#[test]
fn the_example_draws_what_the_host_would() {
    let project = Project::with(&[]);
    let example = shell_words([Workspace::here().root.join("examples/rust")]);
    let line = format!(
        "out=$PWD/a.ppm; export GCNRT_ARCH=gfx90a,gfx11-generic; cd {example} && cargo fmt --check -p mandelbrot \
        -p mandelbrot-kernels && {CLIPPY} && cargo run -- \"$out\""
    );
    let ran = with_cargo(&project, &line).succeeds();

    // The same build serves another processor.
    let matrix = format!(
        "export GCNRT_ARCH=gfx90a,gfx11-generic; cd {example} && cargo build --example matrix && \
         gcnrt run --check --simulate gfx1100 \"$CARGO_TARGET_DIR/debug/examples/matrix\""
    );
    with_cargo(&project, &matrix).prints("all 7000 elements are right on gfx1100\n");

    let is_inside = |pixel: usize| {
        let size = 0.45 / 600.0;
        let (re, im) = (-0.95 + (pixel % 600) as f64 * size, 0.35 - (pixel / 600) as f64 * size);
        let step = |&(x, y): &(f64, f64)| Some((x * x - y * y + re, 2.0 * x * y + im));
        std::iter::successors(Some((0.0, 0.0)), step).take(256).all(|(x, y)| x * x + y * y <= 4.0)
    };
    let inside: Vec<_> = (0..240_000).filter(|&pixel| is_inside(pixel)).collect();
    assert!(ran.stdout.starts_with(&format!("{} of 240000 pixels", inside.len())), "{ran:#?}");
    let file = fs::read(project.path("a.ppm")).unwrap();
    let (pixels, _) = file.strip_prefix(b"P6\n600 400\n255\n").unwrap().as_chunks::<3>();
    assert!(inside.iter().all(|&pixel| pixels[pixel] == [0; 3]));
    assert!(std::collections::HashSet::<_>::from_iter(pixels).len() > 50);
}

const LIBRARY: &str = r#"#![no_std]
extern crate alloc;
use gcnrt_device::Float;

#[unsafe(no_mangle)]
pub extern "C" fn root_of_sum(n: i32) -> f64 {
    assert!(n >= 0, "{n} is negative");
    let odd: alloc::vec::Vec<i32> = (0..n).map(|i| 2 * i + 1).collect();
    f64::from(odd.iter().sum::<i32>()).sqrt() * f64::from(n).tanh().ceil()
}"#;

const CALLER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
double root_of_sum(int n);
#pragma omp declare target(root_of_sum)

int main(int argc, char **argv) {
  int first = atoi(argv[1]);
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int n = first; n <= 100; n++) sum += root_of_sum(n);
  printf("%g\n", sum);
}"#;

#[test]
fn a_target_region_in_c_calls_a_rust_function() {
    let project = Project::with(&[("lib.rs", LIBRARY), ("app.c", CALLER)]);
    let build = "gcnrt new mixed && cp lib.rs mixed/kernels/src && \
        gcnrt build mixed/kernels --bitcode -o rust.bc --target-dir \"$CARGO_TARGET_DIR/gcnrt\"";
    with_cargo(&project, build).succeeds();
    let flags = "-fopenmp-offload-mandatory -Xoffload-linker rust.bc";
    project.gcnrt(&format!("cc -O2 --offload-arch=gfx90a,gfx1100 {flags} app.c -o app")).succeeds();
    project.gcnrt("run --simulate gfx90a ./app 0").prints("5050\n");
    project.gcnrt("run --simulate gfx1100 ./app 0").prints("5050\n");
    project.gcnrt("run --simulate gfx90a ./app -1").ends(1, &["lib.rs:7:5: -1 is negative"]);
}
