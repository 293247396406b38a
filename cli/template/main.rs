//! The host's side: it copies data to the GPU, and launches the kernels in `kernels/`.

use std::process::ExitCode;

use host_loader::{Config, Hsa, Launch, Result, include_image};

/// The kernels' machine code, which `build.rs` has made.
static IMAGE: &[u8] = include_image!(concat!(env!("OUT_DIR"), "/kernels.hsaco"));

fn saxpy(a: f32, x: &[f32], y: &[f32]) -> Result<Vec<f32>> {
    let gpu = &Hsa::system()?.devices()[0];
    let module = gpu.load(IMAGE, &Config::from_env()?)?;
    let (x, mut y) = (gpu.upload(x)?, gpu.upload(y)?);
    module.run(kernels::saxpy(), &Launch::new(4, 256), (a, &x, &mut y))?;
    y.to_vec()
}

fn main() -> ExitCode {
    match saxpy(2.0, &[1.0, 2.0, 3.0], &[10.0, 20.0, 30.0]) {
        Ok(y) => {
            println!("{y:?}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_elements_than_threads() {
        let x: Vec<f32> = (0..5000).map(|i| i as f32).collect();
        let expected: Vec<f32> = x.iter().map(|x| 4.0 * x).collect();
        assert_eq!(saxpy(3.0, &x, &x).unwrap(), expected);
    }

    #[test]
    fn a_panic_reaches_the_host() {
        let error = saxpy(1.0, &[1.0], &[1.0, 2.0]).unwrap_err();
        assert!(error.to_string().contains("index out of bounds"), "{error}");
    }
}
