//! The commands of `docs/tutorial.md`, step by step.

use std::fs;

use serde_json::Value;

use crate::project::Project;

const SOURCE: &str = include_str!("../../../examples/c/dot.c");
const PAGE: &str = include_str!("../../../docs/tutorial.md");
const ANSWER: &str = "900000\n";

#[test]
fn the_plain_loop_gives_the_answer() {
    step(1).shell("./dot").prints(ANSWER);
}

#[test]
fn the_check_finds_the_race_at_its_line() {
    let project = step(2);
    assert_ne!(project.gcnrt("run --seed 1 ./dot").succeeds().stdout, ANSWER);

    let report = project.gcnrt("run --check ./dot").ends(1, &[]).stderr;
    for text in ["data race", "write of `sum`", "dot.c:22", "`--seed 1` repeats this"] {
        assert_both_show(&report, text);
    }
}

#[test]
fn the_profile_blames_the_atomic_update() {
    let project = step(3);
    project.gcnrt("run --check ./dot").prints(ANSWER);

    let profile = project.gcnrt("run --seed 1 --profile ./dot").prints(ANSWER).stderr;
    assert_both_show(&profile, "target region in dot, line 24");
    let mut by_line = profile.lines().skip_while(|line| !line.ends_with("source line"));
    assert_both_show(by_line.nth(1).expect(&profile), "dot.c:27");
}

#[test]
fn the_reduction_executes_far_less_and_keeps_its_occupancy() {
    let project = step(4);
    let (before, after) = (only_launch(&step(3)), only_launch(&project));
    for count in ["instructions", "atomics"] {
        let (old, new) = (before[count].as_u64().unwrap(), after[count].as_u64().unwrap());
        assert!(old > 10 * new, "{count}: {old}, then {new}");
    }
    assert_eq!(before["barriers"].as_u64(), Some(0));
    assert!(after["barriers"].as_u64().unwrap() > 0, "{after}");
    assert!(after["lds_bytes"].as_u64().unwrap() > 0, "{after}");

    let shown = project.gcnrt("inspect dot").succeeds().stdout;
    for text in [
        "kernel: target region in dot, line 30",
        "stack      0 bytes fixed",
        "8 of 8 waves per SIMD",
        "spmd mode",
        "1 image, 1 kernel, 0 problems",
    ] {
        assert_both_show(&shown, text);
    }
}

/// A project whose `./dot` is that step of the tutorial.
fn step(number: u32) -> Project {
    let project = Project::with(&[("dot.c", SOURCE)]);
    project
        .gcnrt(&format!("cc --offload-arch=gfx90a -O2 -g -DSTEP={number} dot.c -o dot"))
        .succeeds();
    project
}

/// The counts of a checked run that gives the right answer.
fn only_launch(project: &Project) -> Value {
    project.gcnrt("run --check --stats stats.json ./dot").prints(ANSWER);
    let text = fs::read_to_string(project.path("stats.json")).unwrap();
    let stats: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(stats["launches"].as_array().unwrap().len(), 1, "{stats}");
    stats["launches"][0].clone()
}

#[track_caller]
fn assert_both_show(output: &str, text: &str) {
    assert!(output.contains(text), "the output lacks `{text}`:\n{output}");
    assert!(PAGE.contains(text), "the tutorial lacks `{text}`");
}
