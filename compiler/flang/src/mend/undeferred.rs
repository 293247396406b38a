//! Takes out the constructs that flang crashes on for a device, or refuses them with the line.
//!
//! The runtime runs a task at once, and cancellation is off. So a task becomes its own code, between
//! the making and the freeing of its private copies, and `cancel` becomes nothing.

use crate::mlir::{Builder, Module, Op, POINTER, Value, refuse_at};
use crate::omp;

/// The regions of `omp.private`.
const INITIALISE: usize = 0;
const COPY: usize = 1;
const FREE: usize = 2;

/// The group of `omp.wsloop`'s operands that holds its `linear` variables.
const LINEAR: usize = 2;

/// Inside `target`, flang takes a mapped variable for firstprivate in a task unless a clause says
/// otherwise. Its MLIR is the same as if the program had asked for that.
pub fn refuse_lost_writes(module: &Module) {
    for task in omp::on_device(module, &["omp.task"]) {
        let Some(target) = task.ancestors().find(|it| it.is(&["omp.target"])) else { continue };
        let is_result = |item: &Op| omp::map_type(*item).contains(&"from".into());
        let results = Vec::from_iter(
            omp::maps(target).into_iter().filter(is_result).filter_map(|it| it.attribute("name")),
        );
        let outer = Vec::from_iter(task.ancestors().flat_map(|it| it.list("private_syms")));
        let is_shared =
            |name: &&str| !outer.iter().any(|symbol| symbol.contains(&format!("E{name}_")));
        for (symbol, copy) in task.list("private_syms").into_iter().zip(task.body().arguments()) {
            let mut names =
                results.iter().filter_map(|name| name.split(['(', '%']).next()).filter(is_shared);
            let is_written =
                || omp::uses_of(copy).iter().any(|it| omp::assigns(it) || it.0.is(&["fir.call"]));
            if let Some(name) =
                names.find(|name| symbol.contains(&format!("E{name}_firstprivate")) && is_written())
            {
                let fault = format!(
                    "flang gives this task a copy of the mapped variable `{name}`, so what it writes there is lost"
                );
                refuse_at(
                    task,
                    &fault,
                    &format!("add `shared({name})`, or work on a variable of another name"),
                );
            }
        }
    }
}

pub fn run(module: &Module) {
    omp::on_device(module, &["omp.cancel", "omp.cancellation_point"])
        .into_iter()
        .for_each(Op::erase);
    for construct in omp::on_device(module, &["omp.task", omp::TASKLOOP, "omp.wsloop"]) {
        let cannot = |what, help| {
            refuse_at(construct, &format!("flang cannot compile {what} for a device"), help)
        };
        match &*construct.name() {
            omp::TASKLOOP => cannot("`taskloop`", "use `parallel do`"),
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
