//! Gives the counter of a `simd` loop a private copy, and its variable the last value.
//!
//! Outside `target`, flang makes the counter `linear`. The code for that starts from the variable's old value, has every thread store
//! its own result, and is not valid on a device. flang 23 writes nothing else for the counter, and inside `target` not even that.

use crate::mlir::{Builder, Module, Op, Recipe, Value, warn_at};
use crate::omp;
use crate::omp::simd::{LINEAR, LINEAR_STEPS, PRIVATES};

/// The host's version of a kernel gets its loop's bounds from outside. MLIR's verifier allows them no other use, though they can be
/// translated. So until the last stage, an operation with this attribute stands for one.
const STANDS_FOR: &str = "gcnrt.host_value";

pub fn run(module: &Module) {
    module.find(&["omp.simd"]).into_iter().for_each(|simd| _ = mend(simd));
}

fn mend(simd: Op) -> Option<()> {
    let nest = simd.children().pop()?;
    let [counter] = nest.body().arguments()[..] else { return None };
    let is_counter = |value: Value| {
        value == counter
            || value
                .source()
                .is_some_and(|it| it.is(&["fir.convert"]) && it.operands() == [counter])
    };
    let start = nest
        .body()
        .ops()
        .into_iter()
        .find(|op| op.is(&["hlfir.assign"]) && is_counter(op.operands()[0]))?;
    let declaration = start.operands()[1].source()?;
    if !declaration.is(&["hlfir.declare"]) {
        let fault =
            "flang gives a `simd` loop's counter a wrong value if it is a pointer or allocatable";
        (!simd.module.is_device()).then(|| warn_at(simd, fault, "count with a plain integer"));
        return None;
    }
    let is_inside = |op: Op| op.ancestors().any(|it| it == nest);
    let variable = if is_inside(declaration) {
        let place =
            simd.body().arguments().iter().position(|&it| it == declaration.operands()[0])?;
        *simd.groups()[PRIVATES].get(place)?
    } else {
        make_private(declaration, start, is_inside);
        declaration.result()
    };
    drop_linear(simd, variable);
    // A `do` round it that has a copy of its own has also set the variable.
    let is_set = omp::uses_of(variable).iter().any(|it| is_inside(it.0) && omp::assigns(it));
    if variable.source().is_some() && !is_set {
        set_in_last_iteration(variable, nest, start);
    }
    Some(())
}

fn make_private(declaration: Op, start: Op, is_inside: impl Fn(Op) -> bool) {
    // flang moves it to the start of the thread's function.
    let copy = Builder::before(start).local(&start.operands()[0].ty());
    for name in declaration.results() {
        for user in name.users().into_iter().filter(|&it| is_inside(it)) {
            let operands = user.operands().into_iter().map(|it| if it == name { copy } else { it });
            user.set_operands(&Vec::from_iter(operands));
        }
    }
}

fn drop_linear<'m>(simd: Op<'m>, variable: Value<'m>) {
    let Some(place) = simd.groups()[LINEAR].iter().position(|&it| it == variable) else { return };
    for group in [LINEAR, LINEAR_STEPS] {
        let mut operands = simd.groups().swap_remove(group);
        operands.remove(place);
        simd.set_group(group, &operands);
    }
    for name in ["linear_var_types", "linear_modifiers"].into_iter().filter(|it| simd.has(it)) {
        let mut items = simd.list(name);
        items.remove(place);
        match items.is_empty() {
            true => simd.clear_attribute(name),
            false => simd.set_attribute(name, &format!("[{}]", items.join(", "))),
        }
    }
}

fn set_in_last_iteration<'m>(variable: Value<'m>, nest: Op<'m>, start: Op<'m>) {
    let (add, ty) = (Builder::after(start), nest.operands()[0].ty());
    let zero = add.value("arith.constant", &ty, &[], &[("value", &format!("0 : {ty}"))]);
    let [last, step] = [1, 2].map(|place| {
        let bound = nest.operands()[place];
        match host_values(nest).iter().position(|&it| it == bound) {
            Some(index) => {
                add.value("llvm.freeze", &ty, &[zero], &[(STANDS_FOR, &format!("\"{index}\""))])
            }
            None => bound,
        }
    });
    let is_less = |a, b| add.value("arith.cmpi", "i1", &[a, b], &[("predicate", "2 : i64")]);
    let next = add.value("arith.addi", &ty, &[nest.body().arguments()[0], step], &[]);
    let cases = [is_less(step, zero), is_less(next, last), is_less(last, next)];
    let operands = &[add.value("arith.select", "i1", &cases, &[])];
    let branch = add.add("fir.if", Recipe { operands, regions: 2, ..Recipe::default() });
    let add = Builder::at_end(branch.regions()[0].add_block(), start);
    let value = add.value("fir.convert", &start.operands()[0].ty(), &[next], &[]);
    add.plain("fir.store", &[value, variable]);
    add.plain("fir.result", &[]);
}

/// Puts in the bounds that [`STANDS_FOR`] names.
pub fn fill_in_bounds(module: &Module) {
    for stand_in in module.find(&["llvm.freeze"]) {
        if let Some(index) = stand_in.attribute(STANDS_FOR).and_then(|it| it.parse::<usize>().ok())
        {
            stand_in.result().replace_with(host_values(stand_in)[index]);
            stand_in.erase();
        }
    }
}

/// What the host has worked out for the `target` round `op`, by the names that it has inside.
fn host_values(op: Op<'_>) -> Vec<Value<'_>> {
    let targets = op.ancestors().filter(|it| it.is(&["omp.target"]));
    targets
        .flat_map(|it| omp::target_arguments(it, omp::target::HOST_VALUES))
        .map(|it| it.1)
        .collect()
}
