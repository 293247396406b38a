//! Draws a part of the Mandelbrot set with three kernels: `cargo run -- picture.ppm`.

#![forbid(unsafe_code)]

use std::error::Error;
use std::process::ExitCode;

use host_loader::{Config, Hsa, Launch, include_image};
use kernels::LIMIT;

static IMAGE: &[u8] = include_image!(concat!(env!("OUT_DIR"), "/kernels.hsaco"));

const WIDTH: usize = 600;
const HEIGHT: usize = 400;
const CORNER: [f64; 2] = [-0.95, 0.35];
const PIXEL_SIZE: f64 = 0.45 / WIDTH as f64;

fn draw(path: &str) -> Result<(), Box<dyn Error>> {
    let gpu = &Hsa::system()?.devices()[0];
    let module = gpu.load(IMAGE, &Config::from_env()?)?;
    let launch = &Launch::new(4 * gpu.compute_units(), 256);

    let mut steps = gpu.zeroed(WIDTH * HEIGHT)?;
    module.run(kernels::escape(), launch, (CORNER, PIXEL_SIZE, WIDTH, &mut steps))?;

    let mut totals = gpu.zeroed(LIMIT + 1)?;
    module.run(kernels::histogram(), launch, (&steps, &mut totals))?;
    let totals = totals.to_vec()?;
    let escaped_by = |step: usize| totals[..=step].iter().sum::<u32>() as f32;
    let ranks: Vec<_> = (0..LIMIT).map(|step| escaped_by(step) / escaped_by(LIMIT - 1)).collect();

    let mut picture = gpu.zeroed(WIDTH * HEIGHT)?;
    module.run(kernels::paint(), launch, (&steps, &gpu.upload(&ranks)?, &mut picture))?;

    let header = format!("P6\n{WIDTH} {HEIGHT}\n255\n");
    let file = [header.as_bytes(), picture.to_vec()?.as_flattened()].concat();
    std::fs::write(path, file).map_err(|error| format!("{path}: {error}"))?;
    println!("{} of {} pixels are inside; the picture is in {path}", totals[LIMIT], steps.len());
    Ok(())
}

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| "mandelbrot.ppm".into());
    if let Err(error) = draw(&path) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
