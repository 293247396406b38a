//! A kernel that fails gives an error. Unless that is a memory fault, the device stays usable.

use std::time::Duration;

use host_loader::{Argument, Device, Error, Fault, Launch, Module};
use hsa_sys::Status;

use crate::support::{devices, fault, load, on_device, results, simulate};

#[test]
fn each_fault_is_told_apart_and_poisons_only_its_module() {
    on_device(|device| {
        let cases = [
            ("trap", Fault::Queue(Status::EXCEPTION)),
            ("strange_call", Fault::UnknownHostCall(0x1234)),
        ];
        let bystander = load(device, "faults");
        for (kernel, expected) in cases {
            let module = load(device, "faults");
            assert_eq!(fault(&module, kernel, &[]), expected);
            let store = |module| results::<u32>(module, "store", Launch::new(1, 1), 1, &[]);
            assert!(matches!(store(&module), Err(Error::Poisoned)));
            assert_eq!(store(&bystander).unwrap(), [1]);
        }
    });
}

#[test]
fn a_memory_fault_ends_every_launch_of_the_process() {
    simulate(devices(2), |devices| {
        let waiting = [0, 1].map(|device| load(&devices[device], "faults"));
        let flag = |module: &Module, name| module.global(name).unwrap().to_vec::<u32>().unwrap()[0];
        std::thread::scope(|scope| {
            let launches = waiting.each_ref().map(|module| {
                let launch =
                    scope.spawn(|| module.kernel("wait").unwrap().launch(&Launch::new(1, 1), &[]));
                while flag(module, "started") == 0 && !launch.is_finished() {
                    std::thread::yield_now();
                }
                launch
            });
            fault(&load(&devices[0], "faults"), "store", &[Argument::address(64)]);
            for outcome in launches.map(|launch| launch.join().unwrap()) {
                assert!(matches!(outcome, Err(Error::Kernel { fault: Fault::Memory(0), .. })));
            }
        });
        for device in devices {
            let later = results::<u32>(&load(device, "faults"), "store", Launch::new(1, 1), 1, &[]);
            assert!(matches!(later, Err(Error::AfterFault(Fault::Memory(0)))));
        }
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

fn expect_out_of_reach(device: &Device, address: u64) {
    let found = fault(&load(device, "faults"), "store", &[Argument::address(address)]);
    assert_eq!(found, Fault::Memory(address & !0xfff));
}

#[test]
fn a_device_does_not_reach_the_memory_of_another() {
    let stderr = simulate(devices(2), |devices| {
        expect_out_of_reach(&devices[0], devices[1].zeroed::<u32>(1).unwrap().address());
    });
    assert!(stderr.contains("not granted"), "{stderr}");
}

#[test]
fn a_device_does_not_reach_the_memory_of_the_process() {
    let own = Box::new(0u32);
    on_device(|device| expect_out_of_reach(device, (&raw const *own).addr() as u64));
}
