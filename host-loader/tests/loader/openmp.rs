//! clang's target regions, launched without libomptarget.

use host_loader::{Argument, Launch, Module, Pod};

use crate::support::{build_openmp, config, devices, results, simulate};

/// Launches the target region in `function`.
fn region<T: Pod>(
    module: &Module,
    function: &str,
    launch: Launch,
    len: usize,
    arguments: &[Argument],
) -> Vec<T> {
    let kernel = module.code_object().kernels.iter().find(|kernel| kernel.name.contains(function));
    results(module, &kernel.unwrap().name, launch, len, arguments).unwrap()
}

#[test]
fn target_regions_get_their_environments() {
    simulate(devices(3), |devices| {
        let image = build_openmp("openmp");
        for (device, number) in devices.iter().zip(0..) {
            let module = device.load(&image, &config()).unwrap();
            assert_eq!(region::<i32>(&module, "identify", Launch::new(1, 1), 2, &[]), [number, 3]);
            let count = [Argument::scalar(100i32)];
            assert_eq!(region::<i64>(&module, "sum_below", Launch::new(2, 128), 1, &count), [4950]);
            for teams in [1, 5, 5] {
                assert_eq!(
                    region::<i64>(&module, "reduce", Launch::new(teams, 100), 1, &[]),
                    [499_500]
                );
            }
        }
    });
}
