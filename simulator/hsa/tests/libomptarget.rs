//! Stock libomptarget on the library, with no `gcnrt run` in between.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use simulator_settings::Settings;
use toolchain::{Language, Workspace};

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("libomptarget-client");
    let args = ["-O2", "--offload-arch=gfx942", "tests/libomptarget.c", "-o"].map(Into::into);
    let mut clang = Workspace::here().driver().unwrap().command(Language::C, &args).unwrap();
    toolchain::process::run(clang.arg(&program)).unwrap();
    program
});

fn gfx942() -> Settings {
    Settings { processor: "gfx942".into(), ..Settings::default() }
}

fn run(settings: Settings, parts: &str) -> Output {
    command(settings, parts).output().unwrap()
}

fn command(settings: Settings, parts: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -c 0; exec timeout 300 \"$0\" {parts}")]).arg(&*PROGRAM);
    command.env("LD_LIBRARY_PATH", Workspace::here().simulator().unwrap().parent().unwrap());
    command.env("OMP_TARGET_OFFLOAD", "MANDATORY").envs(settings.variables());
    command
}

#[track_caller]
fn expect(output: &Output, status: i32, stdout: &str, stderr: &str) {
    assert_eq!(
        (output.status.code(), &*output.stdout),
        (Some(status), stdout.as_bytes()),
        "{output:?}"
    );
    assert!(String::from_utf8_lossy(&output.stderr).starts_with(stderr), "{output:?}");
}

#[test]
fn devices_copy_to_each_other_and_serve_many_threads() {
    expect(&run(Settings { devices: 3, ..gfx942() }, "relay crowd"), 0, "ok\nok\n", "");
}

#[test]
fn only_the_visible_devices_are_there() {
    let mut relay = command(Settings { devices: 5, ..gfx942() }, "relay");
    expect(&relay.env("ROCR_VISIBLE_DEVICES", "4,0,2").output().unwrap(), 0, "ok\n", "");
    let hidden = relay.env("ROCR_VISIBLE_DEVICES", "").output().unwrap();
    assert!(hidden.stderr.starts_with(b"warning: ROCR_VISIBLE_DEVICES is"), "{hidden:?}");
}

#[test]
fn a_child_of_fork_exits_quietly_or_is_stopped() {
    let quiet = run(gfx942(), "fork");
    assert_eq!((&*quiet.stdout, &*quiet.stderr), (&b"ok\n"[..], &b""[..]), "{quiet:?}");
    let stopped = run(gfx942(), "child");
    expect(&stopped, 0, "ok\n", "gcnrt: a child of `fork` cannot use its parent's devices");
}

#[test]
fn a_constant_can_be_updated() {
    expect(&run(gfx942(), "constant"), 0, "ok\n", "");
}

#[test]
fn host_and_device_share_their_memory_only_with_xnack() {
    expect(&run(Settings { xnack: true, ..gfx942() }, "unmapped touch"), 0, "ok\nok\n", "");
    assert_eq!(run(gfx942(), "touch").status.signal(), Some(libc::SIGSEGV));
}

#[test]
fn a_fault_exits_with_1_and_loses_neither_output_nor_statistics() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = run(Settings { stats: Some(file.path().into()), ..gfx942() }, "crowd unmapped");
    expect(&output, 1, "ok\n", "error: kernel `__omp_offloading_");
    assert!(String::from_utf8_lossy(&output.stderr).contains("fault by GPU 1 "), "{output:?}");
    let stats: serde_json::Value = serde_json::from_reader(file).unwrap();
    assert_eq!(stats["launches"].as_array().unwrap().len(), 601);
    assert_eq!(stats["launches"][600]["finished"], false);
}

#[test]
fn a_bad_setting_ends_the_program_rather_than_leave_it_on_the_host() {
    let cases = [
        (Settings { processor: "gfx99".into(), ..gfx942() }, "error: cannot simulate \"gfx99\""),
        (
            Settings { processor: "gfx600".into(), ..gfx942() },
            "error: gfx600 is not among the simulated",
        ),
        (Settings { devices: 65, ..gfx942() }, "error: GCNRT_SIM_DEVICES is \"65\""),
        (Settings { stats: Some("/".into()), ..gfx942() }, "error: cannot write the statistics"),
    ];
    for (settings, message) in cases {
        expect(&run(settings, "crowd"), 2, "", message);
    }
}
