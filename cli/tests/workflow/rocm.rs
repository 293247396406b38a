//! AMD's own ROCr and HIP, over the simulated driver.

use std::path::PathBuf;

use harness::setup;
use toolchain::Llvm;
use toolchain::rocr::Rocr;

use crate::project::{Outcome, Project, SUM, SUM_OUTPUT};
use crate::run::only_launch;

/// Makes a command see this release as the installed one.
fn installed(release: &str) -> String {
    let rocr = setup::provide(|| Rocr::from_conda(release)).unwrap();
    format!("ROCM_PATH='{}/..'", rocr.folder().display())
}

/// The flags that link HIP's runtime.
fn with_hip() -> String {
    let folder: PathBuf = setup::provide(setup::hip_runtime).unwrap();
    format!("-L'{0}' -lamdhip64 -Wl,-rpath,'{0}'", folder.display())
}

/// Builds a HIP program with stock clang and Debian's headers, and runs it. clang 23 cannot read those headers.
fn run_hip(source: &str) -> Outcome {
    let (project, clang) = (
        Project::with(&[("app.hip", source)]),
        Llvm::default_release().unwrap().tool("clang++").unwrap(),
    );
    let libraries = toolchain::rocm::device_libraries().unwrap();
    // The headers are older than the compiler, which no longer has these three. Nothing here calls the last two.
    let flags = "-O2 -w --offload-arch=gfx90a --rocm-path=/usr -no-hip-rt -D__AMDGCN_WAVEFRONT_SIZE=64 \
                 -D__llvm_amdgcn_rcp_f16= -D__llvm_amdgcn_rcp_2f16=";
    let (clang, libraries, link) = (clang.display(), libraries.display(), with_hip());
    project
        .shell(&format!(
            "'{clang}' {flags} --rocm-device-lib-path='{libraries}' app.hip {link} -o app"
        ))
        .succeeds();
    // HIP 6.3 finds no kernels in a program whose path has a space, as a project's has.
    project.shell(r#"app=$(mktemp) && trap 'rm $app' EXIT && install app $app && gcnrt run --simulate gfx90a $app"#)
}

#[test]
fn rocminfo_lists_the_simulated_devices() {
    let rocm = installed("6.3.3");
    let listed = Project::with(&[])
        .shell(&format!("{rocm} gcnrt run --rocm --simulate gfx1100 --devices 2 rocminfo"))
        .succeeds();
    assert_eq!(listed.stdout.matches("amdgcn-amd-amdhsa--gfx1100").count(), 2, "{listed:#?}");
    assert_eq!(listed.stderr, "");
}

#[test]
fn statistics_and_the_profile_leave_out_rocrs_own_kernels() {
    let (project, rocm) = (Project::compiled(SUM, "-O1 -g"), installed("6.3.3"));
    let run = project
        .shell(&format!("{rocm} gcnrt run --rocm --check --profile --stats stats.json ./app"));
    run.prints(SUM_OUTPUT).ends(0, &["app.c:7"]);
    assert!(only_launch(&project.path("stats.json"))["kernel"].as_str().unwrap().contains("main"));
}

#[test]
fn the_simulated_driver_never_passes_for_a_gpu() {
    let nested = format!("{} gcnrt run --rocm gcnrt run --hardware true", installed("6.3.3"));
    Project::with(&[]).shell(&nested).ends(2, &["is the simulator, not a GPU"]);
}

#[test]
fn an_older_release_gets_code_that_it_loads_and_says_what_it_does_not() {
    let project = Project::compiled(SUM, "-O1 -mcode-object-version=6");
    for (release, name) in [("6.0.2", "ROCm 6.0"), ("6.1.0", "ROCm 6.1")] {
        let gcnrt = |args: &str| project.shell(&format!("{} gcnrt {args}", installed(release)));
        gcnrt("run --rocm ./app")
            .ends(2, &[name, "cannot load code object v6", "-mcode-object-version=5"]);
        gcnrt("cc -O1 --offload-arch=gfx90a app.c -o older").succeeds();
        gcnrt("run --rocm ./older").prints(SUM_OUTPUT);
        assert!(gcnrt("doctor").stdout.contains("cannot load code object v6, so gcnrt builds v5"));
    }
    project.gcnrt("cc -O1 --offload-arch=gfx9-generic app.c -o generic").succeeds();
    let generic = format!("{} gcnrt run --rocm ./generic", installed("6.3.3"));
    project.shell(&generic).ends(2, &["cannot load code for a generic target"]);
}

#[test]
fn a_kernel_calls_into_another_image() {
    let project = Project::with(&[("app.c", include_str!("rocm/call_across_images.c"))]);
    project
        .gcnrt("cc -O2 --offload-arch=gfx90a -DLIBRARY -fPIC -shared app.c -o libseven.so")
        .succeeds();
    project
        .gcnrt("cc -O2 --offload-arch=gfx90a app.c -L. -lseven -Wl,-rpath,'$ORIGIN' -o app")
        .succeeds();
    for options in ["--profile", "--check", "--rocm"] {
        project.shell(&format!("{} gcnrt run {options} ./app", installed("6.3.3"))).prints("ok\n");
    }
}

#[test]
fn xnack_is_as_on_hardware() {
    let project = Project::with(&[("app.c", SUM)]);
    project.gcnrt("cc -O1 --offload-arch=gfx1100 app.c -o app").succeeds();
    let radeon =
        project.shell(&format!("{} HSA_XNACK=1 gcnrt run --rocm ./app", installed("6.3.3")));
    radeon.prints(SUM_OUTPUT).ends(0, &["gfx1100 has no XNACK"]);
    project.gcnrt("cc -O1 --offload-arch=gfx90a:xnack+ app.c -o app").succeeds();
    project.shell(&format!("{} gcnrt run --rocm ./app", installed("6.3.3"))).prints(SUM_OUTPUT);
}

#[test]
fn openmp_and_hip_share_buffers() {
    let project = Project::with(&[("app.cpp", include_str!("rocm/hip_buffer.cpp"))]);
    project
        .gcnrt(&format!("c++ -O2 --offload-arch=gfx90a app.cpp {} -o app", with_hip()))
        .succeeds();
    project.run("").prints("ok\n");
}

#[test]
fn hip_has_streams_events_and_printf() {
    let expected = "thread 70 has 4900\nthe sum is 332833500, after some time\n";
    run_hip(include_str!("rocm/streams.hip")).prints(expected);
}

#[test]
fn rocprim_reduces_scans_and_sorts() {
    run_hip(include_str!("rocm/primitives.hip")).prints("reduce 1, scan 1, sort 1\n");
}
