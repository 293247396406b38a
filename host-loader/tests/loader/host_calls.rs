//! The runtime's output, heap and `exit`, served by the loader.

use std::io::Read;

use host_loader::{Argument, Config, Fault, Launch, Streams};

use crate::support::{build_with_runtime, config, fault, on_device, results};

#[test]
fn lines_of_any_length_arrive_whole_also_from_constructors_and_destructors() {
    let stderr = on_device(|device| {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let streams = Streams { stdout: Box::new(writer), ..Streams::default() };
        let module =
            device.load_with(&build_with_runtime("host_calls"), &config(), streams).unwrap();
        let lengths = results::<i32>(&module, "print", Launch::new(2, 100), 200, &[]).unwrap();
        assert_eq!(lengths, Vec::from_iter(2..202));
        module.unload().unwrap();

        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        let mut lines = Vec::from_iter(text.lines());
        lines.sort_by_key(|line| line.len());
        assert_eq!(
            lines,
            Vec::from_iter((0..200).map(|thread| format!("{thread:0width$}", width = thread + 1)))
        );
    });
    // Before that, the child may have built the runtime.
    assert!(stderr.ends_with("hello\ngoodbye\n"), "{stderr}");
}

#[test]
fn the_heap_grows_up_to_its_limit() {
    on_device(|device| {
        let image = build_with_runtime("host_calls");
        let blocks = |heap_bytes, bytes: u64| {
            let module = device.load(&image, &Config { heap_bytes, ..config() }).unwrap();
            let hoard = || {
                results::<u32>(&module, "hoard", Launch::new(1, 1), 1, &[Argument::scalar(bytes)])
                    .unwrap()[0]
            };
            [hoard(), hoard()]
        };
        assert_eq!(blocks(None, 32 << 20), [8, 8]);
        assert_eq!(blocks(Some(120 << 20), 32 << 20), [3, 3]);
        assert_eq!(blocks(None, 1 << 45), [0, 0]);
    });
}

#[test]
fn exit_ends_the_launch_and_not_the_process() {
    on_device(|device| {
        let module = device.load(&build_with_runtime("host_calls"), &config()).unwrap();
        assert_eq!(fault(&module, "leave", &[Argument::scalar(42i32)]), Fault::Exit(42));
    });
}

#[test]
fn kernels_call_the_functions_that_were_offered_and_no_others() {
    on_device(|device| {
        let module = device.load(&build_with_runtime("host_calls"), &config()).unwrap();
        let sum = module.offer(|bytes| bytes.iter().map(|&byte| u64::from(byte)).sum()).unwrap();
        let sums =
            results::<u64>(&module, "ask", Launch::new(2, 100), 200, &[Argument::scalar(sum)]);
        assert_eq!(sums.unwrap(), Vec::from_iter((0..400).step_by(2)));

        let other =
            results::<u64>(&module, "ask", Launch::new(1, 1), 1, &[Argument::scalar(77u64)]);
        assert!(
            other.unwrap_err().to_string().contains("a function of the host that was not offered")
        );
    });
}
