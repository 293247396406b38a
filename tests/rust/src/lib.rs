//! The kernels that `tests/launch.rs` runs. None needs `unsafe`.

#![no_std]
#![forbid(unsafe_code)]

#[cfg_attr(
    test,
    allow(unused_imports, reason = "with `std`, floats have the methods themselves")
)]
use gcnrt_device::Float;
use gcnrt_device::{Output, Shared, eprintln, grid, kernel, println, team};

/// Copies parameters of every size, in an order that needs padding.
#[kernel]
pub fn echo(a: u8, b: f64, _none: (), c: i16, d: [u8; 3], e: [u32; 5], mut out: Output<f64>) {
    let values = [a.into(), b, c.into(), d[2].into(), e[0].into(), e[4].into()];
    out.iter_mut().for_each(|(index, out)| *out = values[index]);
}

/// Has every thread add its number, plus one, to each element that it is given.
#[kernel]
pub fn claim(mut asked: Output<usize>, walked: Output<usize>) {
    let mark = grid::global_thread() + 1;
    for index in 0..asked.len() + 3 {
        if let Some(element) = asked.get_mut(index) {
            *element += mark;
        }
    }
    walked.into_iter().for_each(|(_, element)| *element += mark);
}

/// Adds the dot product to `total[0]`.
#[kernel]
pub fn dot(x: &[f32], y: &[f32], total: &[Shared<f32>]) {
    assert!(x.len() == y.len(), "{} against {}", x.len(), y.len());
    let part = team::sum(grid::indices(x.len()).map(|i| x[i] * y[i]).sum::<f32>());
    if grid::thread() == 0 {
        total[0].fetch_add(part);
    }
}

/// The line of the assertion in `dot`.
pub const ASSERTION_LINE: u32 = line!() - 8;

/// Prints from every thread.
#[kernel]
pub fn greet(width: usize) {
    println!("{:>width$} {:.2} {:?}", grid::thread(), grid::thread() as f32 / 4.0, Some("é"));
    if grid::thread() == 0 {
        eprintln!("done");
    }
}

/// Panics with a message of `length` two-byte characters.
#[kernel]
pub fn complain(length: usize) {
    panic!("{:é<length$}", "");
}

/// Applies every method to `$x`, which lies between 0 and 1, and `$y`, which is above 1.
#[macro_export]
macro_rules! every_function {
    ($x:expr, $y:expr) => {
        $crate::every_function!($x, $y; sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan
            asin acos atan sinh cosh tanh asinh atanh; acosh floor ceil round round_ties_even trunc)
    };
    ($x:expr, $y:expr; $($small:ident)+; $($large:ident)+) => {[
        $($x.$small(),)+ $($y.$large(),)+
        $x.hypot($y), $x.powf($y), $x.atan2($y), $x.mul_add($y, $x), $y.powi(-5), (-$y).trunc(),
    ]};
}

/// Each element is every function of one pair of numbers.
#[kernel]
pub fn maths(pairs: &[[f32; 2]], single: Output<[f32; 32]>, double: Output<[f64; 32]>) {
    for ((index, single), (_, double)) in single.into_iter().zip(double) {
        let [x, y] = pairs[index];
        *single = every_function!(x, y);
        *double = every_function!(f64::from(x), f64::from(y));
    }
}
