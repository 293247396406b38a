//! A kernel that fails gives an error, and leaves the device usable.

use std::time::Duration;

use host_loader::{Argument, Error, Fault, Launch, Module};
use hsa_sys::Status;

use crate::support::{devices, fault, load, on_device, results, simulate};

#[test]
fn each_fault_is_told_apart_and_poisons_only_its_module() {
    on_device(|device| {
        let cases = [
            ("store", vec![Argument::address(0x1234_5670)], Fault::Memory(0x1234_5670)),
            ("trap", vec![], Fault::Queue(Status::EXCEPTION)),
            ("strange_call", vec![], Fault::UnknownHostCall(0x1234)),
        ];
        let bystander = load(device, "faults");
        for (kernel, arguments, expected) in cases {
            let module = load(device, "faults");
            assert_eq!(fault(&module, kernel, &arguments), expected);
            let store = |module| results::<u32>(module, "store", Launch::new(1, 1), 1, &[]);
            assert!(matches!(store(&module), Err(Error::Poisoned)));
            assert_eq!(store(&bystander).unwrap(), [1]);
        }
    });
}

#[test]
fn a_memory_fault_stops_the_kernels_of_its_device_and_no_other() {
    simulate(devices(2), |devices| {
        let waiting = [0, 1].map(|device| load(&devices[device], "faults"));
        let flag = |module: &Module, name| module.global(name).unwrap().to_vec::<u32>().unwrap()[0];
        std::thread::scope(|scope| {
            let [same, other] = waiting.each_ref().map(|module| {
                let launch =
                    scope.spawn(|| module.kernel("wait").unwrap().launch(&Launch::new(1, 1), &[]));
                while flag(module, "started") == 0 && !launch.is_finished() {
                    std::thread::yield_now();
                }
                launch
            });
            fault(&load(&devices[0], "faults"), "store", &[Argument::address(64)]);
            assert!(matches!(
                same.join().unwrap(),
                Err(Error::Kernel { fault: Fault::Memory(64), .. })
            ));
            waiting[1].global("released").unwrap().write(&[1u32]).unwrap();
            other.join().unwrap().unwrap();
        });
    });
}

#[test]
fn a_kernel_is_abandoned_at_its_time_limit() {
    let stderr = on_device(|device| {
        let launch = Launch::new(2, 64).time_limit(Duration::from_millis(50));
        let error =
            load(device, "faults").kernel("wait").unwrap().launch(&launch, &[]).unwrap_err();
        assert_eq!(error.to_string(), "kernel `wait` did not finish within 50ms");
    });
    assert_eq!(stderr, "");
}

#[test]
fn a_device_reaches_neither_the_memory_of_another_nor_the_process() {
    let stderr = simulate(devices(2), |devices| {
        let (foreign, own) = (devices[1].zeroed::<u32>(1).unwrap(), Box::new(0u32));
        for address in [foreign.address(), (&raw const *own).addr() as u64] {
            let module = load(&devices[0], "faults");
            assert_eq!(
                fault(&module, "store", &[Argument::address(address)]),
                Fault::Memory(address)
            );
        }
    });
    assert!(stderr.contains("not granted"), "{stderr}");
}
