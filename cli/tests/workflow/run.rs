//! `gcnrt run`, when nothing goes wrong on the device.

use std::path::Path;

use crate::project::{Project, SUM, SUM_OUTPUT};

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let outcome = Project::with(&[]).gcnrt(r#"run sh -c 'echo "$@"; exit 7' - --seed 'a b'"#);
    assert_eq!(outcome.ends(7, &[]).stdout, "--seed a b\n");
}

#[test]
fn it_says_when_it_simulates_unasked() {
    let project = Project::with(&[("app.c", SUM)]);
    project.gcnrt("cc -O1 --offload-arch=gfx942 app.c -o app").succeeds();
    assert_eq!(project.gcnrt("run --simulate GFX942 ./app").prints(SUM_OUTPUT).stderr, "");

    // This hides any GPU from ROCm.
    let unasked = project.shell("ROCR_VISIBLE_DEVICES=-1 gcnrt run ./app");
    unasked.prints(SUM_OUTPUT).ends(0, &["no AMD GPU was found; simulating gfx942"]);
    project.shell("ROCR_VISIBLE_DEVICES=-1 gcnrt run --hardware ./app").ends(2, &["error: "]);
}

#[test]
fn the_simulator_never_passes_for_a_gpu() {
    let nested = Project::with(&[]).gcnrt("run --simulate gfx90a gcnrt run --hardware true");
    nested.ends(2, &["is the simulator, not a GPU"]);
}

#[test]
fn the_simulated_device_takes_the_programs_features() {
    let project = Project::with(&[("app.c", SUM)]);
    project.gcnrt("cc -O1 --offload-arch=gfx90a:sramecc- app.c -o app").succeeds();
    project.gcnrt("run --seed 1 ./app").prints(SUM_OUTPUT);
}

#[test]
fn nothing_falls_back_to_the_host_unnoticed() {
    let project = Project::compiled(SUM, "-O1");
    project.gcnrt("run printenv OMP_TARGET_OFFLOAD").prints("MANDATORY\n");
    project
        .run("OMP_TARGET_OFFLOAD=disabled")
        .prints("4950 on the host\n")
        .ends(0, &["warning: with OMP_TARGET_OFFLOAD=disabled"]);

    // Behind a script the images cannot be seen, so it is libomptarget that must refuse.
    let hidden = project.gcnrt("run --simulate gfx942 sh -c ./app");
    assert!(hidden.status != Some(0) && hidden.stdout.is_empty(), "{hidden:#?}");

    project.gcnrt("cc --offload-host-only --offload-arch=gfx90a -c app.c").succeeds();
    project.shell("gcnrt cc app.o -o app").succeeds();
    assert!(project.run("").stderr.contains("has no kernel for an AMD GPU"));
}

#[test]
fn a_seed_repeats_the_counts() {
    let project = Project::compiled(SUM, "-O1");
    let counts = || {
        project.gcnrt("run --seed 5 --stats 'my stats.json' ./app").prints(SUM_OUTPUT);
        let mut launch = only_launch(&project.path("my stats.json"));
        assert!(launch.as_object_mut().unwrap().remove("seconds").is_some());
        launch
    };
    let first = counts();
    assert!(first["instructions"].as_u64().unwrap() > 100, "{first}");
    assert!(first["kernel"].as_str().unwrap().contains("main"), "{first}");
    assert_eq!(first, counts());
    project.gcnrt("run --stats nowhere/stats.json ./app").ends(2, &["nowhere/stats.json"]);
}

#[test]
fn the_profile_names_source_lines() {
    let project = Project::compiled(SUM, "-O1 -g");
    project.gcnrt("run --profile ./app").prints(SUM_OUTPUT).ends(0, &["app.c:7"]);
}

#[test]
fn a_program_that_cannot_start_is_explained() {
    let project = Project::with(&[("app", "")]);
    project.gcnrt("run app").ends(2, &["no program `app` on the PATH", "write ./app"]);
    project.gcnrt("run ./app").ends(2, &["cannot run ./app", "Permission denied"]);
    project.gcnrt("run ./absent").ends(2, &["./absent", "No such file"]);
}

pub fn only_launch(stats: &Path) -> serde_json::Value {
    let stats: serde_json::Value = serde_json::from_slice(&std::fs::read(stats).unwrap()).unwrap();
    let [launch] = &stats["launches"].as_array().unwrap()[..] else { panic!("{stats}") };
    launch.clone()
}

#[test]
fn what_cannot_run_is_named() {
    let project = Project::compiled(SUM, "-O1 -mcode-object-version=4");
    project.run("").ends(2, &["is of version 4", "without -mcode-object-version=4"]);
    std::fs::write(project.path("k.hsaco"), project.image_bytes("app")).unwrap();
    project
        .shell("chmod +x k.hsaco; gcnrt run ./k.hsaco")
        .ends(2, &["not a program", "gcnrt launch ./k.hsaco __omp_offloading"]);
}
