//! `gpu-test` must fail when it should.

use std::fs;
use std::path::Path;
use std::process::Command;

/// What `gpu-test --dir` prints for a folder of C programs, each given by its leading comment and
/// a statement for the device. A program succeeds if the statement sets `result` to 1.
fn gpu_test(programs: &[(&str, &str, &str)], args: &[&str]) -> (bool, String, String) {
    let dir = tempfile::tempdir().unwrap();
    for (name, comment, statement) in programs {
        let source = format!(
            "{comment}\n#pragma omp declare target\nint absent(void), getpid(void);\n#pragma omp end declare target\n\
             int main(void) {{\n  volatile int result = 0;\n#pragma omp target map(result)\n\
             {{ {statement}; }}\n  return result != 1;\n}}\n"
        );
        fs::write(dir.path().join(name), source).unwrap();
    }
    run_folder(dir.path(), args)
}

/// Whether `gpu-test` passed, what it printed, and its JUnit report.
fn run_folder(dir: &Path, args: &[&str]) -> (bool, String, String) {
    let junit = dir.join("junit.xml");
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["gpu-test", "--opt=1", "--dir"]).arg(dir).arg("--junit").arg(&junit);
    let output = xtask.args(args).env("ROCR_VISIBLE_DEVICES", "-1").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    (output.status.success(), printed, fs::read_to_string(junit).unwrap_or_default())
}

#[test]
fn a_right_result_passes_and_the_summary_says_where() {
    let programs = [
        ("right.c", "", "result = 1"),
        ("broken.c", "", "result = = 1"),
        ("incomplete.c", "", "result = absent()"),
    ];
    let (passed, printed, _) = gpu_test(&programs, &["--seeds=2"]);
    assert!(passed, "{printed}");
    assert!(
        printed.contains("1 passed and 0 failed on the simulator; 2 more excluded"),
        "{printed}"
    );
}

#[test]
fn each_kind_of_failure_fails_and_is_told_apart() {
    let programs = [
        ("wrong <&\">.c", "", "result = 2"),
        ("hang.c", "// @timeout 1", "for (;;) result++"),
        ("unlinked.c", "", "result = getpid()"),
        ("silent.c", "// @stdout hello", "result = 1"),
        ("survives.c", "// @exit nonzero", "result = 1"),
    ];
    let (passed, printed, junit) = gpu_test(&programs, &[]);
    assert!(!passed);
    for line in [
        "wrong <&\">.c [gfx90a -O1]: it ended with exit status: 1",
        "hang.c [gfx90a -O1]: it did not finish in 1 s",
        "unlinked.c [gfx90a -O1]: it does not link",
        "silent.c [gfx90a -O1]: line 1 of stdout is not `hello`",
        "survives.c [gfx90a -O1]: it succeeded, and should have failed",
        "0 passed and 5 failed on the simulator; 1 did not link; 3 ran and failed; 1 timed out",
    ] {
        assert!(printed.contains(line), "no `{line}` in {printed}");
    }
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(junit.descendants().filter(|node| node.has_tag_name("failure")).count(), 5);
    assert!(junit.descendants().any(|node| node.attribute("name") == Some(programs[0].0)));
}

#[test]
fn running_nothing_or_saying_nothing_fails() {
    for (arg, message) in [
        ("no-such-name", "no case is selected"),
        ("--hardware", "--hardware: "),
        ("--stdout-has=passed", "stdout lacks `passed`"),
    ] {
        let (passed, printed, _) = gpu_test(&[("right.c", "", "result = 1")], &[arg]);
        assert!(!passed && printed.contains(message), "{printed}");
    }
}

#[test]
fn a_kernel_that_is_wrong_silent_or_hangs_fails() {
    let dir = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(dir.path().join(name), text).unwrap();
    fs::create_dir(dir.path().join("src")).unwrap();
    write("Cargo.toml", "[package]\nname = 'cases'\nedition = '2024'\n[workspace]");
    let mut root = "#![no_std]\n#![feature(abi_gpu_kernel)]\n\
        unsafe extern \"C\" { fn puts(line: *const i8) -> i32; safe fn abort() -> !; }\n\
        fn ok() { unsafe { puts(c\"ok\".as_ptr()) }; }\n\
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { abort() }\n"
        .to_owned();
    for (name, comment, body) in [
        ("right", "", "assert!(n == 1); crate::ok()"),
        ("wrong", "", "assert!(n == 2); crate::ok()"),
        ("silent", "", "assert!(n == 1)"),
        ("hang", "// @timeout 1", "while n == 1 {} crate::ok()"),
    ] {
        root += &format!("mod {name};\n");
        let kernel =
            format!("#[unsafe(no_mangle)] extern \"gpu-kernel\" fn {name}(n: u32) {{ {body} }}");
        write(&format!("src/{name}.rs"), &format!("{comment}\n// @args u32:1\n{kernel}"));
    }
    write("src/lib.rs", &root);

    let (passed, printed, _) = run_folder(dir.path(), &[]);
    assert!(!passed);
    for line in [
        "wrong.rs [gfx90a -O1]: it ended with exit status: 1",
        "silent.rs [gfx90a -O1]: line 1 of stdout is not `ok`",
        "hang.rs [gfx90a -O1]: it did not finish in 1 s",
        "1 passed and 3 failed on the simulator",
    ] {
        assert!(printed.contains(line), "no `{line}` in {printed}");
    }
}

#[test]
fn a_gpus_owner_gets_one_file_with_versions_verdicts_and_times() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["gpu-test", "--rocm", "--opt=2", "workloads/saxpy.c", "--report"]).arg(file.path());
    assert!(xtask.status().unwrap().success());
    let report: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(
        (&report["simulated"], &report["cases"][0]["passed"]),
        (&true.into(), &true.into()),
        "{report}"
    );
    assert!(report["versions"]["rocr"].as_str().unwrap().starts_with("ROCm "), "{report}");
    for runtime in ["gcnrt", "llvm"] {
        assert!(
            report["kernel_seconds"][0][runtime].as_f64().is_some_and(|it| it > 0.0),
            "{report}"
        );
    }
}
