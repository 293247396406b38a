//! Each way for a program to go wrong on a device ends with a message that names the cause.

use crate::project::{Project, SUM};

/// Runs one statement in a target region.
fn run(statement: &str) -> crate::project::Outcome {
    let source = format!(
        "int main(void) {{\n#pragma omp target\n{{\n#ifdef __AMDGCN__\n{statement};\n#endif\n}}\n}}"
    );
    Project::compiled(&source, "-O1 -g").run("")
}

#[test]
fn a_wild_pointer() {
    run("*(volatile int *)0x123456780 = 1").ends(1, &["0x123456780", "main", "app.c:5"]);
}

#[test]
fn a_report_names_a_region_once_however_often_it_was_outlined() {
    let source = "int main(void) {\n#pragma omp target teams distribute parallel for\n\
                  for (int i = 0; i < 9; i++)\n*(volatile int *)0x123456780 = 1;\n}";
    let report = Project::compiled(source, "-O2 -g").run("").ends(1, &["app.c:4"]).stderr;
    assert_eq!(
        report.lines().filter(|line| line.contains("in `target region")).count(),
        1,
        "{report}"
    );
}

#[test]
fn a_checked_run_names_its_seed_which_is_1_by_default() {
    let source = "int main(void) {\n#pragma omp target\n__builtin_trap();\n}";
    let project = Project::compiled(source, "-O1");
    project.gcnrt("run --check ./app").ends(1, &["`--seed 1` repeats this"]);
    project.gcnrt("run --check --seed 2 ./app").ends(1, &["`--seed 2` repeats this"]);
}

#[test]
fn a_trap() {
    run("__builtin_trap()").ends(1, &["trap", "main"]);
}

#[test]
fn an_unknown_instruction() {
    run(r#"__asm__ volatile("s_setvskip 0, 0")"#).ends(1, &["s_setvskip"]);
}

#[test]
fn an_image_for_another_processor() {
    Project::compiled(SUM, "-O1")
        .gcnrt("run --simulate gfx942 ./app")
        .ends(2, &["is for gfx90a, but the simulated device is gfx942", "--simulate gfx90a"]);
}

#[test]
fn a_truncated_program() {
    let project = Project::compiled(SUM, "-O1");
    project.shell("truncate -s -3000 app").succeeds();
    project.run("").ends(2, &["./app: at offset", "the data ends"]);
}

#[test]
fn a_copy_past_a_buffers_end_fails_and_the_program_goes_on() {
    let source = "#include <omp.h>\nint main(void) {\n  static char host[400];\n  void *buffer = omp_target_alloc(100, 0);\n  \
                  return omp_target_memcpy(buffer, host, 400, 0, 0, 0, omp_get_initial_device()) ? 7 : 0;\n}";
    Project::compiled(source, "-O1").run("").ends(7, &["the 400 bytes at"]);
}
