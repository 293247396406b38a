//! `gcnrt cc`, `c++`, `fc`, `flags`, `build` and `doctor`.

use std::fs;

use code_object::{Binding, Visibility};
use gcnrt_abi::processor::WaveSize;
use toolchain::process::{output, shell_words};
use toolchain::{Llvm, Workspace};

use crate::project::{GCNRT, Project, SUM, SUM_OUTPUT};

#[test]
fn the_environment_is_weak_protected_and_48_bytes() {
    let project = Project::compiled(SUM, "-O3");
    let image = project.images("app").remove(0);
    let symbol = image.symbol("__omp_rtl_device_environment").unwrap();
    assert_eq!(
        (symbol.binding, symbol.visibility, symbol.size),
        (Binding::Weak, Visibility::Protected, 48)
    );
    let leaked = |name: &str| name.starts_with("__kmpc") || name.starts_with("omp_");
    assert!(!image.symbols.iter().any(|symbol| symbol.is_exported() && leaked(&symbol.name)));
}

#[test]
fn a_host_only_program_builds_without_warnings_and_runs_by_itself() {
    let source = "#include <gcnrt.h>\n#include <stdio.h>\nint main(void) { puts(\"host\"); }";
    let project = Project::with(&[("a.c", source), ("b.S", ".section .note.GNU-stack")]);
    let built =
        project.shell("gcnrt cc -Wall -Werror -c a.c b.S && gcnrt cc -Werror ?.o && ./a.out");
    assert_eq!(built.prints("host\n").stderr, "");
}

#[test]
fn without_a_processor_the_code_is_still_for_a_device() {
    let project = Project::with(&[("app.c", SUM)]);
    project.shell("gcnrt cc -O1 app.c && gcnrt run ./a.out").prints(SUM_OUTPUT);
}

#[test]
fn the_compilers_failure_is_passed_on() {
    Project::with(&[("a.c", "int x = ;")]).gcnrt("cc -c a.c").ends(1, &["expected expression"]);
}

#[test]
fn wave64_reaches_the_runtimes_own_functions() {
    // The pointer keeps the runtime's `strlen` out of line, and lanes leave its loop one by one.
    let source = r#"
        #include <string.h>
        int main(void) {
          char text[128] = {0};
          int sum = 0;
          memset(text, 'x', 127);
        #pragma omp target parallel for num_threads(128) reduction(+ : sum)
          for (int i = 0; i < 128; i++) {
            size_t (*volatile length)(const char *) = strlen;
            sum += length(text + i);
          }
          return sum != 127 * 128 / 2;
        }"#;
    let project = Project::with(&[("app.c", source)]);
    for (flag, wave, mask, other_mask) in [
        ("", WaveSize::Wave32, "_b32 exec_lo,", "_b64 exec,"),
        ("-mwavefrontsize64", WaveSize::Wave64, "_b64 exec,", "_b32 exec_lo,"),
    ] {
        project
            .gcnrt(&format!("cc -O2 -Werror --offload-arch=gfx1100 {flag} app.c -o app"))
            .succeeds();
        assert_eq!(project.images("app")[0].kernels[0].resources.wave, wave);

        fs::write(project.path("image"), project.image_bytes("app")).unwrap();
        let mut objdump = Llvm::find().unwrap().command("llvm-objdump").unwrap();
        objdump.arg("--disassemble-symbols=strlen").arg(project.path("image"));
        let listing = output(&mut objdump).unwrap();
        assert!(listing.contains(mask) && !listing.contains(other_mask), "{listing}");
        project.gcnrt("run --simulate gfx1100 ./app").succeeds();
    }
}

#[test]
fn a_link_for_another_wave_size_is_refused() {
    let project = Project::with(&[("app.c", SUM)]);
    project.gcnrt("cc -O1 --offload-arch=gfx1100 -mwavefrontsize64 -c app.c").succeeds();
    project
        .gcnrt("cc --offload-arch=gfx1100 app.o -o app")
        .ends(1, &["compiled for 64 lanes on gfx1100, but linked for 32", "-mwavefrontsize64"]);
    assert!(!project.path("app").exists());
}

#[test]
fn a_generic_kernel_links_without_llvms_false_alarm() {
    let source = shell_words([Workspace::here().root.join("benches/workloads/fork_join.c")]);
    let generic = "-openmp-opt-disable-spmdization";
    let args = format!("-O3 -mllvm {generic} -Xoffload-linker -plugin-opt={generic} {source}");
    let built = Project::with(&[]).shell(&format!("gcnrt cc {args} && gcnrt run --seed 1 ./a.out"));
    assert_eq!(built.prints("ok\n").stderr, "");
}

