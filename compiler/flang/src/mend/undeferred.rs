//! Takes out the constructs that flang crashes on for a device, or refuses them with the line.
//!
//! The runtime runs a task at once, and cancellation is off. So a task becomes its own code, between
//! the making and the freeing of its private copies, and `cancel` becomes nothing.

use crate::mlir::{Builder, Module, Op, POINTER, Value, refuse};
use crate::omp;

/// The regions of `omp.private`.
const INITIALISE: usize = 0;
const COPY: usize = 1;
const FREE: usize = 2;

/// The group of `omp.wsloop`'s operands that holds its `linear` variables.
const LINEAR: usize = 2;

pub fn run(module: &Module) {
    omp::on_device(module, &["omp.cancel", "omp.cancellation_point"])
        .into_iter()
        .for_each(Op::erase);
    for construct in omp::on_device(module, &["omp.task", "omp.taskloop", "omp.wsloop"]) {
        let place = || construct.place().map(|place| format!("{place}: ")).unwrap_or_default();
        let cannot = |what, help| {
            refuse(&format!("{}flang cannot compile {what} for a device\nhelp: {help}", place()))
        };
        match &*construct.name() {
            "omp.taskloop" => cannot("`taskloop`", "use `parallel do`"),
            "omp.wsloop" if !construct.groups()[LINEAR].is_empty() => {
                cannot("`linear` on `do`", "work the variable out from the loop's own")
            }
            // flang refuses the other clauses that give a task arguments.
            "omp.task"
                if construct.body().arguments().len() == construct.list("private_syms").len() =>
            {
                run_in_place(construct)
            }
            _ => {}
        }
    }
}

fn run_in_place(task: Op) {
    let symbols = task.list("private_syms");
    // They are the last operands but for the event of `detach`.
    let originals = task.groups().into_iter().rev().nth(1).unwrap_or_default();
    let declarations =
        Vec::from_iter(symbols.iter().map(|symbol| omp::declaration(task.module, symbol)));
    let copies = Vec::from_iter(
        declarations.iter().zip(originals).map(|(&it, original)| make_copy(task, it, original)),
    );
    task.regions()[0].splice_before(task, &copies);
    for (declaration, copy) in declarations.into_iter().zip(copies) {
        omp::instantiate(declaration, FREE, task, &[copy]);
    }
    task.erase();
}

fn make_copy<'m>(task: Op<'m>, declaration: Op<'m>, original: Value<'m>) -> Value<'m> {
    let (builder, ty) =
        (Builder::before(task), declaration.attribute("type").expect("it has a type"));
    let room = builder.value(
        "llvm.alloca",
        "!llvm.ptr<5>",
        &[builder.constant("i64", 1)],
        &[("elem_type", &ty)],
    );
    let room = builder.value("llvm.addrspacecast", POINTER, &[room], &[]);
    let step = |copy, region| {
        omp::instantiate(declaration, region, task, &[original, copy]).pop().unwrap_or(copy)
    };
    [INITIALISE, COPY].into_iter().fold(room, step)
}
