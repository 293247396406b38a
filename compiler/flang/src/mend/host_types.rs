//! Describes the right side of an assignment anew if it is an array of derived type.
//!
//! A descriptor that `map` has copied points to the host's description of the type, which the library would read.

use crate::mlir::{Builder, Module, Recipe, Value};
use crate::omp;

pub fn run(module: &Module) {
    for assignment in module.find(&["hlfir.assign"]) {
        let mut operands = assignment.operands();
        let ty = operands[0].ty();
        let rank = omp::extents(&ty).len();
        if ty.starts_with("!fir.box<") && ty.contains("!fir.type<") && rank != 0 {
            operands[0] = describe_anew(Builder::before(assignment), operands[0], rank);
            assignment.set_operands(&operands);
        }
    }
}

fn describe_anew<'m>(add: Builder<'m>, array: Value<'m>, rank: usize) -> Value<'m> {
    let lower_bound = |index| {
        let operands = &[array, add.index(index as i64)];
        add.add("fir.box_dims", Recipe { operands, results: &["index"; 3], ..Recipe::default() })
            .result()
    };
    let lower_bounds = Vec::from_iter((0..rank).map(lower_bound));
    let shift = add.value("fir.shift", &format!("!fir.shift<{rank}>"), &lower_bounds, &[]);
    let (groups, ty) = (&[&[array][..], &[shift], &[]], array.ty());
    add.add("fir.rebox", Recipe { groups, results: &[&ty], ..Recipe::default() }).result()
}
