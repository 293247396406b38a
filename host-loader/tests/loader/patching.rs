//! The device environment is written wherever it is, and whatever its age.

use code_object::CodeObject;
use gcnrt_abi::environment::DeviceEnvironment;
use host_loader::{Config, Error, Launch};

use crate::support::{build, config, devices, on_device, results, simulate};

const CURRENT: &str = DeviceEnvironment::SYMBOLS[0];

fn image(name: &str, bytes: usize, fill: u32, flags: &str) -> Vec<u8> {
    build(
        "environment",
        "gfx90a",
        &format!("-std=c23 -DNAME={name} -DBYTES={bytes} -DFILL={fill} {flags}"),
    )
}

#[test]
fn each_field_reaches_each_device_in_either_section_under_either_name_at_each_size() {
    simulate(devices(3), |devices| {
        assert_eq!(devices.len(), 3);
        let config = Config { debug_kind: Some(5), dynamic_lds_bytes: Some(768), ..config() };
        for name in ["__omp_rtl_device_environment", "omptarget_device_environment"] {
            for (section, fill) in [(".data", 0x5555), (".bss", 0)] {
                for bytes in [16, 24, 48] {
                    let image = image(name, bytes, fill, "");
                    assert_eq!(
                        CodeObject::parse(&image).unwrap().symbol(name).unwrap().section,
                        section
                    );
                    for (device, number) in devices.iter().zip(0..) {
                        // The clock runs at 100 MHz, and each of 8 compute units holds 32 waves.
                        let fields = [5, 3, number, 768, 100_000_000, 0, 0, 0, 0, 0, 256, 0];
                        let expected = [&fields[..bytes / 4], &[fill, fill, 3]].concat();
                        let module = device.load(&image, &config).unwrap();
                        let read = results::<u32>(
                            &module,
                            "read_back",
                            Launch::new(1, 1),
                            expected.len(),
                            &[],
                        );
                        assert_eq!(read.unwrap(), expected, "{name}, {bytes} bytes in {section}");
                    }
                }
            }
        }
    });
}

#[test]
fn an_environment_of_another_size_is_refused() {
    on_device(|device| {
        for (name, bytes, fill) in
            [(CURRENT, 20, 1), (DeviceEnvironment::SYMBOLS[1], 20, 0), (CURRENT, 56, 0)]
        {
            assert_eq!(
                device.load(&image(name, bytes, fill, ""), &config()).unwrap_err().to_string(),
                format!("the image's `{name}` has {bytes} bytes; the known sizes are [16, 24, 48]")
            );
        }
    });
}

#[test]
fn a_hidden_environment_is_patched_in_the_file_or_else_refused() {
    on_device(|device| {
        let load = |fill| device.load(&image(CURRENT, 16, fill, "-fvisibility=hidden"), &config());
        let read = results::<u32>(&load(9).unwrap(), "read_back", Launch::new(1, 1), 7, &[]);
        assert_eq!(read.unwrap(), [0, 1, 0, 0, 9, 9, 1]);
        assert!(matches!(load(0), Err(Error::NotExported(name)) if name == CURRENT));
    });
}
