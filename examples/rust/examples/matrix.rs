//! Multiplies two matrices in tiles, and compares with the host: `cargo run --example matrix`.

#![forbid(unsafe_code)]

use host_loader::{Config, Hsa, Launch, Result, include_image};
use kernels::matrix::{TILE, multiply};

static IMAGE: &[u8] = include_image!(concat!(env!("OUT_DIR"), "/kernels.hsaco"));

const ROWS: usize = 70;
const INNER: usize = 45;
const COLUMNS: usize = 100;

fn main() -> Result<()> {
    // Small whole numbers, whose sums are exact.
    let a: Vec<f32> = (0..ROWS * INNER).map(|i| (i % 7) as f32).collect();
    let b: Vec<f32> = (0..INNER * COLUMNS).map(|i| (i % 11) as f32 - 5.0).collect();

    let gpu = &Hsa::system()?.devices()[0];
    let module = gpu.load(IMAGE, &Config::from_env()?)?;
    let teams = [COLUMNS, ROWS].map(|length| length.div_ceil(TILE) as u32);
    let launch = Launch::along(teams, [TILE as u32; 2]);
    let mut c = gpu.zeroed(ROWS * COLUMNS)?;
    let arguments = (ROWS, INNER, COLUMNS, &gpu.upload(&a)?, &gpu.upload(&b)?, &mut c);
    module.run(multiply(), &launch, arguments)?;

    for (i, got) in c.to_vec()?.into_iter().enumerate() {
        let (row, column) = (i / COLUMNS, i % COLUMNS);
        let expected: f32 = (0..INNER).map(|k| a[row * INNER + k] * b[k * COLUMNS + column]).sum();
        assert_eq!(got, expected, "in row {row}, column {column}");
    }
    println!("all {} elements are right on {}", c.len(), gpu.target().processor);
    Ok(())
}
