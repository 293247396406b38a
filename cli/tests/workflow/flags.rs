//! The flags and paths of ordinary builds.

use toolchain::process::shell_words;
use toolchain::{Llvm, host_runtime, rocm};

use crate::project::{Project, SUM, SUM_OUTPUT};

/// Debian's `dpkg-buildflags` with `hardening=+all`, as of Debian 13.
const HARDENING: &str = "-g -O2 -ffile-prefix-map=/src=. -fstack-protector-strong \
    -fstack-clash-protection -fcf-protection -Wl,-z,relro -Wl,-z,now";

/// Prints `4950 F`. No compiler can vectorise its loop.
const FORTRAN: &str = "
use omp_lib
integer :: i, total = 0
logical :: on_host
!$omp target map(total, on_host)
on_host = omp_is_initial_device()
!$omp simd reduction(+:total)
do i = 0, 99
  total = total + i + omp_get_team_num() * omp_get_level()
  if (on_host) stop 3
end do
!$omp end target
print '(i0, l2)', total, on_host
end";

#[test]
fn a_hardened_build_with_simd_and_without_unused_sections_is_quiet() {
    let source = SUM.replace("parallel for", "parallel for simd");
    let project = Project::with(&[("app.c", &source), ("app.f90", FORTRAN)]);
    let c = "-Werror -Wformat -Werror=format-security -Wdate-time -D_FORTIFY_SOURCE=2 \
        -ffunction-sections -fdata-sections";
    let built =
        project.shell(&format!("gcnrt-clang {HARDENING} {c} -Wl,--gc-sections app.c -o app"));
    assert_eq!(built.prints("").stderr, "");
    project.run("").prints(SUM_OUTPUT);

    let built = project.shell(&format!("gcnrt-flang {HARDENING} -Wl,--gc-sections app.f90 -o app"));
    assert_eq!(
        built.prints("").stderr,
        "warning: ignoring what flang lacks: -ffile-prefix-map=/src=. -fstack-protector-strong \
         -fstack-clash-protection -fcf-protection\n"
    );
    project.run("").prints("4950 F\n");
}

#[test]
fn a_fortran_link_without_the_passes_is_quiet() {
    let fc = "gcnrt fc --disable-pass=all";
    let project = Project::with(&[("a.f90", "!$omp target\n!$omp end target\nend")]);
    assert_eq!(project.shell(&format!("{fc} -c a.f90 && {fc} a.o")).succeeds().stderr, "");
}

#[test]
fn the_hosts_code_is_covered_and_sanitized() {
    let overrun = r#"char *volatile text = malloc(4); fflush(stdout); return getenv("BAD") && text[4] || (free(text), 0); }"#;
    let source = format!("#include <stdlib.h>{}{overrun}", SUM.trim_end_matches('}'));
    let project = Project::with(&[("app.c", &source)]);
    let cc = "gcnrt cc -O1 -Werror --coverage -fsanitize=address,undefined";
    let built = project.shell(&format!("{cc} -c app.c && {cc} app.o -o app"));
    assert_eq!(built.prints("").stderr, "");
    project.run("").prints(SUM_OUTPUT);
    let cov = shell_words([Llvm::find().unwrap().tool("llvm-cov").unwrap()]);
    project.shell(&format!("{cov} gcov app.c && grep ' 1:.*printf' app.c.gcov")).succeeds();
    project.run("BAD=1").ends(1, &["heap-buffer-overflow"]);
}

#[test]
fn every_way_to_name_a_processor_means_the_same() {
    let project = Project::with(&[]);
    let triple = "-fopenmp-targets=amdgcn-amd-amdhsa";
    for (command, processor) in [
        ("cc --offload-arch=GFX942".into(), "gfx942"),
        (format!("cc {triple} -march=gfx942 -march=x86-64-v2"), "gfx942"),
        (format!("fc {triple} -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx1100"), "gfx1100"),
        (format!("cc {triple}"), "gfx"),
    ] {
        let source = if command.starts_with("fc") { "a.f90" } else { "a.c" };
        let plan = project.shell(&format!("touch {source}; gcnrt {command} -c -### {source}"));
        let plan = plan.succeeds().stderr;
        assert_eq!(plan.matches(",arch=").count(), 1, "{plan}");
        assert!(
            plan.contains(&format!(",arch={processor}")) && !plan.contains("warning"),
            "{plan}"
        );
    }
    for command in ["cc --offload-arch=mi300 a.c", "fc -march=MI300X a.f90", "flags --arch mi300a"]
    {
        project.gcnrt(command).ends(2, &["name its processor, gfx942"]);
    }
    project.gcnrt("cc --offload-arch=gfx942,gfx94 a.c").ends(2, &["`gfx94`: no such processor"]);
}

#[test]
fn response_files_hold_our_options_and_many_words() {
    let long = "-Wl,--defsym=a_name_that_only_takes_room=1\n".repeat(4000);
    let project = Project::with(&[
        ("my app.c", SUM),
        ("outer", "-O1 'my app.c' @inner @long"),
        (
            "inner",
            "--heap-limit 1M\r\n-fopenmp-targets=amdgcn-amd-amdhsa -march=GFX942 --check-host",
        ),
        ("long", &long),
        ("bad", "--heap-limit=lots"),
    ]);
    project.shell("gcnrt cc @outer && gcnrt run --simulate gfx942 ./a.out").prints(SUM_OUTPUT);
    project.gcnrt("cc @bad").ends(2, &["--heap-limit=lots"]);
}

#[test]
fn a_source_may_come_from_standard_input() {
    let project = Project::with(&[("sum.h", SUM)]);
    project.shell("echo '#include \"sum.h\"' | gcnrt cc -O1 -xc - -o app").succeeds();
    project.run("").prints(SUM_OUTPUT);
}

#[test]
fn paths_may_have_commas() {
    let project = Project::with(&[("a,b.f90", FORTRAN)]);
    let libomp = host_runtime::folder(&Llvm::find().unwrap()).unwrap();
    let [libraries, libomp] =
        [rocm::device_libraries().unwrap(), libomp].map(|it| shell_words([it]));
    let line = format!(
        r#"export TMPDIR="$PWD/t,mp" GCNRT_CACHE="$PWD/ca,che" GCNRT_DEVICE_LIBS={libraries}
        mkdir t,mp ca,che && cp -rs "$(dirname {libomp})" ca,che/ &&
        gcnrt fc -O1 a,b.f90 -o c,d && gcnrt run ./c,d"#
    );
    project.shell(&line).prints("4950 F\n");
}

#[test]
fn without_openmp_it_is_the_plain_compiler() {
    let project = Project::with(&[("a.c", "#ifndef _OPENMP\nint main(void) {}\n#endif")]);
    assert_eq!(project.shell("gcnrt cc -fno-openmp a.c && ./a.out").succeeds().stderr, "");
}

#[test]
fn nothing_of_the_c_library_is_declared_before_a_source_asks() {
    let probe = |name| format!("char {name}(void);\nint main(void) {{ return {name}(); }}");
    let project = Project::with(&[
        (
            "gnu.c",
            "#define _GNU_SOURCE\n#include <sched.h>\nint f(void) { return sched_getcpu(); }",
        ),
        ("pow.c", &probe("pow")),
        ("align.cpp", &format!("extern \"C\" {}", probe("posix_memalign"))),
    ]);
    project.shell("gcnrt cc -c gnu.c && gcnrt cc -c pow.c && gcnrt c++ -c align.cpp").succeeds();
}