#[test]
fn a_heap_limit_must_be_a_size() {
    Project::with(&[]).gcnrt("cc --heap-limit=lots a.c").ends(2, &["--heap-limit=lots"]);
}

#[test]
fn the_flags_serve_a_plain_clang_even_with_a_space_in_the_cache_or_damage() {
    let clang = shell_words([Llvm::find().unwrap().tool("clang").unwrap()]);
    let libraries = shell_words([toolchain::rocm::device_libraries().unwrap()]);
    let line = format!(
        r#"export GCNRT_CACHE="$PWD/cache" GCNRT_DEVICE_LIBS={libraries}
        eval "{clang} -Werror -O1 $(gcnrt flags --compile --arch GFX942) -c app.c" &&
        eval "{clang} -Werror $(gcnrt flags --link --arch gfx942 --heap-limit 16M) app.o" &&
        gcnrt run --simulate gfx942 ./a.out"#
    );
    let project = Project::with(&[("app.c", SUM)]);
    project.shell(&line).prints(SUM_OUTPUT);

    // Files that are damaged, but keep their length, are replaced.
    let damage =
        "find cache -type f -size +0 ! -name '*.stamp' -exec sh -c 'printf XXXX 1<>\"$0\"' {} ';'";
    project.shell(&format!("{damage} && {line}")).prints(SUM_OUTPUT);
}

#[test]
fn a_cache_that_cannot_be_made_is_named_with_the_variable_that_moves_it() {
    let project = Project::with(&[("app.c", SUM)]);
    let line = "GCNRT_CACHE=app.c/cache gcnrt cc app.c";
    project.shell(line).ends(2, &["app.c/cache", "GCNRT_CACHE can name another folder"]);
}

#[test]
fn a_missing_clang_is_named_with_the_command_that_gets_it() {
    let project = Project::with(&[]);
    let without_clang = format!("GCNRT_LLVM= PATH=. {}", shell_words([GCNRT]));
    project
        .shell(&format!("{without_clang} cc a.c"))
        .ends(2, &["cannot find clang 22", "apt-get install", "clang-22"]);
    let doctor = project.shell(&format!("{without_clang} doctor")).ends(1, &[]);
    assert!(doctor.stdout.contains("missing  LLVM") && doctor.stdout.contains("apt-get install"));
    let found = format!("found    LLVM          {}", toolchain::Llvm::find().unwrap().version());
    assert!(project.gcnrt("doctor").succeeds().stdout.contains(&found));
}

#[test]
fn another_clang_is_refused_with_the_reason() {
    let project = Project::with(&[("clang", "#!/bin/sh\necho 19.1.7")]);
    project
        .shell(&format!("chmod +x clang; GCNRT_LLVM= PATH=. {} cc a.c", shell_words([GCNRT])))
        .ends(2, &["LLVM 19.1.7", "needs LLVM 22 or 23", "the runtime is LLVM bitcode"]);
}

#[test]
fn a_rust_crate_becomes_a_code_object_or_part_of_a_c_program() {
    let workspace = Workspace::here();
    let crate_and_target = shell_words([
        workspace.root.join("compiler/toolchain/tests/fixture"),
        "--target-dir".into(),
        workspace.device_target_dir(),
    ]);
    let source = r#"
        #pragma omp declare target
        unsigned lanes(void);
        #pragma omp end declare target
        #pragma omp begin declare variant match(device = {kind(host)})
        unsigned lanes(void) { return 1; }
        #pragma omp end declare variant
        int main(void) {
          int count = 0;
        #pragma omp target map(count)
          count = lanes();
          return count;
        }"#;
    let project = Project::with(&[("app.c", source)]);

    project
        .gcnrt(&format!("build {crate_and_target} --arch gfx942,gfx1100 -o k.hsaco"))
        .prints("k.hsaco\n");
    let image = project.images("k.hsaco").remove(0);
    assert_eq!(image.target.processor.name, "gfx942");
    for (processor, lanes) in [("gfx942", 64), ("gfx1100", 32)] {
        let launch = "launch k.hsaco store_lanes --teams 1 --threads 1 out:4:lanes";
        project.gcnrt(&format!("{launch} --simulate {processor}")).succeeds();
        assert_eq!(fs::read(project.path("lanes")).unwrap(), u32::to_le_bytes(lanes));
    }

    project.gcnrt(&format!("build {crate_and_target} --bitcode -o k.bc")).succeeds();
    project.gcnrt("cc -O1 --offload-arch=gfx90a app.c -Xoffload-linker k.bc -o app").succeeds();
    project.run("").ends(64, &[]);
}

#[test]
fn completions_know_the_commands() {
    let script = Project::with(&[]).gcnrt("completions Bash").succeeds().stdout;
    assert!(script.contains("doctor") && script.contains("--compute-units"));
}
