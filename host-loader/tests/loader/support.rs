//! Builds the kernels in `kernels/`, and gives each test a simulator of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use host_loader::{Argument, Config, Device, Error, Fault, Hsa, Launch, Module, Pod, Result};
use simulator_settings::Settings;
use toolchain::process::run;
use toolchain::{DeviceLink, Language, Llvm, Workspace};

/// Runs `test` in a process of its own, since the simulator's settings are the environment's and a memory fault ends
/// all launching. Returns what the process wrote to stderr. A test can call this only once.
pub fn simulate(settings: Settings, test: impl FnOnce(&[Device])) -> String {
    const LIBRARY: &str = "GCNRT_TEST_LIBRARY";
    /// Tells a child that ran the test from one that found no test to run.
    const PASSED: i32 = 77;
    if let Some(library) = std::env::var_os(LIBRARY) {
        test(&Hsa::open(library).unwrap().devices());
        std::process::exit(PASSED);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    child.env(LIBRARY, Workspace::here().simulator().unwrap()).envs(settings.variables());
    let output = child.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(PASSED), "{stderr}");
    stderr
}

/// Runs `test` on one gfx90a.
pub fn on_device(test: impl FnOnce(&Device)) -> String {
    simulate(Settings::default(), |devices| test(&devices[0]))
}

pub fn devices(devices: u32) -> Settings {
    Settings { devices, ..Settings::default() }
}

pub fn processor(name: &str) -> Settings {
    Settings { processor: name.into(), ..Settings::default() }
}

/// A configuration under which a kernel that hangs fails its test.
pub fn config() -> Config {
    Config { time_limit: Some(std::time::Duration::from_secs(120)), ..Config::default() }
}

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/loader/kernels")
        .join(name)
        .with_extension("c")
}

/// The file that `make` writes.
fn made(make: impl FnOnce(&Path)) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    make(&path);
    std::fs::read(path).unwrap()
}

/// Compiles kernels that need no runtime.
pub fn build(name: &str, processor: &str, flags: &str) -> Vec<u8> {
    made(|output| {
        let mut clang = Llvm::find().unwrap().command("clang").unwrap();
        clang.args([
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            "-ffreestanding",
            "-O2",
            "-Wall",
            "-Werror",
        ]);
        clang
            .args(["-fvisibility=protected", &format!("-mcpu={processor}")])
            .args(flags.split_whitespace());
        run(clang.arg(source(name)).arg("-o").arg(output)).unwrap();
    })
}

/// Compiles kernels for gfx90a, and links them with the runtime.
pub fn build_with_runtime(name: &str) -> Vec<u8> {
    made(|output| {
        let inputs = [output.with_extension("bc")];
        std::fs::write(&inputs[0], build(name, "gfx90a", "-c -emit-llvm")).unwrap();
        let link = DeviceLink {
            inputs: &inputs,
            target: "gfx90a".parse().unwrap(),
            wave64: false,
            level: 2,
            output,
        };
        Workspace::here().driver().unwrap().link_code_object(&link).unwrap();
    })
}

/// The gfx90a image of an OpenMP program.
pub fn build_openmp(name: &str) -> Vec<u8> {
    let program = made(|output| {
        let args = [
            "-O2".into(),
            "--offload-arch=gfx90a".into(),
            source(name).into(),
            "-o".into(),
            output.into(),
        ];
        run(&mut Workspace::here().driver().unwrap().command(Language::C, &args).unwrap()).unwrap();
    });
    let mut bytes = Vec::new();
    code_object::for_each_image(&program, |image| {
        bytes = image.bytes().to_vec();
        Ok(())
    })
    .unwrap();
    bytes
}

pub fn load(device: &Device, name: &str) -> Module {
    device.load(&build(name, device.target().processor.name, ""), &config()).unwrap()
}

/// Launches a kernel that takes a buffer of `len` zeros and then `arguments`, and returns the buffer.
pub fn results<T: Pod>(
    module: &Module,
    kernel: &str,
    launch: Launch,
    len: usize,
    arguments: &[Argument],
) -> Result<Vec<T>> {
    let mut buffer = module.device().zeroed(len)?;
    module
        .kernel(kernel)?
        .launch(&launch, &[&[Argument::buffer(&mut buffer)], arguments].concat())?;
    buffer.to_vec()
}

/// Launches one thread of a kernel that must fail.
pub fn fault(module: &Module, name: &str, arguments: &[Argument]) -> Fault {
    match module.kernel(name).unwrap().launch(&Launch::new(1, 1), arguments) {
        Err(Error::Kernel { kernel, fault }) if kernel == name => fault,
        other => panic!("{other:?}"),
    }
}
