//! Stack and LDS at their limits.

use host_loader::{Argument, Config, Device, Error, Fault, Launch, Result};
use hsa_sys::Status;

use crate::support::{build, config, load, on_device, processor, results, simulate};

/// Recurses through 60 KB of stack.
fn recurse(device: &Device, stack_bytes: Option<u32>) -> Result<Vec<u32>> {
    let image = build("memory", device.target().processor.name, "");
    let module = device.load(&image, &Config { stack_bytes, ..config() })?;
    results(&module, "recurse", Launch::new(1, 1), 1, &[Argument::scalar(60u32)])
}

#[test]
fn a_deep_recursion_overflows_until_the_stack_is_raised() {
    let stderr = on_device(|device| {
        let overflow = Fault::Queue(Status::MEMORY_APERTURE_VIOLATION);
        assert!(
            matches!(recurse(device, None), Err(Error::Kernel { fault, .. }) if fault == overflow)
        );
        assert_eq!(recurse(device, Some(100_000)).unwrap(), [60]);
        assert!(matches!(recurse(device, Some(131_057)), Err(Error::Plan(_))));
    });
    assert!(stderr.starts_with("error: kernel `recurse`: stack overflow"), "{stderr}");
    assert!(stderr.contains("LIBOMPTARGET_STACK_SIZE"), "{stderr}");
}

#[test]
fn a_stack_that_the_processor_allows_and_the_runtime_refuses_is_an_error() {
    simulate(processor("gfx1100"), |devices| {
        assert_eq!(recurse(&devices[0], Some(262_112)).unwrap(), [60]);
        let error = recurse(&devices[0], Some(262_113)).unwrap_err();
        assert!(matches!(error, Error::Plan(_)), "{error}");
        assert!(error.to_string().contains("262112"), "{error}");
    });
}

#[test]
fn all_163840_bytes_of_lds_work_on_gfx950() {
    simulate(processor("gfx950"), |devices| {
        let module = load(&devices[0], "memory");
        let expected: Vec<u32> = (0..163_840 / 4).map(|word| word * 3).collect();
        let words = [Argument::scalar(expected.len() as u32)];
        for (kernel, dynamic) in [("static_lds", 0), ("dynamic_lds", 163_840)] {
            let run = |lds| {
                results::<u32>(
                    &module,
                    kernel,
                    Launch::new(1, 256).dynamic_lds(lds),
                    expected.len(),
                    &words,
                )
            };
            assert!(run(dynamic).unwrap() == expected);
            assert!(matches!(run(dynamic + 4), Err(Error::Plan(_))));
        }
    });
}
