//! The one-word compilers, and build systems that are told nothing else.

use std::fs;

use harness::setup;
use toolchain::Llvm;
use toolchain::process::shell_words;

use crate::project::{Project, SUM, SUM_OUTPUT};

/// A library in C and one in Fortran, and a program in C++ that fails unless both run on a device.
const SOURCES: [(&str, &str); 3] = [
    (
        "in_c.c",
        "#include <omp.h>
        int in_c(void) {
          int on_host = 1;
        #pragma omp target map(on_host)
          on_host = omp_is_initial_device();
          return on_host;
        }",
    ),
    (
        "in_fortran.f90",
        "integer function in_fortran() bind(c)
          include 'omp_lib.h'
          logical :: on_host
          !$omp target map(from: on_host)
          on_host = omp_is_initial_device()
          print '(a, f4.1)', 'formatted', 1.5
          !$omp end target
          in_fortran = merge(1, 0, on_host)
        end",
    ),
    (
        "main.cpp",
        "extern \"C\" int in_c(), in_fortran();\nint main() { return in_c() + in_fortran(); }",
    ),
];

#[test]
fn each_compiler_answers_as_llvms_does() {
    let (project, llvm) = (Project::with(&[]), Llvm::find().unwrap());
    project.gcnrt("--version").succeeds();
    for name in ["clang", "clang++", "flang"] {
        let original = shell_words([llvm.tool(name).unwrap()]);
        for question in ["--version", "-dumpversion", "--help", "-v 2>&1"] {
            let answer = project.shell(&format!("{original} {question}")).succeeds();
            project.shell(&format!("gcnrt-{name} {question}")).prints(&answer.stdout);
        }
    }
}

#[test]
fn under_the_toolchain_file_any_test_runs_on_the_device() {
    let project = Project::with(&SOURCES);
    let top = "cmake_minimum_required(VERSION 3.19)
        project(mixed C CXX Fortran)
        set(CMAKE_C_FLAGS -O1)
        find_package(OpenMP REQUIRED COMPONENTS C Fortran)
        add_library(parts STATIC in_c.c in_fortran.f90)
        target_link_libraries(parts OpenMP::OpenMP_C OpenMP::OpenMP_Fortran)
        add_executable(app main.cpp)
        target_link_libraries(app parts)
        target_precompile_headers(app PRIVATE <cstdio>)
        if(NOT EXISTS ${CMAKE_CXX_COMPILER_CLANG_SCAN_DEPS})
          message(FATAL_ERROR [[CMake 3.28 needs the scanner for C++20]])
        endif()
        enable_testing()
        add_test(NAME plain COMMAND app)
        add_subdirectory(below)";
    let below = r#"add_test(NAME script COMMAND sh -c "\"$0\" 'an argument'" $<TARGET_FILE:app>)"#;
    fs::create_dir(project.path("below")).unwrap();
    fs::write(project.path("CMakeLists.txt"), top).unwrap();
    fs::write(project.path("below/CMakeLists.txt"), below).unwrap();
    let build = r#"cmake -B build --toolchain "$(gcnrt flags --cmake-toolchain)" -DGCNRT_ARCH=gfx942 &&
        cmake --build build"#;
    assert_eq!(project.shell(build).succeeds().stderr, "");
    assert_eq!(project.images("build/app")[0].target.processor.name, "gfx942");
    for (folder, tests) in [("build", 2), ("build/below", 1)] {
        let ran = project.shell(&format!("cd {folder} && ctest -V")).succeeds();
        assert_eq!(ran.stdout.matches("formatted 1.5").count(), tests, "{ran:#?}");
    }
    project.shell("GCNRT_LAUNCHER=nowhere build/app").ends(2, &["cannot run nowhere"]);
}

#[test]
fn meson_builds_three_languages_and_tests_them_on_the_device() {
    let project = Project::with(&SOURCES);
    let text = "project('mixed', 'c', 'cpp', 'fortran')
        parts = static_library('parts', 'in_c.c', 'in_fortran.f90', dependencies: dependency('openmp'))
        test('app', executable('app', 'main.cpp', link_with: parts, link_language: 'fortran'))";
    fs::write(project.path("meson.build"), text).unwrap();
    let folder = shell_words([setup::provide(setup::meson).unwrap()]);
    let meson = "python3 -m mesonbuild.mesonmain";
    let line = format!(
        "export PYTHONPATH={folder} CC=gcnrt-clang CXX=gcnrt-clang++ FC=gcnrt-flang
        gcnrt --version && {meson} setup build && GCNRT_LAUNCHER=gcnrt {meson} test -v -C build"
    );
    let ran = project.shell(&line).succeeds();
    assert!(ran.stdout.contains("formatted 1.5"), "{ran:#?}");
}

#[test]
fn the_flags_give_the_image_that_the_compiler_does() {
    let project = Project::with(&[("app.c", SUM)]);
    let clang = shell_words([Llvm::find().unwrap().tool("clang").unwrap()]);
    // At this level, the link has a fault to work round.
    let flags = "-O0 -fcf-protection -Wl,--gc-sections app.c";
    let line =
        format!(r#"gcnrt cc {flags} -o ours && eval "{clang} {flags} $(gcnrt flags) -o app""#);
    project.shell(&line).succeeds();
    assert!(project.image_bytes("ours") == project.image_bytes("app"));
    project.gcnrt("run ./app").prints(SUM_OUTPUT);
}
