//! The pass plugin in each way to build, and `--disable-pass`.

use toolchain::Llvm;
use toolchain::process::shell_words;

use crate::project::Project;

/// Prints 42, unless `lastprivate-scalar` is not mended, on the host or on the device.
const LAST_VALUE: &str = r#"
#include <stdio.h>
int main(void) {
  int last = 0;
#pragma omp target simd lastprivate(last)
  for (int i = 0; i < 43; i++) last = i;
  printf("%d\n", last);
}"#;

/// Whether `./app` is right after `build`, in which `$FLAG` is `flag`.
#[track_caller]
fn is_right(build: &str, flag: &str) -> bool {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(app C)\nfind_package(gcnrt REQUIRED)\n\
                 add_executable(app app.c)\ntarget_link_libraries(app PRIVATE gcnrt::offload)\n";
    let project = Project::with(&[("app.c", LAST_VALUE), ("CMakeLists.txt", lists)]);
    let clang = shell_words([Llvm::find().unwrap().tool("clang").unwrap()]);
    project.shell(&format!("CLANG={clang} FLAG={}; {build}", shell_words([flag]))).succeeds();
    project.gcnrt("run --seed 1 ./app").succeeds().stdout == "42\n"
}

#[test]
fn a_pass_is_switched_off_by_its_name_however_that_is_typed() {
    let build = r#"gcnrt cc -g -O2 --offload-arch=gfx90a app.c -o app --disable-pass "$FLAG""#;
    assert!(is_right(build, "scan"));
    assert!(!is_right(build, "scan, Lastprivate_Scalar"));
    assert!(!is_right(build, "ALL"));
}

#[test]
fn the_flags_load_the_plugin_into_a_plain_clang() {
    let build = r#"eval "$CLANG -g -O2 $(gcnrt flags --arch gfx90a $FLAG) app.c -o app""#;
    assert!(is_right(build, ""));
    assert!(!is_right(build, "--disable-pass=lastprivate-scalar"));
}

#[test]
fn the_cmake_package_loads_it_too() {
    let build = r#"cmake . -DCMAKE_C_COMPILER="$CLANG" -Dgcnrt_DIR="$(gcnrt flags --cmake-dir)" \
        -DCMAKE_BUILD_TYPE=RelWithDebInfo -DGCNRT_ARCH=gfx90a "-DGCNRT_DISABLE_PASS=$FLAG" && cmake --build ."#;
    assert!(is_right(build, ""));
    assert!(!is_right(build, "scan;lastprivate-scalar"));
}

#[test]
fn the_passes_find_the_hosts_ir_among_saved_temporaries() {
    let source = "int main(void) {\n  int last = 0;\n#pragma omp target simd lastprivate(last)\n\
                  for (int i = 0; i < 43; i++) last = i;\n  return last;\n}";
    Project::compiled(source, "-O1 -save-temps").run("").ends(42, &[]);
}

#[test]
fn an_unknown_pass_is_refused_with_the_names_that_there_are() {
    let project = Project::with(&[]);
    for command in ["cc a.c", "flags", "build ."] {
        project
            .gcnrt(&format!("{command} --disable-pass=debug-alias"))
            .ends(2, &["no pass called \"debug-alias\"", "lastprivate-scalar"]);
    }
    project.gcnrt("cc a.c --disable-pass").ends(2, &["no pass called \"\""]);
}

#[test]
fn the_doctor_finds_the_plugin_or_says_why_not() {
    let project = Project::with(&[]);
    assert!(project.gcnrt("doctor").succeeds().stdout.contains("found    passes"));
    let without = project.shell("GCNRT_PLUGIN=nowhere.so gcnrt doctor").ends(1, &[]);
    assert!(without.stdout.contains("missing  passes"), "{without:#?}");
}
