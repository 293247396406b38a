//! What the cases share: the compiler's side of a kernel, and the verdict.

#[macro_use]
mod target;
pub mod affine;
pub mod audit;
pub mod counter;
pub mod omp;

pub use target::{Region, Team, environment, final_region, parallel};

/// Hides a table's contents from the optimiser, which would compile a loop's body for each row.
pub fn opaque<T>(table: &[T]) -> &[T] {
    unsafe { core::ptr::read_volatile(&table) }
}
