//! Arguments, grids, buffers, globals, constructors and destructors.

use host_loader::{Argument, Config, Launch};

use crate::support::{build, config, fault, load, on_device, results};

#[test]
fn arguments_of_every_size_arrive() {
    on_device(|device| {
        let arguments = [
            Argument::scalar(7u8),
            Argument::scalar(1u64 << 40),
            Argument::scalar([3u16, 4]),
            Argument::scalar(-5i32),
        ];
        let echoed =
            results::<i64>(&load(device, "basic"), "echo", Launch::new(1, 1), 5, &arguments);
        assert_eq!(echoed.unwrap(), [7, 1 << 40, 3, 4, -5]);
    });
}

#[test]
fn a_grid_has_three_axes_in_each_code_object_version() {
    on_device(|device| {
        let launch = Launch { teams: [3, 1, 2], threads: [2, 5, 4], ..Launch::new(1, 1) };
        let expected: Vec<u32> = (0..240).map(|i| i / 30 * 100 + i / 6 % 5 * 10 + i % 6).collect();
        for version in [4, 5, 6] {
            let image = build("basic", "gfx90a", &format!("-mcode-object-version={version}"));
            let module = device.load(&image, &config()).unwrap();
            assert_eq!(module.code_object().version, version);
            assert_eq!(results::<u32>(&module, "coordinates", launch, 240, &[]).unwrap(), expected);
        }
    });
}

#[test]
fn a_kernel_sees_the_larger_request_for_dynamic_lds() {
    on_device(|device| {
        let config = Config { dynamic_lds_bytes: Some(512), ..config() };
        let module = device.load(&build("basic", "gfx90a", ""), &config).unwrap();
        let sizes = |launch| results::<u32>(&module, "sizes", launch, 4, &[]).unwrap();
        assert_eq!(sizes(Launch::new(1, 1).dynamic_lds(100)), [0, 512, 1, 512]);
        assert_eq!(
            sizes(Launch { teams: [1, 2, 1], ..Launch::new(1, 1).dynamic_lds(2000) }),
            [0, 2000, 2, 2000]
        );
    });
}

#[test]
fn buffers_of_any_length_keep_their_contents() {
    on_device(|device| {
        // The last is longer than two of the pieces that copies are staged in.
        for len in [0, 1, 7, 4096, (8 << 20) + 3] {
            assert!(device.zeroed::<u8>(len).unwrap().to_vec().unwrap() == vec![0; len]);
            let values = &Vec::from_iter(0..251u8).repeat(len / 251 + 1)[..len];
            assert!(device.upload(values).unwrap().to_vec().unwrap() == values);
        }
    });
}

#[test]
fn globals_last_between_launches_and_belong_to_one_module() {
    on_device(|device| {
        let (module, other) = (load(device, "basic"), load(device, "basic"));
        let counters = module.global("counters").unwrap();
        counters.write(&[1u32, 2]).unwrap();
        // More launches than a queue has slots.
        (0..200)
            .for_each(|_| module.kernel("count").unwrap().launch(&Launch::new(2, 3), &[]).unwrap());
        assert_eq!(counters.to_vec::<u32>().unwrap(), [1, 1202]);
        assert_eq!(other.global("counters").unwrap().to_vec::<u32>().unwrap(), [10, 20]);
    });
}

#[test]
fn launches_from_two_threads_run_at_once() {
    on_device(|device| {
        let module = load(device, "basic");
        let meet = || module.kernel("meet").unwrap().launch(&Launch::new(1, 1), &[]).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(meet);
            meet();
        });
        assert_eq!(module.global("arrived").unwrap().to_vec::<u32>().unwrap(), [2]);
    });
}

#[test]
fn constructors_run_in_order_and_destructors_once_unless_a_kernel_failed() {
    on_device(|device| {
        let log = device.zeroed::<u32>(1).unwrap();
        let logging = || {
            let module = load(device, "lifetime");
            module.global("log").unwrap().write(&[log.address()]).unwrap();
            module
        };
        logging().unload().unwrap();
        drop(logging());
        fault(&logging(), "fail", &[]);
        assert_eq!(log.to_vec().unwrap(), [123_123]);
    });
}
