//! Wrong requests are refused before anything runs. Those that do not compile are on the crate's front page.

use host_loader::{Argument, Error, Hsa, Launch};

use crate::support::{build, config, devices, load, on_device, simulate};

#[test]
fn wrong_arguments_are_refused_and_do_no_harm() {
    simulate(devices(2), |devices| {
        let module = load(&devices[0], "basic");
        let (mut y, x) = (devices[0].upload(&[1f32]).unwrap(), devices[0].upload(&[2f32]).unwrap());
        let foreign = devices[1].upload(&[2f32]).unwrap();
        let mut saxpy = |rest: &[Argument]| {
            let arguments = [&[Argument::buffer(&mut y)], rest].concat();
            module.kernel("saxpy").unwrap().launch(&Launch::new(1, 1), &arguments)
        };
        let (input, a) = (|| Argument::input(&x), || Argument::scalar(3f32));
        let cases = [
            (vec![input()], "takes 3 arguments, but was given 2"),
            (vec![input(), a(), a()], "takes 3 arguments, but was given 4"),
            (
                vec![input(), Argument::scalar(3f64)],
                "takes a value of 4 bytes as argument 3, but was given a value of 8 bytes",
            ),
            (
                vec![input(), input()],
                "takes a value of 4 bytes as argument 3, but was given a buffer",
            ),
            (
                vec![Argument::scalar(0u64), a()],
                "takes a buffer as argument 2, but was given a value of 8 bytes",
            ),
            (
                vec![Argument::input(&foreign), a()],
                "was given a buffer of another device as argument 2",
            ),
        ];
        for (arguments, problem) in cases {
            assert_eq!(
                saxpy(&arguments).unwrap_err().to_string(),
                format!("kernel `saxpy` {problem}")
            );
        }
        saxpy(&[input(), a()]).unwrap();
        assert_eq!(y.to_vec().unwrap(), [7.0]);
    });
}

#[test]
fn wrong_lengths_and_names_are_refused() {
    on_device(|device| {
        let (module, mut buffer) = (load(device, "basic"), device.zeroed::<u32>(4).unwrap());
        assert!(matches!(buffer.write(&[0; 5]), Err(Error::Length { host: 20, device: 16 })));
        assert!(matches!(buffer.read(&mut [0; 3]), Err(Error::Length { host: 12, device: 16 })));
        assert!(matches!(
            module.global("counters").unwrap().to_vec::<[u8; 3]>(),
            Err(Error::Length { .. })
        ));
        assert!(matches!(device.zeroed::<u64>(usize::MAX), Err(Error::OutOfMemory { .. })));
        assert!(matches!(module.global("saxpy"), Err(Error::NoGlobal(_))));
        assert!(matches!(module.kernel("counters"), Err(Error::NoKernel { .. })));
    });
}

#[test]
fn an_image_that_cannot_run_is_refused() {
    let stderr = on_device(|device| {
        let load = |image: &[u8]| device.load(image, &config()).unwrap_err();
        for target in ["gfx942", "gfx90a:xnack+"] {
            let expected =
                format!("the image is for {target}, but the device is a gfx90a:sramecc+:xnack-");
            assert_eq!(load(&build("basic", target, "")).to_string(), expected);
        }
        assert!(matches!(load(&build("basic", "gfx90a", "-c")), Error::NotLinked));
        let image = build("basic", "gfx90a", "");
        for length in (0..image.len()).step_by(97).chain([image.len() - 1]) {
            assert!(matches!(load(&image[..length]), Error::Image(_)), "{length}");
        }
    });
    assert_eq!(stderr, "", "the loader must refuse these itself, as ROCr gives no reason");
}

#[test]
fn a_missing_library_is_told_from_a_wrong_one_and_from_one_without_a_gpu() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str, functions: &[&str]| {
        // As ROCr does without a driver, each function answers OUT_OF_RESOURCES.
        let source = String::from_iter(
            functions.iter().map(|name| format!("int {name}(void) {{ return 0x1008; }}\n")),
        );
        std::fs::write(folder.path().join("library.c"), source).unwrap();
        let mut clang = toolchain::Llvm::find().unwrap().command("clang").unwrap();
        toolchain::process::run(
            clang.args(["-shared", "library.c", "-o", name]).current_dir(&folder),
        )
        .unwrap();
        Hsa::open(folder.path().join(name))
    };
    assert!(matches!(Hsa::open(folder.path().join("absent.so")), Err(Error::NoLibrary(_))));
    assert!(matches!(
        open("partial.so", &["hsa_init"]),
        Err(Error::MissingFunction { function: "hsa_shut_down", .. })
    ));
    assert!(matches!(open("whole.so", hsa_sys::Api::NAMES), Err(Error::NoGpu { .. })));
}
