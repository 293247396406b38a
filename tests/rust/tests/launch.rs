//! Launches the kernels of this crate on the simulator, through `Module::run`.

use std::fs;
use std::sync::LazyLock;

use gcnrt_device::{Output, kernel};
use host_loader::{Config, Device, Error, Hsa, Launch, Module, Streams};
use toolchain::{DeviceCrate, DeviceLink, Rust, Workspace, default_target};
use typed_kernels::{self as kernels, every_function};

static IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (workspace, folder) = (Workspace::here(), tempfile::tempdir().unwrap());
    let (driver, output) = (workspace.driver().unwrap(), &folder.path().join("image"));
    let source = DeviceCrate::program(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    let bitcode =
        source.build(&driver.llvm, &Rust::find().unwrap(), &workspace.device_target_dir());
    let (inputs, target) = (&[bitcode.unwrap()], default_target());
    driver
        .link_code_object(&DeviceLink { inputs, target, wave64: false, level: 3, output })
        .unwrap();
    fs::read(output).unwrap()
});

static GPU: LazyLock<Device> = LazyLock::new(|| {
    Hsa::open(Workspace::here().simulator().unwrap()).unwrap().devices().remove(0)
});

fn module() -> Module {
    GPU.load(&IMAGE, &Config::default()).unwrap()
}

#[test]
fn values_of_every_size_arrive() {
    let mut out = GPU.zeroed(6).unwrap();
    let arguments = (200, 0.1, (), -3, [1, 2, 3], [4, 5, 6, 7, 8], &mut out);
    module().run(kernels::echo(), &Launch::new(1, 4), arguments).unwrap();
    assert_eq!(out.to_vec().unwrap(), [200.0, 0.1, -3.0, 3.0, 4.0, 8.0]);
}

#[test]
fn each_element_of_an_output_has_one_owner_whatever_the_launch() {
    let module = module();
    let cube = Launch { teams: [2, 1, 2], threads: [3, 5, 2], ..Launch::new(1, 1) };
    for (launch, threads) in [(Launch::new(1, 1), 1), (Launch::new(3, 100), 300), (cube, 120)] {
        for len in [0, 1, 299, 700] {
            let (mut asked, mut walked) = (GPU.zeroed(len).unwrap(), GPU.zeroed(len).unwrap());
            module.run(kernels::claim(), &launch, (&mut asked, &mut walked)).unwrap();
            let owners: Vec<_> = (0..len).map(|index| index % threads + 1).collect();
            assert_eq!(asked.to_vec().unwrap(), owners);
            assert_eq!(walked.to_vec().unwrap(), owners);
        }
    }
}

#[test]
fn one_buffer_can_be_read_twice_and_reduced_across_teams() {
    let x = GPU.upload(&Vec::from_iter((0..300).map(|i| i as f32))).unwrap();
    let mut total = GPU.upload(&[50.0]).unwrap();
    module().run(kernels::dot(), &Launch::new(3, 70), (&x, &x, &mut total)).unwrap();
    assert_eq!(total.to_vec().unwrap(), [8_955_100.0]);
}

#[test]
fn a_panic_is_an_error_with_its_message_and_line() {
    let (x, y) = (GPU.zeroed(3).unwrap(), GPU.zeroed(4).unwrap());
    let (module, mut total) = (module(), GPU.zeroed(1).unwrap());
    let error = module.run(kernels::dot(), &Launch::new(1, 1), (&x, &y, &mut total)).unwrap_err();
    let place = format!("tests/rust/src/lib.rs:{}:5", kernels::ASSERTION_LINE);
    let expected = format!("kernel `dot` panicked in team 0, thread 0, at {place}: 3 against 4");
    assert_eq!(error.to_string(), expected);

    let again = module.run(kernels::dot(), &Launch::new(1, 1), (&x, &x, &mut total));
    assert!(matches!(again, Err(Error::Poisoned)), "{again:?}");
}

#[test]
fn a_long_message_is_cut_between_characters() {
    let error = module().run(kernels::complain(), &Launch::new(4, 128), (2000,)).unwrap_err();
    let Error::Panic { message, .. } = error else { panic!("{error}") };
    assert!(message.ends_with("éé") && (1021..=1022).contains(&message.len()), "{message}");
}

#[test]
fn each_thread_prints_whole_lines() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| Box::new(fs::File::create(folder.path().join(name)).unwrap());
    let streams = Streams { stdout: file("out"), stderr: file("err") };
    let module = GPU.load_with(&IMAGE, &Config::default(), streams).unwrap();
    module.run(kernels::greet(), &Launch::new(1, 70), (600,)).unwrap();

    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let mut lines: Vec<_> = read("out").lines().map(String::from).collect();
    lines.sort();
    let line = |thread| format!("{thread:>600} {:.2} Some(\"é\")", thread as f32 / 4.0);
    assert_eq!(lines, Vec::from_iter((0..70).map(line)));
    assert_eq!(read("err"), "done\n");
}

#[test]
fn float_methods_agree_with_the_standard_library() {
    let pairs = [[0.001f32, 1.5], [0.25, 2.5], [0.5, 7.3], [0.99, 19.75]];
    let (mut single, mut double) = (GPU.zeroed(4).unwrap(), GPU.zeroed(4).unwrap());
    let arguments = (&GPU.upload(&pairs).unwrap(), &mut single, &mut double);
    module().run(kernels::maths(), &Launch::new(1, 4), arguments).unwrap();

    let results = single.to_vec().unwrap().into_iter().zip(double.to_vec().unwrap());
    for ([x, y], (single, double)) in pairs.into_iter().zip(results) {
        for (index, exact) in every_function!(f64::from(x), f64::from(y)).into_iter().enumerate() {
            let near = |got: f64, epsilon: f64| (got - exact).abs() <= 8.0 * epsilon * exact.abs();
            let (single, double) = (f64::from(single[index]), double[index]);
            assert!(
                near(single, f32::EPSILON.into()) && near(double, f64::EPSILON),
                "function {index} of {x} and {y} is {exact}, not {single} and {double}"
            );
        }
    }
}

#[test]
fn a_kernel_of_another_crate_is_refused() {
    /// Its arguments have the sizes that the image's `claim` takes, but not the types.
    #[kernel]
    fn claim(_asked: Output<u8>, _walked: Output<u8>) {}
    #[kernel]
    fn absent() {}

    let (mut a, mut b) = (GPU.zeroed(1).unwrap(), GPU.zeroed(1).unwrap());
    let (module, launch) = (module(), Launch::new(1, 1));
    let error = module.run(claim(), &launch, (&mut a, &mut b)).unwrap_err();
    assert!(matches!(error, Error::Signature("launch::claim(Output<u8>,Output<u8>)")), "{error}");
    assert!(matches!(module.run(absent(), &launch, ()), Err(Error::NoKernel { .. })));
}
